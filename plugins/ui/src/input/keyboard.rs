//! Keys, text and input methods.

use egui::{Event, ImeEvent, Key, Modifiers};
use stoa::{Direction, InputEvent, KeyCode};

use super::Interest;
use super::queue::{Entry, Queue};
use crate::focus::Step;

#[derive(Default)]
pub struct Keyboard {
    down: Vec<HeldKey>,
    /// What the layout has on the key that is about to go down.
    character: Option<(KeyCode, char)>,
    /// The last event was a repeat that a text field must not get, and its text may come next.
    skips_text: bool,
}

#[derive(Clone, Copy)]
struct HeldKey {
    code: KeyCode,
    /// What the layout makes of it.
    key: Option<Key>,
    is_ours: bool,
}

impl Keyboard {
    pub fn takes(&mut self, event: &InputEvent, interest: Interest, queue: &mut Queue) -> bool {
        let skips_text = std::mem::take(&mut self.skips_text);
        let typed = match *event {
            InputEvent::KeyPressed(code) | InputEvent::KeyRepeated(code) => {
                return self.press(code, matches!(event, InputEvent::KeyRepeated(_)), interest, queue);
            }
            InputEvent::KeyReleased(code) => {
                self.release(code, queue);
                return false;
            }
            InputEvent::KeyCharacter(code, character) => {
                self.character = Some((code, character));
                return false;
            }
            InputEvent::Text(_) if skips_text => return true,
            InputEvent::Text(ref text) => Event::Text(text.clone()),
            InputEvent::ImeCommit(ref text) => Event::Ime(ImeEvent::Commit(text.clone())),
            InputEvent::ImePreedit(ref text, ref cursor) => {
                let chars_before = |byte| text.char_indices().take_while(|&(start, _)| start < byte).count();
                let active_range_chars =
                    cursor.as_ref().map(|bytes| chars_before(bytes.start)..chars_before(bytes.end));
                Event::Ime(ImeEvent::Preedit { text: text.clone(), active_range_chars })
            }
            _ => return false,
        };
        if interest.is_typing {
            queue.push(typed);
        }
        interest.is_typing || self.down.last().is_some_and(|held| held.is_ours)
    }

    pub fn modifiers(&self) -> Modifiers {
        use KeyCode::*;
        let [alt, ctrl, shift, logo] =
            [[AltLeft, AltRight], [ControlLeft, ControlRight], [ShiftLeft, ShiftRight], [SuperLeft, SuperRight]]
                .map(|pair| self.down.iter().any(|held| pair.contains(&held.code)));
        // A page may be running on a Mac.
        let mac_cmd = logo && cfg!(any(target_os = "macos", target_family = "wasm"));
        Modifiers { alt, ctrl, shift, mac_cmd, command: mac_cmd || ctrl && !cfg!(target_os = "macos") }
    }

    fn press(&mut self, code: KeyCode, is_repeat: bool, interest: Interest, queue: &mut Queue) -> bool {
        let (key, before) = (self.key_of(code), self.modifiers());
        let works_widgets = key.is_some_and(|key| is_activating(key) || key == Key::Tab || direction(key).is_some());
        let is_typed = interest.is_typing && !(KeyCode::F1..=KeyCode::F12).contains(&code);
        let is_wanted = is_typed || works_widgets && (interest.is_menu || interest.has_focus);
        let held = self.down.iter().find(|held| held.code == code).copied();
        // A player who is still running as a text field appears would otherwise fill it with that letter.
        if is_typed && is_repeat && held.is_some_and(|held| !held.is_ours) {
            self.skips_text = true;
            return true;
        }
        // A key that was down before a menu opened stays the game's.
        let is_ours = is_typed || held.map_or(is_wanted && !is_repeat, |held| held.is_ours);
        if held.is_none() && !is_repeat {
            self.down.push(HeldKey { code, key, is_ours });
        }
        let modifiers = self.modifiers();
        if modifiers != before {
            queue.push(Event::ModifiersChanged(modifiers));
        }
        // egui also hears the game's keys, for shortcuts, apart from those that would work a widget.
        let is_heard = |&key: &Key| {
            let would_work_again = is_repeat && is_activating(key) && (!is_typed || key == Key::Escape);
            (is_ours || !works_widgets) && !would_work_again
        };
        if let Some(key) = key.filter(is_heard) {
            queue.may_start_typing |= key == Key::Tab;
            queue.push(entry(key, modifiers, interest));
        }
        is_ours
    }

    fn release(&mut self, code: KeyCode, queue: &mut Queue) {
        let Some(place) = self.down.iter().position(|held| held.code == code) else { return };
        let (before, held, modifiers) = (self.modifiers(), self.down.remove(place), self.modifiers());
        if modifiers != before {
            queue.push(Event::ModifiersChanged(modifiers));
        }
        if let Some(key) = held.key {
            queue.push(key_event(key, false, modifiers));
        }
    }

    /// A Latin layout has its own places for the letters. Any other goes by those of a US keyboard.
    fn key_of(&mut self, code: KeyCode) -> Option<Key> {
        let character = self.character.take().filter(|&(other, character)| other == code && character.is_ascii());
        let by_layout = character.and_then(|(_, character)| Key::from_name(character.encode_utf8(&mut [0; 4])));
        by_layout.or_else(|| Key::from_name(&format!("{code:?}")))
    }
}

fn entry(key: Key, modifiers: Modifiers, interest: Interest) -> Entry {
    // Windows reports AltGr as Ctrl and Alt.
    let command = modifiers.command && !modifiers.alt;
    match (key, direction(key)) {
        (_, Some(direction)) if interest.is_menu && modifiers.is_none() => {
            Entry::Step(Step { direction, is_from_gamepad: false })
        }
        (Key::C | Key::Insert, _) if command => Event::Copy.into(),
        (Key::X, _) if command => Event::Cut.into(),
        (Key::V, _) if command && interest.is_typing => Entry::Paste,
        (Key::Insert, _) if modifiers.shift && interest.is_typing => Entry::Paste,
        _ => key_event(key, true, modifiers).into(),
    }
}

fn is_activating(key: Key) -> bool {
    matches!(key, Key::Enter | Key::Space | Key::Escape)
}

fn direction(key: Key) -> Option<Direction> {
    Some(match key {
        Key::ArrowUp => Direction::Up,
        Key::ArrowDown => Direction::Down,
        Key::ArrowLeft => Direction::Left,
        Key::ArrowRight => Direction::Right,
        _ => return None,
    })
}

/// egui works out for itself which presses are repeats.
fn key_event(key: Key, pressed: bool, modifiers: Modifiers) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers }
}

/// A press and its release.
pub fn key_tap(key: Key) -> [Event; 2] {
    [true, false].map(|pressed| key_event(key, pressed, Modifiers::NONE))
}
