//! Settings, warm-up, and boots that fail.

use std::time::Duration;

use stoa::prelude::*;
use stoa::{Phase, Profiler, Settings, WarmUp, WarmUpStatus};

use crate::support::{Diary, Scene, TICK, app, fail, say, time};

/// Makes a system that is pending in so many rounds.
fn pending_for(rounds: u32) -> impl FnMut(ResMut<WarmUpStatus>, Local<u32>) {
    move |mut status, mut round| {
        *round += 1;
        if *round <= rounds {
            status.set_pending();
        }
    }
}

#[test]
fn the_default_settings() {
    let settings = App::new().world().resource::<Settings>().clone();
    assert_eq!((settings.tick_rate, settings.vsync, settings.fullscreen), (60, true, false));
    assert_eq!((settings.log_file, settings.backend, settings.pause_when_unfocused), (None, None, false));
}

#[test]
fn a_second_holds_as_many_ticks_as_the_rate_says() {
    for rate in [1, 7, 30, 144, Settings::MAX_TICK_RATE] {
        let (mut app, _) = app();
        let check_delta = move |time: Res<Time>| assert_eq!(time.delta_secs(), 1.0 / rate as f32);
        app.configure(|settings| settings.tick_rate = rate).add_systems(FixedUpdate, check_delta);
        (0..10).for_each(|_| app.step(Duration::from_millis(100)));
        let clock = time(&mut app).fixed();
        assert_eq!((clock.steps(), clock.elapsed()), (rate.into(), Duration::from_secs(1)));
    }
}

#[test]
fn a_headless_frame_is_one_tick_at_any_rate() {
    let (mut app, _) = app();
    app.add_plugin(HeadlessPlugin::frames(5)).configure(|settings| settings.tick_rate = 1).run().unwrap();
    assert_eq!(time(&mut app).fixed().steps(), 5);
}

#[test]
fn a_tick_rate_out_of_range_is_an_error_that_loses_nothing() {
    for rate in [0, Settings::MAX_TICK_RATE + 1] {
        let (mut app, diary) = app();
        app.add_plugin(HeadlessPlugin::frames(0)).add_systems(Startup, say("startup"));
        let error = app.configure(|settings| settings.tick_rate = rate).run().unwrap_err();
        assert_eq!(error.to_string(), format!("the tick rate must be from 1 to 10000, not {rate}"));
        assert_eq!(diary.take(), "");

        app.configure(|settings| settings.tick_rate = 60).run().unwrap();
        assert_eq!(diary.take(), "startup");
    }
}

#[test]
fn a_failed_startup_is_an_error_and_runs_nothing_that_needs_its_work() {
    let (mut app, diary) = app();
    app.insert_state(Scene::Title).add_systems(OnEnter(Scene::Title), say("title"));
    app.add_systems(Startup, fail).add_systems(OnEnter(Phase::Terminating), say("save"));
    assert!(matches!(app.run(), Err(RunError::System(_))));
    assert_eq!((app.phase(), diary.take().as_str()), (Phase::Terminating, ""));
}

#[test]
fn warm_up_repeats_until_no_system_is_pending() {
    let (mut app, diary) = app();
    app.add_systems(Update, say("frame")).add_systems(WarmUp, (pending_for(2), say("warm"), pending_for(1)));
    app.add_systems(Startup, say("startup"))
        .insert_state(Scene::Title)
        .add_systems(OnEnter(Scene::Title), say("title"));
    (0..2).for_each(|_| app.step(TICK));
    assert_eq!(diary.take(), "startup title warm warm warm frame frame");
    assert_eq!(time(&mut app).real().elapsed(), 2 * TICK);

    app.add_systems(WarmUp, (say("late"), pending_for(1))).step(TICK);
    assert_eq!(diary.take(), "late late frame");
}

#[test]
fn an_exit_or_an_error_ends_an_endless_warm_up() {
    let (mut app, diary) = app();
    let exit = |mut exits: EventWriter<AppExit>| exits.send(AppExit(4));
    app.add_systems(WarmUp, (pending_for(u32::MAX), exit)).add_systems(Update, say("frame"));
    assert_eq!(app.run().unwrap(), AppExit(4));
    assert!(matches!(app.add_systems(WarmUp, fail).run(), Err(RunError::System(_))));
    assert_eq!(diary.take(), "");
}

#[test]
fn a_system_can_switch_profiling_on_and_read_the_figures() {
    fn walk(everyone: Query<Entity>) {
        everyone.iter().for_each(drop);
    }
    fn overlay(mut profiler: ResMut<Profiler>, diary: Res<Diary>) {
        profiler.set_enabled(true);
        profiler.systems().iter().for_each(|system| diary.write(format!("{}:{}", system.stage, system.rows)));
    }
    let (mut app, diary) = app();
    app.world_mut().spawn_batch([(); 5]);
    app.add_systems(FixedUpdate, walk).add_systems(Update, overlay).step(TICK);
    assert_eq!(diary.take(), "");
    app.step(TICK);
    assert_eq!(diary.take(), "FixedUpdate:5 Update:0");
}

#[test]
#[cfg(all(feature = "window", target_os = "linux"))]
fn a_window_that_cannot_open_is_an_error_each_time() {
    let (mut app, diary) = app();
    app.add_plugin(WindowPlugin::default()).add_systems(Startup, (say("startup"), fail));
    let outcomes = std::thread::spawn(move || [app.run(), app.run()]).join().unwrap();
    for outcome in outcomes {
        assert!(outcome.unwrap_err().to_string().starts_with("cannot open a window: "));
    }
    assert_eq!(diary.take(), "");
}
