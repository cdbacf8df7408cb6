use stoa_derive::Resource;

use super::buttons::Buttons;
use super::latch::{InputLatch, InputPass};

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

/// Which keys are down, and what they typed. "Just" means since the last tick in a fixed stage, and since the last frame elsewhere.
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
#[derive(Resource, Clone, Debug, Default, PartialEq)]
#[resource(transient)]
pub struct Keyboard {
    pub(super) keys: Buttons,
    /// A bit for each key.
    repeats: InputLatch<u128>,
    text: InputLatch<String>,
    pub(super) preedit: String,
}

/// The most bytes of text that wait for a tick or a frame. An app may run only one of the two.
const MAX_TEXT: usize = 4096;

impl Keyboard {
    /// Whether the key is down.
    pub fn pressed(&self, key: KeyCode) -> bool {
        self.keys.pressed(key as u8)
    }

    /// Whether the key just went down, even if it is up again.
    pub fn just_pressed(&self, key: KeyCode) -> bool {
        self.keys.just_pressed(key as u8)
    }

    /// Whether the key just came up.
    pub fn just_released(&self, key: KeyCode) -> bool {
        self.keys.just_released(key as u8)
    }

    /// Whether the key is held and has just repeated, at the system's rate.
    pub fn just_repeated(&self, key: KeyCode) -> bool {
        self.repeats.current >> key as u8 & 1 != 0
    }

    /// What was just typed, by the user's layout or input method, up to 4 KiB. Enter and Backspace are only keys.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::InputEvent;
    /// let mut app = App::new();
    /// app.send_input(InputEvent::Text("Zo".into())).send_input(InputEvent::Text("ë".into())).tick();
    /// assert_eq!(app.world().resource::<Keyboard>().text(), "Zoë");
    /// ```
    pub fn text(&self) -> &str {
        &self.text.current
    }

    /// What an input method is composing, to show at the caret. [`Cursor::ime_area`](crate::Cursor) turns them on.
    pub fn preedit(&self) -> &str {
        &self.preedit
    }

    pub(super) fn repeat(&mut self, key: KeyCode) {
        let bit = self.keys.down & 1 << key as u8;
        self.repeats.record(|repeats| *repeats |= bit);
    }

    pub(super) fn type_text(&mut self, text: &str) {
        self.preedit.clear();
        self.text.record(|typed| typed.push_str(&text[..text.floor_char_boundary(MAX_TEXT - typed.len())]));
    }

    pub(super) fn release_all(&mut self) {
        self.keys.set(0);
        self.preedit.clear();
    }

    pub(super) fn latch(&mut self, pass: InputPass) {
        self.keys.latch(pass);
        self.repeats.latch(pass);
        self.text.latch(pass);
    }
}
