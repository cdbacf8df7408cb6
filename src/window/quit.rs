//! Makes Cmd+Q on macOS close the window.
//!
//! The Quit item of winit's menu ends the process inside the event loop, so `run` would never return. There is no
//! menu, therefore, and the shortcut arrives as a key.

use winit::event::WindowEvent;
use winit::event_loop::EventLoopBuilder;
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};

#[cfg_attr(not(target_os = "macos"), expect(unused_variables))]
pub fn remove_menu<T>(builder: &mut EventLoopBuilder<T>) {
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(builder, false);
}

#[derive(Default)]
pub struct QuitShortcut(ModifiersState);

impl QuitShortcut {
    pub fn is_pressed_by(&mut self, event: &WindowEvent) -> bool {
        match event {
            WindowEvent::ModifiersChanged(modifiers) => self.0 = modifiers.state(),
            WindowEvent::KeyboardInput { event, .. } if cfg!(target_os = "macos") && event.state.is_pressed() => {
                return self.matches(&event.logical_key, event.physical_key);
            }
            _ => {}
        }
        false
    }

    /// A Latin layout has its own place for Q. Any other goes by the place that it has on a US keyboard.
    fn matches(&self, letter: &Key, place: PhysicalKey) -> bool {
        let is_q = match letter {
            Key::Character(letter) if letter.is_ascii() => letter.eq_ignore_ascii_case("q"),
            _ => place == KeyCode::KeyQ,
        };
        is_q && self.0 == ModifiersState::SUPER
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quits(held: ModifiersState, letter: &str, place: KeyCode) -> bool {
        let mut shortcut = QuitShortcut::default();
        assert!(!shortcut.is_pressed_by(&WindowEvent::ModifiersChanged(held.into())));
        shortcut.matches(&Key::Character(letter.into()), place.into())
    }

    #[test]
    fn only_cmd_and_q_quit_on_any_layout() {
        let cmd = ModifiersState::SUPER;
        assert!(quits(cmd, "q", KeyCode::KeyQ) && quits(cmd, "q", KeyCode::KeyA) && quits(cmd, "й", KeyCode::KeyQ));
        assert!(!quits(cmd, "a", KeyCode::KeyQ));
        assert!(!quits(ModifiersState::empty(), "q", KeyCode::KeyQ));
        assert!(!quits(cmd | ModifiersState::CONTROL, "q", KeyCode::KeyQ), "that locks the screen");
    }
}
