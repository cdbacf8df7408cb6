//! Keeps widgets out of the fixed stages, which run outside egui's pass and any number of times in a frame.

use std::any::type_name;

use stoa::{App, Pace, ScheduledSystem};

use crate::context::UiContext;

/// A hook for between frames. It looks only once, since listing the systems compares every two of them.
pub fn check_stages() -> impl FnMut(&mut App) -> Result<(), String> {
    let mut has_checked = false;
    move |app| {
        if std::mem::replace(&mut has_checked, true) {
            return Ok(());
        }
        let is_misplaced =
            |system: &ScheduledSystem| system.pace == Pace::Fixed && system.writes.contains(&type_name::<UiContext>());
        match app.scheduled_systems().into_iter().find(is_misplaced) {
            Some(ScheduledSystem { name, .. }) => Err(format!(
                "`{name}` takes a `Gui` in a fixed stage, where widgets cannot be shown: add it to `Update`, and let \
                 it reach the simulation by pressing an action"
            )),
            None => Ok(()),
        }
    }
}
