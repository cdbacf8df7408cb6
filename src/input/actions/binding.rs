use std::fmt;

use glam::Vec2;

use crate::input::{Control, Direction, GamepadButton, KeyCode, Stick};

/// One way to work an action: a control, an axis of two or a 2D axis of four, with what must be held meanwhile.
///
/// Keys, buttons, controls and sticks convert into bindings. It displays as a short label for a menu.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Modifier;
/// let save = Binding::from(KeyCode::KeyS).with(Modifier::Ctrl);
/// let steer = Binding::axis(KeyCode::KeyA, KeyCode::KeyD);
/// let aim = Binding::from(Stick::Right).dead_zone(0.25).sensitivity(1.5);
/// assert_eq!(format!("{save}, {steer}, {aim}"), "Ctrl+S, A/D, RightStick");
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Binding {
    pub(in crate::input) shape: BindingShape,
    pub(super) chord: Chord,
    pub(in crate::input) dead_zone: f32,
    pub(in crate::input) sensitivity: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum BindingShape {
    Button(Control),
    /// Negative and positive.
    Axis([Control; 2]),
    /// Up, down, left and right.
    Axis2([Control; 4]),
}

/// What must be held. It is sorted, so that equal sets are equal.
pub type Chord = [Option<Control>; Binding::MAX_HELD];

impl Binding {
    /// The most controls that a chord can need held.
    pub const MAX_HELD: usize = 3;

    /// The keys W, A, S and D as a 2D axis.
    pub const WASD: Self = Self::keys(KeyCode::KeyW, KeyCode::KeyS, KeyCode::KeyA, KeyCode::KeyD);

    /// The arrow keys as a 2D axis.
    pub const ARROWS: Self = Self::keys(KeyCode::ArrowUp, KeyCode::ArrowDown, KeyCode::ArrowLeft, KeyCode::ArrowRight);

    /// A gamepad's direction pad as a 2D axis.
    pub const DPAD: Self = Self::new(BindingShape::Axis2([
        Control::Gamepad(GamepadButton::Up),
        Control::Gamepad(GamepadButton::Down),
        Control::Gamepad(GamepadButton::Left),
        Control::Gamepad(GamepadButton::Right),
    ]));

    /// An axis that one control pushes to -1 and another to 1.
    pub fn axis(negative: impl Into<Control>, positive: impl Into<Control>) -> Self {
        Self::new(BindingShape::Axis([negative.into(), positive.into()]))
    }

    /// A 2D axis with a control for each direction.
    pub fn axis2<C: Into<Control>>(up: C, down: C, left: C, right: C) -> Self {
        Self::new(BindingShape::Axis2([up, down, left, right].map(Into::into)))
    }

    /// A stick's travel from left to right, as an axis.
    pub fn stick_x(stick: Stick) -> Self {
        Self::axis(Control::Stick(stick, Direction::Left), Control::Stick(stick, Direction::Right))
    }

    /// A stick's travel from up to down, as an axis.
    pub fn stick_y(stick: Stick) -> Self {
        Self::axis(Control::Stick(stick, Direction::Up), Control::Stick(stick, Direction::Down))
    }

    /// Makes it a chord, which works only while `held` is down. A chord wins a press from a shorter one.
    ///
    /// # Panics
    /// If that makes more than [`MAX_HELD`](Self::MAX_HELD).
    #[must_use]
    #[track_caller]
    pub fn with(self, held: impl Into<Control>) -> Self {
        let Some(chord) = self.try_with(held.into()) else {
            panic!("a chord can hold at most {} controls, and `{self}` does already", Self::MAX_HELD);
        };
        chord
    }

    /// Sets the value under which it reads 0, from 0 to 1. It starts at 0.1, and is round for a 2D axis.
    #[must_use]
    pub fn dead_zone(self, dead_zone: f32) -> Self {
        Self { dead_zone: if dead_zone > 0.0 { dead_zone.min(1.0) } else { 0.0 }, ..self }
    }

    /// Sets what its value is multiplied by. It starts at 1, a negative one inverts, and one not finite counts as 0.
    #[must_use]
    pub fn sensitivity(self, sensitivity: f32) -> Self {
        Self { sensitivity: if sensitivity.is_finite() { sensitivity } else { 0.0 }, ..self }
    }

    /// The controls that give it its value: one, or negative and positive, or up, down, left and right.
    pub fn controls(&self) -> &[Control] {
        match &self.shape {
            BindingShape::Button(control) => std::slice::from_ref(control),
            BindingShape::Axis(controls) => controls,
            BindingShape::Axis2(controls) => controls,
        }
    }

    /// The same, for replacing one and keeping the chord, dead zone and sensitivity.
    pub fn controls_mut(&mut self) -> &mut [Control] {
        match &mut self.shape {
            BindingShape::Button(control) => std::slice::from_mut(control),
            BindingShape::Axis(controls) => controls,
            BindingShape::Axis2(controls) => controls,
        }
    }

    /// The controls that must be held for it to work.
    pub fn held(&self) -> impl Iterator<Item = Control> + use<> {
        self.chord.into_iter().flatten()
    }

    pub(in crate::input) const fn new(shape: BindingShape) -> Self {
        Self { shape, chord: [None; _], dead_zone: 0.1, sensitivity: 1.0 }
    }

    pub(in crate::input) fn try_with(mut self, held: Control) -> Option<Self> {
        if !self.chord.contains(&Some(held)) {
            *self.chord.iter_mut().find(|place| place.is_none())? = Some(held);
            self.chord.sort_unstable();
        }
        Some(self)
    }

    /// The sticks and their axes, each with its name.
    pub(in crate::input) fn named_shapes() -> impl Iterator<Item = (String, BindingShape)> {
        Stick::ALL.iter().flat_map(|&stick| {
            [("", stick.into()), ("X", Self::stick_x(stick)), ("Y", Self::stick_y(stick))]
                .map(|(axis, binding): (_, Self)| (format!("{stick:?}Stick{axis}"), binding.shape))
        })
    }

    /// One name for all its controls, if there is one.
    pub(in crate::input) fn name(&self) -> Option<String> {
        match self.shape {
            BindingShape::Button(control) => Some(control.to_string()),
            shape => Self::named_shapes().find_map(|(name, named)| (named == shape).then_some(name)),
        }
    }

    pub(super) fn value(&self, level: impl Fn(Control) -> f32) -> Vec2 {
        let raw = match self.shape {
            BindingShape::Button(control) => Vec2::new(level(control), 0.0),
            BindingShape::Axis([negative, positive]) => Vec2::new(level(positive) - level(negative), 0.0),
            BindingShape::Axis2([up, down, left, right]) => {
                Vec2::new(level(right) - level(left), level(down) - level(up))
            }
        };
        if raw.length() < self.dead_zone { Vec2::ZERO } else { raw * self.sensitivity }
    }

    const fn keys(up: KeyCode, down: KeyCode, left: KeyCode, right: KeyCode) -> Self {
        Self::new(BindingShape::Axis2([Control::Key(up), Control::Key(down), Control::Key(left), Control::Key(right)]))
    }
}

impl<C: Into<Control>> From<C> for Binding {
    fn from(control: C) -> Self {
        Self::new(BindingShape::Button(control.into()))
    }
}

impl From<Stick> for Binding {
    fn from(stick: Stick) -> Self {
        let pushed = |direction| Control::Stick(stick, direction);
        Self::axis2(pushed(Direction::Up), pushed(Direction::Down), pushed(Direction::Left), pushed(Direction::Right))
    }
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = || self.controls().iter().map(Control::to_string).collect::<Vec<_>>().join("/");
        let held: String = self.held().map(|control| format!("{control}+")).collect();
        f.pad(&(held + &self.name().unwrap_or_else(each)))
    }
}
