//! Decides which events the UI takes from the game, and translates them for egui.
//!
//! Ticks run before the frame's widgets do. So each event is judged as it arrives, by what the last pass showed.

mod gamepad;
mod keyboard;
mod pointer;
mod queue;

use std::time::Duration;

use egui::{Context, Event};
use stoa::InputEvent;

use crate::clipboard::Clipboard;
use crate::focus::Step;
use crate::rebind::Listener;
use gamepad::Gamepads;
pub use gamepad::dominant;
use keyboard::Keyboard;
pub use keyboard::key_tap;
use pointer::Pointer;
use queue::{Entry, Queue};

/// What the last pass left the UI wanting.
#[derive(Clone, Copy, Default)]
pub struct Interest {
    /// The keys and buttons that work a menu.
    pub is_menu: bool,
    /// A click anywhere, which closes the popup.
    pub has_popup: bool,
    /// The keys that work a widget.
    pub has_focus: bool,
    /// The whole keyboard.
    pub is_typing: bool,
}

#[derive(Default)]
pub struct Input {
    pub interest: Interest,
    /// Whether the user last worked the UI by pointing, and so needs no widget in focus.
    pub uses_pointer: bool,
    keyboard: Keyboard,
    pointer: Pointer,
    gamepads: Gamepads,
    listener: Listener,
    queue: Queue,
}

impl Input {
    /// Whether the UI takes an event. A mouse that `is_locked` points at nothing.
    pub fn takes(&mut self, egui: &Context, event: &InputEvent, is_locked: bool) -> bool {
        let Self { keyboard, pointer, gamepads, listener, queue, .. } = self;
        let pad_press = gamepads.track(event, self.interest.is_menu);
        if listener.takes(event, pad_press, pointer.position(egui)) {
            return true;
        }
        if *event == InputEvent::FocusLost {
            (*keyboard, *gamepads) = Default::default();
            pointer.cancel(queue);
            queue.push(Event::WindowFocused(false));
            return false;
        }
        // An event that is still on its way to egui may give a text field the focus.
        let interest = Interest { is_typing: self.interest.is_typing || queue.may_start_typing, ..self.interest };
        // Fingers are never locked, and a release has to end a drag that began before the lock.
        let is_blind = is_locked
            && matches!(event, InputEvent::MouseMoved(_) | InputEvent::MousePressed(_) | InputEvent::Wheel(_));
        keyboard.takes(event, interest, queue)
            || gamepads.takes(event, pad_press, interest, queue)
            || !is_blind && pointer.takes(egui, event, interest, keyboard.modifiers(), queue)
    }

    /// Whether the mouse is over the UI or drags a part of it.
    pub fn has_pointer(&self, egui: &Context) -> bool {
        self.pointer.is_ours(egui)
    }

    /// Whether there are events that egui has yet to get.
    pub fn is_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    pub fn send(&mut self, event: Event) {
        self.queue.push(event);
    }

    /// What the next pass gets.
    pub fn next_batch(
        &mut self,
        egui: &Context,
        clipboard: &mut Clipboard,
        now: Duration,
    ) -> (Vec<Event>, Option<Step>) {
        self.listener.report(egui);
        if self.interest.is_menu && self.queue.is_empty() {
            self.gamepads.repeat(now, &mut self.queue);
        }
        let (mut events, mut step) = (Vec::from_iter(clipboard.take_paste()), None);
        for entry in self.queue.next_batch() {
            match entry {
                Entry::Event(event) => events.push(event),
                Entry::Step(next) => step = Some(next),
                Entry::Paste => {
                    clipboard.request_paste();
                    events.extend(clipboard.take_paste());
                }
                Entry::PressElsewhere => egui.memory_mut(egui::Memory::stop_text_input),
                Entry::CancelPointer => {
                    egui.stop_dragging();
                    egui.input_mut(|input| input.pointer = egui::PointerState::default());
                }
            }
        }
        self.uses_pointer |= events.iter().any(|event| matches!(event, Event::PointerButton { .. }));
        self.uses_pointer &= step.is_none();
        (events, step)
    }

    pub fn end_pass(&mut self, egui: &Context, interest: Interest) {
        self.interest = interest;
        self.queue.may_start_typing &= !self.queue.is_empty();
        // After the pass, so that the press that brings the focus back does not also work the widget.
        self.uses_pointer &= !egui.input(|input| input.key_pressed(egui::Key::Enter));
        self.listener.renew(egui);
    }
}
