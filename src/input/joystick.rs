use glam::Vec2;
use stoa_derive::Resource;

use super::{Touch, TouchPhase};

/// A stick on the screen, worked by a finger and bound as [`Stick::Touch`](crate::Stick::Touch).
///
/// It exists while it is a resource. The first finger to land within its reach holds it until that finger
/// leaves, and makes no gestures. `JoystickPlugin` adds one, places it and draws it.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{InputEvent, Joystick, TouchPhase};
/// let mut app = App::new();
/// app.insert_resource(Joystick::new([100.0, 600.0], 60.0));
/// app.send_input(InputEvent::Touch(0, TouchPhase::Started, Vec2::new(130.0, 600.0)));
/// assert_eq!(app.world().resource::<Joystick>().value(), Vec2::new(0.5, 0.0));
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
pub struct Joystick {
    /// Where it is, in logical pixels from the top left of the window.
    pub center: Vec2,
    /// How far from the centre a finger gives a full push.
    pub radius: f32,
    /// How far from the centre a finger may land to take hold of it.
    pub reach: f32,
    finger: Option<Touch>,
}

impl Joystick {
    /// A joystick whose reach is one and a half times its radius.
    pub fn new(center: impl Into<Vec2>, radius: f32) -> Self {
        Self { center: center.into(), radius, reach: radius * 1.5, finger: None }
    }

    /// Whether a finger holds it.
    pub fn is_held(&self) -> bool {
        self.finger.is_some()
    }

    /// How it is pushed: at most 1 long, with `y` pointing down.
    pub fn value(&self) -> Vec2 {
        let push = self.finger.map(|finger| ((finger.position - self.center) / self.radius).clamp_length_max(1.0));
        push.filter(|push| push.is_finite()).unwrap_or_default()
    }

    /// Returns whether the finger is the joystick's.
    pub(super) fn update(&mut self, touch: Touch, phase: TouchPhase) -> bool {
        let is_mine = match self.finger {
            Some(finger) => finger.id == touch.id,
            None => phase == TouchPhase::Started && touch.position.distance(self.center) <= self.reach,
        };
        if is_mine {
            self.finger = matches!(phase, TouchPhase::Started | TouchPhase::Moved).then_some(touch);
        }
        is_mine
    }
}
