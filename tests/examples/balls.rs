use std::collections::BTreeSet;

use crate::example::{Example, succeed};

/// A row of the dump.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ball {
    id: u64,
    pub position: [f32; 2],
    pub size: f32,
    pub velocity: [f32; 2],
    hue: f32,
    gravity: bool,
    color_change: bool,
}

pub fn parse_dump(csv: &str) -> Vec<Ball> {
    let mut lines = csv.lines();
    assert_eq!(lines.next(), Some("id,x,y,size,vx,vy,hue,gravity,color_change"));
    let parse = |line: &str| {
        let cells: Vec<_> = line.split(',').collect();
        let [x, y, size, vx, vy, hue] = std::array::from_fn(|cell| cells[cell + 1].parse().unwrap());
        let [gravity, color_change] = [7, 8].map(|cell| ["0", "1"].binary_search(&cells[cell]).unwrap() == 1);
        Ball { id: cells[0].parse().unwrap(), position: [x, y], size, velocity: [vx, vy], hue, gravity, color_change }
    };
    lines.map(parse).collect()
}

fn dump(arguments: &str) -> Vec<Ball> {
    parse_dump(&Example::new("bouncing_balls").run(&format!("--no-render --dump d.csv {arguments}")).read("d.csv"))
}

fn tick_by_hand(ball: &mut Ball, field: [f32; 2]) {
    if ball.gravity {
        ball.velocity[1] = (ball.velocity[1] + 0.1).min(20.0);
    }
    for ((position, velocity), extent) in ball.position.iter_mut().zip(&mut ball.velocity).zip(field) {
        *position += *velocity;
        if *position < ball.size {
            (*position, *velocity) = (ball.size, velocity.abs());
        } else if *position > extent - ball.size {
            (*position, *velocity) = (extent - ball.size, -velocity.abs());
        }
    }
    if ball.color_change {
        ball.hue = (ball.hue + 1.0) % 360.0;
    }
}

#[test]
fn the_default_start_is_as_described() {
    let balls: Vec<_> = (0..20).flat_map(|seed| dump(&format!("--frames 0 --seed {seed}"))).collect();
    assert_eq!(balls.len(), 200);
    for Ball { position: [x, y], size, velocity, hue, .. } in &balls {
        assert!(size.fract() == 0.0 && (10.0..=59.0).contains(size), "radius {size}");
        assert!(hue.fract() == 0.0 && (0.0..360.0).contains(hue), "hue {hue}");
        assert!([*x, *y, 1280.0 - x, 720.0 - y].iter().all(|to_wall| to_wall - size >= 40.0), "at {x}, {y}");
        assert!(velocity.iter().all(|speed| speed.abs() <= 5.0));
    }
    for tags in [(false, false), (false, true), (true, false), (true, true)] {
        let count = balls.iter().filter(|ball| (ball.gravity, ball.color_change) == tags).count();
        assert!((30..70).contains(&count), "{count} of 200 have {tags:?}");
    }
}

#[test]
fn radii_shrink_unless_they_are_fixed() {
    assert!(dump("--frames 0 --balls 10000").iter().all(|ball| ball.size > 0.0 && ball.size < 10.0));
    assert!(dump("--frames 0 --balls 10000 --radius 12.5").iter().all(|ball| ball.size == 12.5));
}

#[test]
fn the_tick_matches_a_plain_loop_bit_for_bit() {
    let setting = "--balls 5000 --size 640x2400 --seed 3";
    let mut expected = dump(&format!("{setting} --frames 0"));
    for ball in &mut expected {
        (0..400).for_each(|_| tick_by_hand(ball, [640.0, 2400.0]));
    }
    assert!(dump(&format!("{setting} --frames 400")) == expected);
}

#[test]
fn the_checksum_is_the_same_on_any_threads_and_simd_level() {
    let settings = [
        ("bouncing_balls", "--balls 100000 --frames 60"),
        ("bouncing_balls", "--collide --balls 5000 --radius 3 --frames 10"),
        ("boids", "--boids 2500 --frames 10"),
        ("flocking", "--frames 10"),
        ("schelling", "--frames 10"),
        ("wolves", "--frames 10"),
    ];
    for (name, setting) in settings {
        let example = Example::new(name);
        let checksum = |simd, arguments: &str| {
            succeed(
                example.command(&format!("--no-render --report r.json {setting} {arguments}")).env("STOA_SIMD", simd),
            );
            let report = example.json("r.json");
            assert!(simd != "baseline" || report["simd"] == simd);
            report["checksum"].to_string()
        };
        let runs = ["baseline", "avx2", "avx512"].into_iter().flat_map(|simd| [1, 2, 8].map(|threads| (simd, threads)));
        let checksums: BTreeSet<_> =
            runs.map(|(simd, threads)| checksum(simd, &format!("--threads {threads}"))).collect();
        assert_eq!(checksums.len(), 1, "{name}: {checksums:?}");
        assert!(!checksums.contains(&checksum("avx2", "--seed 1")), "{name}'s checksum ignores the seed");
    }
}

#[test]
fn three_hundred_thousand_balls_are_one_draw_of_the_lanes_that_changed() {
    let example = Example::new("bouncing_balls");
    let report =
        example.run("--headless --balls 300000 --frames 3 --size 320x200 --report r.json --dump d.csv").json("r.json");
    let changing_color = parse_dump(&example.read("d.csv")).iter().filter(|ball| ball.color_change).count();
    assert_eq!([&report["frames"], &report["entities"], &report["draw_calls"]], [3, 300_001, 1]);
    assert_eq!(report["upload_bytes"], 4 * (2 * 300_000 + changing_color), "x, y and some hues");
}

#[test]
fn on_the_gpu_the_result_and_the_picture_are_the_same_and_a_frame_copies_nothing() {
    let example = Example::new("bouncing_balls");
    let run = |arguments: &str| {
        let report =
            example.run(&format!("--balls 5000 --size 160x100 --frames 12 --report r.json {arguments}")).json("r.json");
        (report, std::fs::read(example.path("s.png")).unwrap())
    };
    let (on_cpu, picture) = run("--headless --splat --screenshot s.png");
    assert_eq!([&on_cpu["gpu_systems"], &on_cpu["download_bytes"]], [0, 0]);
    for arguments in ["--gpu --headless --splat --screenshot s.png", "--gpu --no-render"] {
        let (report, picture_on_gpu) = run(arguments);
        assert_eq!([&report["gpu_systems"], &report["upload_bytes"], &report["download_bytes"]], [4, 0, 0]);
        assert!(report["checksum"] == on_cpu["checksum"] && picture_on_gpu == picture);
    }
}

#[test]
fn the_screenshot_shows_the_last_frame() {
    for (setting, splatted_layers) in [("--frames 0", 0), ("--frames 50", 0), ("--frames 3 --splat", 1)] {
        let example = Example::new("bouncing_balls");
        example
            .run(&format!("--headless --balls 1 {setting} --size 500x300 --screenshot s.png --dump d.csv --report r"));
        assert_eq!(example.json("r")["splatted_layers"], splatted_layers);
        let picture = image::open(example.path("s.png")).unwrap().into_rgb8();
        let Ball { position: [x, y], size, .. } = parse_dump(&example.read("d.csv"))[0];
        assert_eq!(picture.dimensions(), (500, 300));
        for (column, row, pixel) in picture.enumerate_pixels() {
            let outside_by = (column as f32 + 0.5 - x).hypot(row as f32 + 0.5 - y) - size;
            let brightest = pixel.0.into_iter().max().unwrap();
            assert!(outside_by.abs() < 1.0 || if outside_by < 0.0 { brightest == 255 } else { brightest < 40 });
        }
    }
}

#[test]
fn bad_flags_and_a_missing_platform_are_explained() {
    let example = Example::new("bouncing_balls");
    let fails = |command: &mut std::process::Command, explanation: &str| {
        let output = command.output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(explanation), "{command:?}: {message}");
        assert!(!message.contains("panicked"), "{command:?}: {message}");
    };
    for (arguments, explanation) in [
        ("--bolls 3", "--balls"),
        ("--balls -1", "--balls"),
        ("--balls 99999999999", "250000000"),
        ("--gpu --balls 250000001", "250000000"),
        ("--gpu --collide", "cannot be used with"),
        ("--radius nan", "above 0"),
        ("--threads 0", "1..=1024"),
        ("--size 800", "1280x720"),
        ("--size 0x600", "from 1 to 16384"),
        ("--no-render --screenshot s.png", "cannot be used with"),
        ("--no-render --dump absent/d.csv", "folder does not exist"),
    ] {
        fails(&mut example.command(arguments), explanation);
    }
    if cfg!(target_os = "linux") {
        fails(&mut example.command(""), "DISPLAY");
        fails(example.command("--headless").env("WGPU_BACKEND", "metal"), "mesa-vulkan-drivers");
    }
}
