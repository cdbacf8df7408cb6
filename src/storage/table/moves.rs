//! Moving entities from one table to another, one or a run at a time.
//!
//! A run ends as if its entities had moved one by one, but it goes through each array on its own. A load has
//! to wait until the addresses of earlier stores are known, so the rows are all found first and then copied.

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
    /// and the components that the target has no column for go to the source's first spare row.
    ///
    /// It panics before anything has changed if a resident row cannot be fetched.
    ///
    /// # Safety
    /// The columns that only the target has must be written in the new row before anything reads them or unwinds.
    pub unsafe fn move_entity(&mut self, ids: &mut Entities, entity: Entity, route: Route, version: Version) -> usize {
        self.receiving(route.target).reserve(1);
        let [source, target] = self.pair_mut(route.source, route.target);
        source.reclaim_for_move(ids, route.source, &[entity]);
        let (new_row, mut row) = (target.len(), [0]);
        let location = Location::new(route.target, new_row);
        let count = ids.relocate_run(&[entity], route.source, &mut source.entities, location, &mut row);
        assert!(count == 1, "the entity is in the source");
        // SAFETY: a row was reserved, `row` is where the entity was, and the caller writes the new columns.
        unsafe { source.send(&[entity], &row, target, version) };
        new_row
    }

    /// Does what [`move_entity`](Self::move_entity) would for the first few of `run` that are in the source, and
    /// returns their rows. What the target has no column for lies in the source's spare rows, in reverse order.
    ///
    /// # Safety
    /// The columns that only the target has must be written in the new rows before anything reads them or unwinds.
    pub unsafe fn move_run(
        &mut self,
        ids: &mut Entities,
        run: &[Entity],
        route: Route,
        version: Version,
    ) -> Range<usize> {
        self.receiving(route.target).reserve(1);
        let [source, target] = self.pair_mut(route.source, route.target);
        let (first, mut rows) = (target.len(), [0; MAX_RUN]);
        let rows = &mut rows[..MAX_RUN.min(target.capacity - first)];
        source.reclaim_for_move(ids, route.source, &run[..run.len().min(rows.len())]);
        let count = ids.relocate_run(run, route.source, &mut source.entities, Location::new(route.target, first), rows);
        // SAFETY: `rows` is no longer than the target's spare rows and says where the entities were, and the caller
        // writes the new columns.
        unsafe { source.send(&run[..count], &rows[..count], target, version) };
        first..first + count
    }
}

impl Table {
    /// Moves the components and side data of `entities`, whose ids have been taken in turn from `rows` of this table.
    ///
    /// # Safety
    /// - Each of `rows` must have been in use at its turn, and `target` must have as many spare rows.
    /// - The columns that only `target` has must be written in those before anything reads them or unwinds.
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
        gaps(rows, len).for_each(|(row, last)| self.debug_assert_reclaimed([row, last]));
        for (row, _) in gaps(rows, len).filter(|(row, last)| row != last) {
            self.moves.stamp_row(row, version);
            swaps += 1;
        }
        self.swap_removes += swaps;
        self.removes += rows.len() as u64;
        self.count_if_emptied();
        if self.has_side_data() {
            // SAFETY: the target has just counted a row for each of `rows`, from `first` on.
            unsafe { self.send_side(rows, len, target, first, version) };
        }

        // Both tables have their lanes in one order, so walking them together takes no look-up.
        let mut matching = target.lanes.iter();
        for lane in &mut self.lanes {
            // SAFETY: each row is among those left at its turn, and the target has room. Lanes of one component and
            // field hold one type, and those of two tables do not overlap.
            unsafe {
                if target.has(lane.component) {
                    let to = matching.find(|to| to.component == lane.component).expect("the order is shared");
                    lane.move_out(rows, len, to, first);
                } else {
                    for (row, last) in gaps(rows, len) {
                        lane.fill_from(row, last);
                    }
                }
            }
        }
    }

    /// # Safety
    /// `target` must have a row in use for each of `rows`, from `first` on.
    #[inline(never)]
    unsafe fn send_side(&mut self, rows: &[u32], len: usize, target: &mut Self, first: usize, version: Version) {
        for column in &mut self.sparse {
            for (new_row, (row, last)) in (first..).zip(gaps(rows, len)) {
                // SAFETY: the new row is in use.
                unsafe { column.send(row, target, new_row, version) };
                column.swap_remove(row, last);
            }
        }
        for column in &mut self.side {
            let mut matching = target.matching_side(column);
            for (new_row, (row, last)) in (first..).zip(gaps(rows, len)) {
                if let Some(to) = &mut matching {
                    column.copy_rows(row..row + 1, to, new_row);
                }
                column.swap_remove(row, last);
            }
        }
    }
}

/// Each row that is taken out of `len`, with the one that is last at its turn.
#[inline(always)]
fn gaps(rows: &[u32], len: usize) -> impl Iterator<Item = (usize, usize)> {
    rows.iter().enumerate().map(move |(taken, &row)| (row as usize, len - 1 - taken))
}
