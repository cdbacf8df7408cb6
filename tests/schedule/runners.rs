//! `App::run`, and how it ends.

use std::time::{Duration, Instant};

use stoa::prelude::*;

use crate::support::{TICK, app, say, take_log, ticks_run};

fn exit_with<const CODE: u8>(mut exits: EventWriter<AppExit>) {
    exits.send(AppExit(CODE));
}

fn logging_app() -> App {
    let mut app = app(1);
    app.add_systems(Startup, say::<'S'>).add_systems(FixedUpdate, say::<'t'>).add_systems(Update, say::<'F'>);
    app
}

#[test]
fn a_headless_frame_is_exactly_one_tick() {
    for (frames, log) in [(0, "S"), (3, "StFtFtF")] {
        let mut app = logging_app();
        assert_eq!(app.add_plugin(HeadlessPlugin::frames(frames)).run().unwrap(), AppExit::SUCCESS);
        assert_eq!(take_log(&mut app), log);
    }
}

#[test]
fn a_headless_app_can_be_run_again() {
    let mut app = app(1);
    app.add_plugin(HeadlessPlugin::frames(2)).add_systems(FixedUpdate, exit_with::<1>.run_if(every(TICK * 5)));
    let runs = [(); 4].map(|()| (app.run().unwrap().0, ticks_run(&app)));
    assert_eq!(runs, [(0, 2), (0, 4), (1, 5), (0, 7)]);
}

#[test]
fn the_first_exit_ends_the_run_after_its_frame() {
    let mut app = logging_app();
    app.add_systems(FixedUpdate, (exit_with::<7>, exit_with::<8>).run_if(every(TICK * 2)));
    assert_eq!(app.add_plugin(HeadlessPlugin::default()).run().unwrap(), AppExit(7));
    assert_eq!(take_log(&mut app), "StFtF");
}

#[test]
fn an_exit_at_startup_runs_no_frame() {
    for mut app in [logging_app(), std::mem::take(logging_app().add_plugin(HeadlessPlugin::default()))] {
        assert_eq!(app.add_systems(Startup, exit_with::<3>).run().unwrap(), AppExit(3));
        assert_eq!(take_log(&mut app), "S");
    }
}

#[test]
fn an_unhandled_error_ends_the_run() {
    fn load() -> Result<(), &'static str> {
        Err("no such level")
    }
    let error = app(1).add_plugin(HeadlessPlugin::frames(5)).add_systems(Update, load).run().unwrap_err();
    assert!(matches!(error, RunError::System(_)));
    assert!(format!("{error:?}").ends_with("load` failed: no such level"), "{error:?}");
}

#[test]
fn the_default_runner_never_gets_ahead_of_the_wall_clock() {
    let start = Instant::now();
    let mut app = app(1);
    assert_eq!(app.add_systems(FixedUpdate, exit_with::<0>.run_if(every(TICK * 5))).run().unwrap(), AppExit::SUCCESS);
    assert!(start.elapsed() >= TICK * 5);
    assert!(app.world().resource::<Time>().real().steps() <= 5, "it must sleep between ticks");
}

#[test]
fn loading_is_not_game_time() {
    const LOADING: Duration = Duration::from_millis(100);
    let mut app = app(1);
    app.add_systems(Startup, || std::thread::sleep(LOADING)).add_systems(FixedUpdate, exit_with::<0>);
    let start = Instant::now();
    app.run().unwrap();
    assert!(app.world().resource::<Time>().real().elapsed() + LOADING <= start.elapsed());
}
