//! How an app is launched.

use std::path::PathBuf;
use std::time::Duration;

use stoa_derive::Resource;

use super::App;

/// How the app is launched. Every app has this resource; [`App::configure`] is the short way to it.
///
/// The tick rate, the log file and the backend are read once, at boot. A change to any other field
/// takes effect by the next frame.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Settings;
/// fn show_tick(time: Res<Time>, mut settings: ResMut<Settings>) {
///     settings.title = format!("tick {}", time.fixed().steps());
/// }
///
/// let mut app = App::new();
/// app.configure(|settings| settings.tick_rate = 20).add_systems(Update, show_tick);
/// app.step(std::time::Duration::from_millis(100));
/// assert_eq!(app.world().resource::<Settings>().title, "tick 2");
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct Settings {
    /// The text of the title bar.
    pub title: String,
    /// The size to ask for the window, in logical pixels: 1280 by 720. Each side is kept from 1 to 16,384.
    pub size: [u32; 2],
    /// Whether the window covers its display, without borders. Off by default.
    pub fullscreen: bool,
    /// Whether frames wait for the display. On by default.
    pub vsync: bool,
    /// Ticks in a second, from 1 to [`MAX_TICK_RATE`](Self::MAX_TICK_RATE): 60.
    pub tick_rate: u32,
    /// The longest that a frame counts as, which caps the ticks that follow a stall: 250 ms.
    /// Less than one tick counts as one tick.
    pub max_delta: Duration,
    /// Whether ticks stop while the window lacks focus. Off by default.
    pub pause_when_unfocused: bool,
    /// Whether frames leave the ticks to the game, which calls [`App::tick`], as netcode does. Off by default.
    /// While [`Time`](super::Time) runs, each press waits for the next tick. A restore leaves the scaled clock alone.
    pub manual_ticks: bool,
    /// A file to append the log to. None by default.
    pub log_file: Option<PathBuf>,
    /// The graphics backend to try first. Without one, or if it has no device, any other is used.
    pub backend: Option<Backend>,
}

impl Settings {
    /// The highest tick rate that an app boots with.
    pub const MAX_TICK_RATE: u32 = 10_000;
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            title: "Stoa".into(),
            size: [1280, 720],
            fullscreen: false,
            vsync: true,
            tick_rate: 60,
            max_delta: Duration::from_millis(250),
            pause_when_unfocused: false,
            manual_ticks: false,
            log_file: None,
            backend: None,
        }
    }
}

/// An interface to graphics drivers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Vulkan, on Linux, Windows and Android.
    Vulkan,
    /// Metal, on Apple's systems.
    Metal,
    /// Direct3D 12, on Windows.
    Dx12,
    /// OpenGL, OpenGL ES or WebGL 2.
    Gl,
    /// A browser's WebGPU.
    WebGpu,
}

impl App {
    /// Changes the [`Settings`].
    pub fn configure(&mut self, change: impl FnOnce(&mut Settings)) -> &mut Self {
        change(self.world.resource_mut());
        self
    }
}
