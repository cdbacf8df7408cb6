//! Spreads the input over passes.
//!
//! In one pass, egui knows one place for the pointer and one widget in focus. A slow frame can hold two clicks, or
//! text for two fields, and those must not arrive together.

use std::collections::VecDeque;

use egui::{Event, Key};

use crate::focus::Step;

/// With more waiting than this, being on time matters more, and a pass gets all.
const MAX_BACKLOG: usize = 256;

/// An app that runs only ticks never empties the queue.
const MAX_LEN: usize = 16_384;

pub enum Entry {
    Event(Event),
    Step(Step),
    Paste,
    /// The game got a press of the pointer, which takes the focus from the UI.
    PressElsewhere,
    /// The pointer is gone, with no click.
    CancelPointer,
}

impl From<Event> for Entry {
    fn from(event: Event) -> Self {
        Self::Event(event)
    }
}

impl Entry {
    /// Whether it can work a widget or move the focus.
    fn is_decisive(&self) -> bool {
        match self {
            Self::Step(_) | Self::PressElsewhere | Self::CancelPointer => true,
            Self::Event(Event::PointerButton { .. }) => true,
            Self::Event(Event::Key { key, pressed: true, .. }) => matches!(key, Key::Tab | Key::Enter | Key::Escape),
            _ => false,
        }
    }

    /// Whether it goes to the widget in focus.
    fn is_typed(&self) -> bool {
        use Event::{Copy, Cut, Ime, Key, Text};
        matches!(self, Self::Paste | Self::Event(Text(_) | Ime(_) | Copy | Cut | Key { pressed: true, .. }))
    }
}

#[derive(Default)]
pub struct Queue {
    entries: VecDeque<Entry>,
    /// An entry may give a text field the focus.
    pub may_start_typing: bool,
}

impl Queue {
    pub fn push(&mut self, entry: impl Into<Entry>) {
        if self.entries.len() == MAX_LEN {
            self.entries.pop_front();
        }
        self.entries.push_back(entry.into());
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes the entries up to the first decisive one, and that too unless something was typed before it.
    pub fn next_batch(&mut self) -> impl Iterator<Item = Entry> {
        let entries = &mut self.entries;
        let len = match entries.iter().position(Entry::is_decisive) {
            Some(first) if entries.len() <= MAX_BACKLOG => {
                first + usize::from(!entries.range(..first).any(Entry::is_typed))
            }
            _ => entries.len(),
        };
        entries.drain(..len)
    }
}
