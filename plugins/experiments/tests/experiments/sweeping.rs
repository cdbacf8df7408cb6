use std::fs;
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::sleep;
use std::time::Duration;

use stoa::Reflect;
use stoa::prelude::*;
use stoa_experiments::{Dataset, ExperimentError, Sweep};
use tempfile::tempdir;

use crate::model::*;

#[test]
fn each_run_is_what_an_app_with_its_parameters_and_seed_does() {
    let folder = tempdir().unwrap();
    sweep().run(&folder).unwrap();
    let mut expected = vec!["run,seed,walkers,stride,tick,entity,Walker.at.x,Walker.at.y".to_owned()];
    let mut runs = vec!["run,seed,walkers,stride,start.x,start.y,last_tick,error".to_owned()];
    let points = [0, 2, 3].into_iter().flat_map(|walkers| [0.5, 2.0].map(|stride| Walk { walkers, stride, ..WALK }));
    for (run, (walk, seed)) in points.flat_map(|walk| (10..14).map(move |seed| (walk, seed))).enumerate() {
        let start = format!("{run},{seed},{},{:?}", walk.walkers, walk.stride);
        runs.push(format!("{start},0.0,0.0,5,"));
        let mut app = App::new();
        app.threads(1).insert_resource(Random::new(seed)).add_plugin(walk);
        for tick in 1..=5 {
            app.tick();
            for (entity, walker) in app.world_mut().query::<(Entity, &Walker)>() {
                match tick {
                    1 => expected.push(format!("{start},0,{entity},0.0,0.0")),
                    3 => {}
                    _ => expected.push(format!("{start},{tick},{entity},{:?},{:?}", walker.at.x, walker.at.y)),
                }
            }
        }
    }
    assert_eq!(lines(folder.path().join("walkers.csv")), expected);
    assert_eq!(lines(folder.path().join("runs.csv")), runs);
}

#[test]
fn the_folder_is_the_same_at_any_thread_count() {
    let expected = undisturbed();
    for threads in [2, 3, 64] {
        let (folder, calls) = (tempdir().unwrap(), AtomicU32::new(0));
        // The first run to start ends after others.
        let slow_start = move |_: &mut World| {
            if calls.fetch_add(1, Ordering::Relaxed) == 0 {
                sleep(Duration::from_millis(100));
            }
        };
        sweep_with(slow_start).threads(threads).run(&folder).unwrap();
        assert!(files(&folder) == expected, "{threads} threads");
    }
}

#[test]
fn a_run_may_end_early_and_have_no_rows() {
    let folder = tempdir().unwrap();
    let sweep = Sweep::new(Walk { walkers: 0, ..WALK }, 100).vary("start.y", [7]).until(|world| tick(world) == 3);
    sweep.record("ticks", Dataset::model().every(2)).record("walkers", walkers()).run(&folder).unwrap();
    let file = |name| lines(folder.path().join(name));
    assert_eq!(file("ticks.csv"), ["run,seed,start.y,tick", "0,0,7.0,0", "0,0,7.0,2", "0,0,7.0,3"]);
    assert_eq!(file("walkers.csv"), ["run,seed,start.y,tick,entity,Walker"]);
    assert_eq!(file("runs.csv")[1], "0,0,0,1.0,0.0,7.0,3,");
}

#[test]
fn rows_that_outgrow_memory_arrive_whole() {
    let (folder, text) = (tempdir().unwrap(), "x".repeat(100_000));
    let expected = Vec::from_iter((0..2).flat_map(|run| (0..=15).map(move |tick| format!("{run},{run},{tick},"))));
    let expected = Vec::from_iter(expected.iter().map(|start| format!("{start}\"{text}\"")));
    let long = Dataset::model().column("text", move |_| text.clone());
    Sweep::new(WALK, 15).seeds(0..2).record("long", long).run(&folder).unwrap();
    assert!(lines(folder.path().join("long.csv"))[1..] == expected);
}

#[test]
fn a_panic_costs_only_its_run_which_is_tried_again() {
    let (folder, expected) = (tempdir().unwrap(), tempdir().unwrap());
    let faulty = sweep_with(|world| {
        let walk = world.resource::<Walk>();
        assert!(!(walk.walkers == 2 && walk.stride == 2.0 && tick(world) == 3), "too far, \"really\"");
    });
    let error = faulty.threads(3).run(&folder).unwrap_err();
    assert!(matches!(error, ExperimentError::RunsFailed { failed: 4, runs: RUNS, .. }));
    assert!(error.to_string().ends_with("run 12 (walkers = 2, stride = 2.0, seed = 10): too far, \"really\""));
    assert_eq!(lines(folder.path().join("runs.csv"))[14], r#"13,11,2,2.0,0.0,0.0,,"too far, ""really""""#);

    sweep().run(&expected).unwrap();
    let mut others = lines(expected.path().join("walkers.csv"));
    others.retain(|line| !["12,", "13,", "14,", "15,"].iter().any(|run| line.starts_with(run)));
    assert_eq!(lines(folder.path().join("walkers.csv")), others);

    let report = sweep().run(&folder).unwrap();
    assert_eq!((report.ran, report.skipped), (4, 20));
    assert!(files(&folder) == files(&expected));
}

#[derive(Reflect)]
enum Fault {
    None,
    InBuild,
    InSystem,
    OwnSeed,
}

#[derive(Reflect)]
struct Faulty {
    fault: Fault,
}

impl Plugin for Faulty {
    fn build(&self, app: &mut App) {
        match self.fault {
            Fault::None => {}
            Fault::InBuild => std::panic::panic_any(7),
            Fault::InSystem => _ = app.add_systems(FixedUpdate, |_: Res<Time>| assert_eq!(1 + 1, 3, "in a system")),
            Fault::OwnSeed => _ = app.insert_resource(Random::new(99)),
        }
    }
}

#[test]
fn panics_are_caught_wherever_they_are() {
    let folder = tempdir().unwrap();
    let sweep =
        Sweep::new(Faulty { fault: Fault::None }, 1).vary("fault", [Fault::InBuild, Fault::InSystem, Fault::None]);
    assert!(matches!(sweep.threads(1).run(&folder), Err(ExperimentError::RunsFailed { failed: 2, .. })));
    let runs = lines(folder.path().join("runs.csv"));
    assert_eq!(runs[1], "0,0,InBuild,,\"a panic with no message\"");
    assert!(runs[2].starts_with("1,0,InSystem,,") && runs[2].contains("in a system"));
    assert_eq!(runs.last().unwrap(), "2,0,None,1,");
}

#[test]
fn a_model_that_ignores_the_seed_is_refused() {
    let error = Sweep::new(Faulty { fault: Fault::OwnSeed }, 1).run(tempdir().unwrap()).unwrap_err();
    assert!(error.to_string().contains("a `Random` of its own"));
}

#[test]
fn a_bad_sweep_is_refused_before_it_touches_the_disk() {
    let (parent, new) = (tempdir().unwrap(), || Sweep::new(WALK, 1));
    for (sweep, cause) in [
        (new().vary("strid", [1]), "no field `strid` among: walkers, stride, start"),
        (new().vary("stride.x", [1]), "only a struct"),
        (new().vary("walkers", [1, 300]), "`walkers`: `u8` cannot hold 300"),
        (new().vary("walkers", [0.5]), "`walkers`"),
        (new().vary("walkers", 0..0), "no values"),
        (new().vary("start", [Vec2::X]).vary("start.x", [1]), "varied twice"),
        (new().seeds(3..3), "no seeds"),
        (new().vary("walkers", [1, 2]).seeds(0..u64::MAX), "at most 10000000 runs"),
        (new().record("../up", walkers()), "`../up`"),
        (new().record("Runs", walkers()), "Runs.csv already"),
        (new().record("a", walkers()).record("a", walkers()), "a.csv already"),
        (new().record("a", Dataset::model().column("seed", |_| 1)), "named `seed`"),
        (new().threads(0), "threads"),
        (new().shard(0, 0), "no shard 0/0"),
    ] {
        let error = sweep.run(parent.path().join("results")).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);
}

#[test]
fn shards_join_to_the_same_files() {
    for count in [2, 5, 30] {
        let folder = tempdir().unwrap();
        let ran = std::thread::scope(|scope| {
            let folder = &folder;
            let shards = (1..=count).map(|number| scope.spawn(move || sweep().shard(number, count).run(folder)));
            Vec::from_iter(shards).into_iter().map(|shard| shard.join().unwrap().unwrap().ran).sum::<u64>()
        });
        assert_eq!((ran, only_csv(files(&folder)).len()), (RUNS, 0));
        sweep().join(&folder).unwrap();
        assert!(only_csv(files(&folder)) == only_csv(undisturbed()), "{count} shards");
    }
}

#[test]
fn a_join_names_the_missing_shards_and_takes_them_from_elsewhere() {
    let (folder, elsewhere) = (tempdir().unwrap(), tempdir().unwrap());
    for number in 1..=8 {
        sweep().shard(number, 8).run(if [1, 2, 3, 7].contains(&number) { &folder } else { &elsewhere }).unwrap();
    }
    let journal = |folder: &tempfile::TempDir, number| folder.path().join(format!("progress/shard-{number}.journal"));
    let whole = fs::read(journal(&folder, 2)).unwrap();
    fs::write(journal(&folder, 2), &whole[..whole.len() - 1]).unwrap();
    let error = sweep().join(&folder).unwrap_err();
    assert_eq!(error.to_string(), "13 runs are missing. Of 8 shards, these are unfinished: 2,4-6,8");
    assert!(only_csv(files(&folder)).is_empty());

    assert_eq!(sweep().shard(2, 8).run(&folder).unwrap().ran, 1);
    fs::copy(journal(&elsewhere, 5), journal(&folder, 4)).unwrap();
    assert!(sweep().join(&folder).unwrap_err().to_string().contains("shard-4.journal was written for another"));
    [4, 5, 6, 8].into_iter().for_each(|it| _ = fs::copy(journal(&elsewhere, it), journal(&folder, it)).unwrap());
    sweep().join(&folder).unwrap();
    assert!(only_csv(files(&folder)) == only_csv(undisturbed()));
}
