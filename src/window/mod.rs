//! A window, with its input. This is the only folder that names winit.
//!
//! `runner` hands winit's events to the `open_window`, which steps the app. `desktop` and `web` start the event loop, each
//! as its platform requires.

#![forbid(unsafe_code)]

mod cursor;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod events;
mod handle;
mod minimized;
mod open_window;
mod opening;
mod pacing;
mod quit;
mod runner;
#[cfg(target_family = "wasm")]
mod web;

pub use handle::Window;

use crate::app::{App, Plugin, Settings};
use crate::input::InputPlugin;

/// Makes [`App::run`] open a window, draw the layers in it and feed its input to the systems.
///
/// The window follows the [`Settings`]. `run` must be called on the main thread, and only once in a process.
/// On the web, the window is a canvas at the end of the page's body.
///
/// ```no_run
/// use stoa::prelude::*;
///
/// fn main() -> Result<AppExit, RunError> {
///     App::new().add_plugin(WindowPlugin::new("Hello").size([800, 600])).run()
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct WindowPlugin {
    title: Option<String>,
    size: Option<[u32; 2]>,
}

impl WindowPlugin {
    /// Sets [`Settings::title`], which the default leaves as it is.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), size: None }
    }

    /// Sets [`Settings::size`].
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size: Some(size), ..self }
    }
}

impl Plugin for WindowPlugin {
    fn build(&self, app: &mut App) {
        let settings = app.world_mut().resource_mut::<Settings>();
        if let Some(title) = &self.title {
            settings.title.clone_from(title);
        }
        settings.size = self.size.unwrap_or(settings.size);
        app.add_plugin(InputPlugin).prepare_to_render();
        app.set_runner(runner::run);
    }

    /// Adding another changes the settings of the one window.
    fn is_unique(&self) -> bool {
        false
    }
}
