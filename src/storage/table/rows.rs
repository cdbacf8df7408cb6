//! Adding, writing and removing one row.

use super::{ColumnIndex, Table};
use crate::storage::{ChangeTicks, Entity, Lane, Tick, Version};

impl Table {
    /// Counts the first spare row as `entity`'s, and returns it.
    ///
    /// # Safety
    /// There must be a spare row, and all of it must be written before anything reads it or unwinds.
    #[inline]
    pub unsafe fn push(&mut self, entity: Entity, version: Version) -> usize {
        let row = self.len();
        debug_assert!(row < self.capacity);
        // SAFETY: the caller's promise, and the list has at least the table's capacity.
        unsafe { std::hint::assert_unchecked(row < self.entities.capacity()) };
        self.entities.push(entity);
        self.moves.stamp_row(row, version);
        row
    }

    /// Records that a tracked component was changed, and perhaps added, at `now`.
    #[inline]
    pub fn set_ticks(&mut self, index: ColumnIndex, row: usize, now: Tick, added: bool) {
        if let Some(ticks) = &mut self.columns[usize::from(index.column)].ticks {
            ticks.changed.set(row, now);
            if added {
                ticks.added.set(row, now);
            }
        }
    }

    /// Records that a component was overwritten in place.
    #[inline]
    pub fn stamp(&mut self, index: ColumnIndex, row: usize, version: Version) {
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
        assert!(row < self.len());
        let last = self.len() - 1;
        for lane in &mut self.lanes {
            // SAFETY: both rows are in use.
            unsafe { lane.fill_from(row, last) };
        }
        self.entities.swap_remove(row);
        self.removes += 1;
        if self.any_tracked || self.in_view.in_use() {
            self.fill_marks_from(row, last);
        }
        let moved = *self.entities.get(row)?;
        self.swap_removes += 1;
        self.moves.stamp_row(row, version);
        Some(moved)
    }

    /// The lane of this table that holds the same field as `lane` of another.
    #[inline]
    pub(super) fn matching_lane(&mut self, lane: &Lane) -> Option<&mut Lane> {
        let index = self.find(lane.component)?;
        Some(&mut self.lanes[usize::from(index.first_lane) + usize::from(lane.field)])
    }

    pub(super) fn copy_ticks(&mut self, rows: std::ops::Range<usize>, target: &mut Self, first_row: usize) {
        self.for_each_twin_ticks(target, |source, ticks| {
            (first_row..).zip(rows.clone()).for_each(|(to, from)| ticks.copy_row(to, source, from));
        });
    }

    /// Shows `each` the ticks of this table and of `other`, for every tracked component that both have.
    pub(super) fn for_each_twin_ticks(&mut self, other: &mut Self, each: impl Fn(&mut ChangeTicks, &mut ChangeTicks)) {
        for column in &mut self.columns {
            if let Some(ours) = &mut column.ticks
                && let Some(index) = other.find(column.component)
                && let Some(theirs) = &mut other.columns[usize::from(index.column)].ticks
            {
                each(ours, theirs);
            }
        }
    }

    /// Moves the ticks and the view bit of the last row to `row`.
    pub(super) fn fill_marks_from(&mut self, row: usize, last: usize) {
        if self.in_view.in_use() {
            self.in_view.swap_remove(row, last);
        }
        if row != last {
            for ticks in self.tick_lanes() {
                let tick = ticks.get(last);
                ticks.set(row, tick);
            }
        }
    }
}
