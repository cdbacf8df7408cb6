use stoa_derive::Resource;

use super::buttons::Buttons;

/// Calls a macro with the name of every key.
macro_rules! with_key_codes {
    ($apply:ident) => {
        $apply! {
            KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM
            KeyN KeyO KeyP KeyQ KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ
            Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6 Digit7 Digit8 Digit9
            F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12
            ArrowUp ArrowDown ArrowLeft ArrowRight Home End PageUp PageDown Insert Delete
            Escape Tab Enter Space Backspace CapsLock PrintScreen ScrollLock Pause ContextMenu
            ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight SuperLeft SuperRight
            Backquote Minus Equal BracketLeft BracketRight Backslash Semicolon Quote Comma Period Slash
            IntlBackslash IntlRo IntlYen
            Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8 Numpad9
            NumLock NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadEnter
        }
    };
}
#[cfg(feature = "window-core")]
pub(crate) use with_key_codes;

macro_rules! declare {
    ($($key:ident)*) => {
        listed_enum! {
            /// A key, by where it is rather than by what is printed on it. The names are those of a US keyboard.
            #[non_exhaustive]
            KeyCode { $($key),* }
        }
    };
}
with_key_codes!(declare);

const _: () = assert!(KeyCode::ALL.len() <= 128, "each key needs a bit of `Buttons`");

listed_enum! {
    /// Either key of a pair, for chords.
    #[non_exhaustive]
    Modifier { Shift, Ctrl, Alt, Super }
}

impl Modifier {
    pub(super) fn keys(self) -> [KeyCode; 2] {
        match self {
            Self::Shift => [KeyCode::ShiftLeft, KeyCode::ShiftRight],
            Self::Ctrl => [KeyCode::ControlLeft, KeyCode::ControlRight],
            Self::Alt => [KeyCode::AltLeft, KeyCode::AltRight],
            Self::Super => [KeyCode::SuperLeft, KeyCode::SuperRight],
        }
    }
}

/// Which keys are down. "Just" means since the last tick in a fixed stage, and since the last frame elsewhere.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::InputEvent;
/// let mut app = App::new();
/// app.send_input(InputEvent::KeyPressed(KeyCode::Space)).tick();
/// assert!(app.world().resource::<Keyboard>().just_pressed(KeyCode::Space));
///
/// app.tick();
/// let keys = app.world().resource::<Keyboard>();
/// assert!(keys.pressed(KeyCode::Space) && !keys.just_pressed(KeyCode::Space));
/// ```
#[derive(Resource, Clone, Debug, Default)]
#[resource(transient)]
pub struct Keyboard(pub(super) Buttons);

impl Keyboard {
    /// Whether the key is down.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.0.pressed(key as u8)
    }

    /// Whether the key just went down, even if it is up again.
    pub fn just_pressed(&self, key: KeyCode) -> bool {
        self.0.just_pressed(key as u8)
    }

    /// Whether the key just came up.
    pub fn just_released(&self, key: KeyCode) -> bool {
        self.0.just_released(key as u8)
    }
}
