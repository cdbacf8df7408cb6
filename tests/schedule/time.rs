//! The clocks, and how many ticks a frame runs.

use std::time::Duration;

use stoa::prelude::*;

use crate::support::{Log, TICK, app, take_log, ticks_run};

const MS: Duration = Duration::from_millis(1);
const HOUR: Duration = Duration::from_secs(3600);

fn time(app: &mut App) -> &mut Time {
    app.world_mut().resource_mut()
}

/// Runs a frame, and returns how many ticks it held.
fn ticks_in(app: &mut App, delta: Duration) -> u64 {
    let before = ticks_run(app);
    app.step(delta);
    ticks_run(app) - before
}

#[test]
fn a_second_holds_sixty_ticks_however_it_is_cut() {
    for frames in [4, 10, 50, 125, 1000] {
        let mut app = app(1);
        (0..frames).for_each(|_| app.step(1000 * MS / frames));
        assert_eq!((ticks_run(&app), time(&mut app).fixed().elapsed()), (60, 1000 * MS));
    }
}

#[test]
fn a_sixtieth_of_a_second_is_one_tick_however_it_was_rounded() {
    for frame in [1000 * MS / 60, Duration::from_secs_f32(1.0 / 60.0), Duration::from_secs_f64(1.0 / 60.0)] {
        let mut app = app(1);
        assert!((0..1000).all(|_| ticks_in(&mut app, frame) == 1));
    }
}

#[test]
fn time_left_over_carries_into_the_next_frame() {
    let mut app = app(1);
    assert_eq!(ticks_in(&mut app, TICK * 3 / 2), 1);
    assert!((time(&mut app).overstep() - 0.5).abs() < 1e-6);
    assert_eq!(ticks_in(&mut app, TICK / 2), 1);
    assert_eq!(time(&mut app).overstep(), 0.0);
}

#[test]
fn a_system_reads_the_clock_of_its_stage() {
    let show = |time: Res<Time>, mut log: ResMut<Log>| {
        log.0 += &format!("({:.4} {})", time.delta_secs(), time.elapsed().as_millis());
    };
    let mut app = app(1);
    app.add_systems(FixedUpdate, show).add_systems(Update, show).step(40 * MS);
    assert_eq!(take_log(&mut app), "(0.0167 16)(0.0167 33)(0.0400 40)");
}

#[test]
fn an_hours_sleep_is_capped_and_reported() {
    let mut app = app(1);
    assert_eq!([HOUR, TICK].map(|delta| ticks_in(&mut app, delta)), [15, 1]);
    let time = time(&mut app);
    assert_eq!(time.dropped(), HOUR - 250 * MS);
    assert_eq!((time.real().elapsed(), time.scaled().elapsed()), (HOUR + TICK, 250 * MS + TICK));
}

#[test]
fn ticks_slower_than_their_period_do_not_spiral() {
    let mut app = app(1);
    let mut ticks = 1;
    let frames = [(); 7].map(|()| {
        ticks = ticks_in(&mut app, TICK * 2 * ticks as u32);
        ticks
    });
    assert_eq!(frames, [2, 4, 8, 15, 15, 15, 15]);
    assert!(time(&mut app).dropped() > 700 * MS);
}

#[test]
fn the_longest_possible_frames_overflow_nothing() {
    let mut app = app(1);
    assert_eq!([Duration::MAX; 2].map(|delta| ticks_in(&mut app, delta)), [15, 15]);
    assert_eq!(time(&mut app).dropped(), Duration::MAX);
}

#[test]
fn the_maximum_delta_can_be_set() {
    for (max_delta, ticks) in [(Duration::ZERO, 1), (50 * MS, 3), (HOUR, 120)] {
        let mut app = app(1);
        app.configure(|settings| settings.max_delta = max_delta);
        assert_eq!(ticks_in(&mut app, 2000 * MS), ticks);
    }
}

#[test]
fn the_scale_changes_the_number_of_ticks_and_not_their_length() {
    let stopped = [0.0, -0.0, -1.0, f32::NEG_INFINITY, f32::NAN].map(|scale| (scale, 0.0, 0));
    let running = [(0.5, 0.5, 3), (2.0, 2.0, 12), (f32::INFINITY, Time::MAX_SCALE, 6000)];
    for (asked, scale, ticks) in stopped.into_iter().chain(running) {
        let mut app = app(1);
        time(&mut app).set_scale(asked);
        assert_eq!(ticks_in(&mut app, 100 * MS), ticks, "at scale {asked}");
        let time = time(&mut app);
        assert_eq!((time.scale(), time.fixed().delta(), time.real().delta()), (scale, TICK, 100 * MS));
    }
}

#[test]
fn a_pause_stops_game_time_but_not_frames() {
    let mut app = app(1);
    time(&mut app).set_paused(true);
    assert_eq!([100 * MS; 2].map(|delta| ticks_in(&mut app, delta)), [0, 0]);
    let paused = time(&mut app);
    assert_eq!((paused.elapsed(), paused.real().elapsed(), paused.real().steps()), (Duration::ZERO, 200 * MS, 2));

    paused.set_paused(false);
    assert_eq!(ticks_in(&mut app, TICK), 1);
}

#[test]
fn stepping_tick_by_tick_builds_up_no_backlog() {
    #[derive(Resource)]
    struct Stepping;

    let pause = |mut time: ResMut<Time>| time.set_paused(true);
    let mut app = app(1);
    app.insert_resource(Stepping).add_systems(FixedUpdate, pause.run_if(resource_exists::<Stepping>));
    for _ in 0..100 {
        assert_eq!(ticks_in(&mut app, 3 * TICK), 1);
        time(&mut app).set_paused(false);
    }
    app.world_mut().remove_resource::<Stepping>();
    assert_eq!(ticks_in(&mut app, TICK), 1);
}

#[test]
fn with_manual_ticks_a_restore_repeats_no_period_of_the_frames() {
    #[derive(Resource, Default)]
    #[resource(transient)]
    struct Blinks(u32);

    let blink = |mut blinks: ResMut<Blinks>| blinks.0 += 1;
    let mut app = App::new();
    app.configure(|settings| settings.manual_ticks = true).init_resource::<Blinks>();
    let start = app.add_systems(Update, blink.run_if(every(Duration::from_secs(1)))).snapshot().unwrap();
    for _ in 0..12 {
        app.step(Duration::from_millis(200));
        app.restore(&start).unwrap();
    }
    assert_eq!(app.world().resource::<Blinks>().0, 2);
}
