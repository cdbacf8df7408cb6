//! Ready-made things on the screen. Each is a plugin that adds a layer over the game's own, and a system to fill it.

mod joystick;
#[cfg(feature = "text")]
mod stats;

pub use joystick::JoystickPlugin;
#[cfg(feature = "text")]
pub use stats::{StatsOverlay, StatsOverlayPlugin};
