//! Translates winit's input events.

use glam::Vec2;
use winit::event::{self, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, PhysicalKey};

use crate::input::{InputEvent, KeyCode, MouseButton, TouchPhase, with_key_codes};

/// How far a touchpad scrolls for one notch of a wheel.
const LOGICAL_PIXELS_PER_NOTCH: f32 = 40.0;

#[derive(Default)]
pub struct Translator {
    /// Keys that were down as the focus came, such as the Tab of Alt-Tab. They do nothing until they are let go.
    held_over: Vec<KeyCode>,
}

impl Translator {
    pub fn translate(&mut self, event: &WindowEvent, scale_factor: f64) -> Option<InputEvent> {
        let logical = |position: &winit::dpi::PhysicalPosition<f64>| {
            Vec2::from_array(position.to_logical::<f32>(scale_factor).into())
        };
        Some(match event {
            WindowEvent::KeyboardInput { event, is_synthetic, .. } => self.key_event(event, *is_synthetic)?,
            WindowEvent::MouseInput { state, button, .. } => {
                let event = if state.is_pressed() { InputEvent::MousePressed } else { InputEvent::MouseReleased };
                event(mouse_button(*button)?)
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
            _ => return None,
        })
    }

    fn key_event(&mut self, event: &KeyEvent, is_synthetic: bool) -> Option<InputEvent> {
        let PhysicalKey::Code(code) = event.physical_key else { return None };
        let key = key(code)?;
        if !event.state.is_pressed() {
            self.held_over.retain(|&held| held != key);
            return Some(InputEvent::KeyReleased(key));
        }
        if is_synthetic {
            self.held_over.push(key);
        }
        // On X11, the first repeat of a key that is held over is not marked as one.
        (!event.repeat && !self.held_over.contains(&key)).then_some(InputEvent::KeyPressed(key))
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
