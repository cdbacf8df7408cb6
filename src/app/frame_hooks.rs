//! The game's own code that takes the whole app, between frames.

use std::any::type_name;

use super::{App, RunError};
use crate::schedule::{SystemError, SystemOutput};
use crate::storage::FirstPanic;

pub(super) type FrameHook = Box<dyn FnMut(&mut App) -> Result<(), SystemError> + Send>;

impl App {
    /// Calls `hook` with the whole app before each frame's ticks, in [`run`](Self::run) as in [`step`](Self::step).
    ///
    /// This is where a game snapshots, restores and [ticks](Self::tick). An error that `hook` returns
    /// is treated as a system's.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut app = App::new();
    /// let start = app.snapshot()?;
    /// app.between_frames(move |app| match app.world().resource::<Time>().fixed().steps() {
    ///     10 => app.restore(&start),
    ///     _ => Ok(()),
    /// });
    /// app.add_plugin(HeadlessPlugin::frames(25)).run()?;
    /// assert_eq!(app.world().resource::<Time>().fixed().steps(), 5);
    /// # Ok::<(), stoa::SnapshotError>(())
    /// ```
    pub fn between_frames<Output: SystemOutput, Hook>(&mut self, mut hook: Hook) -> &mut Self
    where
        Hook: FnMut(&mut Self) -> Output + Send + 'static,
    {
        self.frame_hooks.push(Some(Box::new(move |app| {
            hook(app).into_outcome().map(drop).map_err(|error| SystemError { system: type_name::<Hook>(), error })
        })));
        self
    }

    pub(super) fn run_frame_hooks(&mut self) -> Result<(), RunError> {
        for position in 0..self.frame_hooks.len() {
            // The hook is taken out while it runs, so that if it calls `step` it is not run again.
            let Some(mut hook) = self.frame_hooks[position].take() else { continue };
            let mut panics = FirstPanic::default();
            let outcome = panics.attempt(|| hook(self));
            self.frame_hooks[position] = Some(hook);
            panics.resume();
            self.errors.extend(outcome.and_then(Result::err));
            self.handle_errors()?;
            self.start()?;
        }
        Ok(())
    }
}
