use glam::Vec2;
use stoa_derive::Resource;

use super::buttons::Buttons;
use super::latch::InputLatch;

listed_enum! {
    /// A button of the mouse.
    #[non_exhaustive]
    MouseButton { Left, Right, Middle, Back, Forward }
}

/// The pointer, its buttons and its wheel. "Just" means what it does for [`Keyboard`](crate::Keyboard).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// let mut app = App::new();
/// app.send_input(InputEvent::MouseMoved(Some(Vec2::new(40.0, 30.0))));
/// app.send_input(InputEvent::MousePressed(MouseButton::Left)).tick();
///
/// let mouse = app.world().resource::<Mouse>();
/// assert!(mouse.just_pressed(MouseButton::Left));
/// assert_eq!(mouse.position(), Some(Vec2::new(40.0, 30.0)));
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct Mouse {
    pub(super) buttons: Buttons,
    pub(super) position: Option<Vec2>,
    pub(super) wheel: InputLatch<Vec2>,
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
