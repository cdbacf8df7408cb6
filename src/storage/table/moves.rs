//! Moving entities from one table to another, one or a run at a time.
//!
//! A run ends as if its entities had moved one by one, but it goes through each array on its own. These loops
//! wait less for memory than for addresses, so each works out where it will store before it stores anything.

use std::ops::Range;

use super::Table;
use crate::storage::{BLOCK_ROWS, Entities, Entity, Location, TableId, Tables, Version};

/// The most entities that move together.
pub const MAX_RUN: usize = 128;

/// Where entities move from, and a different table that they move to.
#[derive(Clone, Copy)]
pub struct Route {
    pub source: TableId,
    pub target: TableId,
}

impl Tables {
    /// Moves an entity of the source to the end of the target, and returns its row. The last row takes its place,
    /// and the components that the target has no column for are parked.
    ///
    /// # Safety
    /// The columns that only the target has must be written before anything reads them or unwinds.
    pub unsafe fn move_entity(&mut self, ids: &mut Entities, entity: Entity, route: Route, version: Version) -> usize {
        let [source, target] = self.pair_mut(route.source, route.target);
        target.reserve(1);
        let (new_row, mut row) = (target.len(), [0]);
        let place = Location::new(route.target, new_row);
        let count = ids.relocate_run(&[entity], route.source, &mut source.entities, place, &mut row);
        assert!(count == 1, "the entity is in the source");
        // SAFETY: the caller's promise, and there is room for the one that was handed over.
        unsafe { source.send(&[entity], &row, target, version) };
        new_row
    }

    /// Does what [`move_entity`](Self::move_entity) would for the first few of `run` that are in the source, and
    /// returns their rows. What is parked lies in reverse order.
    ///
    /// # Safety
    /// As for `move_entity`.
    pub unsafe fn move_run(
        &mut self,
        ids: &mut Entities,
        run: &[Entity],
        route: Route,
        version: Version,
    ) -> Range<usize> {
        let [source, target] = self.pair_mut(route.source, route.target);
        target.reserve(1);
        let (first, mut rows) = (target.len(), [0; MAX_RUN]);
        let rows = &mut rows[..MAX_RUN.min(target.capacity - first)];
        let count = ids.relocate_run(run, route.source, &mut source.entities, Location::new(route.target, first), rows);
        // SAFETY: the caller's promise, and there is room for those that were handed over.
        unsafe { source.send(&run[..count], &rows[..count], target, version) };
        first..first + count
    }
}

impl Table {
    /// Sends everything else after `entities`, which have been taken in turn from `rows` of this table's list.
    ///
    /// # Safety
    /// As for [`push`](Self::push) on `target` with each of them, for the columns that only it has.
    #[inline(always)]
    unsafe fn send(&mut self, entities: &[Entity], rows: &[u32], target: &mut Self, version: Version) {
        let (len, first) = (self.len() + rows.len(), target.len());
        if !rows.is_empty() {
            target.entities.extend_from_slice(entities);
            const { assert!(MAX_RUN <= BLOCK_ROWS) };
            target.moves.stamp_row(first, version);
            target.moves.stamp_row(first + rows.len() - 1, version);
        }

        let mut swaps = 0;
        for (row, _) in gaps(rows, len).filter(|(row, last)| row != last) {
            self.moves.stamp_row(row, version);
            swaps += 1;
        }
        self.swap_removes += swaps;
        self.removes += rows.len() as u64;
        if self.any_tracked || self.in_view.in_use() {
            self.send_marks(rows, len, target, first);
        }

        // Both tables have their lanes in one order, so walking them together takes no look-up.
        let mut twins = target.lanes.iter();
        for lane in &mut self.lanes {
            // SAFETY: the caller's promise, and twin lanes hold one type in separate memory.
            unsafe {
                if target.has(lane.component) {
                    let twin = twins.find(|twin| twin.component == lane.component).expect("the order is shared");
                    lane.move_out(rows, len, twin, first);
                } else {
                    for (row, last) in gaps(rows, len) {
                        lane.fill_from(row, last);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn send_marks(&mut self, rows: &[u32], len: usize, target: &mut Self, first: usize) {
        for (new_row, (row, last)) in (first..).zip(gaps(rows, len)) {
            self.copy_ticks(row..row + 1, target, new_row);
            if self.in_view.in_use() {
                self.in_view.copy_to(row..row + 1, &mut target.in_view, new_row);
            }
            self.fill_marks_from(row, last);
        }
    }
}

/// Each row that is taken out of `len`, with the one that is last at its turn.
#[inline(always)]
fn gaps(rows: &[u32], len: usize) -> impl Iterator<Item = (usize, usize)> {
    rows.iter().enumerate().map(move |(taken, &row)| (row as usize, len - 1 - taken))
}
