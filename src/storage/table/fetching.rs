//! What must come before the CPU uses or moves rows, since a device may have newer ones.
//!
//! Each of these is one test in a table with no resident lane, and nothing without the `kernels` feature. Those that
//! fetch panic if the device cannot serve them, so they come before an operation changes anything.

#![cfg_attr(not(feature = "kernels"), expect(unused_variables))]

use std::ops::Range;

use super::{ColumnIndex, Table};
use crate::storage::{Entities, Entity, TableId};

impl Table {
    #[inline(always)]
    pub fn is_resident(&self) -> bool {
        cfg_select! {
            feature = "kernels" => self.residency.is_some(),
            _ => false,
        }
    }

    /// Comes before one value of a column that is not sparse is read or written.
    #[inline(always)]
    pub fn fetch_value(&self, index: ColumnIndex, row: usize) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            self.fetch_lanes_at(self.column(index).lanes.clone(), row);
        }
    }

    /// Comes before some lanes of a column that is not sparse are read.
    #[inline(always)]
    pub fn fetch_fields(&self, index: ColumnIndex, fields: Range<usize>) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            let first = usize::from(index.first_lane);
            self.fetch_lanes(first + fields.start..first + fields.end, 0..self.len());
        }
    }

    /// Comes before a row leaves, and the last takes its place.
    #[inline(always)]
    pub fn reclaim_for_removal(&mut self, row: usize) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            self.reclaim_row(row);
        }
    }

    /// The same for as many of the first `entities` as are in this table, whose id is `id`.
    #[inline(always)]
    pub(super) fn reclaim_for_move(&mut self, ids: &Entities, id: TableId, entities: &[Entity]) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            self.reclaim_entities(ids, id, entities);
        }
    }

    /// Comes before the rows from `first` on change places.
    #[inline(always)]
    pub fn reclaim_from(&mut self, first: usize) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            self.fetch_lanes(0..self.lanes.len(), first..self.len());
            self.mark_stale_on_device(first..self.len());
        }
    }

    /// Follows the departure of all the rows from `len` on.
    #[inline(always)]
    pub(super) fn forget_rows_from(&mut self, len: usize) {
        #[cfg(feature = "kernels")]
        if self.is_resident() {
            self.forget_on_device(len);
        }
    }

    /// With debug assertions, panics if the device has a newer value.
    #[inline(always)]
    pub fn debug_assert_fetched(&self, index: ColumnIndex, row: usize) {
        #[cfg(feature = "kernels")]
        if cfg!(debug_assertions) && self.is_resident() {
            self.check_fetched(self.column(index).lanes.clone(), row);
        }
    }

    /// With debug assertions, panics if these rows have not been reclaimed.
    #[inline(always)]
    pub(super) fn debug_assert_reclaimed(&self, rows: [usize; 2]) {
        #[cfg(feature = "kernels")]
        if cfg!(debug_assertions) && self.is_resident() {
            rows.into_iter().for_each(|row| self.check_reclaimed(row));
        }
    }
}
