//! Lets small row systems run as plain loops.
//!
//! Counting a group's rows, asking the cost model and taking turns on each block all cost more than they save, unless
//! there are many rows. So after a run that was too small, the members run one by one for a while, as `for_each` would.

use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering::Relaxed};

use crate::storage::BLOCK_ROWS;

/// One run in 101 is measured. That is a prime, so work that is heavy at regular intervals is caught.
const PAUSED_RUNS: usize = 100;

/// A bit for each member of a group.
pub type Members = u16;

/// Only the thread that runs the group uses this.
#[derive(Default)]
pub struct FusionPause {
    runs_left: AtomicUsize,
    /// A world that has grown past this may have given the group many more rows.
    most_entities: AtomicUsize,
    /// Those that have been found small. A run condition may have kept the others from running.
    measured: AtomicU16,
}

impl FusionPause {
    /// Whether the pause covers a run of the `due` members, in a world of so many entities. If so, it counts that run.
    #[inline(always)]
    pub fn covers(&self, due: Members, entities: usize) -> bool {
        let Some(runs_left) = self.runs_left.load(Relaxed).checked_sub(1) else { return false };
        self.runs_left.store(runs_left, Relaxed);
        entities <= self.most_entities.load(Relaxed) && due & !self.measured.load(Relaxed) == 0
    }

    /// Starts the pause afresh, after a run of the `due` members that was too small.
    pub fn start(&self, due: Members, entities: usize) {
        let was_running = self.runs_left.swap(PAUSED_RUNS, Relaxed) > 0;
        self.measured.store(if was_running { due | self.measured.load(Relaxed) } else { due }, Relaxed);
        self.most_entities.store(entities + entities / 4 + BLOCK_ROWS, Relaxed);
    }

    pub fn end(&self) {
        self.runs_left.store(0, Relaxed);
    }
}
