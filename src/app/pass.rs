//! One pass: the fixed stages of a tick, or the per-frame stages of a frame.

use super::error::unhandled;
use super::{App, Profiler, RunError, Time};
use crate::schedule::{TickStep, Trace};
use crate::values::Random;
use crate::world::{Pace, World};

/// This many calls of `tick` in a row expire events as a frame does. Otherwise an app that runs no frames would keep
/// every event for ever.
const TICKS_AS_FRAME: u32 = 64;

impl App {
    /// Runs the fixed stages once, after [`Startup`](super::Startup) if that has not run.
    ///
    /// So that events do not pile up, 64 calls in a row age them as one frame does, and per-frame
    /// readers miss those that expire meanwhile.
    ///
    /// # Panics
    /// As [`step`](Self::step) does.
    #[track_caller]
    pub fn tick(&mut self) {
        self.run_tick(&mut Trace::default());
    }

    #[track_caller]
    pub(super) fn run_tick(&mut self, trace: &mut Trace<'_>) {
        self.ticks_without_frame = (self.ticks_without_frame + 1) % TICKS_AS_FRAME;
        if self.ticks_without_frame == 0 {
            self.world.begin_pass(Pace::Frame);
        }
        if let Err(error) = self.start().and_then(|()| self.run_pass(Pace::Fixed, trace)) {
            unhandled(&error);
        }
    }

    /// Calls `hook` before each *pass*: the fixed stages of one tick, or the per-frame stages of one frame.
    ///
    /// It is for a plugin that collects what systems ask for, such as particles or sounds, and must know which tick
    /// asked. [`Time`] already counts the tick that is about to run, so a number that does not rise means that the app
    /// has been restored. A hook is no system, so it does not change which systems run together. It should leave the
    /// simulation alone.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Resource, Default)]
    /// #[resource(transient)]
    /// struct TicksRun(Vec<u64>);
    ///
    /// let mut app = App::new();
    /// app.init_resource::<TicksRun>().on_pass(|world, pace| {
    ///     if pace == stoa::Pace::Fixed {
    ///         let tick = world.resource::<Time>().fixed().steps();
    ///         world.resource_mut::<TicksRun>().0.push(tick);
    ///     }
    /// });
    /// let start = app.snapshot()?;
    /// app.tick();
    /// app.restore(&start)?;
    /// app.tick();
    /// assert_eq!(app.world().resource::<TicksRun>().0, [1, 1]);
    /// # Ok::<(), stoa::SnapshotError>(())
    /// ```
    pub fn on_pass(&mut self, hook: fn(&mut World, Pace)) -> &mut Self {
        self.pass_hooks.push(hook);
        self
    }

    pub(super) fn run_pass(&mut self, pace: Pace, trace: &mut Trace<'_>) -> Result<(), RunError> {
        let tick = self.world.resource_mut::<Time>().begin_pass(pace);
        self.world.resource_mut::<Random>().tick = tick;
        self.world.begin_pass(pace);
        self.pass_hooks.iter().for_each(|hook| hook(&mut self.world, pace));
        trace.show(&self.world, TickStep::Begin);
        let schedule = match pace {
            Pace::Fixed => &mut self.fixed,
            Pace::Frame => &mut self.frame,
        };
        let profiling = self.world.resource::<Profiler>().is_enabled();
        let simulating = (pace == Pace::Fixed).then(|| self.world.start_simulating());
        schedule.run(&mut self.world, profiling, &mut self.errors, trace);
        drop(simulating);
        if profiling {
            self.publish_stats();
        }
        self.handle_errors()?;
        if pace == Pace::Frame {
            return Ok(());
        }
        self.is_cut_short = false;
        self.apply_transitions(trace)
    }
}
