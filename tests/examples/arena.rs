//! The bomb arena from its command line. The tests of its rules and its view are beside its code.

use image::Rgb;
use stoa::Replay;

use crate::example::Example;

/// The report of a run with these arguments.
#[track_caller]
fn report(arena: &Example, arguments: &str) -> serde_json::Value {
    arena.run(&format!("{arguments} --report r.json")).json("r.json")
}

fn is_your_paint(&Rgb([red, green, blue]): &Rgb<u8>) -> bool {
    red > 160 && green < 110 && blue < 140
}

#[test]
fn one_seed_gives_one_checksum_at_any_thread_count_and_size() {
    let arena = Example::new("bomb_arena");
    let checksum = |arguments| report(&arena, &format!("--frames 150 {arguments}"))["checksum"].clone();
    let expected = checksum("--no-render --seed 3 --threads 1");
    assert_eq!(checksum("--no-render --seed 3 --threads 7"), expected);
    assert_eq!(checksum("--headless --seed 3 --threads 2 --size 160x90"), expected);
    assert_eq!(checksum("--headless --seed 3 --size 31x200"), expected);
    assert_ne!(checksum("--no-render --seed 4"), expected);
}

#[test]
fn headless_it_goes_straight_into_a_match_and_draws_it() {
    let arena = Example::new("bomb_arena");
    let report = report(&arena, "--headless --frames 60 --bots 500 --size 320x180 --screenshot s.png");
    assert!(
        report["frames"] == 60 && report["entities"].as_u64() > Some(500) && report["draw_calls"].as_u64() > Some(5)
    );

    let picture = image::open(arena.path("s.png")).unwrap().into_rgb8();
    let around_you = picture.enumerate_pixels().filter(|(x, y, _)| x.abs_diff(160) < 50 && y.abs_diff(90) < 50);
    assert!(around_you.filter(|(.., pixel)| is_your_paint(pixel)).count() > 300, "a bot has steered you");
}

#[test]
fn a_replay_brings_its_own_settings_and_runs_to_its_end() {
    let arena = Example::new("bomb_arena");
    let live = report(&arena, "--no-render --frames 200 --seed 9 --bots 20 --seconds 3 --record m.replay");
    let again = report(&arena, "--no-render --replay m.replay");
    assert_eq!((&again["frames"], &again["checksum"]), (&live["frames"], &live["checksum"]));
}

#[test]
fn bad_input_is_refused_by_name_and_replaces_no_replay() {
    let arena = Example::new("bomb_arena");
    let path = arena.run("--no-render --frames 5 --record good").path("good");
    let bytes = std::fs::read(&path).unwrap();
    std::fs::write(arena.path("short"), &bytes[..bytes.len() - 3]).unwrap();
    Replay::load(&path).unwrap().with("bots", u32::MAX).save(arena.path("huge")).unwrap();
    Replay::load(&path).unwrap().with("bots", 7).save(arena.path("other")).unwrap();

    for (arguments, cause) in [
        ("--no-render --bots -1", "from 0 to 1000000"),
        ("--no-render --seconds 0", "from 1 to 3600"),
        ("--no-render --record no/folder", "does not exist"),
        ("--no-render --replay missing", "missing"),
        ("--no-render --replay short --record good", "short"),
        ("--no-render --replay huge", "`bots`"),
        ("--no-render --replay other", "did not end as it was recorded"),
        ("--no-render --replay good --seed 1", "--seed"),
        #[cfg(target_os = "linux")]
        ("--record good", "cannot open a window"),
    ] {
        let output = arena.command(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && message.contains(cause) && !message.contains("panicked"), "{message}");
    }
    assert_eq!(std::fs::read(path).unwrap(), bytes);
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Xvfb, xdotool, xwd and netpbm; scripts/test runs it"]
fn a_whole_match_with_a_rewind_plays_in_a_real_window_and_replays_without_one() {
    use crate::xvfb::{Desktop, eventually};

    let arena = Example::new("bomb_arena");
    let mut command = arena.command("--size 480x270 --bots 0 --seconds 10 --record m.replay --report live.json");
    let mut desktop = Desktop::launch(&mut command, "Bomb arena");
    let seconds_left = || {
        let title = desktop.xdotool("getwindowname WINDOW");
        title.split_once("0:")?.1[..2].parse::<u32>().ok()
    };
    let your_paint = || desktop.picture().pixels().filter(|pixel| is_your_paint(pixel)).count();

    desktop.wait_for_title("Title");
    desktop.xdotool("key space");
    desktop.wait_for_title("Countdown");
    desktop.wait_for_title(" left");
    desktop.xdotool("key space keydown d");
    let before = eventually("four seconds pass", || seconds_left().filter(|&left| left <= 6));
    assert!(your_paint() > 1500, "you have left a trail");
    desktop.xdotool("keyup d key r");
    eventually("the clock goes back", || seconds_left().filter(|&left| left > before));
    desktop.xdotool("keydown s");

    desktop.wait_for_title("Result");
    eventually("you can play again", || {
        desktop.xdotool("keyup s key space getwindowname WINDOW").contains("Countdown").then_some(())
    });
    desktop.xdotool("key Escape");
    assert!(desktop.wait_for_exit().success());
    assert_eq!(report(&arena, "--no-render --replay m.replay")["checksum"], arena.json("live.json")["checksum"]);
}
