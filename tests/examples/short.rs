//! The short examples, each in a real window.

use std::ops::Range;

use crate::example::Example;
use crate::xvfb::{Desktop, eventually};

const PUCK: [u8; 3] = [255, 170, 40];

/// Waits until the middle of the pixels of this colour passes a test.
#[track_caller]
fn wait_for(desktop: &Desktop, color: [u8; 3], what: &str, test: impl Fn(u32, u32) -> bool) {
    eventually(what, || {
        let picture = desktop.picture();
        let matching = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == color);
        let (count, x, y) = matching.fold((0, 0, 0), |sum, (x, y, _)| (sum.0 + 1, sum.1 + x, sum.2 + y));
        (count > 0 && test(x / count, y / count)).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn those_that_need_no_input_draw_something_that_moves() {
    for (name, title) in [
        ("hello", "Hello"),
        ("sprites", "Sprites"),
        ("tile_map", "Tile map"),
        ("custom_shader", "Ripples"),
        ("flocking", "Flocking"),
    ] {
        let example = Example::new(name);
        let desktop = Desktop::launch(&mut example.command(""), title);
        let first = eventually(&format!("{name} draws"), || {
            Some(desktop.picture()).filter(|picture| picture.pixels().any(|pixel| pixel != &picture[(0, 0)]))
        });
        eventually(&format!("{name} moves"), || (desktop.picture() != first).then_some(()));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn actions_follow_a_bindings_file() {
    let example = Example::new("actions");
    std::fs::write(example.path("keys.toml"), "[play]\nrecolor = 'ctrl+k'").unwrap();
    let desktop = Desktop::launch(&mut example.command("keys.toml"), "Actions");

    // At a hue of 190 degrees, and then of 260.
    let shows = |wanted: fn([u8; 3]) -> bool| wanted(desktop.picture()[(640, 360)].0).then_some(());
    eventually("the player shows", || shows(|[red, green, _]| red == 0 && green > 200));
    desktop.xdotool("key space key k key ctrl+k");
    eventually("it is recoloured once", || shows(|[red, green, blue]| red > 0 && green == 0 && blue == 255));
    desktop.xdotool("keydown d");
    eventually("it moves", || shows(|[.., blue]| blue < 50));
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn the_mouse_taps_and_works_the_joystick() {
    let example = Example::new("gestures");
    let desktop = Desktop::launch(&mut example.command(""), "Gestures");
    wait_for(&desktop, PUCK, "the puck shows", |_, _| true);

    // On a busy machine, a click may last too long for a tap.
    eventually("a tap places the puck", || {
        desktop.xdotool("mousemove --window WINDOW 900 200 click 1");
        (desktop.picture()[(900, 200)].0 == PUCK).then_some(())
    });
    desktop.xdotool("mousemove --window WINDOW 96 640 mousedown 1");
    wait_for(&desktop, PUCK, "the stick steers it down", |x, y| x.abs_diff(900) < 3 && y > 300);
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn a_virtual_resolution_follows_the_window() {
    let example = Example::new("cameras");
    let desktop = Desktop::launch(&mut example.command(""), "Cameras");
    let first_lit_column = || desktop.picture().enumerate_pixels().filter(|it| it.2.0 != [0; 3]).map(|it| it.0).min();
    eventually("it is enlarged three times", || (first_lit_column() == Some(40)).then_some(()));
    desktop.xdotool("windowsize --sync WINDOW 900 600");
    eventually("it is enlarged twice", || (first_lit_column() == Some(50)).then_some(()));
    desktop.xdotool("key p");
    eventually("it fills the width", || (first_lit_column() == Some(0)).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn the_mouse_drags_tears_and_cuts_the_cloth() {
    let example = Example::new("cloth");
    let desktop = Desktop::launch(&mut example.command("--size 640x480"), "Cloth");
    let has_cloth = |columns: Range<u32>, rows: Range<u32>| {
        let is_inside = |x, y| columns.contains(&x) && rows.contains(&y);
        desktop.picture().enumerate_pixels().any(|(x, y, pixel)| is_inside(x, y) && pixel.0.iter().any(|&c| c > 150))
    };
    let (is_on_floor, is_hem_whole) = (|| has_cloth(0..640, 455..480), || has_cloth(140..500, 200..260));
    eventually("it hangs", || is_hem_whole().then_some(()));
    assert!(!is_on_floor() && !has_cloth(560..640, 360..440));

    // The hand takes hold in the first tick that sees the button, and a busy machine may take a while to run that.
    eventually("a piece is torn off, and follows the pointer", || {
        desktop.xdotool("mouseup 1 sleep 0.3 mousemove --window WINDOW 320 220 mousedown 1 sleep 0.5");
        desktop.xdotool("mousemove --window WINDOW 600 400 sleep 1");
        has_cloth(560..640, 360..440).then_some(())
    });
    desktop.xdotool("mouseup 1");
    eventually("the piece falls", || is_on_floor().then_some(()));

    desktop.xdotool("key r");
    eventually("a new sheet hangs", || (!is_on_floor() && is_hem_whole()).then_some(()));
    eventually("a cut drops the hem", || {
        desktop.xdotool("mousedown 3 mousemove --window WINDOW 20 100 sleep 0.3 mousemove --window WINDOW 620 100");
        desktop.xdotool("sleep 0.3 mouseup 3");
        (is_on_floor() && !is_hem_whole()).then_some(())
    });
}
