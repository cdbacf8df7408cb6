//! Looks for nondeterminism in ticks that have been recorded.

use std::sync::Arc;

use stoa::prelude::*;

use super::history::{History, Stretch};
use super::timeline::play;
use crate::determinism::Check;

/// Sets up the user's app anew.
pub type Constructor = Arc<dyn Fn() -> App + Send + Sync>;

/// Checks the stretch that has a tick, or the first that a second app misses the end of. Returns what to tell the user,
/// and leaves the world anywhere.
pub fn recheck(app: &mut App, history: &History, tick: u64, constructor: Option<&Constructor>) -> String {
    let stretches = &history.present.stretches;
    let has_ticks = |stretch: &Stretch| !stretch.script.inputs.is_empty();
    let earlier = stretches.iter().take(history.stretch_at(tick) + 1).rposition(has_ticks);
    let Some(mut position) = earlier else { return "No tick has been recorded yet.".to_owned() };

    let starts_afresh = stretches[0].script.start == 0;
    let constructor = constructor.filter(|_| starts_afresh);
    if let Some(constructor) = constructor {
        let mut second = constructor();
        let mut misses = |earlier: usize| {
            replay(&mut second, &stretches[earlier]);
            second.world().checksum() != stretches[earlier + 1].start.checksum()
        };
        position = (0..position).find(|&earlier| misses(earlier)).unwrap_or(position);
    }
    let mut make_app = constructor.map(|constructor| {
        move || {
            let mut second = constructor();
            stretches.range(..position).for_each(|stretch| replay(&mut second, stretch));
            second
        }
    });

    let Stretch { start, script, replays, .. } = &stretches[position];
    let make_app = make_app.as_mut().map(|make_app| make_app as &mut dyn FnMut() -> App);
    if let Err(error) = (Check { app, start: &start.snapshot, script, make_app }).run() {
        return error.to_string();
    }
    script.edit(app.world_mut());
    let agrees = *replays != Some(false) && app.world().checksum() == stretches[position + 1].start.checksum();
    let mut report = format!("Ticks {} to {} came out the same in every run.", script.start + 1, script.end());
    if !agrees {
        report += " But that is not what was recorded: a per-frame system has changed the simulation, or a tick has read \
                   something from outside it, such as the camera, the frame's clock or a value that a closure captures.";
    }
    match (constructor, starts_afresh) {
        (Some(_), _) => report,
        (None, true) => report + " No second app was tried: give the plugin a `constructor`.",
        (None, false) => report + " No second app was tried, since the recording does not go back to the first tick.",
    }
}

fn replay(app: &mut App, stretch: &Stretch) {
    if !stretch.script.edits.is_empty() {
        // An app that has yet to boot would have nothing to edit. A failure shows in its first tick.
        _ = app.snapshot();
    }
    stretch.script.edit(app.world_mut());
    play(app, &stretch.script, stretch.script.end());
}
