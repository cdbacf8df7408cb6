//! The loops that call `step`.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::process::{ExitCode, Termination};

use stoa_derive::Event;
use web_time::Instant;

use super::boot::Boot;
use super::{App, Phase, Plugin, RunError, State, Time};
use crate::schedule::{Trace, panic_message};
use crate::world::Pace;

pub(super) type RunnerFn = Box<dyn FnOnce(&mut App) -> Result<AppExit, RunError> + Send>;

/// An event that ends [`App::run`] after the current frame, with this exit code.
///
/// ```
/// # use stoa::prelude::*;
/// fn give_up(mut exit: EventWriter<AppExit>) {
///     exit.send(AppExit(2));
/// }
///
/// let exit = App::new().add_plugin(HeadlessPlugin::default()).add_systems(Update, give_up).run()?;
/// assert_eq!(exit, AppExit(2));
/// # Ok::<(), RunError>(())
/// ```
#[derive(Event, Clone, Copy, Debug, PartialEq, Eq)]
#[event(transient)]
pub struct AppExit(pub u8);

impl AppExit {
    /// Exit code 0.
    pub const SUCCESS: Self = Self(0);
}

impl Termination for AppExit {
    fn report(self) -> ExitCode {
        self.0.into()
    }
}

impl App {
    /// Runs frames until a system sends [`AppExit`] or the window is closed.
    ///
    /// With no plugin that says otherwise, it follows the wall clock and sleeps between ticks.
    /// It ends in [`Phase::Terminating`] and leaves the world as it is: clean-ups run when the app is dropped.
    ///
    /// A web page must not block. With a window there, this hands the app over to the browser, leaves an
    /// empty one in its place and returns at once. Later errors go to the browser's console.
    ///
    /// # Errors
    /// If the app cannot boot, or a system returns an error that nothing handles. [`RunError`] lists the causes.
    ///
    /// # Panics
    /// If a system panics, on conflicting parameters, and on a cycle in the ordering.
    pub fn run(&mut self) -> Result<AppExit, RunError> {
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let ran =
                self.launch().and_then(|()| self.runner.take().unwrap_or_else(|| Box::new(run_in_real_time))(self));
            let terminated = self.terminate();
            ran.and_then(|exit| terminated.map(|()| exit))
        }));
        match &outcome {
            Ok(Ok(AppExit(code))) => log::info!("exit with code {code}"),
            Ok(Err(error)) => log::error!("{error}"),
            Err(payload) => log::error!("panic: {}", panic_message(&**payload)),
        }
        outcome.unwrap_or_else(|payload| resume_unwind(payload))
    }

    /// Enters the last phase, unless the app is in it.
    pub(crate) fn terminate(&mut self) -> Result<(), RunError> {
        match self.phase() {
            Phase::Terminating => {}
            // The boot failed, so the `OnEnter` systems are skipped: the resources that they need may not exist.
            old if self.boot < Boot::StartedUp => {
                self.world.insert_resource(State { current: Phase::Terminating, previous: Some(old), entered: true });
            }
            _ => self.change_state(Phase::Terminating, &mut Trace::default()),
        }
        Ok(self.handle_errors()?)
    }

    pub(crate) fn set_runner(&mut self, runner: impl FnOnce(&mut Self) -> Result<AppExit, RunError> + Send + 'static) {
        self.runner = Some(Box::new(runner));
    }

    pub(super) fn exit_is_requested(&mut self) -> bool {
        self.world.event_queue::<AppExit>().unread(self.exits_seen, Pace::Frame).len() > 0
    }

    /// The first request to exit that a system has made since the last call.
    pub(crate) fn take_exit(&mut self) -> Option<AppExit> {
        let exits = self.world.event_queue::<AppExit>();
        exits.unread(std::mem::replace(&mut self.exits_seen, exits.end()), Pace::Frame).next().copied()
    }
}

fn run_in_real_time(app: &mut App) -> Result<AppExit, RunError> {
    if cfg!(target_family = "wasm") {
        let cause = "a web page cannot sleep between ticks: add a `WindowPlugin` or a `HeadlessPlugin`, or call `step`";
        return Err(RunError::Platform(cause.into()));
    }
    // Before the clock starts, so that loading is not made up for with a burst of ticks.
    app.start()?;
    let mut previous = Instant::now();
    loop {
        if let Some(exit) = app.take_exit() {
            return Ok(exit);
        }
        std::thread::sleep(app.world.resource::<Time>().fixed().delta().saturating_sub(previous.elapsed()));
        let start = Instant::now();
        app.try_step(start - std::mem::replace(&mut previous, start))?;
    }
}

/// Makes [`App::run`] go as fast as it can, with each frame exactly one tick long.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(HeadlessPlugin::frames(120)).run()?;
/// assert_eq!(app.world().resource::<Time>().fixed().elapsed().as_secs(), 2);
/// # Ok::<(), RunError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct HeadlessPlugin {
    frames: Option<u64>,
}

impl HeadlessPlugin {
    /// Stops after so many frames, where the default waits for [`AppExit`]. With 0, only `Startup` runs.
    pub fn frames(count: u64) -> Self {
        Self { frames: Some(count) }
    }
}

impl Plugin for HeadlessPlugin {
    fn build(&self, app: &mut App) {
        let (plugin, frames) = (*self, self.frames.unwrap_or(u64::MAX));
        app.set_runner(move |app| {
            // A runner is used up by running, and the next call must not fall back to the wall clock.
            app.add_plugin(plugin);
            app.start()?;
            for _ in 0..frames {
                if let Some(exit) = app.take_exit() {
                    return Ok(exit);
                }
                app.try_step(app.world.resource::<Time>().fixed().delta())?;
            }
            Ok(app.take_exit().unwrap_or(AppExit::SUCCESS))
        });
    }

    /// Adding another replaces the number of frames.
    fn is_unique(&self) -> bool {
        false
    }
}
