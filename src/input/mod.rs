//! The state of the keyboard and mouse. It knows nothing of where their events come from.
//!
//! Ticks and frames run at different rates, so each has its own view of what is new: everything that
//! has happened since the last tick, or since the last frame.

#![forbid(unsafe_code)]

mod buttons;
mod keys;
mod latch;

use glam::Vec2;
pub use keys::KeyCode;
#[cfg(feature = "window")]
pub(crate) use keys::with_key_codes;
use stoa_derive::Resource;

use crate::app::{App, Plugin};
use crate::world::{Pace, World};
use buttons::Buttons;
use latch::Latch;

/// Adds [`Keyboard`] and [`Mouse`]. A window adds it by itself.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// fn jump(keys: Res<Keyboard>, mut commands: Commands) {
///     if keys.just_pressed(KeyCode::Space) {
///         commands.spawn(());
///     }
/// }
///
/// let mut app = App::new();
/// app.add_plugin(InputPlugin).add_systems(FixedUpdate, jump);
/// app.send_input(InputEvent::KeyPressed(KeyCode::Space));
/// app.step(std::time::Duration::from_millis(50));
/// assert_eq!(app.world().len(), 1, "of three ticks, only the first sees the press");
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct InputPlugin;

impl Plugin for InputPlugin {
    fn build(&self, app: &mut App) {
        if app.world().get_resource::<Keyboard>().is_none() {
            app.insert_resource(Keyboard::default()).insert_resource(Mouse::default()).on_pass(latch_input);
        }
    }
}

/// Something that the user did.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputEvent {
    /// A key went down. A repeat while it is held changes nothing.
    KeyPressed(KeyCode),
    /// A key came up.
    KeyReleased(KeyCode),
    /// A mouse button went down.
    MousePressed(MouseButton),
    /// A mouse button came up.
    MouseReleased(MouseButton),
    /// The pointer is here, in logical pixels from the top left, or has left the window.
    MouseMoved(Option<Vec2>),
    /// The wheel turned by so many notches. Away from the user is positive `y`.
    Wheel(Vec2),
    /// The window lost focus, which releases every key and button.
    FocusLost,
}

impl App {
    /// Feeds an event to [`Keyboard`] or [`Mouse`], as a window does. The next tick and the next frame see it.
    pub fn send_input(&mut self, event: InputEvent) {
        let world = self.add_plugin(InputPlugin).world_mut();
        match event {
            InputEvent::KeyPressed(key) => world.resource_mut::<Keyboard>().0.press(key as u8),
            InputEvent::KeyReleased(key) => world.resource_mut::<Keyboard>().0.release(key as u8),
            InputEvent::MousePressed(button) => world.resource_mut::<Mouse>().buttons.press(button as u8),
            InputEvent::MouseReleased(button) => world.resource_mut::<Mouse>().buttons.release(button as u8),
            InputEvent::MouseMoved(position) => world.resource_mut::<Mouse>().position = position,
            InputEvent::Wheel(notches) => world.resource_mut::<Mouse>().wheel.record(|sum| *sum += notches),
            InputEvent::FocusLost => {
                world.resource_mut::<Keyboard>().0.release_all();
                world.resource_mut::<Mouse>().buttons.release_all();
            }
        }
    }
}

fn latch_input(world: &mut World, pace: Pace) {
    world.resource_mut::<Keyboard>().0.latch(pace);
    let mouse = world.resource_mut::<Mouse>();
    mouse.buttons.latch(pace);
    mouse.wheel.latch(pace);
}

/// Which keys are down. "Just" means since the last tick in a fixed stage, and since the last frame elsewhere.
#[derive(Resource, Clone, Debug, Default)]
pub struct Keyboard(Buttons);

impl Keyboard {
    /// Whether the key is down.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.0.pressed(key as u8)
    }

    /// Whether the key just went down, even if it is up again.
    pub fn just_pressed(&self, key: KeyCode) -> bool {
        self.0.just_pressed(key as u8)
    }

    /// Whether the key just came up.
    pub fn just_released(&self, key: KeyCode) -> bool {
        self.0.just_released(key as u8)
    }
}

/// A button of the mouse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it all")]
pub enum MouseButton {
    Left,
    Right,
    Middle,
    Back,
    Forward,
}

/// The pointer, its buttons and its wheel. "Just" means what it does for [`Keyboard`].
#[derive(Resource, Clone, Debug, Default)]
pub struct Mouse {
    buttons: Buttons,
    position: Option<Vec2>,
    wheel: Latch<Vec2>,
}

impl Mouse {
    /// Whether the button is down.
    pub fn pressed(&self, button: MouseButton) -> bool {
        self.buttons.pressed(button as u8)
    }

    /// Whether the button just went down, even if it is up again.
    pub fn just_pressed(&self, button: MouseButton) -> bool {
        self.buttons.just_pressed(button as u8)
    }

    /// Whether the button just came up.
    pub fn just_released(&self, button: MouseButton) -> bool {
        self.buttons.just_released(button as u8)
    }

    /// Where the pointer is, in logical pixels from the top left, unless it is outside the window.
    pub fn position(&self) -> Option<Vec2> {
        self.position
    }

    /// How many notches the wheel just turned. Away from the user is positive `y`.
    pub fn wheel(&self) -> Vec2 {
        self.wheel.current
    }
}
