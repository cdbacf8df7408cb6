//! Everything that can be bound, each reduced to one level from 0 to 1.

use std::fmt;
use std::ops::{Index, IndexMut};

use glam::Vec2;

use super::{GamepadButton, KeyCode, Modifier, MouseButton, Stick};

/// The level from which an analog control counts as pressed, where no dead zone says otherwise.
pub const PRESSED: f32 = 0.5;

listed_enum! {
    /// A direction on the screen.
    Direction { Up, Down, Left, Right }
}

impl Direction {
    /// One unit in this direction, with `y` pointing down.
    pub fn to_vec2(self) -> Vec2 {
        [Vec2::NEG_Y, Vec2::Y, Vec2::NEG_X, Vec2::X][self as usize]
    }

    pub(super) fn dominant(vector: Vec2) -> Self {
        match vector.x.abs() >= vector.y.abs() {
            true if vector.x < 0.0 => Self::Left,
            true => Self::Right,
            false if vector.y < 0.0 => Self::Up,
            false => Self::Down,
        }
    }
}

/// One thing that the user can press or push. It displays as its name in a bindings file.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Control, Devices, InputEvent};
/// let mut app = App::new();
/// app.send_input(InputEvent::MousePressed(MouseButton::Right)).tick();
///
/// let control = app.world().resource::<Devices>().just_pressed().unwrap();
/// assert_eq!(control, Control::Mouse(MouseButton::Right));
/// assert_eq!(control.to_string(), "MouseRight");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Control {
    /// Either key of a pair.
    Modifier(Modifier),
    /// A key.
    Key(KeyCode),
    /// A button of the mouse.
    Mouse(MouseButton),
    /// A button or trigger of any gamepad.
    Gamepad(GamepadButton),
    /// A stick, pushed one way.
    Stick(Stick, Direction),
    /// The wheel, turned one way. Up is away from the user. It lasts one tick and one frame.
    ///
    /// Each whole notch is a press, and an axis also follows the parts of one.
    Wheel(Direction),
    /// A swipe. It lasts one tick and one frame.
    Swipe(Direction),
    /// A tap. It lasts one tick and one frame.
    Tap,
}

// Where each kind starts among the slots. A modifier has none of its own.
const MOUSE: usize = KeyCode::ALL.len();
const GAMEPAD: usize = MOUSE + MouseButton::ALL.len();
const STICKS: usize = GAMEPAD + GamepadButton::ALL.len();
const WHEEL: usize = STICKS + Stick::ALL.len() * Direction::ALL.len();
const SWIPES: usize = WHEEL + Direction::ALL.len();
const TAP: usize = SWIPES + Direction::ALL.len();
pub const SLOTS: usize = TAP + 1;

impl Control {
    pub(super) fn all() -> impl Iterator<Item = Self> {
        fn each<T: Copy>(all: &[T], control: impl Fn(T) -> Control) -> impl Iterator<Item = Control> {
            all.iter().copied().map(control)
        }
        each(KeyCode::ALL, Self::Key)
            .chain(each(Modifier::ALL, Self::Modifier))
            .chain(each(MouseButton::ALL, Self::Mouse))
            .chain(each(GamepadButton::ALL, Self::Gamepad))
            .chain(
                Stick::ALL
                    .iter()
                    .flat_map(|&stick| each(Direction::ALL, move |direction| Self::Stick(stick, direction))),
            )
            .chain(each(Direction::ALL, Self::Wheel))
            .chain(each(Direction::ALL, Self::Swipe))
            .chain([Self::Tap])
    }

    /// The slots that it reads: those of a modifier's two keys, or else its own twice.
    pub(super) fn slots(self) -> [usize; 2] {
        let slot = match self {
            Self::Modifier(modifier) => return modifier.keys().map(|key| key as usize),
            Self::Key(key) => key as usize,
            Self::Mouse(button) => MOUSE + button as usize,
            Self::Gamepad(button) => GAMEPAD + button as usize,
            Self::Stick(stick, direction) => STICKS + stick as usize * Direction::ALL.len() + direction as usize,
            Self::Wheel(direction) => WHEEL + direction as usize,
            Self::Swipe(direction) => SWIPES + direction as usize,
            Self::Tap => TAP,
        };
        [slot; 2]
    }
}

impl fmt::Display for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = match self {
            Self::Modifier(modifier) => format!("{modifier:?}"),
            Self::Key(key) => format!("{key:?}").trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
            Self::Mouse(button) => format!("Mouse{button:?}"),
            Self::Gamepad(button) => format!("Gamepad{button:?}"),
            Self::Stick(stick, direction) => format!("{stick:?}Stick{direction:?}"),
            Self::Wheel(direction) => format!("Wheel{direction:?}"),
            Self::Swipe(direction) => format!("Swipe{direction:?}"),
            Self::Tap => "Tap".to_owned(),
        };
        f.pad(&name)
    }
}

macro_rules! from_device_part {
    ($($part:ident => $variant:ident),*) => {$(
        impl From<$part> for Control {
            fn from(part: $part) -> Self {
                Self::$variant(part)
            }
        }
    )*};
}
from_device_part!(KeyCode => Key, Modifier => Modifier, MouseButton => Mouse, GamepadButton => Gamepad);

/// How far each control is pressed, by slot.
#[derive(Clone, Debug, PartialEq)]
pub struct Levels([f32; SLOTS]);

impl Levels {
    pub fn of(&self, control: Control) -> f32 {
        let [left, right] = control.slots();
        self[left].max(self[right])
    }

    pub fn raise(&mut self, control: impl Into<Control>, level: f32) {
        let [slot, _] = control.into().slots();
        if level > self[slot] {
            self[slot] = level;
        }
    }

    pub fn raise_stick(&mut self, stick: Stick, position: Vec2) {
        Direction::ALL
            .iter()
            .for_each(|&direction| self.raise(Control::Stick(stick, direction), position.dot(direction.to_vec2())));
    }
}

impl Default for Levels {
    fn default() -> Self {
        Self([0.0; SLOTS])
    }
}

impl Index<usize> for Levels {
    type Output = f32;

    fn index(&self, slot: usize) -> &f32 {
        &self.0[slot]
    }
}

impl IndexMut<usize> for Levels {
    fn index_mut(&mut self, slot: usize) -> &mut f32 {
        &mut self.0[slot]
    }
}
