//! A window, with its keyboard and mouse. This is the only folder that names winit.

#![forbid(unsafe_code)]

mod events;
mod runner;

use stoa_derive::Resource;

use crate::app::{App, Plugin};
use crate::input::InputPlugin;

/// Makes [`App::run`] open a window, draw the layers in it and feed its input to the systems.
///
/// Frames follow the display's refresh. `run` must be called on the main thread, and only once in a process.
///
/// ```no_run
/// use stoa::prelude::*;
///
/// fn main() -> Result<AppExit, RunError> {
///     App::new().add_plugin(WindowPlugin::new("Hello").size([800, 600])).run()
/// }
/// ```
#[derive(Clone, Debug)]
pub struct WindowPlugin {
    title: String,
    size: [u32; 2],
}

impl WindowPlugin {
    /// A window of 1280 by 720.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), size: [1280, 720] }
    }

    /// Sets the size that it opens at, in logical pixels. Each side is kept from 1 to 16,384.
    pub fn size(self, size: [u32; 2]) -> Self {
        Self { size: size.map(|side| side.clamp(1, 16_384)), ..self }
    }
}

impl Plugin for WindowPlugin {
    fn build(&self, app: &mut App) {
        let size = self.size;
        app.add_plugin(InputPlugin).insert_resource(Window { title: self.title.clone() });
        app.prepare_to_render();
        app.set_runner(move |app| runner::run(app, size));
    }
}

/// The window's settings. A change takes effect after the frame.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Window {
    /// The text of the title bar.
    pub title: String,
}
