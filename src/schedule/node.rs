//! One system, run condition or joint, with all that a schedule remembers about it.

use std::any::Any;
use std::error::Error;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use super::access::SystemAccess;
use super::param::Registrar;
use super::system::{Body, Outcome, System};
use super::{StageLabel, StateVisitor};
use crate::query::Fuse;
use crate::storage::Tick;
use crate::world::{Pace, World, short_name};

/// An error that a system returned.
#[derive(Debug, thiserror::Error)]
#[error("system `{system}` failed: {error}")]
#[non_exhaustive]
pub struct SystemError {
    /// The system's name.
    pub system: &'static str,
    /// What it returned.
    pub error: Box<dyn Error + Send + Sync>,
}

/// What one system did in its last run while [profiling](crate::App::set_profiling) was on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SystemStats {
    /// The system's name.
    pub name: &'static str,
    /// The name of its stage.
    pub stage: &'static str,
    /// How long it took. This is zero if a run condition skipped it.
    pub duration: Duration,
    /// The rows that its queries iterated over.
    pub rows: u64,
}

impl SystemStats {
    /// Its throughput, or 0 if it took no time.
    pub fn rows_per_ms(&self) -> f64 {
        if self.duration.is_zero() { 0.0 } else { self.rows as f64 / (self.duration.as_secs_f64() * 1e3) }
    }
}

impl fmt::Display for SystemStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Self { stage, duration, rows, .. }) = (short_name(self.name), self);
        write!(f, "{stage}/{name}: {duration:.1?}, {rows} rows, {:.0} rows/ms", self.rows_per_ms())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    System,
    Condition,
    /// It does nothing but stand between two large groups, so that ordering them takes no edge for each pair.
    Joint,
}

pub struct Node {
    pub name: &'static str,
    pub stage: StageLabel,
    pub kind: Kind,
    pub is_of_rows: bool,
    access: Option<SystemAccess>,
    /// What a run condition last said.
    pub holds: AtomicBool,
    /// Only the thread that runs the node wants this lock.
    runner: Mutex<Runner>,
}

pub struct Runner {
    name: &'static str,
    body: Body,
    pub last_run: Tick,
    pub failure: Option<Failure>,
    /// A recent high of its duration in nanoseconds, or `None` before it has been timed.
    pub cost: Option<f32>,
    /// This and `rows` are from the last run that was profiled.
    duration: Duration,
    rows: u64,
}

pub enum Failure {
    Error(SystemError),
    Panic(Box<dyn Any + Send>),
}

/// What to find out about a run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measure {
    Nothing,
    Duration,
    DurationAndRows,
}

impl Node {
    pub fn new(system: System, stage: StageLabel, kind: Kind) -> Self {
        let System { name, body, is_of_rows, .. } = system;
        let runner =
            Runner { name, body, last_run: Tick::NEVER, failure: None, cost: None, duration: Duration::ZERO, rows: 0 };
        Self { name, stage, kind, is_of_rows, access: None, holds: AtomicBool::new(false), runner: Mutex::new(runner) }
    }

    pub fn initialise(&mut self, world: &mut World, pace: Pace) {
        if self.access.is_some() {
            return;
        }
        let mut registrar = Registrar { world, access: SystemAccess::default(), pace };
        match &mut self.runner_mut().body {
            Body::Exclusive(_) => registrar.access.exclusive = true,
            Body::Shared(system) => {
                if let Err(payload) = catch_unwind(AssertUnwindSafe(|| system.register(&mut registrar))) {
                    panic_in(self.name, payload);
                }
            }
        }
        self.access = Some(registrar.access);
    }

    pub fn warm_up(&mut self, world: &World) {
        if let Body::Shared(system) = &mut self.runner_mut().body {
            system.warm_up(world);
        }
    }

    pub fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        if let Body::Shared(system) = &mut self.runner_mut().body {
            system.visit_state(visitor);
        }
    }

    pub fn access(&self) -> &SystemAccess {
        self.access.as_ref().expect("the node is initialised")
    }

    pub fn runner(&self) -> MutexGuard<'_, Runner> {
        self.runner.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    pub fn runner_mut(&mut self) -> &mut Runner {
        self.runner.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stats(&self) -> SystemStats {
        let runner = self.runner();
        SystemStats { name: self.name, stage: self.stage.name, duration: runner.duration, rows: runner.rows }
    }
}

impl Runner {
    /// Runs the system with the world to itself. Returns its answer, or `None` if it failed.
    #[inline]
    pub fn run_alone(&mut self, world: &mut World, tick: Tick, measure: Measure) -> Option<bool> {
        match self.body {
            // SAFETY: nothing else can be using the world, and the schedule has checked which it is.
            Body::Shared(_) => unsafe { self.run_shared(world, tick, measure, None) },
            Body::Exclusive(_) => self.run_exclusive(world, measure),
        }
    }

    /// # Safety
    /// The world must be the one that the node was initialised for, and nothing that conflicts with
    /// its access may run meanwhile.
    #[inline(always)]
    pub unsafe fn run_shared(&mut self, world: &World, tick: Tick, measure: Measure, fuse: Fuse<'_>) -> Option<bool> {
        let rows = AtomicU64::new(0);
        let since = std::mem::replace(&mut self.last_run, tick);
        let counter = (measure == Measure::DurationAndRows).then_some(&rows);
        let cell = world.cell().for_system(since, tick, counter);
        let answer = self.attempt(measure, |body| match body {
            // SAFETY: the caller's promise.
            Body::Shared(system) => unsafe { system.run(cell, fuse) },
            Body::Exclusive(_) => unreachable!("an exclusive system has a segment to itself"),
        });
        if let Some(rows) = counter {
            self.rows = rows.load(Relaxed);
        }
        answer
    }

    pub fn skip(&mut self, measure: Measure) {
        self.record(Duration::ZERO, measure);
        if measure == Measure::DurationAndRows {
            self.rows = 0;
        }
    }

    fn run_exclusive(&mut self, world: &mut World, measure: Measure) -> Option<bool> {
        let (answer, rows) = world.run_exclusive(self.last_run, measure == Measure::DurationAndRows, |world| {
            self.attempt(measure, |body| match body {
                Body::Exclusive(system) => system(world),
                Body::Shared(_) => unreachable!("the caller has looked"),
            })
        });
        self.rows = rows.unwrap_or(self.rows);
        self.last_run = world.now().tick;
        answer
    }

    #[inline(always)]
    fn attempt(&mut self, measure: Measure, run: impl FnOnce(&mut Body) -> Outcome) -> Option<bool> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name).entered();
        let start = (measure > Measure::Nothing).then(Instant::now);
        // Taken apart inside, since copying a whole outcome just after a byte of it was written stalls.
        let mut answer = None;
        let attempt = AssertUnwindSafe(|| match run(&mut self.body) {
            Ok(said) => answer = Some(said),
            Err(error) => self.failure = Some(Failure::Error(SystemError { system: self.name, error })),
        });
        if let Err(payload) = catch_unwind(attempt) {
            self.failure = Some(Failure::Panic(payload));
        }
        if let Some(start) = start {
            self.record(start.elapsed(), measure);
        }
        answer
    }

    /// The estimate falls slowly, so that a system that is heavy only now and then is still shared out.
    pub fn record(&mut self, duration: Duration, measure: Measure) {
        if measure == Measure::DurationAndRows {
            self.duration = duration;
        }
        self.cost = Some((duration.as_nanos() as f32).max(self.cost.unwrap_or(0.0) * 0.9).max(1.0));
    }
}

/// Panics as a system did, with its name in front.
pub fn panic_in(system: &str, payload: Box<dyn Any + Send>) -> ! {
    panic!("in system `{system}`: {}", panic_message(&*payload));
}

pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    message.unwrap_or("a panic with no message")
}
