//! Adding, writing and removing one row.

use super::{ColumnIndex, Table};
use crate::storage::{Entity, Lane, Version, prefetch};

impl Table {
    /// Counts the first spare row as `entity`'s, and returns it.
    ///
    /// # Safety
    /// - There must be a spare row.
    /// - Every column of it must be written before anything reads it or unwinds.
    #[inline]
    pub unsafe fn push(&mut self, entity: Entity, version: Version) -> usize {
        let row = self.len();
        debug_assert!(row < self.capacity);
        // SAFETY: the row is spare, so within the table's capacity, and the list has at least that.
        unsafe { std::hint::assert_unchecked(row < self.entities.capacity()) };
        self.entities.push(entity);
        self.moves.stamp_row(row, version);
        row
    }

    /// Records that a component was overwritten in place.
    #[inline]
    pub fn stamp(&mut self, index: ColumnIndex, row: usize, version: Version) {
        self.debug_assert_fetched(index, row);
        for lane in &self.lanes[self.column(index).lanes.clone()] {
            lane.versions.stamp_any_row(row, version);
        }
    }

    /// Moves a component into a row. If its type has a destructor, what the row held is left at `value`.
    ///
    /// # Safety
    /// - `value` must point to a value of the column's type outside the table, aligned or not, and be writable.
    /// - `row` must be within the capacity.
    pub unsafe fn exchange(&mut self, index: ColumnIndex, row: usize, value: *mut u8) {
        let column = self.column(index);
        for (lane, field) in self.lanes[column.lanes.clone()].iter().zip(column.kind.fields) {
            let part = value.wrapping_add(field.offset);
            // SAFETY: the field lies within the value and the row within the lane, so each has room for an item, and
            // they do not overlap. These copies are untyped, and may move uninitialised bytes.
            unsafe {
                if lane.needs_drop {
                    std::ptr::swap_nonoverlapping(part, lane.item(row), lane.item_size());
                } else {
                    lane.copy_item(part, lane.item(row));
                }
            }
        }
    }

    /// Removes a row, whose components go to the first spare one. Returns the entity that took its place, if any did.
    #[inline]
    pub fn swap_remove(&mut self, row: usize, version: Version) -> Option<Entity> {
        assert!(row < self.len());
        let last = self.len() - 1;
        // Reading it back from its new place would wait for that to come from memory.
        let moved = self.entities[last];
        self.debug_assert_reclaimed([row, last]);
        for lane in &mut self.lanes {
            // SAFETY: both rows are in use, and so within the capacity.
            unsafe { lane.fill_from(row, last) };
        }
        self.entities.swap_remove(row);
        self.removes += 1;
        if self.has_side_data() {
            self.swap_remove_side(row, last);
        }
        if row == last {
            self.count_if_emptied();
            return None;
        }
        self.swap_removes += 1;
        self.moves.stamp_row(row, version);
        Some(moved)
    }

    /// Asks memory for a row that is in use.
    #[inline]
    pub fn prefetch_row(&self, row: usize) {
        prefetch(self.entities.as_ptr().wrapping_add(row));
        self.lanes.iter().for_each(|lane| prefetch(lane.item(row)));
    }

    /// The lane of this table that holds the same field as `lane` of another.
    #[inline]
    pub(super) fn matching_lane(&mut self, lane: &Lane) -> Option<&mut Lane> {
        let index = self.find(lane.component)?;
        Some(&mut self.lanes[usize::from(index.first_lane) + usize::from(lane.field)])
    }

    #[inline(never)]
    fn swap_remove_side(&mut self, row: usize, last: usize) {
        self.side.iter_mut().for_each(|column| column.swap_remove(row, last));
        self.sparse.iter_mut().for_each(|column| column.swap_remove(row, last));
    }

    /// Whether a row has more to it than its id and lanes.
    #[inline(always)]
    pub(super) fn has_side_data(&self) -> bool {
        self.side.len() | self.sparse.len() != 0
    }
}
