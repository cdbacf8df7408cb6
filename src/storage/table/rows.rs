//! Adding, moving and removing one row.

use super::{ColumnIndex, Table};
use crate::storage::{Entity, Lane, Tick, Version};

impl Table {
    /// Counts the first spare row as `entity`'s, and returns it.
    ///
    /// # Safety
    /// There must be a spare row, and all of it must be written before anything reads it or unwinds.
    #[inline]
    pub unsafe fn push(&mut self, entity: Entity, version: Version) -> usize {
        let row = self.len();
        debug_assert!(row < self.capacity);
        self.entities.push(entity);
        self.moves.stamp_row(row, version);
        row
    }

    /// Records that a tracked component was changed, and perhaps added, at `now`.
    #[inline]
    pub fn date(&mut self, index: ColumnIndex, row: usize, now: Tick, added: bool) {
        if let Some(ticks) = &mut self.columns[usize::from(index.column)].ticks {
            ticks.changed.set(row, now);
            if added {
                ticks.added.set(row, now);
            }
        }
    }

    /// Records that a component was overwritten in place.
    #[inline]
    pub fn stamp(&self, index: ColumnIndex, row: usize, version: Version) {
        for lane in &self.lanes[self.column(index).lanes.clone()] {
            lane.versions.stamp_row(row, version);
        }
    }

    /// Moves a component into a row. If the row had one that needs dropping, it takes its place.
    ///
    /// # Safety
    /// `value` must point to the column's type, aligned or not, and `row` must be within the capacity.
    pub unsafe fn exchange(&mut self, index: ColumnIndex, row: usize, value: *mut u8) {
        let column = self.column(index);
        for (lane, field) in self.lanes[column.lanes.clone()].iter().zip(column.kind.fields) {
            let part = value.wrapping_add(field.offset);
            // SAFETY: the caller's promise. Untyped copies may move uninitialised bytes.
            unsafe {
                if lane.needs_drop {
                    std::ptr::swap_nonoverlapping(part, lane.item(row), lane.item_size());
                } else {
                    lane.copy_item(part, lane.item(row));
                }
            }
        }
    }

    /// Removes a row and parks its components. Returns the entity that took its place, if any did.
    #[inline]
    pub fn swap_remove(&mut self, row: usize, version: Version) -> Option<Entity> {
        let last = self.last_row(row);
        for lane in &mut self.lanes {
            // SAFETY: both rows are in use.
            unsafe { lane.fill_from(row, last) };
        }
        self.close_gap(row, version)
    }

    /// Moves a row to the end of `target`, and parks the components that `target` has no column for.
    /// Returns the entity that took its place, if any did.
    ///
    /// # Safety
    /// As for [`push`](Self::push) on `target`, for the columns that only it has.
    #[inline]
    pub unsafe fn move_row(&mut self, row: usize, target: &mut Self, version: Version) -> Option<Entity> {
        let last = self.last_row(row);
        // SAFETY: the caller's promise, and the shared columns are written below.
        let new_row = unsafe { target.push(self.entities[row], version) };
        for lane in &mut self.lanes {
            // SAFETY: all three rows are within their capacities, and twin lanes hold one type.
            unsafe {
                if let Some(twin) = target.twin_of(lane) {
                    lane.copy_item(lane.item(row), twin.item(new_row));
                    lane.copy_item(lane.item(last), lane.item(row));
                } else {
                    lane.fill_from(row, last);
                }
            }
        }
        if self.any_tracked {
            self.copy_ticks(row..row + 1, target, new_row);
        }
        if self.in_view.in_use() {
            self.in_view.copy_to(row..row + 1, &mut target.in_view, new_row);
        }
        self.close_gap(row, version)
    }

    /// The lane of this table that holds the same field as `lane` of another.
    #[inline]
    pub(super) fn twin_of(&mut self, lane: &Lane) -> Option<&mut Lane> {
        let index = self.find(lane.component)?;
        Some(&mut self.lanes[usize::from(index.first_lane) + usize::from(lane.field)])
    }

    pub(super) fn copy_ticks(&mut self, rows: std::ops::Range<usize>, target: &mut Self, first_row: usize) {
        for column in &mut self.columns {
            if let Some(source) = &mut column.ticks
                && let Some(index) = target.find(column.component)
                && let Some(ticks) = &mut target.columns[usize::from(index.column)].ticks
            {
                (first_row..).zip(rows.clone()).for_each(|(to, from)| ticks.copy_row(to, source, from));
            }
        }
    }

    #[inline]
    fn last_row(&self, row: usize) -> usize {
        assert!(row < self.len());
        self.len() - 1
    }

    /// Does for everything else what has been done for the lanes: moves the last row to `row`.
    #[inline]
    fn close_gap(&mut self, row: usize, version: Version) -> Option<Entity> {
        self.entities.swap_remove(row);
        self.removes += 1;
        if self.in_view.in_use() {
            self.in_view.swap_remove(row, self.entities.len());
        }
        let moved = *self.entities.get(row)?;
        self.swap_removes += 1;
        self.moves.stamp_row(row, version);
        if self.any_tracked {
            let last = self.len();
            for ticks in self.tick_lanes() {
                let tick = ticks.get(last);
                ticks.set(row, tick);
            }
        }
        Some(moved)
    }
}
