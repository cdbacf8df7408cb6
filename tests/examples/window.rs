//! Drives the real window.

use image::RgbImage;

use crate::balls::parse_dump;
use crate::example::Example;
use crate::xvfb::{Desktop, eventually};

/// The number and the mean x of the pixels that belong to balls.
fn balls_in(picture: &RgbImage) -> (usize, usize) {
    let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0.contains(&255));
    let (count, sum) = lit.fold((0, 0), |(count, sum), (x, _, _)| (count + 1, sum + x as usize));
    (count, sum / count.max(1))
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn the_keys_and_the_mouse_work_in_a_real_window() {
    play("");
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn they_work_with_the_balls_on_the_gpu() {
    let report = play("--gpu");
    assert!(report["gpu_systems"].as_u64() >= Some(4) && report["download_bytes"] == 0, "{report}");
}

/// Returns the report.
fn play(arguments: &str) -> serde_json::Value {
    let example = Example::new("bouncing_balls");
    let arguments = format!("--size 640x480 --dump d.csv --screenshot s.png --report r.json {arguments}");
    let mut desktop = Desktop::launch(&mut example.command(&arguments), "Bouncing balls");
    desktop.wait_for_title("10 balls");
    desktop.wait_for_title(" fps");
    for (key, title) in [("plus", ": 20 balls"), ("plus", ": 40 balls"), ("minus", ": 20 balls")] {
        desktop.xdotool(&format!("key {key}"));
        desktop.wait_for_title(title);
    }

    desktop.xdotool("mousemove --window WINDOW 320 240 click 1");
    let bomb_shows = || desktop.picture().get_pixel(320, 240).0 == [255; 3];
    eventually("the bomb shows", || bomb_shows().then_some(()));
    eventually("the bomb goes off", || (!bomb_shows()).then_some(()));

    desktop.xdotool("key space");
    desktop.wait_for_title("paused");
    let paused = desktop.picture();
    assert!(balls_in(&paused).0 > 1000 && desktop.picture() == paused);

    desktop.xdotool("click --repeat 8 --delay 10 5");
    eventually("zooming out shrinks the balls", || {
        (balls_in(&desktop.picture()).0 < balls_in(&paused).0 / 4).then_some(())
    });

    let (_, before) = balls_in(&desktop.picture());
    desktop.xdotool("keydown d");
    eventually("panning right moves the balls left", || (balls_in(&desktop.picture()).1 + 20 < before).then_some(()));
    desktop.xdotool("keyup d windowsize --sync WINDOW 800 300");
    eventually("the new size is drawn", || {
        desktop.picture().get_pixel_checked(799, 299).filter(|pixel| pixel.0 != [0; 3]).copied()
    });

    desktop.xdotool("key Escape");
    assert!(desktop.wait_for_exit().success());
    assert_eq!(image::open(example.path("s.png")).unwrap().into_rgb8().dimensions(), (800, 300));
    let balls = parse_dump(&example.read("d.csv"));
    assert_eq!(balls.len(), 20);
    assert!(balls.iter().any(|ball| ball.velocity[0].abs() > 5.0), "only a bomb can throw a ball sideways that fast");
    example.json("r.json")
}

#[test]
#[ignore = "needs Xvfb and xdotool; scripts/test runs it"]
fn a_window_without_a_driver_says_what_to_install() {
    let example = Example::new("bouncing_balls");
    let desktop = Desktop::launch(&mut example.command("--size 64x64"), "Bouncing balls");
    let output = example.command("").env("DISPLAY", &desktop.display).env("WGPU_BACKEND", "metal").output().unwrap();
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("mesa-vulkan-drivers"));
}
