//! Looks for nondeterminism in ticks that have been recorded.

use std::sync::Arc;

use stoa::prelude::*;

use super::history::{History, Stretch, Walk};
use super::moment::Moment;
use super::playback::{play, verify};
use crate::determinism::{Check, CheckError};

/// Sets up the user's app anew.
pub type Constructor = Arc<dyn Fn() -> App + Send + Sync>;

/// It first replays every stretch. Then it runs one of them in each trial: one that has missed its checksum, or else the
/// one that is shown.
pub struct Recheck {
    /// The tick that was shown.
    tick: u64,
    constructor: Option<Constructor>,
    walk: Walk,
    pub report: String,
    /// Just before the tick that differs, and the entity that does.
    pub lead: Option<(Moment, Option<Entity>)>,
}

impl Recheck {
    pub fn new(tick: u64, constructor: Option<Constructor>) -> Self {
        Self { tick, constructor, walk: Walk::START, report: String::new(), lead: None }
    }

    pub fn is_searching(&self) -> bool {
        !self.walk.is_over()
    }

    /// Does one more stretch, and leaves the world anywhere.
    pub fn search(&mut self, app: &mut App, history: &mut History) {
        match self.walk.next(history, |stretch| stretch.replays.is_none()) {
            Some(position) => {
                verify(app, history, position);
                self.report = format!("Replaying: back to tick {}", history.present.stretches[position].script.start);
            }
            None => self.report = self.run_trials(app, history),
        }
    }

    fn run_trials(&mut self, app: &mut App, history: &History) -> String {
        let stretches = &history.present.stretches;
        let candidates = stretches.iter().enumerate().filter(|(_, stretch)| !stretch.script.inputs.is_empty());
        let rank = |(_, stretch): &(usize, &Stretch)| {
            let (start, end) = (stretch.script.start, stretch.script.end());
            (stretch.replays != Some(false), self.tick.abs_diff(self.tick.clamp(start + 1, end)))
        };
        let Some((mut position, _)) = candidates.min_by_key(rank) else {
            return "No tick has been recorded yet.".to_owned();
        };

        // A second app has to replay all that comes before.
        let is_reachable =
            stretches[0].script.start == 0 && stretches.range(..position).all(|it| it.replays == Some(true));
        let constructor = self.constructor.as_ref().filter(|_| is_reachable);
        if let Some(constructor) = constructor {
            let mut second = constructor();
            let misses = |&earlier: &usize| {
                let has_ticks = !stretches[earlier].script.inputs.is_empty();
                replay(&mut second, &stretches[earlier]);
                has_ticks && second.world().checksum() != stretches[earlier + 1].start.checksum()
            };
            position = (0..position).find(misses).unwrap_or(position);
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
            if let CheckError::Nondeterminism(found) = &error {
                self.lead = Some((Moment::after(found.tick.saturating_sub(1)), found.entity));
            }
            return error.to_string();
        }
        let mut report = format!("Ticks {} to {} came out the same in every run.", script.start + 1, script.end());
        if *replays == Some(false) {
            self.lead = Some((Moment::after(script.start), None));
            report += " But that is not what was recorded: a per-frame system has changed the simulation, or a tick has \
                       read something from outside it, such as the camera, the frame's clock or a captured value.";
        }
        match (constructor, is_reachable) {
            (Some(_), _) => report,
            (None, true) => report + " No second app was tried: give the plugin a `constructor`.",
            (None, false) => report + " No second app was tried, since no replay leads here from the first tick.",
        }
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
