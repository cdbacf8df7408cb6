//! Catches the next thing that the player presses, for a [`Rebind`](super::Rebind) that is waiting.
//!
//! A widget has only egui's context, so the two sides leave each other notes there. Each note lasts one frame, so
//! the input comes back by itself when the widget is no longer shown.

use egui::{Context, Id, Pos2, Rect};
use stoa::{Control, InputEvent, MouseButton};

use crate::input::dominant;

/// The widget's note. It has the prompt's buttons, on which a click is a click.
#[derive(Clone, Default)]
struct Request(Vec<Rect>);

/// The listener's note.
#[derive(Clone, Default)]
struct Heard(Vec<Control>);

/// Asks for the presses up to the next frame.
pub fn request(egui: &Context, buttons: Vec<Rect>) {
    egui.data_mut(|data| _ = data.insert_temp(Id::NULL, Request(buttons)));
}

/// What was pressed since the last frame's request.
pub fn heard(egui: &Context) -> Vec<Control> {
    egui.data_mut(|data| data.remove_temp::<Heard>(Id::NULL)).unwrap_or_default().0
}

#[derive(Default)]
pub struct Listener {
    request: Option<Request>,
    heard: Heard,
}

impl Listener {
    /// `pad_press` is what the event newly presses on a gamepad.
    pub fn takes(&mut self, event: &InputEvent, pad_press: Option<Control>, pointer: Option<Pos2>) -> bool {
        let Some(Request(buttons)) = &self.request else { return false };
        let is_on_button = pointer.is_some_and(|at| buttons.iter().any(|button| button.contains(at)));
        self.heard.0.extend(match *event {
            InputEvent::MousePressed(MouseButton::Left) if is_on_button => return false,
            InputEvent::MousePressed(button) => Some(button.into()),
            InputEvent::KeyPressed(key) => Some(key.into()),
            InputEvent::Wheel(notches) => (notches.length() > 0.0).then(|| Control::Wheel(dominant(-notches))),
            InputEvent::GamepadButton(..) | InputEvent::GamepadStick(..) => pad_press,
            InputEvent::KeyRepeated(_) | InputEvent::Text(_) => None,
            _ => return false,
        });
        true
    }

    /// Before a pass.
    pub fn report(&mut self, egui: &Context) {
        egui.data_mut(|data| _ = data.insert_temp(Id::NULL, std::mem::take(&mut self.heard)));
    }

    /// After a pass.
    pub fn renew(&mut self, egui: &Context) {
        self.request = egui.data_mut(|data| data.remove_temp(Id::NULL));
    }
}
