//! Gamepads in a menu: the direction pad and the left stick step, South activates and East goes back.

use std::time::Duration;

use egui::Key;
use stoa::glam::Vec2;
use stoa::{Control, Device, Direction, GamepadButton, GamepadId, InputEvent, Stick};

use super::queue::{Entry, Queue};
use super::{Interest, key_tap};
use crate::focus::Step;

/// A button or stick is pressed from the first level, and stays so down to the second.
const PRESSED: f32 = 0.5;
const RELEASED: f32 = 0.3;

const FIRST_REPEAT: Duration = Duration::from_millis(400);
const NEXT_REPEAT: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Gamepads {
    down: Vec<Held>,
    repeating: Option<Repeat>,
}

#[derive(Clone, Copy)]
struct Held {
    pad: GamepadId,
    control: Control,
    /// What was held before a menu opened stays the game's.
    began_in_menu: bool,
}

struct Repeat {
    control: Control,
    /// `None` until a frame has seen the press.
    due: Option<Duration>,
}

impl Gamepads {
    /// Follows what is held, and returns the control that an event newly presses.
    pub fn track(&mut self, event: &InputEvent, is_menu: bool) -> Option<Control> {
        if let InputEvent::Disconnected(Device::Gamepad(pad)) = *event {
            self.down.retain(|held| held.pad != pad);
        }
        let (pad, control, level) = reading(event)?;
        let old = self.place(pad, control).map(|place| self.down.remove(place));
        if level < old.map_or(PRESSED, |_| RELEASED) {
            return None;
        }
        // A stick keeps its direction while it leans that way at all, or a diagonal would flicker between two.
        let control = match (old, event) {
            (Some(Held { control: old @ Control::Stick(_, way), .. }), InputEvent::GamepadStick(.., at))
                if at.dot(way.to_vec2()) >= RELEASED =>
            {
                old
            }
            _ => control,
        };
        let began_in_menu = old.map_or(is_menu, |old| old.began_in_menu);
        self.down.push(Held { pad, control, began_in_menu });
        (began_in_menu && old.is_none_or(|old| old.control != control)).then_some(control)
    }

    /// `press` is what [`track`](Self::track) made of the event.
    pub fn takes(&mut self, event: &InputEvent, press: Option<Control>, interest: Interest, queue: &mut Queue) -> bool {
        let Some((pad, control, _)) = reading(event).filter(|_| interest.is_menu) else { return false };
        if let Some(key) = key(control) {
            press.into_iter().flat_map(|_| key_tap(key)).for_each(|event| queue.push(event));
        } else if step(control).is_none() {
            return false;
        } else if let Some(step) = press.and_then(step) {
            queue.push(Entry::Step(step));
            self.repeating = Some(Repeat { control, due: None });
        }
        self.place(pad, control).is_none_or(|place| self.down[place].began_in_menu)
    }

    /// Steps again while a direction is held.
    pub fn repeat(&mut self, now: Duration, queue: &mut Queue) {
        self.repeating.take_if(|repeat| !self.down.iter().any(|held| held.control == repeat.control));
        if let Some(Repeat { control, due }) = &mut self.repeating
            && now >= *due.get_or_insert(now + FIRST_REPEAT)
            && let Some(step) = step(*control)
        {
            *due = Some(now + NEXT_REPEAT);
            queue.push(Entry::Step(step));
        }
    }

    /// Finds a button, or a stick whichever way it is pushed.
    fn place(&self, pad: GamepadId, control: Control) -> Option<usize> {
        self.down.iter().position(|held| match (held.control, control) {
            _ if held.pad != pad => false,
            (Control::Stick(a, _), Control::Stick(b, _)) => a == b,
            (a, b) => a == b,
        })
    }
}

/// The control that an event is about, and its level.
fn reading(event: &InputEvent) -> Option<(GamepadId, Control, f32)> {
    match *event {
        InputEvent::GamepadButton(pad, button, level) => Some((pad, button.into(), level)),
        InputEvent::GamepadStick(pad, stick, at) => Some((pad, Control::Stick(stick, dominant(at)), at.length())),
        _ => None,
    }
}

pub fn dominant(vector: Vec2) -> Direction {
    match vector.x.abs() > vector.y.abs() {
        true if vector.x < 0.0 => Direction::Left,
        true => Direction::Right,
        false if vector.y < 0.0 => Direction::Up,
        false => Direction::Down,
    }
}

fn key(control: Control) -> Option<Key> {
    match control {
        Control::Gamepad(GamepadButton::South) => Some(Key::Enter),
        Control::Gamepad(GamepadButton::East) => Some(Key::Escape),
        _ => None,
    }
}

fn step(control: Control) -> Option<Step> {
    let direction = match control {
        Control::Stick(Stick::Left, direction) => direction,
        Control::Gamepad(GamepadButton::Up) => Direction::Up,
        Control::Gamepad(GamepadButton::Down) => Direction::Down,
        Control::Gamepad(GamepadButton::Left) => Direction::Left,
        Control::Gamepad(GamepadButton::Right) => Direction::Right,
        _ => return None,
    };
    Some(Step { direction, is_from_gamepad: true })
}
