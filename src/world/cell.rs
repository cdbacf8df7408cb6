use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::World;
use super::latch::Latch;
use crate::storage::{Now, Tick};

/// A world as one system sees it while others are running.
///
/// The structure of the world (entities, tables, indexes) is frozen and may be read freely. Columns,
/// resources and command queues may be in use on other threads, and are reached only through unsafe
/// methods whose callers hold the right to them. In builds with debug assertions the scheduler
/// checks those rights against borrow flags.
#[derive(Clone, Copy)]
pub struct WorldCell<'w> {
    /// Its safe methods that read a column or a resource must not be called.
    pub(crate) world: &'w World,
    /// Changes after this are news to the system.
    pub(crate) since: Tick,
    pub(crate) now: Now,
    /// Counts the rows that the system's queries visit, while it is being profiled.
    pub(crate) rows: Option<&'w AtomicU64>,
}

impl WorldCell<'_> {
    #[inline(always)]
    pub(crate) fn count_rows(self, count: usize) {
        if let Some(rows) = self.rows {
            rows.fetch_add(count as u64, Relaxed);
        }
    }
}

/// What the world knows of the exclusive system that is running on it.
#[derive(Default)]
pub struct ExclusiveRun {
    /// Unless this is held there is no such system, and the rest means nothing.
    pub running: Latch,
    pub since: Tick,
    pub rows: Option<AtomicU64>,
}

/// An `UnsafeCell` that may be shared between threads.
#[derive(Default)]
pub struct SyncCell<T>(UnsafeCell<T>);

// SAFETY: through `&self` it gives out only a raw pointer, whose users must not race.
unsafe impl<T: Send + Sync> Sync for SyncCell<T> {}

impl<T> SyncCell<T> {
    pub fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    #[inline]
    pub fn get(&self) -> *mut T {
        self.0.get()
    }

    #[inline]
    pub fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }
}
