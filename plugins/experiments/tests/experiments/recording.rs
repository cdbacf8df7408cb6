use std::fs;

use stoa::prelude::*;
use stoa::{Reflect, Value};
use stoa_experiments::{Dataset, Recorder};
use tempfile::NamedTempFile;

use crate::model::{WALK, Walk, Walker, lines, tick, walkers};

fn start(dataset: Dataset) -> (App, Recorder, NamedTempFile) {
    let (mut app, file) = (App::new(), NamedTempFile::new().unwrap());
    app.threads(1);
    (app, Recorder::create(&file, dataset).unwrap(), file)
}

fn play(app: &mut App, recorder: &mut Recorder, ticks: u64) {
    for _ in 0..ticks {
        app.tick();
        recorder.record(app.world_mut()).unwrap();
    }
}

/// What is written for one value.
fn cell<T: Reflect + Clone + Send + Sync>(value: T) -> String {
    let (mut app, mut recorder, file) = start(Dataset::model().column("value", move |_| value.clone()));
    recorder.record(app.world_mut()).unwrap();
    let text = fs::read_to_string(&file).unwrap();
    text.strip_prefix("\u{feff}tick,value\n0,").unwrap().strip_suffix('\n').unwrap().into()
}

#[test]
fn floats_read_back_as_the_same_bits() {
    let bits = |tick| Random::new(3).keyed(tick).bits();
    let doubles = Dataset::model().column("double", move |world| f64::from_bits(bits(tick(world))));
    let (mut app, mut recorder, file) =
        start(doubles.column("single", move |world| f32::from_bits(bits(tick(world)) as u32)));
    play(&mut app, &mut recorder, 5000);
    let rows = lines(&file);
    assert_eq!(rows.len(), 5001);
    for row in &rows[1..] {
        let [tick, double, single] = Vec::from_iter(row.split(','))[..] else { panic!("{row}") };
        let bits = bits(tick.parse().unwrap());
        assert!(double.parse::<f64>().unwrap().to_bits() == bits || f64::from_bits(bits).is_nan() && double == "NaN");
        let bits = bits as u32;
        assert!(single.parse::<f32>().unwrap().to_bits() == bits || f32::from_bits(bits).is_nan() && single == "NaN");
    }
    let special = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, -0.0, 1.0, 5e-324, -1e300];
    assert_eq!(special.map(cell), ["NaN", "inf", "-inf", "-0.0", "1.0", "5e-324", "-1e300"]);
    assert_eq!([cell(0.1_f32), cell(u64::MAX), cell(-7)], ["0.1", "18446744073709551615", "-7"]);
}

#[test]
fn text_stays_text() {
    for (text, written) in [
        ("", r#""""#),
        ("007", r#""007""#),
        ("a,b", r#""a,b""#),
        ("\"hi\"", r#""""hi""""#),
        ("one\r\ntwo\\", "\"one\r\ntwo\\\""),
        ("Zoë 狼", "\"Zoë 狼\""),
        ("=1+1", "\"'=1+1\""),
        ("+44", "\"'+44\""),
        ("-3", "\"'-3\""),
        ("@home", "\"'@home\""),
        (" =A1", "\"' =A1\""),
        ("\tx", "\"'\tx\""),
        ("'tis", "\"''tis\""),
    ] {
        for found in [cell(text), cell(text.to_owned()), cell(Some(text)), cell(Value::from(text))] {
            assert_eq!(found, written);
        }
    }
    assert_eq!(cell('='), "\"'=\"");
    let (mut app, mut recorder, file) = start(Dataset::model().column("=a,b", |_| 1));
    play(&mut app, &mut recorder, 1);
    assert_eq!(lines(&file), ["tick,\"'=a,b\"", "1,1"]);
}

#[derive(Reflect, Clone)]
enum Mood {
    Calm,
    Fleeing { speed: u8 },
}

#[derive(Component)]
struct Sheep {
    mood: Mood,
    age: Option<u8>,
    meals: Vec<u8>,
}

#[derive(Component)]
struct Energy(f32);

#[test]
fn components_and_resources_get_a_column_for_each_field() {
    let dataset = (Dataset::agents::<Sheep>().component::<Sheep>().component::<Energy>().resource::<Walk>())
        .filter(|world, agent| world.get::<Energy>(agent).unwrap().0 > 0.0)
        .agent_column("twice", |world, agent| world.get::<Energy>(agent).unwrap().0 * 2.0);
    let (mut app, mut recorder, file) = start(dataset.every(2));
    let world = app.insert_resource(WALK).world_mut();
    let calm = || Sheep { mood: Mood::Calm, age: None, meals: vec![] };
    let first = world.spawn((calm(), Energy(1.5)));
    let second =
        world.spawn((Sheep { mood: Mood::Fleeing { speed: 4 }, age: Some(3), meals: vec![1, 2] }, Energy(2.0)));
    world.spawn((calm(), Energy(0.0)));
    world.spawn(calm());
    play(&mut app, &mut recorder, 3);
    let header =
        "tick,Walk.walkers,Walk.stride,Walk.start.x,Walk.start.y,entity,Sheep.mood,Sheep.age,Sheep.meals,Energy,twice";
    let rows = [
        format!("2,1,1.0,0.0,0.0,{first},Calm,,\"[]\",1.5,3.0"),
        format!("2,1,1.0,0.0,0.0,{second},\"Fleeing {{ speed: 4 }}\",3,\"[1, 2]\",2.0,4.0"),
    ];
    assert_eq!(lines(&file), [header, &rows[0], &rows[1]]);
}

#[test]
fn a_file_has_a_header_before_it_has_agents() {
    let (mut app, mut recorder, file) = start(walkers());
    play(&mut app, &mut recorder, 2);
    assert_eq!(lines(&file), ["tick,entity,Walker"]);
    let walker = app.world_mut().spawn(Walker { at: Vec2::X });
    play(&mut app, &mut recorder, 1);
    assert_eq!(lines(&file), ["tick,entity,Walker.at.x,Walker.at.y", &format!("3,{walker},1.0,0.0")]);
}

#[test]
fn what_cannot_be_recorded_is_refused_by_name() {
    #[derive(Component)]
    struct Trap {
        effect: fn(),
    }
    let refusal = |dataset| {
        let (mut app, mut recorder, _file) = start(dataset);
        app.world_mut().spawn(Trap { effect: || {} });
        let error = recorder.record(app.world_mut()).unwrap_err().to_string();
        assert!(recorder.record(app.world_mut()).unwrap_err().to_string().contains("earlier error"));
        error
    };
    assert!(refusal(Dataset::agents::<Trap>().component::<Trap>()).contains("`Trap.effect`"));
    assert!(refusal(Dataset::model().resource::<Walk>()).contains("`Walk` at tick 0"));
    assert!(refusal(Dataset::model().column("at", |_| Vec2::X).column("at.x", |_| 1)).contains("`at.x`"));

    let file = NamedTempFile::new().unwrap();
    fs::write(&file, "kept").unwrap();
    assert!(
        Recorder::create(&file, Dataset::model().column("tick", |_| 1)).unwrap_err().to_string().contains("`tick`")
    );
    assert_eq!(fs::read(&file).unwrap(), b"kept");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    use stoa_experiments::ExperimentError::Io;
    let mut recorder = Recorder::create("/dev/full", Dataset::model()).unwrap();
    let error = recorder.record(App::new().world_mut()).unwrap_err();
    assert!(matches!(&error, Io { error, .. } if error.kind() == std::io::ErrorKind::StorageFull));
    assert!(error.to_string().starts_with("/dev/full: "));
}

#[test]
fn random_rollbacks_leave_the_file_of_a_straight_run() {
    for seed in 0..8 {
        let (mut app, mut recorder, file) = start(walkers().every(1 + seed % 3));
        app.add_plugin(Walk { walkers: 3, ..WALK });
        let (mut rng, mut snapshots) = (Random::new(seed).rng(), Vec::new());
        for _ in 0..20 {
            snapshots.push(app.snapshot().unwrap());
            play(&mut app, &mut recorder, rng.range(1..6));
            if rng.chance(0.5) {
                // These ticks are mispredicted, and must leave no trace.
                app.world_mut().resource_mut::<Walk>().stride = 1e9;
                play(&mut app, &mut recorder, rng.range(1..9));
                snapshots.truncate(rng.range(0..snapshots.len()) + 1);
                app.restore(snapshots.last().unwrap()).unwrap();
            }
        }
        play(&mut app, &mut recorder, 3);

        let (mut straight, mut recorder, expected) = start(walkers().every(1 + seed % 3));
        play(straight.add_plugin(Walk { walkers: 3, ..WALK }), &mut recorder, tick(app.world()));
        assert_eq!(lines(&file), lines(&expected));
    }
}

#[test]
fn a_rollback_beyond_the_history_is_an_error() {
    let (mut app, mut recorder, file) = start(Dataset::model());
    play(&mut app, &mut recorder, 1);
    let too_early = app.snapshot().unwrap();
    play(&mut app, &mut recorder, 1);
    let earliest = app.snapshot().unwrap();
    play(&mut app, &mut recorder, 65_535);
    app.restore(&earliest).unwrap();
    recorder.record(app.world_mut()).unwrap();
    app.restore(&too_early).unwrap();
    assert!(recorder.record(app.world_mut()).unwrap_err().to_string().contains("cannot go back to tick 1"));
    assert_eq!(lines(&file), ["tick", "1", "2"]);
}
