use glam::Vec2;
use stoa_derive::Resource;

use super::buttons::Buttons;
use super::control::PRESSED;
use super::latch::InputPass;

/// Tells gamepads apart. Its provider picks the number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GamepadId(pub u32);

listed_enum! {
    /// A button of a gamepad, by where it is: `South` is an Xbox pad's A and a PlayStation pad's cross.
    #[non_exhaustive]
    GamepadButton {
        South, East, West, North,
        LeftBumper, RightBumper, LeftTrigger, RightTrigger,
        Select, Start, Home,
        /// The left stick, pushed in.
        LeftThumb,
        /// The right stick, pushed in.
        RightThumb,
        Up, Down, Left, Right,
    }
}

listed_enum! {
    /// An analog stick.
    #[non_exhaustive]
    Stick {
        /// A gamepad's left stick.
        Left,
        /// A gamepad's right stick.
        Right,
        /// The on-screen [`Joystick`](crate::Joystick).
        Touch,
    }
}

/// One gamepad, with no dead zone applied. "Just" means what it does for [`Keyboard`](crate::Keyboard).
#[derive(Clone, Debug, PartialEq)]
pub struct Gamepad {
    id: GamepadId,
    buttons: Buttons,
    levels: [f32; GamepadButton::ALL.len()],
    sticks: [Vec2; 2],
}

impl Gamepad {
    /// Which one it is. [`Devices`](crate::Devices) has its name.
    pub fn id(&self) -> GamepadId {
        self.id
    }

    /// Whether the button is at least half way down.
    pub fn pressed(&self, button: GamepadButton) -> bool {
        self.buttons.pressed(button as u8)
    }

    /// Whether the button just went down, even if it is up again.
    pub fn just_pressed(&self, button: GamepadButton) -> bool {
        self.buttons.just_pressed(button as u8)
    }

    /// Whether the button just came up.
    pub fn just_released(&self, button: GamepadButton) -> bool {
        self.buttons.just_released(button as u8)
    }

    /// How far the button is down, from 0 to 1.
    pub fn level(&self, button: GamepadButton) -> f32 {
        self.levels[button as usize]
    }

    /// Where the stick is, from -1 to 1 on each axis, with `y` pointing down.
    pub fn stick(&self, stick: Stick) -> Vec2 {
        self.sticks.get(stick as usize).copied().unwrap_or_default()
    }

    pub(super) fn set_level(&mut self, button: GamepadButton, level: f32) {
        self.levels[button as usize] = level.clamp(0.0, 1.0);
        self.buttons.set_one(button as u8, level >= PRESSED);
    }

    pub(super) fn set_stick(&mut self, stick: Stick, position: Vec2) {
        if let Some(stick) = self.sticks.get_mut(stick as usize) {
            *stick = position.clamp(Vec2::NEG_ONE, Vec2::ONE);
        }
    }
}

/// The gamepads that are plugged in.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{GamepadId, InputEvent};
/// let (mut app, id) = (App::new(), GamepadId(0));
/// app.send_input(InputEvent::GamepadStick(id, Stick::Left, Vec2::X));
/// app.send_input(InputEvent::GamepadButton(id, GamepadButton::South, 1.0)).tick();
///
/// let pad = app.world().resource::<Gamepads>().get(id).unwrap();
/// assert!(pad.just_pressed(GamepadButton::South));
/// assert_eq!(pad.stick(Stick::Left), Vec2::X);
/// ```
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Gamepads(Vec<Gamepad>);

impl Gamepads {
    /// The most that can be connected. Further ones are ignored.
    pub const MAX: usize = 16;

    /// Each one, in the order that they connected in.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Gamepad> {
        self.0.iter()
    }

    /// The one with this id, if it is connected.
    pub fn get(&self, id: GamepadId) -> Option<&Gamepad> {
        self.iter().find(|pad| pad.id == id)
    }

    /// Finds or adds a gamepad, unless there is no room.
    pub(super) fn connect(&mut self, id: GamepadId) -> Option<&mut Gamepad> {
        if self.get(id).is_none() && self.0.len() < Self::MAX {
            self.0.push(Gamepad { id, buttons: Buttons::default(), levels: [0.0; _], sticks: [Vec2::ZERO; _] });
        }
        self.0.iter_mut().find(|pad| pad.id == id)
    }

    pub(super) fn disconnect(&mut self, id: GamepadId) {
        self.0.retain(|pad| pad.id != id);
    }

    pub(super) fn release_all(&mut self) {
        for pad in &mut self.0 {
            pad.buttons.set(0);
            pad.levels.fill(0.0);
            pad.sticks.fill(Vec2::ZERO);
        }
    }

    pub(super) fn latch(&mut self, pass: InputPass) {
        self.0.iter_mut().for_each(|pad| pad.buttons.latch(pass));
    }
}
