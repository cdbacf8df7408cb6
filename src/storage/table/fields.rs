//! One field of one row, for code that does not know the component's type.

use std::any::Any;

use super::{ColumnIndex, Table};
use crate::storage::Now;

impl Table {
    /// What one lane of a column holds at `row`.
    ///
    /// # Safety
    /// `index` must come from this table. Its column must hold a value at `row`, which nothing writes while the result
    /// lives.
    pub unsafe fn field(&self, index: ColumnIndex, lane: usize, row: usize) -> &dyn Any {
        // SAFETY: the pointer is to an aligned item that is initialised, has the lane's type and has no writer.
        unsafe { &*self.field_pointer(index, lane, row) }
    }

    /// The same for writing. It stamps the lane, and counts the component as changed.
    ///
    /// # Safety
    /// `index` must come from this table. Its column must hold a value at `row`, and no tick later than `now`.
    pub unsafe fn field_mut(&mut self, index: ColumnIndex, lane: usize, row: usize, now: Now) -> &mut dyn Any {
        let field = self.field_pointer(index, lane, row);
        self.set_ticks(index, row..row + 1, now.tick, false);
        self.lanes[self.column(index).lanes.clone()][lane].versions.stamp_row(row, now.version);
        // SAFETY: the pointer is to an aligned item that is initialised and has the lane's type, and the table is
        // borrowed exclusively.
        unsafe { &mut *field }
    }

    fn field_pointer(&self, index: ColumnIndex, lane: usize, row: usize) -> *mut dyn Any {
        self.fetch_value(index, row);
        let column = self.column(index);
        (column.kind.fields[lane].as_any)(self.lanes[column.lanes.clone()][lane].item(row))
    }
}
