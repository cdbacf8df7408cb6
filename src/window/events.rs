//! Translates winit's input events.

use glam::Vec2;
use winit::event::{self, Ime, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, Key, ModifiersState, PhysicalKey};

use crate::input::{InputEvent, KeyCode, MouseButton, TouchPhase, with_key_codes};

/// How far a touchpad scrolls for one notch of a wheel.
const LOGICAL_PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Translator {
    /// Keys that were down as the focus came, such as the Tab of Alt-Tab. They do nothing until they are let go.
    held_over: Vec<KeyCode>,
    modifiers: ModifiersState,
}

impl Translator {
    pub fn translate(&mut self, event: &WindowEvent, scale_factor: f64, mut send: impl FnMut(InputEvent)) {
        let logical = |position: &winit::dpi::PhysicalPosition<f64>| {
            Vec2::from_array(position.to_logical::<f32>(scale_factor).into())
        };
        let input = match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => {
                return self.key_event(event, *is_synthetic, send);
            }
            WindowEvent::ModifiersChanged(modifiers) => return self.modifiers = modifiers.state(),
            WindowEvent::Ime(Ime::Preedit(text, cursor)) => {
                InputEvent::ImePreedit(text.clone(), cursor.map(|(start, end)| start..end))
            }
            WindowEvent::Ime(Ime::Commit(text)) => InputEvent::ImeCommit(text.clone()),
            WindowEvent::Ime(Ime::Disabled) => InputEvent::ImePreedit(String::new(), None),
            WindowEvent::MouseInput { state, button, .. } => {
                let Some(button) = mouse_button(*button) else { return };
                if state.is_pressed() { InputEvent::MousePressed(button) } else { InputEvent::MouseReleased(button) }
            }
            WindowEvent::CursorMoved { position, .. } => InputEvent::MouseMoved(Some(logical(position))),
            WindowEvent::CursorLeft { .. } => InputEvent::MouseMoved(None),
            WindowEvent::MouseWheel { delta, .. } => InputEvent::Wheel(match delta {
                MouseScrollDelta::LineDelta(x, y) => Vec2::new(*x, *y),
                MouseScrollDelta::PixelDelta(distance) => logical(distance) / LOGICAL_PIXELS_PER_NOTCH,
            }),
            WindowEvent::Touch(touch) => {
                InputEvent::Touch(touch.id, touch_phase(touch.phase), logical(&touch.location))
            }
            WindowEvent::Focused(false) => {
                self.held_over.clear();
                InputEvent::FocusLost
            }
            _ => return,
        };
        send(input);
    }

    fn key_event(&mut self, event: &KeyEvent, is_synthetic: bool, mut send: impl FnMut(InputEvent)) {
        let place = match event.physical_key {
            PhysicalKey::Code(code) => key(code),
            PhysicalKey::Unidentified(_) => None,
        };
        if !event.state.is_pressed() {
            self.held_over.retain(|&held| Some(held) != place);
            return place.map(InputEvent::KeyReleased).into_iter().for_each(send);
        }
        if is_synthetic {
            return self.held_over.extend(place);
        }
        if let Some(key) = place {
            // On X11, the first repeat of a key that is held over is not marked as one.
            if self.held_over.contains(&key) {
                return;
            }
            if let Key::Character(text) = &event.logical_key
                && let Ok(character) = text.parse()
            {
                send(InputEvent::KeyCharacter(key, character));
            }
            send(if event.repeat { InputEvent::KeyRepeated(key) } else { InputEvent::KeyPressed(key) });
        }
        // Windows reports AltGr as Ctrl and Alt.
        let is_shortcut = self.modifiers.super_key() || self.modifiers.control_key() && !self.modifiers.alt_key();
        if let Some(text) = event.text.as_ref().filter(|text| !is_shortcut && !text.contains(char::is_control)) {
            send(InputEvent::Text(text.to_string()));
        }
    }
}

fn key(code: keyboard::KeyCode) -> Option<KeyCode> {
    macro_rules! same_name {
        ($($key:ident)*) => {
            match code {
                $(keyboard::KeyCode::$key => Some(KeyCode::$key),)*
                _ => None,
            }
        };
    }
    with_key_codes!(same_name)
}

fn touch_phase(phase: event::TouchPhase) -> TouchPhase {
    match phase {
        event::TouchPhase::Started => TouchPhase::Started,
        event::TouchPhase::Moved => TouchPhase::Moved,
        event::TouchPhase::Ended => TouchPhase::Ended,
        event::TouchPhase::Cancelled => TouchPhase::Cancelled,
    }
}

fn mouse_button(button: event::MouseButton) -> Option<MouseButton> {
    Some(match button {
        event::MouseButton::Left => MouseButton::Left,
        event::MouseButton::Right => MouseButton::Right,
        event::MouseButton::Middle => MouseButton::Middle,
        event::MouseButton::Back => MouseButton::Back,
        event::MouseButton::Forward => MouseButton::Forward,
        event::MouseButton::Other(_) => return None,
    })
}
