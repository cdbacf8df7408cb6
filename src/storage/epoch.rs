//! Tells queries when what they have cached about a table is out of date.
//!
//! A query holds the addresses of its lanes, and finds them by the table's alias. So the epoch rises whenever a table
//! is made or listed, moves its lanes or gets another alias. The tables of the latest rises are remembered, so that
//! catching up costs in proportion to what has changed, however many tables there are.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use super::TableId;

/// One world's epoch. Its tables and aliases each hold a clone, so whatever changes one can raise it on the spot.
///
/// It is raised only while the world is borrowed exclusively, so it stands still for those who read it.
#[derive(Clone, Default)]
pub(super) struct Epoch(Arc<EpochLog>);

#[derive(Default)]
struct EpochLog {
    current: AtomicU64,
    /// How often a table has lost its last row, since the list of tables was last searched for empty ones.
    emptied: AtomicUsize,
    /// An item for each of the latest rises, with the table that changed if there was one.
    latest: RwLock<Vec<Option<TableId>>>,
}

impl Epoch {
    #[inline]
    pub fn current(&self) -> u64 {
        self.0.current.load(Relaxed)
    }

    #[inline]
    pub fn emptied(&self) -> usize {
        self.0.emptied.load(Relaxed)
    }

    #[inline]
    pub fn count_emptied(&self) {
        self.0.emptied.store(self.emptied() + 1, Relaxed);
    }

    pub fn forget_emptied(&self) {
        self.0.emptied.store(0, Relaxed);
    }

    /// Allocates nothing, once there is [room](Self::remember_at_least) for one rise.
    pub fn raise(&self, changed: Option<TableId>) {
        self.raise_for_each([changed]);
    }

    /// Several rises under one lock.
    pub fn raise_for_each(&self, changes: impl IntoIterator<Item = Option<TableId>>) {
        let mut latest = self.0.latest.write().unwrap_or_else(PoisonError::into_inner);
        for changed in changes {
            if latest.len() == latest.capacity() {
                latest.clear();
            }
            latest.push(changed);
            self.0.current.store(self.current() + 1, Relaxed);
        }
    }

    /// Makes room, so that earlier rises are forgotten no more than once in `rises`.
    pub fn remember_at_least(&self, rises: usize) {
        let mut latest = self.0.latest.write().unwrap_or_else(PoisonError::into_inner);
        let missing = rises.saturating_sub(latest.len());
        latest.reserve(missing);
    }

    /// Shows `each` the table of every rise after `epoch`, in order. If some are forgotten it shows none, and
    /// returns false.
    pub fn replay_since(&self, epoch: u64, each: impl FnMut(TableId)) -> bool {
        let latest = self.0.latest.read().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = (latest.len() as u64).checked_sub(self.current() - epoch) else { return false };
        latest[first as usize..].iter().flatten().copied().for_each(each);
        true
    }
}
