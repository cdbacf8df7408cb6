use std::fmt;

use glam::Vec2;
use stoa_derive::{Component, Resource};

use super::Action;
use crate::world::{Checksum, Digest};

/// What one action reads in one tick or frame. It is all there is to record or to send.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::ActionState;
/// let state = ActionState::new(Vec2::X, true, false);
/// assert_eq!(ActionState::from_bytes(state.to_bytes()), state);
/// ```
#[derive(stoa_derive::Checksum, Clone, Copy, Debug, Default, PartialEq)]
pub struct ActionState {
    value: Vec2,
    just_pressed: bool,
    just_released: bool,
}

impl ActionState {
    /// Nothing is held, and nothing has happened.
    pub const IDLE: Self = Self { value: Vec2::ZERO, just_pressed: false, just_released: false };

    /// A state whose value is clamped to -1..1 on each axis. NaN counts as 0.
    pub fn new(value: impl Into<Vec2>, just_pressed: bool, just_released: bool) -> Self {
        // Adding 0 turns -0 into 0, so that equal states have equal bytes.
        let value = value.into().map(|axis| if axis.is_nan() { 0.0 } else { axis.clamp(-1.0, 1.0) + 0.0 });
        Self { value, just_pressed, just_released }
    }

    /// `x` and `y` as little-endian floats, then 1 for just pressed plus 2 for just released.
    pub fn to_bytes(self) -> [u8; 9] {
        let [[x0, x1, x2, x3], [y0, y1, y2, y3]] = self.value.to_array().map(f32::to_le_bytes);
        [x0, x1, x2, x3, y0, y1, y2, y3, u8::from(self.just_pressed) | u8::from(self.just_released) << 1]
    }

    /// The reverse of [`to_bytes`](Self::to_bytes). Any bytes give a valid state.
    pub fn from_bytes([x0, x1, x2, x3, y0, y1, y2, y3, edges]: [u8; 9]) -> Self {
        Self::new([[x0, x1, x2, x3], [y0, y1, y2, y3]].map(f32::from_le_bytes), edges & 1 != 0, edges & 2 != 0)
    }

    pub(super) fn press(&mut self, value: Vec2) {
        *self = Self::new(value, true, self.just_released);
    }

    /// Follows a [`press`](Self::press). A device may still hold the action.
    pub(super) fn end_press(&mut self) {
        self.just_released |= self.value == Vec2::ZERO;
    }
}

/// What the actions of one context read. "Just" means what it does for [`Keyboard`](crate::Keyboard).
///
/// Any action can be read as a button, an axis or a 2D axis. One that is unbound, or whose context is
/// disabled, reads 0.
///
/// The resource is overwritten as each tick and frame begins. It is plain data: a system can copy it to
/// record it, or replace it for the systems that follow, and each player or bot can have one as a component.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Action, Clone, Copy)]
/// enum Play { Steer, Jump }
///
/// let mut bot = Actions::default();
/// bot.set(Play::Steer, [-0.5, 0.0]);
/// assert_eq!(bot.axis(Play::Steer), -0.5);
/// assert!(bot.just_pressed(Play::Steer) && !bot.pressed(Play::Jump));
/// ```
#[derive(Resource, Component, Clone, Copy)]
#[resource(transient)]
pub struct Actions<A: Action>(A::States);

impl<A: Action> Actions<A> {
    /// Whether the action's value is not 0.
    pub fn pressed(&self, action: A) -> bool {
        self.axis2(action) != Vec2::ZERO
    }

    /// Whether the action was just pressed, even if it is released again.
    pub fn just_pressed(&self, action: A) -> bool {
        self.states()[A::index_of(action)].just_pressed
    }

    /// Whether the action was just released.
    pub fn just_released(&self, action: A) -> bool {
        self.states()[A::index_of(action)].just_released
    }

    /// The action's value from -1 to 1, which is the `x` of [`axis2`](Self::axis2).
    pub fn axis(&self, action: A) -> f32 {
        self.axis2(action).x
    }

    /// The action's value, from -1 to 1 on each axis, with `y` pointing down. A diagonal can be longer than 1.
    pub fn axis2(&self, action: A) -> Vec2 {
        self.states()[A::index_of(action)].value
    }

    /// Moves an action on to its next value, which presses it if it was 0 and releases it if it becomes 0.
    pub fn set(&mut self, action: A, value: impl Into<Vec2>) {
        let ActionState { value, .. } = ActionState::new(value, false, false);
        let (was, is) = (self.pressed(action), value != Vec2::ZERO);
        self.states_mut()[A::index_of(action)] =
            ActionState { value, just_pressed: is && !was, just_released: was && !is };
    }

    /// The state of each action, in the order of [`Action::ALL`].
    pub fn states(&self) -> &[ActionState] {
        self.0.as_ref()
    }

    /// The state of each action, for changing in place.
    pub fn states_mut(&mut self) -> &mut [ActionState] {
        self.0.as_mut()
    }
}

impl<A: Action> Checksum for Actions<A> {
    fn feed(&self, digest: &mut Digest) {
        self.states().feed(digest);
    }
}

impl<A: Action> Default for Actions<A> {
    fn default() -> Self {
        Self(A::IDLE)
    }
}

impl<A: Action> PartialEq for Actions<A> {
    fn eq(&self, other: &Self) -> bool {
        self.states() == other.states()
    }
}

impl<A: Action> fmt::Debug for Actions<A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(A::NAMES.iter().zip(self.states())).finish()
    }
}
