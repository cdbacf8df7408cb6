//! The recorded past, within a budget of memory: stretches of ticks, each with a snapshot of its start.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use stoa::prelude::*;
use stoa::{SnapshotError, TickInput};

use crate::script::{Edit, Script};
use crate::values::memory;

/// The most ticks that showing a moment has to replay, unless one frame ran more.
const STRETCH_TICKS: usize = 60;

/// Branches besides the present one.
const MOST_BRANCHES: usize = 8;

/// A stretch needs one at each end.
const LEAST_SNAPSHOTS: usize = 2;

#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),

    #[error("a snapshot takes {}, and {LEAST_SNAPSHOTS} do not fit the budget of {}", memory(*.0), memory(*.1))]
    TooLarge(usize, usize),
}

pub struct Keyframe {
    pub snapshot: Snapshot,
    bytes: usize,
    /// Recording does not pay for it.
    checksum: OnceLock<u64>,
}

impl Keyframe {
    pub fn checksum(&self) -> u64 {
        *self.checksum.get_or_init(|| self.snapshot.checksum())
    }
}

/// It ends where the next one starts. The last is still being written.
#[derive(Clone)]
pub struct Stretch {
    /// Later ones have greater numbers.
    pub serial: u64,
    pub start: Arc<Keyframe>,
    pub script: Script,
    /// Whether replaying it gives the next one's checksum, once that has been tried.
    pub replays: Option<bool>,
    script_bytes: usize,
}

impl Stretch {
    /// Branches that share a snapshot each bear a part of it.
    fn bytes(&self) -> usize {
        self.start.bytes.div_ceil(Arc::strong_count(&self.start)) + self.script_bytes
    }
}

/// One way that the game has gone, oldest first.
#[derive(Clone, Default)]
pub struct Branch {
    pub number: usize,
    pub stretches: VecDeque<Stretch>,
}

impl Branch {
    /// The first and the last tick that it can show.
    pub fn span(&self) -> Option<(u64, u64)> {
        Some((self.stretches.front()?.script.start, self.stretches.back()?.script.end()))
    }
}

/// A place in a walk through the stretches, latest first. It holds when some are dropped or added.
#[derive(Clone, Copy)]
pub struct Walk {
    /// Those with a lower serial number are still to come. `None` once it is over.
    below: Option<u64>,
}

impl Walk {
    pub const START: Self = Self { below: Some(u64::MAX) };
    pub const OVER: Self = Self { below: None };

    pub fn is_over(self) -> bool {
        self.below.is_none()
    }

    /// The position of the next stretch that is `wanted`.
    pub fn next(&mut self, history: &History, wanted: impl Fn(&Stretch) -> bool) -> Option<usize> {
        let (below, stretches) = (self.below.take()?, &history.present.stretches);
        let position = stretches.iter().rposition(|stretch| stretch.serial < below && wanted(stretch))?;
        self.below = Some(stretches[position].serial);
        Some(position)
    }
}

pub struct History {
    pub present: Branch,
    /// The one that was left last comes last.
    pub others: Vec<Branch>,
    pub budget: usize,
    /// As of the latest snapshot.
    pub bytes: usize,
    serials: u64,
    branches: usize,
}

impl History {
    pub fn new(budget: usize) -> Self {
        Self {
            present: Branch { number: 1, ..Branch::default() },
            others: Vec::new(),
            budget,
            bytes: 0,
            serials: 0,
            branches: 1,
        }
    }

    /// The position of the stretch that shows a tick, which must be in the span.
    pub fn stretch_at(&self, tick: u64) -> usize {
        self.present.stretches.partition_point(|stretch| stretch.script.start <= tick) - 1
    }

    /// How many stretches' worth of ticks have run since the last snapshot, if there is one.
    pub fn snapshots_due(&self) -> Option<usize> {
        self.present.stretches.back().map(|last| last.script.inputs.len() / STRETCH_TICKS)
    }

    /// Whether the last snapshot is of this very state.
    pub fn ends_in_snapshot_of(&self, world: &World) -> bool {
        self.present.stretches.back().is_some_and(|Stretch { start, script, .. }| {
            script.inputs.is_empty() && script.edits.is_empty() && start.checksum() == world.checksum()
        })
    }

    pub fn add_input(&mut self, input: TickInput) {
        if let Some(last) = self.present.stretches.back_mut() {
            last.script.inputs.push(input);
        }
    }

    pub fn add_edit(&mut self, edit: Edit) {
        if let Some(last) = self.present.stretches.back_mut() {
            last.script.edits.push(edit);
        }
    }

    /// Starts a stretch at the app's state, and forgets as much of the oldest past as the budget requires.
    pub fn add_snapshot(&mut self, app: &mut App) -> Result<(), RecordError> {
        // Before the memory is taken. The rows are most of it.
        let rows = app.world().table_stats().map(|table| table.bytes / table.capacity.max(1) * table.len).sum();
        self.check_size(rows)?;
        let mut expected = rows;
        if let Some(last) = self.present.stretches.back_mut() {
            let Script { inputs, edits, .. } = &last.script;
            last.script_bytes = inputs.iter().map(TickInput::memory_bytes).sum::<usize>() + size_of_val(&**edits);
            expected = expected.max(last.start.bytes);
        }

        let mut snapshot = self.make_room(expected).unwrap_or_default();
        app.snapshot_into(&mut snapshot)?;
        let (script, bytes) = (Script::starting_after(snapshot.tick()), snapshot.memory_bytes());
        self.check_size(bytes)?;
        let start = Arc::new(Keyframe { snapshot, bytes, checksum: OnceLock::new() });
        self.serials += 1;
        self.present.stretches.push_back(Stretch {
            serial: self.serials,
            start,
            script,
            replays: None,
            script_bytes: 0,
        });
        self.make_room(0);
        Ok(())
    }

    /// Forgets what the present branch has after a tick. If that is outside its span, it forgets the whole of it.
    pub fn cut_after(&mut self, tick: u64) {
        let stretches = match self.present.span() {
            Some((_, last)) if tick == last => return,
            Some((first, last)) if (first..last).contains(&tick) => self.stretch_at(tick) + 1,
            _ => 0,
        };
        self.present.stretches.truncate(stretches);
        if let Some(Stretch { script, replays, .. }) = self.present.stretches.back_mut() {
            script.inputs.truncate((tick - script.start) as usize);
            script.edits.retain(|edit| edit.tick <= tick);
            *replays = None;
        }
    }

    /// Sets the present branch aside, and goes on with a copy that ends at a tick.
    pub fn fork_at(&mut self, tick: u64) {
        if self.others.len() == MOST_BRANCHES {
            self.others.remove(0);
        }
        self.others.push(self.present.clone());
        self.branches += 1;
        self.present.number = self.branches;
        self.cut_after(tick);
    }

    /// The present branch must end in a snapshot. Returns whether there is a branch of that number.
    pub fn switch_to(&mut self, number: usize) -> bool {
        let Some(position) = self.others.iter().position(|branch| branch.number == number) else { return false };
        let left = std::mem::replace(&mut self.present, self.others.remove(position));
        self.others.push(left);
        true
    }

    fn check_size(&self, bytes: usize) -> Result<(), RecordError> {
        if bytes > self.budget / LEAST_SNAPSHOTS { Err(RecordError::TooLarge(bytes, self.budget)) } else { Ok(()) }
    }

    /// Drops the oldest stretches of any branch until so many more bytes fit. Returns a snapshot to reuse.
    fn make_room(&mut self, bytes: usize) -> Option<Snapshot> {
        let mut spare = None;
        loop {
            self.others.retain(|branch| !branch.stretches.is_empty());
            let all = self.others.iter().chain([&self.present]).flat_map(|branch| &branch.stretches);
            self.bytes = bytes + all.map(Stretch::bytes).sum::<usize>();

            let present = Some(&mut self.present).filter(|branch| branch.stretches.len() > 1);
            let oldest = self.others.iter_mut().chain(present).min_by_key(|branch| branch.stretches[0].serial);
            let Some(oldest) = oldest.filter(|_| self.bytes > self.budget) else { return spare };
            let dropped = oldest.stretches.pop_front().and_then(|stretch| Arc::into_inner(stretch.start));
            spare = dropped.map(|keyframe| keyframe.snapshot).or(spare);
        }
    }
}
