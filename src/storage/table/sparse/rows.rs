//! What sparse columns do when the rows of their table move. Each method has its like for the other columns.

use std::ops::Range;

use super::SparseColumn;
use crate::storage::table::{ReorderScratch, Table};
use crate::storage::{Lane, Version};

impl SparseColumn {
    /// Puts the last row in the place of `row`. If that had a value that needs dropping, it ends up at `last`.
    ///
    /// # Panics
    /// If a row is past the capacity.
    #[inline]
    pub(in crate::storage::table) fn swap_remove(&mut self, row: usize, last: usize) {
        assert!(row <= last && last < self.holder.capacity);
        let (leaves, arrives) = (self.present.get(row) && self.needs_drop(), self.present.get(last));
        if leaves || arrives {
            // SAFETY: both rows are within the capacity. The bytes are moved untyped, so either may hold no value.
            self.holder.lanes.iter_mut().for_each(|lane| unsafe { lane.fill_from(row, last) });
            self.holder.side.iter_mut().for_each(|column| column.swap_remove(row, last));
        }
        self.present.replace(row, arrives);
        self.present.replace(last, leaves);
    }

    /// Moves the value of a row that has one to `new_row` of another table, which must have none there.
    ///
    /// # Safety
    /// `new_row` must be within the capacity of `target`, and be in use before that changes.
    pub(in crate::storage::table) unsafe fn send(
        &mut self,
        row: usize,
        target: &mut Table,
        new_row: usize,
        version: Version,
    ) {
        if !self.present.replace(row, false) {
            return;
        }
        let index = target.sparse_or_insert(self.component, &self.column().kind, version);
        let to = &mut target.sparse[usize::from(index.sparse)];
        let copy = |(from, to): (&Lane, &Lane)| {
            // SAFETY: the lanes of one component hold the same types. A row whose bit was set is within the capacity,
            // and so is `new_row` within the target's.
            unsafe { from.copy_item(from.item(row), to.item(new_row)) }
        };
        self.holder.lanes.iter().zip(&to.holder.lanes).for_each(copy);
        let ticks = self.holder.side.iter_mut().zip(&mut to.holder.side);
        ticks.for_each(|(from, to)| from.copy_rows(row..row + 1, to, new_row));
        to.present.replace(new_row, true);
    }

    /// Moves the values of the first `len` rows to those of `target` from `first` on, which must have none.
    ///
    /// # Safety
    /// Those rows must be within the capacity of `target`, and be in use before that changes.
    pub(in crate::storage::table) unsafe fn send_all(
        &mut self,
        len: usize,
        target: &mut Table,
        first: usize,
        version: Version,
    ) {
        let mut next = 0;
        while let Some(row) = self.present.first_among(next..len) {
            // SAFETY: the row is below `len`, so the target has room for it, and will count it.
            unsafe { self.send(row, target, first + row, version) };
            next = row + 1;
        }
    }

    /// Makes row `i` what row `order[i]` was. Those before `first` stay where they are.
    ///
    /// # Safety
    /// `order` must name every row of the outer table exactly once.
    pub(in crate::storage::table) unsafe fn reorder(
        &mut self,
        order: &[u32],
        first: usize,
        scratch: &mut ReorderScratch,
    ) {
        if self.present.first_among(first..order.len()).is_some() {
            // SAFETY: the holder has room for the rows of the outer table, each of which `order` names once.
            unsafe { self.holder.reorder_columns(order, first, scratch) };
            self.present.reorder(order, first, &mut scratch.presence);
        }
    }

    /// Takes note that `rows` have become spare. The values that need dropping stay until they are dropped.
    pub(in crate::storage::table) fn truncate(&mut self, rows: Range<usize>) {
        if !self.needs_drop() {
            self.present.clear(rows);
        }
    }
}
