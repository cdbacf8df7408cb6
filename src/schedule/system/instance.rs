//! One system, with all that a schedule remembers about its runs.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use web_time::Instant;

use super::function::{System, SystemFn};
use super::output::SystemOutcome;
use super::{SystemError, SystemStats};
use crate::query::Fuse;
use crate::schedule::param::{Registrar, StateVisitor, SystemAccess};
use crate::storage::Tick;
use crate::tasks::PartCost;
use crate::world::{Pace, QueryCounts, World, WorldCell};

pub struct SystemInstance {
    name: &'static str,
    function: SystemFn,
    pub last_run: Tick,
    /// How the last run failed, until the executor takes it.
    pub failure: Option<Failure>,
    pub cost: PartCost,
    /// This and the next two are from the last run that was profiled.
    duration: Duration,
    thread: Option<usize>,
    rows: u64,
    pub download_bytes: u64,
    /// Whether it has queued commands since the last flush. It is kept only while it is being profiled.
    #[cfg(feature = "kernels")]
    pub awaits_flush: bool,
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

impl SystemInstance {
    pub fn new(System { name, function, .. }: System) -> Self {
        let cost = PartCost::default();
        Self {
            name,
            function,
            last_run: Tick::NEVER,
            failure: None,
            cost,
            duration: Duration::ZERO,
            thread: None,
            rows: 0,
            download_bytes: 0,
            #[cfg(feature = "kernels")]
            awaits_flush: false,
        }
    }

    /// Makes the state of the parameters for `world`, and returns what they access.
    ///
    /// # Panics
    /// If two of the parameters conflict.
    pub fn register(&mut self, world: &mut World, pace: Pace) -> SystemAccess {
        let mut registrar = Registrar { world, access: SystemAccess::default(), pace };
        match &mut self.function {
            SystemFn::Exclusive(_) => registrar.access.exclusive = true,
            SystemFn::Shared(system) => {
                if let Err(payload) = catch_unwind(AssertUnwindSafe(|| system.register(&mut registrar))) {
                    panic_in(self.name, payload);
                }
            }
        }
        registrar.access
    }

    pub fn warm_up(&mut self, world: &World) {
        if let SystemFn::Shared(system) = &mut self.function {
            system.warm_up(world);
        }
    }

    pub fn visit_state(&mut self, visitor: &mut StateVisitor<'_>) {
        if let SystemFn::Shared(system) = &mut self.function {
            system.visit_state(visitor);
        }
    }

    pub fn stats(&self, stage: &'static str) -> SystemStats {
        SystemStats {
            name: self.name,
            stage,
            duration: self.duration,
            thread: self.thread,
            rows: self.rows,
            download_bytes: self.download_bytes,
        }
    }

    /// Runs a system that is not exclusive, perhaps beside others. Returns its answer, or `None` if it failed.
    ///
    /// # Safety
    /// - `cell` must come from an exclusive borrow of the world that the system was registered and warmed up with.
    /// - Nothing that conflicts with the access that `register` returned may run meanwhile.
    /// - The system's command queues must be open, and be closed before the world next changes.
    #[inline(always)]
    pub unsafe fn run_shared(
        &mut self,
        cell: &WorldCell<'_>,
        tick: Tick,
        measure: Measure,
        fuse: &mut Fuse<'_>,
    ) -> Option<bool> {
        if measure < Measure::DurationAndRows {
            // SAFETY: the cell is of the system's world, with its queues open and nothing running that conflicts.
            return unsafe { self.call_shared(cell, tick, measure, fuse) };
        }
        let counts = QueryCounts::default();
        // A row system that is being profiled is in no group, but still has its threads.
        // SAFETY: the system gives its loop to this closure alone.
        let unfused: &mut Fuse<'_> = &mut Some(&mut |row_loop| unsafe { row_loop.run_unfused() });
        let cell = cell.for_system(self.last_run, tick, Some(&counts));
        // SAFETY: `for_system` changes neither the cell's world nor its queues, and nothing that runs conflicts.
        let answer = unsafe { self.call_shared(&cell, tick, measure, unfused) };
        (self.rows, self.download_bytes) = (counts.rows.into_inner(), counts.download_bytes.into_inner());
        answer
    }

    /// Records a run that did not happen.
    pub fn skip(&mut self, measure: Measure) {
        self.record(Duration::ZERO, measure);
        if measure == Measure::DurationAndRows {
            (self.rows, self.download_bytes) = (0, 0);
        }
    }

    pub fn record(&mut self, duration: Duration, measure: Measure) {
        if measure == Measure::DurationAndRows {
            (self.duration, self.thread) = (duration, rayon_core::current_thread_index());
        }
        self.cost.record(duration);
    }

    /// Runs a system that takes `&mut World`. Returns its answer, or `None` if it failed.
    pub fn run_exclusive(&mut self, world: &mut World, measure: Measure) -> Option<bool> {
        let downloaded = world.downloaded_bytes();
        let (answer, rows) = world.run_exclusive(self.last_run, measure == Measure::DurationAndRows, |world| {
            self.attempt(measure, |function| match function {
                SystemFn::Exclusive(system) => system(world),
                SystemFn::Shared(_) => unreachable!("the plan has checked that it is exclusive"),
            })
        });
        if let Some(rows) = rows {
            // The system may have swapped the world for another.
            (self.rows, self.download_bytes) = (rows, world.downloaded_bytes().saturating_sub(downloaded));
        }
        self.last_run = world.now().tick;
        answer
    }

    /// # Safety
    /// - `cell` must come from an exclusive borrow of the world that the system was registered and warmed up with.
    /// - Nothing that conflicts with the access that `register` returned may run meanwhile.
    /// - The system's command queues must be open, and be closed before the world next changes.
    #[inline(always)]
    unsafe fn call_shared(
        &mut self,
        cell: &WorldCell<'_>,
        tick: Tick,
        measure: Measure,
        fuse: &mut Fuse<'_>,
    ) -> Option<bool> {
        let since = std::mem::replace(&mut self.last_run, tick);
        self.attempt(measure, move |function| match function {
            // SAFETY: the cell is of the system's world, with its queues open and nothing running that conflicts.
            SystemFn::Shared(system) => unsafe { system.run(cell, since, tick, fuse) },
            SystemFn::Exclusive(_) => unreachable!("an exclusive system has a segment to itself"),
        })
    }

    /// Times `run` if `measure` asks for that, and keeps its error or panic in `failure`.
    #[inline(always)]
    fn attempt(&mut self, measure: Measure, run: impl FnOnce(&mut SystemFn) -> SystemOutcome) -> Option<bool> {
        #[cfg(feature = "tracing")]
        let _span = tracing::info_span!("system", name = self.name).entered();
        let start = (measure > Measure::Nothing).then(Instant::now);
        // The result is taken apart inside, since copying all of it just after one byte was written stalls the CPU.
        let mut answer = None;
        let attempt = AssertUnwindSafe(|| match run(&mut self.function) {
            Ok(returned) => answer = Some(returned),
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
}

/// Panics as a system did, with its name in front.
pub fn panic_in(system: &str, payload: Box<dyn Any + Send>) -> ! {
    panic!("in system `{system}`: {}", panic_message(&*payload));
}

pub fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let message = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
    message.unwrap_or("a panic with no message")
}
