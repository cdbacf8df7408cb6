//! Records the ticks as they run, and shows any moment of them.

use std::ops::ControlFlow::{Break, Continue};

use stoa::prelude::*;
use stoa::{LoopOrder, TickStep};

use super::history::{History, RecordError, Stretch};
use crate::cause::{Blame, Cause};
use crate::script::{Edit, InputLog, Script, now};

/// A state of the simulation: after so many ticks, and so many steps of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    pub steps: usize,
}

impl Moment {
    pub fn after(tick: u64) -> Self {
        Self { tick, steps: 0 }
    }

    /// The tick that it is in, or else at the end of.
    pub fn ticks_begun(self) -> u64 {
        self.tick + u64::from(self.steps > 0)
    }

    /// The first moment that shows the next step of a tick. Its beginning is none, and from a transition on it cannot
    /// be stopped.
    pub fn past(self, step: TickStep<'_>, tick: u64) -> Self {
        match step {
            TickStep::Begin => self,
            _ if self.tick == tick => self,
            TickStep::Transition(_) | TickStep::End => Self::after(tick),
            _ => Self { steps: self.steps + 1, ..self },
        }
    }
}

pub struct Timeline {
    pub history: History,
    pub is_recording: bool,
    /// Why recording has stopped by itself.
    pub error: Option<RecordError>,
    /// What the world shows, unless that is the end of the present branch.
    pub past: Option<Moment>,
    /// The last step to have run, if that moment is inside a tick.
    pub last_step: Option<Cause>,
    /// Where an excursion comes back to.
    home: Snapshot,
}

impl Timeline {
    pub fn new(budget: usize, is_recording: bool) -> Self {
        let history = History::new(budget);
        Self { history, is_recording, error: None, past: None, last_step: None, home: Snapshot::default() }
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
        for (tick, input) in log.inputs.drain(..) {
            self.past = None;
            self.history.cut_after(tick - 1);
            self.history.add_input(input);
        }
        let tick = now(app.world());
        if self.past.is_none_or(|past| past.ticks_begun() != tick) {
            self.past = None;
            self.history.cut_after(tick);
            if self.history.wants_snapshot() {
                self.add_snapshot(app);
            }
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
        self.history.present.span()
    }

    fn add_snapshot(&mut self, app: &mut App) {
        if let Err(error) = self.history.add_snapshot(app) {
            *self = Self { error: Some(error), ..Self::new(self.history.budget, false) };
        }
    }

    /// Shows a moment, or the nearest that it can. In a stretch that does not replay, that is a snapshot: the one in the
    /// direction of travel if `to` is a short way off, and else the nearer.
    pub fn seek(&mut self, app: &mut App, to: Moment) {
        let from = self.moment(app.world());
        let Some((first, last)) = self.close(app) else { return };
        let mut to = to.clamp(Moment::after(first), Moment::after(last));
        app.jump(|app| {
            let position = self.history.stretch_at(to.tick);
            let script = &self.history.present.stretches[position].script;
            let (start, end) = (Moment::after(script.start), Moment::after(script.end()));
            if to > start && !self.verify(app, position) {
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
        if steps == 0 && *replays == Some(true) && tick + 1 < script.end() {
            play(app, script, tick + 1);
            self.past = Some(Moment::after(tick + 1));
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

    pub fn switch_branch(&mut self, app: &mut App, number: usize) {
        self.close(app);
        if self.history.switch_to(number)
            && let Some((_, last)) = self.history.present.span()
        {
            app.jump(|app| self.show(app, Moment::after(last)));
        }
    }

    /// Records an edit that has just been made, after a whole tick.
    pub fn add_edit(&mut self, app: &mut App, edit: Edit) {
        self.branch(app);
        self.history.add_edit(edit);
    }

    /// Lets `roam` restore and replay, and then puts the world back as it is. The history must have been closed.
    pub fn excursion<R>(&mut self, app: &mut App, roam: impl FnOnce(&mut App, &mut History) -> R) -> Option<R> {
        // A snapshot would not keep the rest of a tick from being carried on with, so such a moment is replayed.
        let inside_tick = self.past.filter(|past| past.steps > 0);
        if inside_tick.is_none()
            && let Err(error) = app.snapshot_into(&mut self.home)
        {
            self.error = Some(error.into());
            return None;
        }
        Some(app.jump(|app| {
            let result = roam(app, &mut self.history);
            match inside_tick {
                Some(moment) => self.show(app, moment),
                None => restore(app, &self.home),
            }
            result
        }))
    }

    fn finish_tick(&mut self, app: &mut App) {
        if self.past.is_some_and(|past| past.steps > 0) {
            self.advance(app);
        }
    }

    /// Whether a stretch replays. The first time, that leaves the world at its end.
    fn verify(&mut self, app: &mut App, position: usize) -> bool {
        self.history.present.stretches[position].replays.unwrap_or_else(|| {
            let stretch = &self.history.present.stretches[position];
            begin(app, stretch);
            play(app, &stretch.script, stretch.script.end());
            judge(&mut self.history, position, app.world())
        })
    }

    fn show(&mut self, app: &mut App, to: Moment) {
        let stretch = &self.history.present.stretches[self.history.stretch_at(to.tick)];
        begin(app, stretch);
        play(app, &stretch.script, to.tick);
        let (mut reached, mut blame) = (Moment::after(to.tick), Blame::default());
        if to.steps > 0 {
            stretch.script.trace(app, to.tick + 1, LoopOrder::Parallel, |world, step| {
                blame.follow(world, step);
                reached = reached.past(step, to.tick + 1);
                if reached == to { Break(()) } else { Continue(()) }
            });
            if reached != to {
                // The tick has fewer steps.
                return self.show(app, reached);
            }
        }
        self.last_step = (to.steps > 0).then(|| blame.cause(None));
        self.past = self.history.present.span().filter(|&(_, last)| to.tick < last).map(|_| to);
    }
}

/// Goes to the start of a stretch, with the edits that were made there.
pub fn begin(app: &mut App, stretch: &Stretch) {
    restore(app, &stretch.start.snapshot);
    stretch.script.edit(app.world_mut());
}

/// The game's pause and speed stay, since they belong with its menus, which do not travel.
pub fn restore(app: &mut App, snapshot: &Snapshot) {
    let before = *app.world().resource::<Time>();
    app.restore(snapshot).expect("the snapshot is of this app");
    let time = app.world_mut().resource_mut::<Time>();
    time.set_paused(before.is_paused());
    time.set_scale(before.scale());
}

/// Runs the script from the present tick, up to another and its edits.
pub fn play(app: &mut App, script: &Script, until: u64) {
    for tick in now(app.world()) + 1..=until {
        script.rerun(app, tick, App::tick);
        script.edit(app.world_mut());
    }
}

/// Notes whether a stretch that has just been replayed came out as it was recorded.
pub fn judge(history: &mut History, position: usize, world: &World) -> bool {
    let stretches = &mut history.present.stretches;
    let replays = stretches.get(position + 1).map(|next| next.start.checksum() == world.checksum());
    // One miss is enough: a stretch that came out right once may have been lucky.
    stretches[position].replays = replays.map(|replays| replays && stretches[position].replays != Some(false));
    stretches[position].replays != Some(false)
}
