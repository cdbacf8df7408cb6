use std::time::Duration;

use stoa::prelude::*;
use stoa::{Phase, WarmUp};

use crate::support::{Diary, TICK, app, fail, say, time};

/// An app that notes each phase that it enters, and each tick and frame.
fn watched_app() -> (App, Diary) {
    let (mut app, diary) = app();
    for phase in [Phase::Bootstrapping, Phase::Active, Phase::Inactive, Phase::Hibernating, Phase::Terminating] {
        app.add_systems(OnEnter(phase), say(format!("{phase:?}")));
    }
    app.add_systems(FixedUpdate, say("tick")).add_systems(Update, say("frame"));
    (app, diary)
}

fn booted_app() -> (App, Diary) {
    let (mut app, diary) = watched_app();
    app.step(Duration::ZERO);
    diary.take();
    (app, diary)
}

#[test]
fn a_run_goes_through_the_phases_in_order() {
    let (mut app, diary) = watched_app();
    let read = |phase: Res<State<Phase>>, diary: Res<Diary>| diary.write(format!("({:?})", phase.get()));
    app.add_systems(Startup, read).add_systems(WarmUp, read).add_systems(Update, read);
    assert_eq!(app.phase(), Phase::NotStarted);
    app.add_plugin(HeadlessPlugin::frames(1)).run().unwrap();
    assert_eq!(diary.take(), "Bootstrapping (Bootstrapping) (Bootstrapping) Active tick frame (Active) Terminating");
    assert_eq!(app.phase(), Phase::Terminating);
}

#[test]
fn a_run_that_fails_in_play_still_terminates() {
    let (mut app, diary) = booted_app();
    app.add_plugin(HeadlessPlugin::default()).add_systems(Update, fail).run().unwrap_err();
    assert_eq!(diary.take(), "tick frame Terminating");
}

#[test]
fn an_error_while_terminating_is_returned() {
    let (mut app, _) = app();
    app.add_plugin(HeadlessPlugin::frames(1)).add_systems(OnEnter(Phase::Terminating), fail);
    assert!(matches!(app.run(), Err(RunError::System(_))));
}

#[test]
fn a_pause_is_inactive() {
    let (mut app, diary) = booted_app();
    for (paused, expected) in [(true, "Inactive frame"), (true, "frame"), (false, "Active tick frame")] {
        time(&mut app).set_paused(paused);
        app.step(TICK);
        assert_eq!(diary.take(), expected);
    }
}

#[test]
fn losing_focus_stops_ticks_only_if_set() {
    for (pause, expected) in [(false, "Inactive tick tick frame"), (true, "Inactive frame")] {
        let (mut app, diary) = booted_app();
        app.configure(|settings| settings.pause_when_unfocused = pause).set_focused(false).step(2 * TICK);
        assert_eq!(diary.take(), expected);
        app.set_focused(true).step(TICK);
        assert_eq!(diary.take(), "Active tick frame");
    }
}

#[test]
fn regaining_focus_does_not_end_the_games_own_pause() {
    let (mut app, diary) = booted_app();
    time(&mut app).set_paused(true);
    app.configure(|settings| settings.pause_when_unfocused = true).set_focused(false).step(TICK);
    app.set_focused(true).step(TICK);
    assert_eq!(diary.take(), "Inactive frame frame");
}

#[test]
fn nothing_runs_and_no_time_passes_while_hibernating() {
    let (mut app, diary) = booted_app();
    app.add_systems(OnExit(Phase::Hibernating), say("wake")).set_minimized(true);
    (0..3).for_each(|_| app.step(10 * TICK));
    assert_eq!(diary.take(), "Hibernating");
    app.set_minimized(false).step(TICK);
    assert_eq!(diary.take(), "wake Active tick frame");
    assert_eq!((time(&mut app).real().elapsed(), time(&mut app).dropped()), (TICK, Duration::ZERO));
}

#[test]
#[should_panic(expected = "every app has a `Phase`")]
fn a_game_cannot_set_the_phase() {
    App::new().insert_state(Phase::Active);
}
