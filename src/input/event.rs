use std::ops::Range;

use glam::Vec2;

use super::control::PRESSED;
use super::{Device, GamepadButton, GamepadId, KeyCode, MouseButton, Stick, TouchPhase};

/// Something that the user did. Positions are in logical pixels from the top left of the window.
///
/// An event with a number that is not finite is ignored.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// let mut app = App::new();
/// app.send_input(InputEvent::KeyPressed(KeyCode::KeyW));
/// assert!(app.world().resource::<Keyboard>().pressed(KeyCode::KeyW));
/// app.send_input(InputEvent::FocusLost);
/// assert!(!app.world().resource::<Keyboard>().pressed(KeyCode::KeyW));
/// ```
#[derive(Clone, Debug, PartialEq)]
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
    /// The pointer is here, or has left the window.
    MouseMoved(Option<Vec2>),
    /// The wheel turned by so many notches. Away from the user is positive `y`.
    Wheel(Vec2),
    /// The finger with this number landed, moved or left, here.
    Touch(u64, TouchPhase, Vec2),
    /// A gamepad's button is pushed this far, from 0 to 1.
    GamepadButton(GamepadId, GamepadButton, f32),
    /// A gamepad's left or right stick is here, from -1 to 1 on each axis, with `y` pointing down.
    GamepadStick(GamepadId, Stick, Vec2),
    /// A device of this name was plugged in. One that is used without this connects under a plain name.
    Connected(Device, String),
    /// A device was unplugged, which releases all that it held.
    Disconnected(Device),
    /// The window lost focus, which releases everything and cancels every touch.
    FocusLost,
    /// A key that is held has repeated.
    KeyRepeated(KeyCode),
    /// The layout has this character on the key that is about to go down or repeat. Shortcuts such as Ctrl+Z go by it.
    KeyCharacter(KeyCode, char),
    /// This was typed. It follows the key's own event, and has no control characters.
    Text(String),
    /// An input method is composing this, with its cursor over these bytes. It is empty once that has ended.
    ImePreedit(String, Option<Range<usize>>),
    /// An input method has finished composing this.
    ImeCommit(String),
    /// The mouse moved this far, in its own units, while the [`Cursor`](crate::Cursor) was grabbed.
    MouseMotion(Vec2),
}

impl InputEvent {
    /// The device that the user operated, if the event is such an input.
    pub(super) fn source(&self) -> Option<Device> {
        match *self {
            Self::KeyPressed(_)
            | Self::KeyReleased(_)
            | Self::KeyRepeated(_)
            | Self::KeyCharacter(..)
            | Self::Text(_)
            | Self::ImePreedit(..)
            | Self::ImeCommit(_) => Some(Device::Keyboard),
            Self::MouseMotion(_)
            | Self::MousePressed(_)
            | Self::MouseReleased(_)
            | Self::MouseMoved(_)
            | Self::Wheel(_) => Some(Device::Mouse),
            Self::Touch(..) => Some(Device::Touch),
            Self::GamepadButton(id, ..) | Self::GamepadStick(id, ..) => Some(Device::Gamepad(id)),
            Self::Connected(..) | Self::Disconnected(_) | Self::FocusLost => None,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        match *self {
            Self::MouseMoved(Some(vector))
            | Self::MouseMotion(vector)
            | Self::Wheel(vector)
            | Self::Touch(.., vector)
            | Self::GamepadStick(.., vector) => vector.is_finite(),
            Self::GamepadButton(.., level) => level.is_finite(),
            _ => true,
        }
    }

    /// Whether it counts as using the device. A stick that drifts or a mouse that moves does not.
    pub(super) fn is_deliberate(&self) -> bool {
        match *self {
            Self::KeyPressed(_) | Self::MousePressed(_) | Self::Wheel(_) | Self::Touch(..) => true,
            Self::GamepadButton(.., level) => level >= PRESSED,
            Self::GamepadStick(.., position) => position.length() >= PRESSED,
            _ => false,
        }
    }
}
