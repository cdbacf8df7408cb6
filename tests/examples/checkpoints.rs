//! `--checkpoint` and `--resume`.

use crate::example::Example;

#[track_caller]
fn assert_refused(example: &Example, arguments: &str, cause: &str) {
    let output = example.command(arguments).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(1 | 2)), "{arguments}: {}, {message}", output.status);
    assert!(message.contains(cause), "{arguments}: {message}");
}

#[cfg(feature = "serde")]
#[track_caller]
fn checksum(example: &Example, arguments: &str) -> serde_json::Value {
    example.run(&format!("{arguments} --report r.json")).json("r.json")["checksum"].clone()
}

#[cfg(feature = "serde")]
#[test]
fn four_hundred_ticks_resumed_for_six_hundred_are_a_thousand() {
    // The match ends after the checkpoint.
    for (name, setting) in [("bouncing_balls", "--balls 30000"), ("bomb_arena", "--bots 60 --seconds 15")] {
        let example = Example::new(name);
        let checksum = |arguments| checksum(&example, &format!("--no-render --seed 5 {setting} {arguments}"));
        let stopped = checksum("--frames 400 --threads 1 --checkpoint c");
        assert_eq!(checksum("--frames 0 --resume c"), stopped, "{name}");
        assert_eq!(checksum("--frames 600 --threads 3 --resume c"), checksum("--frames 1000 --threads 2"), "{name}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn the_way_of_drawing_may_differ() {
    for (name, drawn) in [("bouncing_balls", "--headless --splat"), ("bomb_arena", "--headless")] {
        let example = Example::new(name);
        let checksum = |arguments: &str| checksum(&example, &format!("--size 160x90 {arguments}"));
        checksum("--no-render --frames 70 --checkpoint c");
        checksum(&format!("{drawn} --frames 10 --resume c --checkpoint c"));
        assert_eq!(checksum("--no-render --frames 20 --resume c"), checksum("--no-render --frames 100"), "{name}");
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let [balls, arena] = ["bouncing_balls", "bomb_arena"].map(Example::new);
    for (example, other) in [(&balls, &arena), (&arena, &balls)] {
        let bytes = std::fs::read(example.run("--no-render --frames 3 --checkpoint c").path("c")).unwrap();
        std::fs::write(example.path("short"), &bytes[..bytes.len() / 2]).unwrap();
        std::fs::write(other.path("foreign"), &bytes).unwrap();

        assert_refused(example, "--no-render --resume missing", "cannot read the checkpoint");
        assert_refused(example, "--no-render --resume short --checkpoint c", "cut short");
        assert_refused(other, "--no-render --resume foreign", "foreign");
        assert!(std::fs::read(example.path("c")).unwrap() == bytes, "a run that never began replaced the file");
    }
    assert_refused(&arena, "--no-render --resume c --record m", "cannot be used with");
}

#[cfg(not(feature = "serde"))]
#[test]
fn they_say_which_feature_they_need() {
    assert_refused(&Example::new("bouncing_balls"), "--no-render --checkpoint c", "--features serde");
}
