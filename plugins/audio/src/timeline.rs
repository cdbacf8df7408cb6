//! Remembers which sounds each recent tick has asked for, to tell after a rollback which are new and which abandoned.
//!
//! Nothing is decided until a frame ends. If the ticks have caught up by then, the restore was a rollback, and what they
//! ask for again has been heard. If not, the game has really gone back, and the same ticks are to be heard afresh.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::{replace, take};

use crate::Playback;
use crate::playback::Source;

/// The deepest rollback, in ticks.
const MEMORY: u64 = 600;

/// One sound of one tick. It keeps its id when the tick is run again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cue {
    pub tick: u64,
    id: u64,
}

#[derive(Default)]
pub struct Timeline {
    /// What frames have dealt with, whether or not it got a voice. Both queues are in the order of ticks.
    heard: VecDeque<(Cue, Playback)>,
    /// What has been asked for since the last frame.
    pending: VecDeque<(Cue, Playback)>,
    /// The tick that ran last, and that which the last frame showed.
    latest: u64,
    shown: u64,
    /// The earliest tick that has been restored since the last frame.
    restored: Option<u64>,
    cues: u64,
}

/// What a frame has to do about its ticks.
#[derive(Default)]
pub struct Changes {
    pub new: Vec<(Cue, Playback)>,
    /// What has been asked for again, as the corrected tick describes it.
    pub repeated: HashMap<Cue, Playback>,
    /// The cues of later ticks than this are abandoned, unless they are repeated.
    undone_after: Option<u64>,
}

impl Changes {
    pub fn abandons(&self, cue: Cue) -> bool {
        self.undone_after.is_some_and(|tick| cue.tick > tick) && !self.repeated.contains_key(&cue)
    }
}

impl Timeline {
    pub fn begin_tick(&mut self, tick: u64) {
        self.move_to(tick.saturating_sub(1));
        self.latest = tick;
        forget_old(&mut self.pending, tick);
    }

    /// Adds a sound to the tick that ran last.
    pub fn record(&mut self, playback: Playback) {
        self.cues += 1;
        self.pending.push_back((Cue { tick: self.latest, id: self.cues }, playback));
    }

    /// Ends a frame that shows `tick`.
    pub fn settle(&mut self, tick: u64) -> Changes {
        self.move_to(tick);
        let has_caught_up = tick >= replace(&mut self.shown, tick);
        let (mut changes, mut pending) = (Changes::default(), Vec::from(take(&mut self.pending)));
        if let Some(restored) = self.restored.take() {
            let undone = self.heard.split_off(self.heard.partition_point(|(cue, _)| cue.tick <= restored));
            changes.undone_after = Some(restored);
            if has_caught_up {
                changes.undone_after = Some(restored.max(tick.saturating_sub(MEMORY)));
                changes.repeated = match_up(undone, &mut pending);
            }
        }
        changes.new = pending.iter().filter(|(cue, _)| !changes.repeated.contains_key(cue)).cloned().collect();
        self.heard.extend(pending);
        forget_old(&mut self.heard, tick);
        changes
    }

    fn move_to(&mut self, tick: u64) {
        if tick < replace(&mut self.latest, tick) {
            self.restored = Some(self.restored.map_or(tick, |restored| restored.min(tick)));
            self.pending.truncate(self.pending.partition_point(|(cue, _)| cue.tick <= tick));
        }
    }
}

fn forget_old(cues: &mut VecDeque<(Cue, Playback)>, now: u64) {
    cues.drain(..cues.partition_point(|(cue, _)| cue.tick + MEMORY <= now));
}

/// Gives each pending sound the cue of an undone one with its tick and asset: at the same place if there is one, and
/// else anywhere, since a correction often moves things a little.
#[expect(clippy::mutable_key_type, reason = "a handle is hashed by its path, which never changes")]
fn match_up(undone: VecDeque<(Cue, Playback)>, pending: &mut [(Cue, Playback)]) -> HashMap<Cue, Playback> {
    let mut candidates = HashMap::<(u64, Source), Vec<_>>::new();
    for (cue, playback) in undone {
        candidates.entry((cue.tick, playback.source)).or_default().push((cue, playback.place));
    }
    let mut matched = HashSet::new();
    for is_exact in [true, false] {
        for (cue, playback) in &mut *pending {
            if !matched.contains(cue)
                && let Some(earlier) = candidates.get_mut(&(cue.tick, playback.source.clone()))
                && let Some(index) = earlier.iter().position(|&(_, place)| !is_exact || place == playback.place)
            {
                *cue = earlier.remove(index).0;
                matched.insert(*cue);
            }
        }
    }
    pending.iter().filter(|(cue, _)| matched.contains(cue)).cloned().collect()
}
