//! The world as systems see it while they run.

use std::cell::UnsafeCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::busy::BusyFlag;
use super::graph::Graphs;
use super::resource::{ResourceId, StoredResource};
use super::{Ancestry, Commands, EventQueue, Key, Lookup, Pace, Related, Relation, World};
use crate::storage::{BorrowFlag, Entities, Entity, LeaseId, Now, Tables, Tick};
use crate::tasks::Workers;

/// A world as one system sees it while others are running.
///
/// The structure of the world (entities, tables, indexes) is frozen, and the safe methods read only that. Columns,
/// resources and command queues may be in use on other threads, so they are reached only through unsafe methods.
/// In builds with debug assertions the scheduler checks what each system may reach against borrow flags.
#[derive(Clone, Copy)]
pub struct WorldCell<'w> {
    /// Never handed out, since its safe methods read columns and resources.
    world: &'w World,
    since: Tick,
    now: Now,
    /// Set while the system is being profiled.
    counts: Option<&'w QueryCounts>,
}

/// What the queries of one run of a system have done.
#[derive(Default)]
pub struct QueryCounts {
    pub rows: AtomicU64,
    pub download_bytes: AtomicU64,
}

#[cfg(feature = "kernels")]
impl QueryCounts {
    pub fn add_download(&self, bytes: u64) {
        self.download_bytes.fetch_add(bytes, Relaxed);
    }
}

impl<'w> WorldCell<'w> {
    /// The same world, for a system that last ran at `since` and now runs at `tick`.
    #[inline(always)]
    pub(crate) fn for_system<'a>(self, since: Tick, tick: Tick, counts: Option<&'a QueryCounts>) -> WorldCell<'a>
    where
        'w: 'a,
    {
        WorldCell { world: self.world, since, now: Now { tick, ..self.now }, counts }
    }

    /// [`for_system`](Self::for_system), with the same counts.
    #[inline(always)]
    pub(crate) fn with_ticks(self, since: Tick, tick: Tick) -> Self {
        self.for_system(since, tick, self.counts)
    }

    /// The system has not yet seen the changes after this.
    #[inline(always)]
    pub(crate) fn since(self) -> Tick {
        self.since
    }

    /// What the system's writes are stamped with.
    #[inline(always)]
    pub(crate) fn now(self) -> Now {
        self.now
    }

    #[inline(always)]
    pub(crate) fn pace(self) -> Pace {
        self.world.pace
    }

    #[inline(always)]
    pub(crate) fn entities(self) -> &'w Entities {
        &self.world.entities
    }

    #[inline(always)]
    pub(crate) fn tables(self) -> &'w Tables {
        &self.world.tables
    }

    #[inline(always)]
    pub(crate) fn workers(self) -> &'w Workers {
        &self.world.workers
    }

    pub(crate) fn related<R: Relation>(self) -> Related<'w, R> {
        self.world.related()
    }

    #[inline]
    pub(crate) fn graphs(self) -> &'w Graphs {
        &self.world.graphs
    }

    #[inline(always)]
    pub(crate) fn ancestry(self) -> Ancestry<'w> {
        Ancestry {
            world: self.world,
            #[cfg(feature = "kernels")]
            counts: self.counts,
        }
    }

    pub(crate) fn lookup<K: Key>(self) -> Lookup<'w, K> {
        self.world.lookup()
    }

    /// The log that [`World::watch_removals`] returned the number of.
    pub(crate) fn removals(self, log: usize) -> &'w EventQueue<Entity> {
        self.world.events.removals(log)
    }

    /// The borrow flag of each resource.
    pub(crate) fn resource_flags(self) -> impl Iterator<Item = (ResourceId, &'w BorrowFlag)> {
        self.world.resources.slots().map(|(id, slot)| (id, &slot.borrow))
    }

    #[inline(always)]
    pub(crate) fn count_rows(self, count: usize) {
        self.count_rows_with(|| count);
    }

    #[inline(always)]
    pub(crate) fn count_rows_with(self, count: impl FnOnce() -> usize) {
        if let Some(counts) = self.counts {
            counts.rows.fetch_add(count() as u64, Relaxed);
        }
    }

    #[cfg(feature = "kernels")]
    pub(crate) fn is_profiled(self) -> bool {
        self.counts.is_some()
    }

    /// The same cell, for rows that are looked at before they are visited.
    #[cfg(feature = "kernels")]
    pub(crate) fn uncounted(self) -> Self {
        Self { counts: None, ..self }
    }

    #[cfg(feature = "kernels")]
    pub(crate) fn count_download(self, bytes: u64) {
        if let Some(counts) = self.counts {
            counts.add_download(bytes);
        }
    }

    /// # Safety
    /// Nothing may write the resource during `'w`.
    #[inline]
    pub(crate) unsafe fn resource(self, id: ResourceId) -> Option<&'w StoredResource> {
        // SAFETY: the slot lives for `'w`, and has no writer meanwhile.
        unsafe { &*self.world.resources.slot(id).content.get() }.as_ref()
    }

    /// # Safety
    /// Nothing else may use the resource during `'w`, so the cell must come from a world that is borrowed exclusively.
    #[inline]
    pub(crate) unsafe fn resource_mut(self, id: ResourceId) -> Option<&'w mut StoredResource> {
        // SAFETY: the slot lives for `'w`, and has no other user meanwhile.
        unsafe { &mut *self.world.resources.slot(id).content.get() }.as_mut()
    }

    /// # Safety
    /// - The queue must have been [opened](World::open_command_queues), with no change to the world since, and must
    ///   be closed before the next.
    /// - Nothing else may use the queue during `'w`.
    #[inline]
    pub(crate) unsafe fn commands(self, queue: LeaseId) -> Commands<'w> {
        // SAFETY: the queue has no other user, and opening it granted its lease, which closing it will settle.
        unsafe { Commands::leased(&mut *self.world.deferred.systems[queue.0].0.get(), &self.world.entities, queue) }
    }
}

/// What the world knows of the exclusive system that is running on it.
#[derive(Default)]
pub struct ExclusiveRun {
    /// Unless this is held there is no such system, and the rest means nothing.
    pub running: BusyFlag,
    pub since: Tick,
    pub counts: Option<QueryCounts>,
}

impl World {
    /// The world as a system that has never run would see it now.
    #[inline(always)]
    pub(crate) fn cell(&self) -> WorldCell<'_> {
        WorldCell { world: self, since: Tick::NEVER, now: self.now, counts: None }
    }

    /// A cell to write through. While it lives, nothing can reach the world in any other way.
    #[inline(always)]
    pub(crate) fn cell_mut(&mut self) -> WorldCell<'_> {
        self.cell()
    }

    /// Runs an exclusive system that last ran at `since`, and perhaps counts the rows that its queries visit.
    pub(crate) fn run_exclusive<R>(
        &mut self,
        since: Tick,
        counts_rows: bool,
        system: impl FnOnce(&mut Self) -> R,
    ) -> (R, Option<u64>) {
        let _running = self.exclusive.running.hold();
        (self.exclusive.since, self.exclusive.counts) = (since, counts_rows.then(QueryCounts::default));
        (system(self), self.exclusive.counts.take().map(|counts| counts.rows.into_inner()))
    }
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
