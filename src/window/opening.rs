//! Opens a window and its GPU. That is asynchronous, because a browser makes it so.

use std::fmt::Display;
use std::sync::Arc;

use winit::event_loop::ActiveEventLoop;

use super::handle::AppliedSettings;
use crate::app::{RunError, Settings};
use crate::render::Renderer;

pub type Opened = Result<NewWindow, RunError>;

/// A window that the app does not know of yet.
pub struct NewWindow {
    pub window: Arc<winit::window::Window>,
    pub applied: AppliedSettings,
    pub renderer: Renderer,
}

pub fn open(settings: &Settings, event_loop: &ActiveEventLoop) -> impl Future<Output = Opened> + use<> {
    let (applied, backend, display) =
        (AppliedSettings::of(settings), settings.backend, event_loop.owned_display_handle());
    let window = event_loop.create_window(applied.attributes());
    async move {
        let window = Arc::new(window.map_err(no_window)?);
        let renderer = Renderer::for_window(display, window.clone(), backend).await;
        Ok(NewWindow { window, applied, renderer: renderer.map_err(|error| RunError::Platform(error.into()))? })
    }
}

pub fn no_window(cause: impl Display) -> RunError {
    // winit prefixes its messages with the place in its own source that they come from.
    let cause = cause.to_string();
    let cause =
        cause.split_once(".rs:").and_then(|(_, rest)| rest.split_once(": ")).map_or(cause.as_str(), |(_, cause)| cause);
    RunError::Platform(format!("cannot open a window: {cause}").into())
}
