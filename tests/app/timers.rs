use std::time::Duration;

use stoa::prelude::*;

use crate::support::TICK;

const MS: Duration = Duration::from_millis(1);

#[test]
fn a_timer_finishes_once_and_stays_finished_until_it_is_reset() {
    let mut timer = Timer::once(100 * MS);
    assert!(!timer.tick(25 * MS));
    assert_eq!((timer.elapsed(), timer.remaining(), timer.fraction()), (25 * MS, 75 * MS, 0.25));
    assert_eq!([74 * MS, MS, 500 * MS].map(|delta| timer.tick(delta)), [false, true, false]);
    assert_eq!((timer.is_finished(), timer.remaining(), timer.fraction()), (true, Duration::ZERO, 1.0));
    timer.reset();
    assert_eq!(timer, Timer::once(100 * MS));
}

#[test]
fn a_timer_finishes_on_the_tick_that_reaches_its_duration() {
    for rate in [7, 30, 60, 144] {
        let mut timer = Timer::once(3000 * MS);
        assert_eq!((1..1000).find(|_| timer.tick(1000 * MS / rate)), Some(3 * rate));
    }
}

#[test]
fn a_repeating_timer_keeps_its_beat_for_an_hour() {
    let mut timer = Timer::repeating(25 * MS);
    assert!((1..=216_000).all(|tick| timer.tick(TICK) == (tick % 3 != 1)));
    assert_eq!((timer.times_finished(), timer.is_finished()), (144_000, false));
}

#[test]
fn a_long_delta_counts_every_lap_and_keeps_the_rest() {
    let mut timer = Timer::repeating(10 * MS);
    assert!(timer.tick(35 * MS));
    assert_eq!((timer.times_finished(), timer.elapsed()), (3, 5 * MS));
}

#[test]
fn the_shortest_and_longest_durations_work() {
    let ticks = |mut timer: Timer, delta| ([(); 2].map(|()| timer.tick(delta)), timer.fraction());
    assert_eq!(ticks(Timer::once(Duration::ZERO), TICK), ([true, false], 1.0));
    assert_eq!(ticks(Timer::repeating(Duration::ZERO), TICK), ([true, true], 1.0));
    assert_eq!(ticks(Timer::once(Duration::from_nanos(1)), Duration::ZERO), ([false, false], 0.0));
    assert_eq!(ticks(Timer::once(Duration::MAX), Duration::MAX), ([true, false], 1.0));
    assert_eq!(ticks(Timer::repeating(Duration::from_nanos(1)), Duration::MAX), ([true, false], 1.0));
}
