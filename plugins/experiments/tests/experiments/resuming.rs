use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io, thread};

use stoa::prelude::*;
use stoa_experiments::{Dataset, ExperimentError, Sweep};
use tempfile::tempdir;

use crate::model::*;

const JOURNAL: &str = "progress/shard-1.journal";

/// The test starts itself as a second process, whose sweep hangs in the middle of run 16.
#[test]
fn a_killed_sweep_resumes_and_a_live_one_keeps_others_out() {
    const VARIABLE: &str = "STOA_SWEEP_TO_KILL";
    const NAME: &str = "resuming::a_killed_sweep_resumes_and_a_live_one_keeps_others_out";
    if let Some(folder) = env::var_os(VARIABLE) {
        let hang = |world: &mut World| {
            if world.resource::<Walk>().walkers == 3 && tick(world) == 3 {
                println!("hanging");
                // Returns only if the parent has gone.
                _ = io::stdin().read_line(&mut String::new());
                std::process::exit(1);
            }
        };
        sweep_with(hang).threads(1).run(folder).unwrap();
        return;
    }
    let (folder, mut command) = (tempdir().unwrap(), Command::new(env::current_exe().unwrap()));
    command.args([NAME, "--exact", "--nocapture"]).env(VARIABLE, folder.path());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let hangs = BufReader::new(child.stdout.as_mut().unwrap()).lines().any(|line| line.unwrap().ends_with("hanging"));
    let (second, join) = (sweep().run(&folder), sweep().join(&folder));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(hangs && matches!((second, join), (Err(ExperimentError::Busy { .. }), Err(ExperimentError::Busy { .. }))));
    assert!(only_csv(files(&folder)).is_empty());

    for expected in [(8, 16), (0, RUNS)] {
        let report = sweep().threads(3).run(&folder).unwrap();
        assert_eq!((report.ran, report.skipped), expected);
        assert!(files(&folder) == undisturbed());
    }
}

#[test]
fn a_running_shard_keeps_out_its_twin_and_a_join() {
    let folder = tempdir().unwrap();
    let path = folder.path().to_owned();
    let intrude = move |world: &mut World| {
        if tick(world) > 0 {
            return;
        }
        assert!(matches!(sweep().shard(1, 24).run(&path), Err(ExperimentError::Busy { .. })));
        assert!(matches!(sweep().join(&path), Err(ExperimentError::Busy { .. })));
        sweep().shard(2, 24).run(&path).unwrap();
    };
    assert_eq!(sweep_with(intrude).shard(1, 24).run(&folder).unwrap().ran, 1);
}

#[test]
fn a_lock_that_is_about_to_end_is_waited_for() {
    let folder = tempdir().unwrap();
    sweep().run(&folder).unwrap();
    let lock = fs::File::open(folder.path().join("progress/folder.lock")).unwrap();
    lock.lock().unwrap();
    thread::scope(|scope| {
        let resume = scope.spawn(|| sweep().run(&folder));
        thread::sleep(Duration::from_millis(50));
        lock.unlock().unwrap();
        assert_eq!(resume.join().unwrap().unwrap().skipped, RUNS);
    });
}

#[test]
fn a_journal_that_is_torn_or_damaged_anywhere_is_mended() {
    let sweep = Sweep::new(WALK, 0).seeds(0..2).record("ticks", Dataset::model()).threads(1);
    let folder = tempdir().unwrap();
    sweep.run(&folder).unwrap();
    let (expected, path) = (files(&folder), folder.path().join(JOURNAL));
    let whole = fs::read(&path).unwrap();
    let heading = whole.iter().position(|&byte| byte == b'\n').unwrap() + 1;
    let second_record = (heading + whole.len()) / 2;
    let resume = |journal: &[u8], sound: usize| {
        fs::write(&path, journal).unwrap();
        let skipped = [second_record, whole.len()].iter().filter(|&&end| end <= sound).count();
        assert_eq!(sweep.run(&folder).unwrap().skipped, skipped as u64, "at byte {sound}");
        assert!(files(&folder) == expected, "at byte {sound}");
    };
    for place in 0..whole.len() {
        resume(&whole[..place], place);
    }
    for place in (heading..whole.len()).step_by(3) {
        let mut damaged = whole.clone();
        damaged[place] ^= 0x80;
        resume(&damaged, place);
    }
    // A power cut may leave zeros.
    resume(&[&whole[..], &[0; 100]].concat(), whole.len());
}

#[test]
fn another_sweep_is_refused_with_the_cause_and_changes_nothing() {
    let folder = tempdir().unwrap();
    let make = |walk, ticks, strides: &[f64], period| {
        Sweep::new(walk, ticks).vary("stride", strides.to_vec()).record("walkers", walkers().every(period))
    };
    let same = || make(WALK, 2, &[1.0, 2.0], 1);
    same().run(&folder).unwrap();
    let before = files(&folder);
    for (other, cause) in [
        (make(WALK, 2, &[1.0, 2.5], 1), "has `stride in [1.0, 2.0]` where this sweep has `stride in [1.0, 2.5]`"),
        (make(Walk { walkers: 9, ..WALK }, 2, &[1.0, 2.0], 1), "`walkers = 9`"),
        (make(WALK, 3, &[1.0, 2.0], 1), "`ticks 3`"),
        (make(WALK, 2, &[1.0, 2.0], 2), "every 2"),
        (same().seeds(0..2), "`seeds 0..2`"),
        (same().record("more", Dataset::model()), "more.csv"),
    ] {
        for error in [other.run(&folder).unwrap_err(), other.join(&folder).unwrap_err()] {
            assert!(
                matches!(error, ExperimentError::OtherSweep { .. }) && error.to_string().contains(cause),
                "{error}"
            );
        }
    }
    assert!(same().shard(1, 2).run(&folder).unwrap_err().to_string().contains("`shards 2`"));
    assert!(files(&folder) == before);
    assert_eq!(same().run(&folder).unwrap().skipped, 2);
}

#[test]
fn a_folder_of_version_1_resumes() {
    // Run 1 has panicked, then run 0 has succeeded, and run 2 has not ended.
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("progress")).unwrap();
    fs::write(folder.path().join("sweep.txt"), include_bytes!("fixtures/version_1.txt")).unwrap();
    fs::write(folder.path().join(JOURNAL), include_bytes!("fixtures/version_1.journal")).unwrap();

    let totals = Dataset::model().column("count", |world| world.query::<&Walker>().count());
    let report = Sweep::new(WALK, 1).vary("walkers", [2, 3, 4]).record("totals", totals).run(&folder).unwrap();
    assert_eq!((report.ran, report.skipped), (2, 1));
    assert_eq!(
        lines(folder.path().join("totals.csv")).join(" "),
        "run,seed,walkers,tick,count 0,0,2,0,2 0,0,2,1,2 1,0,3,0,3 1,0,3,1,3 2,0,4,0,4 2,0,4,1,4"
    );
}

#[test]
fn a_folder_of_a_newer_version_is_refused_as_such() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("sweep.txt"), "stoa-experiments 2\nanything\n").unwrap();
    for error in [sweep().run(&folder).unwrap_err(), sweep().join(&folder).unwrap_err()] {
        assert!(matches!(error, ExperimentError::NewerVersion { version: 2, .. }), "{error}");
    }
}

#[test]
fn files_that_no_sweep_wrote_are_not_replaced() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("totals.csv"), "mine").unwrap();
    assert!(sweep().run(&folder).unwrap_err().to_string().contains("it has a totals.csv"));
    assert_eq!(Vec::from_iter(files(&folder).into_values()), [b"mine"]);
}

#[test]
fn runs_with_different_columns_are_not_joined() {
    let (folder, new) = (tempdir().unwrap(), || Sweep::new(WALK, 0).seeds(0..2));
    let before = new().record("a", Dataset::model().column("size", |_| 1.0)).shard(1, 2);
    let after = new().record("a", Dataset::model().column("size", |_| Vec2::X)).shard(2, 2);
    before.run(&folder).and(after.run(&folder)).unwrap();
    assert!(after.join(&folder).unwrap_err().to_string().contains("runs 0 and 1 have different columns"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error_that_loses_no_run() {
    let folder = tempdir().unwrap();
    fs::create_dir(folder.path().join("progress")).unwrap();
    std::os::unix::fs::symlink("/dev/full", folder.path().join("progress/walkers.csv.partial")).unwrap();
    let error = sweep().run(&folder).unwrap_err();
    assert!(matches!(&error, ExperimentError::Io { error, .. } if error.kind() == io::ErrorKind::StorageFull));
    assert!(only_csv(files(&folder)).is_empty());
    assert_eq!(sweep().run(&folder).unwrap().skipped, RUNS);
    assert!(files(&folder) == undisturbed());
}
