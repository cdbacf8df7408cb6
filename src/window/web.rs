//! An event loop that owns the app, and that the browser calls, since a page must not block.

use winit::event_loop::{EventLoop, EventLoopProxy};
use winit::platform::web::EventLoopExtWebSys;

use super::opening::Opened;
use super::runner::WindowRunner;
use crate::app::{App, AppExit, RunError};

pub struct Host(EventLoopProxy<Opened>);

impl Host {
    pub fn run(event_loop: EventLoop<Opened>, app: &mut App) -> Result<AppExit, RunError> {
        let host = Self(event_loop.create_proxy());
        event_loop.spawn_app(WindowRunner::new(std::mem::take(app), host));
        Ok(AppExit::SUCCESS)
    }

    /// Returns nothing: the window arrives later, as an event.
    pub fn complete(self, opening: impl Future<Output = Opened> + 'static) -> Option<Opened> {
        wasm_bindgen_futures::spawn_local(async move { _ = self.0.send_event(opening.await) });
        None
    }
}

/// `run` has long returned, and a page has no standard error.
pub fn report(error: &RunError) {
    log::error!("{error}");
    web_sys::console::error_1(&format!("error: {error}").into());
}
