use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use stoa::prelude::*;

/// The length of a fixed tick.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// A fixed stage that [`app`] puts after `FixedUpdate`.
#[derive(Stage)]
pub struct Late;

/// What systems have written down, in order.
#[derive(Resource, Default)]
pub struct Log(pub String);

/// An app with a [`Log`] and the stage [`Late`].
pub fn app(threads: usize) -> App {
    let mut app = App::new();
    app.threads(threads).insert_resource(Log::default()).add_fixed_stage(Late);
    app
}

/// A system that logs one letter.
pub fn say<const LETTER: char>(mut log: ResMut<Log>) {
    log.0.push(LETTER);
}

pub fn take_log(app: &mut App) -> String {
    std::mem::take(&mut app.world_mut().resource_mut::<Log>().0)
}

/// What so many more ticks log, with a space between one tick and the next.
pub fn log_of_ticks(app: &mut App, ticks: usize) -> String {
    let tick = |_| {
        app.tick();
        take_log(app)
    };
    (0..ticks).map(tick).collect::<Vec<_>>().join(" ")
}

/// What the first tick of some systems logs, which must not depend on the thread count.
#[track_caller]
pub fn log_of<S: IntoSystems<M>, M>(systems: impl Fn() -> S) -> String {
    let [alone, shared] = [1, 4].map(|threads| log_of_ticks(app(threads).add_systems(FixedUpdate, systems()), 1));
    assert_eq!(alone, shared);
    alone
}

pub fn ticks_run(app: &App) -> u64 {
    app.world().resource::<Time>().fixed().steps()
}

pub fn on_a_worker() -> bool {
    std::thread::current().name().is_some_and(|name| name.starts_with("stoa-"))
}

/// Takes long enough that the scheduler finds the caller worth a thread.
pub fn dawdle() {
    std::thread::sleep(Duration::from_micros(300));
}

#[track_caller]
pub fn assert_panics<R>(action: impl FnOnce() -> R, parts: &[&str]) {
    let Err(payload) = catch_unwind(AssertUnwindSafe(action)) else { panic!("no panic mentioned {parts:?}") };
    let literal = payload.downcast_ref::<&str>().copied();
    let message = payload.downcast_ref::<String>().map(String::as_str).or(literal).expect("a panic has a text");
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from {message:?}");
    }
}

/// A place where two systems wait for each other, which they can only do by running at the same time.
#[derive(Resource, Default)]
pub struct Meeting {
    arrivals: Mutex<u32>,
    arrived: Condvar,
}

impl Meeting {
    pub fn attend(&self) {
        let mut arrivals = self.arrivals.lock().unwrap();
        *arrivals += 1;
        let complete = arrivals.next_multiple_of(2);
        self.arrived.notify_all();
        let wait = self.arrived.wait_timeout_while(arrivals, Duration::from_secs(20), |count| *count < complete);
        assert!(!wait.unwrap().1.timed_out(), "nobody else came");
        dawdle();
    }

    pub fn times_held(&self) -> u32 {
        *self.arrivals.lock().unwrap() / 2
    }
}

pub fn attend(meeting: Res<Meeting>) {
    meeting.attend();
}
