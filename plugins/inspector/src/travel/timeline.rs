//! Records the ticks as they run, and shows any moment of them.

use std::ops::ControlFlow::{Break, Continue};

use stoa::LoopOrder;
use stoa::prelude::*;

use super::history::{History, RecordError, Stretch};
use super::moment::Moment;
use super::playback::{begin, jump, keeping_speed, play, verify};
use crate::cause::{Blame, Cause};
use crate::script::{Edit, InputLog, now};

/// What stands in the way of a snapshot may pass, as an event does. After so many are overdue, recording ends.
const MOST_SNAPSHOTS_DUE: usize = 10;

pub struct Timeline {
    pub history: History,
    pub is_recording: bool,
    /// Why the last snapshot could not be taken.
    pub error: Option<RecordError>,
    /// What the world shows, unless that is the end of the present branch.
    pub past: Option<Moment>,
    /// The last step to have run, if that moment is inside a tick.
    pub last_step: Option<Cause>,
    /// The checksum of that moment, by which to tell that a frame has changed the world since.
    checksum: u64,
}

impl Timeline {
    pub fn new(budget: usize, is_recording: bool) -> Self {
        let history = History::new(budget);
        Self { history, is_recording, error: None, past: None, last_step: None, checksum: 0 }
    }

    pub fn moment(&self, world: &World) -> Moment {
        self.past.unwrap_or_else(|| Moment::after(now(world)))
    }

    /// Takes in the ticks that have run since the last call. The game may also have restored or loaded meanwhile.
    pub fn record(&mut self, app: &mut App) {
        let log = app.world_mut().resource_mut::<InputLog>();
        log.is_on = self.is_recording;
        if !self.is_recording {
            return log.inputs.clear();
        }
        let last = self.history.present.span().map(|(_, last)| last);
        for (tick, input) in log.inputs.drain(..) {
            self.go_on_from(tick - 1);
            self.history.add_input(input);
        }
        let tick = now(app.world());
        if self.past.is_none_or(|past| past.ticks_begun() != tick) {
            self.go_on_from(tick);
            // It may have loaded a game, to which no replay leads.
            let has_gone_back = last.is_some_and(|last| tick < last);
            if has_gone_back || self.history.snapshots_due() != Some(0) {
                self.add_snapshot(app);
            }
        }
    }

    /// Follows the game to a tick. Its own rewinds, which may come in every frame, drop what they undo. Any other jump
    /// leaves the recording as a branch.
    fn go_on_from(&mut self, tick: u64) {
        let is_outside = self.history.present.span().is_some_and(|(first, last)| !(first..=last).contains(&tick));
        if self.past.take().is_some() || is_outside {
            self.history.fork_at(tick);
        } else {
            self.history.cut_after(tick);
        }
    }

    pub fn set_recording(&mut self, app: &mut App, is_on: bool) {
        self.finish_tick(app);
        *self = Self::new(self.history.budget, is_on);
        self.record(app);
    }

    /// Sees to it that the last stretch has a snapshot to end at. Returns the span, if there is a recording.
    pub fn close(&mut self, app: &mut App) -> Option<(u64, u64)> {
        if self.is_recording && self.past.is_none() && !self.history.ends_in_snapshot_of(app.world()) {
            self.add_snapshot(app);
        }
        self.history.present.span().filter(|_| self.error.is_none())
    }

    fn add_snapshot(&mut self, app: &mut App) {
        self.error = self.history.add_snapshot(app).err();
        if self.error.is_some() && self.history.snapshots_due().is_none_or(|due| due > MOST_SNAPSHOTS_DUE) {
            *self = Self { error: self.error.take(), ..Self::new(self.history.budget, false) };
        }
    }

    /// Shows a moment, or the nearest that it can. In a stretch that does not replay, that is a snapshot: the one in the
    /// direction of travel if `to` is a short way off, and else the nearer.
    pub fn seek(&mut self, app: &mut App, to: Moment) {
        let from = self.moment(app.world());
        let Some((first, last)) = self.close(app) else { return };
        let mut to = to.clamp(Moment::after(first), Moment::after(last));
        jump(app, |app| {
            let position = self.history.stretch_at(to.tick);
            let script = &self.history.present.stretches[position].script;
            let (start, end) = (Moment::after(script.start), Moment::after(script.end()));
            if to > start && !verify(app, &mut self.history, position) {
                let is_a_step = to.tick.abs_diff(from.tick) <= 1;
                let goes_on = if is_a_step { to > from } else { to.tick - start.tick > end.tick - to.tick };
                to = if goes_on { end } else { start };
            }
            self.show(app, to);
        });
    }

    /// Shows the next tick of the past, with its events if it can.
    pub fn advance(&mut self, app: &mut App) {
        let Some(Moment { tick, steps }) = self.past else { return };
        let Stretch { script, replays, .. } = &self.history.present.stretches[self.history.stretch_at(tick)];
        if steps == 0 && *replays == Some(true) && tick + 1 < script.end() && app.world().checksum() == self.checksum {
            keeping_speed(app, |app| play(app, script, tick + 1));
            (self.past, self.checksum) = (Some(Moment::after(tick + 1)), app.world().checksum());
        } else {
            self.seek(app, Moment::after(tick + 1));
        }
    }

    /// Makes the moment that is shown the end of the present branch, which is a new one if it had a future.
    pub fn branch(&mut self, app: &mut App) {
        self.finish_tick(app);
        if let Some(past) = self.past.take() {
            self.history.fork_at(past.tick);
        }
    }

    /// The history must have been closed.
    pub fn switch_branch(&mut self, app: &mut App, number: usize) {
        if self.history.switch_to(number)
            && let Some((_, last)) = self.history.present.span()
        {
            jump(app, |app| self.show(app, Moment::after(last)));
        }
    }

    /// Records an edit that has just been made, after a whole tick.
    pub fn add_edit(&mut self, app: &mut App, edit: Edit) {
        self.branch(app);
        self.history.add_edit(edit);
    }

    /// Lets `roam` restore and replay, and then puts the world back as it is. The history must have been closed.
    pub fn excursion<R>(&mut self, app: &mut App, roam: impl FnOnce(&mut App, &mut History) -> R) -> R {
        let home = self.moment(app.world());
        jump(app, |app| {
            let result = roam(app, &mut self.history);
            self.show(app, home);
            result
        })
    }

    fn finish_tick(&mut self, app: &mut App) {
        if self.past.is_some_and(|past| past.steps > 0) {
            self.advance(app);
        }
    }

    fn show(&mut self, app: &mut App, to: Moment) {
        let stretch = &self.history.present.stretches[self.history.stretch_at(to.tick)];
        begin(app, stretch);
        play(app, &stretch.script, to.tick);
        let (mut reached, mut last_inside, mut blame) = (Moment::after(to.tick), None, Blame::default());
        if to.steps > 0 {
            stretch.script.trace(app, to.tick + 1, LoopOrder::Parallel, |world, step| {
                blame.follow(world, step);
                reached = reached.past(step, to.tick + 1);
                last_inside = Some(reached).filter(|reached| reached.tick == to.tick).or(last_inside);
                if reached == to { Break(()) } else { Continue(()) }
            });
            if reached != to {
                // The tick has fewer steps.
                return self.show(app, last_inside.filter(|_| to == Moment::last_in(reached.tick)).unwrap_or(reached));
            }
        }
        self.last_step = (to.steps > 0).then(|| blame.cause(None));
        self.past = self.history.present.span().filter(|&(_, last)| to.tick < last).map(|_| to);
        if self.past.is_some() {
            self.checksum = app.world().checksum();
        }
    }
}
