//! An event loop that borrows the app, and blocks until it ends.

use winit::event_loop::EventLoop;

use super::opening::Opened;
use super::runner::WindowRunner;
use crate::app::{App, AppExit, RunError};

pub struct Host;

impl Host {
    pub fn run(event_loop: EventLoop<Opened>, app: &mut App) -> Result<AppExit, RunError> {
        let mut runner = WindowRunner::new(app, Self);
        let looped = event_loop.run_app(&mut runner);
        runner
            .outcome
            .unwrap_or_else(|| looped.map(|()| AppExit::SUCCESS).map_err(|error| RunError::Platform(error.into())))
    }

    pub fn complete(self, opening: impl Future<Output = Opened>) -> Option<Opened> {
        Some(pollster::block_on(opening))
    }
}
