//! What can stop an app, and where the errors of its systems go.

use std::error::Error;
use std::fmt;
use std::path::PathBuf;

use super::{App, Settings};
use crate::schedule::SystemError;
use crate::world::World;

pub(super) type ErrorHandler = Box<dyn FnMut(&mut World, SystemError) + Send>;

/// Why [`App::run`] could not go on.
///
/// ```
/// # use stoa::prelude::*;
/// let outcome = App::new().configure(|settings| settings.tick_rate = 0).run();
/// assert!(matches!(outcome, Err(RunError::TickRate(0))));
/// ```
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// A system returned an error, and there was no [handler](App::on_error).
    #[error(transparent)]
    System(#[from] SystemError),

    /// [`Settings::tick_rate`] is out of range.
    #[error("the tick rate must be from 1 to {}, not {}", Settings::MAX_TICK_RATE, .0)]
    TickRate(u32),

    /// [`Settings::log_file`] cannot be used.
    #[error("cannot log to {}: {error}", path.display())]
    #[non_exhaustive]
    LogFile {
        /// The file.
        path: PathBuf,
        /// What went wrong.
        error: std::io::Error,
    },

    /// Transitions asked for further ones 64 times in a row. This is the last state that was entered.
    #[error(
        "states keep changing with no tick between, lately to `{0}`: look for `OnEnter` systems that set each other's states"
    )]
    EndlessTransitions(&'static str),

    /// The window, the renderer or the threads could not start.
    #[error(transparent)]
    Platform(Box<dyn Error + Send + Sync>),
}

/// Reads as `Display` does, because this is what a `main` that returns the error prints.
impl fmt::Debug for RunError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl App {
    /// Gives `handler` the errors that systems return, in system order, after each tick or frame. Those of observers and
    /// of queued one-shot systems follow.
    ///
    /// Without one, the first error ends [`run`](Self::run) and makes [`step`](Self::step) panic.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Player;
    /// fn cheer(players: Query<Entity, With<Player>>) -> Result<(), QueryError> {
    ///     println!("go, {}!", players.single()?);
    ///     Ok(())
    /// }
    ///
    /// App::new().on_error(|_, error| eprintln!("{error}")).add_systems(FixedUpdate, cheer).tick();
    /// ```
    pub fn on_error(&mut self, handler: impl FnMut(&mut World, SystemError) + Send + 'static) -> &mut Self {
        self.on_error = Some(Box::new(handler));
        self
    }

    #[inline]
    pub(super) fn handle_errors(&mut self) -> Result<(), SystemError> {
        self.world.take_stored_errors(&mut self.errors);
        if self.errors.is_empty() { Ok(()) } else { self.handle_each_error() }
    }

    #[cold]
    fn handle_each_error(&mut self) -> Result<(), SystemError> {
        for error in self.errors.drain(..) {
            match &mut self.on_error {
                Some(handler) => {
                    log::error!("{error}");
                    handler(&mut self.world, error);
                }
                None => return Err(error),
            }
        }
        Ok(())
    }
}

#[track_caller]
pub(super) fn unhandled(error: &RunError) -> ! {
    log::error!("{error}");
    match error {
        RunError::System(_) => panic!("{error}; to carry on after errors, set a handler with `App::on_error`"),
        _ => panic!("{error}"),
    }
}
