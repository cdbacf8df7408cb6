//! Recording a run, and playing it back from a file.

use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;
use stoa::{FileError, FileErrorKind, Replay};

use crate::*;

const VERSION_1: &[u8] = include_bytes!("fixtures/version_1.replay");

fn ticks(app: &App) -> Vec<Actions<Play>> {
    app.world().resource::<Seen>().ticks.iter().map(|tick| tick.0).collect()
}

fn error_of(file: &[u8]) -> FileError {
    Replay::from_bytes(file).unwrap_err()
}

/// A file with a sound frame around any body.
fn framed(body: &[u8]) -> Vec<u8> {
    let mut file = [&VERSION_1[..12], &(body.len() as u32).to_le_bytes(), body].concat();
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_run_plays_back_alike_at_another_frame_rate_whatever_the_devices_do(
        script in prop::collection::vec((any::<bool>(), -1.0_f32..1.0, 0_u64..50), 0..40),
    ) {
        let mut live = watched();
        live.bind(Play::Move, Stick::Left).record();
        for (down, x, millis) in script {
            if down { live.press(KeyCode::Space) } else { live.release(KeyCode::Space) };
            live.push(x, -x).step(Duration::from_millis(millis));
        }
        let replay = live.world().recording().unwrap();

        let mut again = watched();
        again.record().replay(Replay::from_bytes(&replay.to_bytes().unwrap()).unwrap()).unwrap();
        (0..20).for_each(|_| again.press(KeyCode::Space).release(KeyCode::Space).step(7 * FRAME));
        prop_assert_eq!(ticks(&again), ticks(&live));
        prop_assert_eq!(again.world().recording(), Some(replay));
    }
}

#[test]
fn the_version_1_file_plays() {
    let replay = Replay::from_bytes(VERSION_1).unwrap();
    assert_eq!((replay.get("seed"), replay.get("map"), replay.ticks()), (Ok(42_u64), Ok("Zürich".to_owned()), 200));

    let mut app = watched();
    app.add_actions::<Menu>().replay(replay).unwrap();
    (0..199).for_each(|_| app.tick());
    assert!(!app.world().resource::<Time>().is_paused());
    app.tick();
    let (time, seen) = (app.world().resource::<Time>(), ticks(&app));
    assert_eq!((time.is_paused(), time.fixed().elapsed()), (true, Duration::from_secs(4)));
    assert_eq!([0, 1, 2, 3, 4].map(|tick| button(seen[tick], Play::Jump)), [IDLE, PRESSED, HELD, RELEASED, IDLE]);
    assert_eq!(
        [148, 149, 199].map(|tick| seen[tick].axis2(Play::Move).to_array()),
        [[0.0; 2], [0.5, -1.0], [0.5, -1.0]]
    );
    assert_eq!(button(*app.world().resource(), Menu::Confirm), TAPPED);

    app.press(KeyCode::Space).tick();
    assert_eq!(button(*app.world().resource(), Play::Jump), PRESSED, "the devices take over");
}

#[test]
fn a_file_keeps_the_notes_and_says_which_is_wrong() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replays/last");
    assert_eq!(Replay::load(&path).unwrap_err().kind(), FileErrorKind::NotFound);
    assert_eq!(watched().world().recording(), None);

    watched().record().world().recording().unwrap().with("bots", 3).with("bots", 300).save(&path).unwrap();
    let replay = Replay::load(&path).unwrap();
    assert_eq!(replay.get("bots"), Ok(300));
    assert_eq!(replay.get::<u8>("seed").unwrap_err().to_string(), "the replay has no `seed`");
    assert!(replay.get::<u8>("bots").unwrap_err().to_string().starts_with("the replay's `bots` is `300`"));
}

#[test]
fn an_action_that_the_game_lacks_is_named() {
    let error = watched().replay(Replay::from_bytes(VERSION_1).unwrap()).err().unwrap();
    assert_eq!(error.to_string(), "the replay uses the action `Menu::Confirm`, which this game lacks");
}

#[test]
#[should_panic = "call `App::record` before the app runs"]
fn recording_cannot_begin_halfway() {
    let mut app = watched();
    app.tick();
    app.record();
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused() {
    for position in 0..VERSION_1.len() {
        assert!(error_of(&VERSION_1[..position]).to_string().contains("cut short"));
        for bit in 0..8 {
            let mut file = VERSION_1.to_vec();
            file[position] ^= 1 << bit;
            error_of(&file);
        }
    }
}

#[test]
fn a_newer_or_oversized_file_is_refused_as_such() {
    let mut newer = VERSION_1.to_vec();
    newer[8] = 2;
    assert_eq!(error_of(&newer).kind(), FileErrorKind::NewerVersion);

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(Replay::MAX_FILE_SIZE as u64 + 1).unwrap();
    assert!(Replay::load(file.path()).unwrap_err().to_string().ends_with("a replay can take at most 64 MiB"));
}

#[test]
fn nonsense_in_a_sound_frame_is_refused() {
    let cases: [(&[u8], &str); 8] = [
        (&[0, 0, 0, 0], "tick rate of 0"),
        (&[60, 9, 0xFF, 0xFF, 0xFF, 0xFF, 0x0F], "claims 4294967295 notes"),
        (&[60, 9, 2, 1, b'a', 0, 1, b'a', 0, 0], "`a` appears twice"),
        (&[60, 9, 0, 2, 1, b'A', 1, b'b', 0, 1, b'A', 1, b'b', 0], "`A::b` appears twice"),
        (&[60, 9, 0, 1, 1, b'A', 1, b'b', 1, 10], "after the last"),
        (&[60, 9, 0, 1, 1, b'A', 1, b'b', 1, 9, 0], "in the middle of a value"),
        (&[60, 9, 0, 0, 0], "left over"),
        (&[0xFF; 30], "out of range"),
    ];
    for (body, expected) in cases {
        let error = error_of(&framed(body)).to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_run_that_rolls_back_in_every_tick_takes_about_the_memory_of_its_replay() {
    const TICKS: usize = 4000;
    const DEPTH: usize = 4;
    fn tick(app: &mut App, x: f32) {
        let mut actions = Actions::default();
        actions.set(Play::Move, [x, 1.0]);
        actions.set(Play::Steer, [-x, 1.0]);
        app.feed_actions(actions).tick();
    }
    let [mut straight, mut rewound] = [(); 2].map(|()| {
        let mut app = App::new();
        app.threads(1).add_actions::<Play>().add_actions::<Menu>().record().tick();
        app
    });
    let truth = |step: usize| step as f32 / TICKS as f32;
    (0..TICKS).for_each(|step| tick(&mut straight, truth(step)));

    let mut confirmed = rewound.snapshot().unwrap();
    let meter = meter::Meter::start();
    for step in 0..TICKS {
        (0..DEPTH).for_each(|guess| tick(&mut rewound, -truth(step + guess)));
        rewound.restore(&confirmed).unwrap();
        tick(&mut rewound, truth(step));
        rewound.snapshot_into(&mut confirmed).unwrap();
    }
    let heap = meter.bytes_in_use.load(std::sync::atomic::Ordering::Relaxed);

    let replay = rewound.world().recording().unwrap();
    assert!(Some(&replay) == straight.world().recording().as_ref());
    let file = replay.to_bytes().unwrap().len().cast_signed();
    assert!(file > 70_000 && heap < 2 * file, "{heap} bytes of heap for a file of {file}");
}

#[test]
fn a_snapshot_of_an_abandoned_branch_keeps_its_recording() {
    let mut app = watched();
    app.bind(Play::Move, Stick::Left).record().tick();
    let fork = app.snapshot().unwrap();
    let branches = [0.5, -0.5].map(|y| {
        app.restore(&fork).unwrap();
        (0..200_u8).for_each(|step| app.push(f32::from(step) / 200.0, y).tick());
        (app.snapshot().unwrap(), app.world().recording())
    });
    assert!(branches[0].1 != branches[1].1);
    for (snapshot, recording) in branches {
        app.restore(&snapshot).unwrap();
        assert!(app.world().recording() == recording);
    }
}
