//! Translates winit's input events.

use glam::Vec2;
use winit::event::{self, KeyEvent, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, PhysicalKey};

use crate::input::{InputEvent, KeyCode, MouseButton, TouchPhase, with_key_codes};

/// How far a touchpad scrolls for one notch of a wheel.
const LOGICAL_PIXELS_PER_NOTCH: f32 = 40.0;

pub fn translate(event: &WindowEvent, scale_factor: f64) -> Option<InputEvent> {
    let logical = |position: &winit::dpi::PhysicalPosition<f64>| {
        Vec2::from_array(position.to_logical::<f32>(scale_factor).into())
    };
    Some(match event {
        // Synthetic presses are keys that were down as focus came back, such as the Tab of Alt-Tab.
        WindowEvent::KeyboardInput {
            event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
            is_synthetic: false,
            ..
        } => {
            let event = if state.is_pressed() { InputEvent::KeyPressed } else { InputEvent::KeyReleased };
            event(key(*code)?)
        }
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
        WindowEvent::Touch(touch) => InputEvent::Touch(touch.id, touch_phase(touch.phase), logical(&touch.location)),
        WindowEvent::Focused(false) => InputEvent::FocusLost,
        _ => return None,
    })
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
