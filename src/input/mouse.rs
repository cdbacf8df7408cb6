use glam::Vec2;
use stoa_derive::Resource;

use super::buttons::Buttons;
use super::latch::{InputLatch, InputPass};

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
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Mouse {
    pub(super) buttons: Buttons,
    pub(super) pointer: Option<Vec2>,
    /// Where a button first went down, and where one first came up.
    edges: InputLatch<[Option<Vec2>; 2]>,
    wheel: InputLatch<Vec2>,
    pub(super) motion: InputLatch<Vec2>,
    /// How far the wheel has turned towards its next whole notch.
    part_notch: Vec2,
}

/// Steps that should add up to a notch may fall short of it by rounding.
const NOTCH_TOLERANCE: f32 = 1e-3;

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

    /// Where the pointer is, in logical pixels from the top left of the screen, as a camera takes them.
    ///
    /// In a tick or frame in which a button just went down, it is where the first one did, however far the pointer has
    /// moved since. Failing that, it is where one just came up.
    ///
    /// It is `None` once the pointer has left the window. During a drag, most platforms go on reporting it there, so
    /// it can be negative or beyond the window's size.
    pub fn position(&self) -> Option<Vec2> {
        let [press, release] = self.edges.current;
        press.or(release).or(self.pointer)
    }

    /// How many notches the wheel just turned. Away from the user is positive `y`.
    pub fn wheel(&self) -> Vec2 {
        self.wheel.current
    }

    /// How far the mouse just moved, in its own units. It counts only while the [`Cursor`](crate::Cursor) is grabbed.
    pub fn motion(&self) -> Vec2 {
        self.motion.current
    }

    pub(super) fn move_to(&mut self, pointer: Option<Vec2>) {
        // The last pass is over, and the next has its own edges.
        (self.pointer, self.edges.current) = (pointer, [None; 2]);
    }

    /// Returns whether that is a change.
    pub(super) fn set_button(&mut self, button: MouseButton, down: bool) -> bool {
        let changes = self.pressed(button) != down;
        if changes {
            self.buttons.set_one(button as u8, down);
            self.edges.record(|[press, release]| {
                let first = if down { press } else { release };
                *first = first.or(self.pointer);
            });
        }
        changes
    }

    /// Returns the whole notches that this step completes.
    pub(super) fn turn_wheel(&mut self, step: Vec2) -> Vec2 {
        self.wheel.record(|sum| *sum += step);
        // A turn the other way starts afresh.
        let turned = Vec2::select((self.part_notch * step).cmplt(Vec2::ZERO), step, self.part_notch + step);
        let whole = (turned + turned.signum() * NOTCH_TOLERANCE).trunc();
        self.part_notch = turned - whole;
        whole
    }

    pub(super) fn latch(&mut self, pass: InputPass) {
        self.buttons.latch(pass);
        self.edges.latch(pass);
        self.wheel.latch(pass);
        self.motion.latch(pass);
    }
}
