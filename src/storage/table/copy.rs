//! Making a table equal to its twin in a snapshot, or the twin equal to it.

use std::ptr;

use super::{ColumnIndex, Table};
use crate::storage::{BLOCK_ROWS, Column, ColumnType, Now, Version, runs_of_blocks};

/// One copy between a world and a snapshot.
#[derive(Clone, Copy)]
pub struct Transfer {
    /// Whether the world is the target. It is the world's stamps that tell what has changed.
    pub restores: bool,
    /// When the two were last equal.
    pub synced: Now,
    pub now: Now,
}

impl Table {
    /// An empty table with the columns that `kind` gives a type for.
    pub fn twin(&self, kind: impl Fn(&Column) -> Option<ColumnType>) -> Self {
        Self::new(self.columns.iter().filter_map(|column| Some((column.component, kind(column)?))).collect())
    }

    /// Takes on the capacity of `model`, or as near to it as the rows allow.
    pub fn match_capacity(&mut self, model: &Self) {
        let capacity = model.capacity.max(self.len());
        if self.capacity != capacity {
            self.set_capacity(capacity);
        }
    }

    /// Shows `each` the rows at which this table and its twin `saved` have different entities, or only one has any.
    pub fn for_each_displaced_row(&self, saved: &Self, synced: Version, each: impl FnMut(usize)) {
        let shared = self.len().min(saved.len());
        let moved = runs_of_blocks(shared, |row| self.moves.of_row(row) > synced).flatten();
        let displaced = moved.filter(|&row| self.entities[row] != saved.entities[row]);
        displaced.chain(shared..self.len().max(saved.len())).for_each(each);
    }

    /// Gives this table the rows of its twin `source`, copying only the blocks that may differ.
    ///
    /// The columns that `staged` has are not copied. They trade memory with it, which leaves their
    /// old values parked there. A column that has no lanes here is passed over.
    ///
    /// # Safety
    /// There must be room for the rows. `staged` must have the same capacity and no rows, and a
    /// parked value for each new row in each column that is traded. The other columns must be
    /// `Copy`, and nothing may be writing `source`.
    pub unsafe fn copy_from(&mut self, source: &Self, staged: &mut Self, transfer: Transfer) {
        let Transfer { restores, synced, now } = transfer;
        let (had, len) = (self.len(), source.len());
        let moves = if restores { &self.moves } else { &source.moves };
        // Rows that leave a table's end stamp nothing.
        let moved = |row: usize| len.min(row + BLOCK_ROWS) > had || moves.of_row(row) > synced.version;

        for (column, original) in self.columns.iter_mut().zip(&source.columns) {
            let lanes = self.lanes[column.lanes.clone()].iter_mut();
            if let Some(index) = staged.find(column.component) {
                for (lane, fresh) in lanes.zip(&mut staged.lanes[usize::from(index.first_lane)..]) {
                    assert!(lane.try_swap_memory(fresh));
                    lane.versions.stamp_rows(0..len, now.version);
                }
            } else {
                for (to, from) in lanes.zip(&source.lanes[original.lanes.clone()]) {
                    let versions = if restores { &to.versions } else { &from.versions };
                    for rows in runs_of_blocks(len, |row| moved(row) || versions.of_row(row) > synced.version) {
                        let bytes = rows.len() * to.item_size();
                        // SAFETY: the caller's promise, and twin lanes hold one type in separate memory.
                        unsafe { ptr::copy_nonoverlapping(from.item(rows.start), to.item(rows.start), bytes) };
                        to.versions.stamp_rows(rows, now.version);
                    }
                }
            }
            if let Some((to, from)) = column.ticks.as_mut().zip(original.ticks.as_ref()) {
                for (to, from) in to.lanes_mut().into_iter().zip([&from.added, &from.changed]) {
                    // SAFETY: the caller's promise.
                    unsafe { to.copy_from(from, len, transfer, moved) };
                }
            }
        }

        self.entities.truncate(len);
        self.in_view.truncate(len);
        for rows in runs_of_blocks(len, moved) {
            let (kept, added) = source.entities[rows.clone()].split_at(had.min(rows.end).saturating_sub(rows.start));
            self.entities[rows.start..][..kept.len()].copy_from_slice(kept);
            self.entities.extend_from_slice(added);
            self.moves.stamp_rows(rows, now.version);
        }
    }

    /// Swaps a row's component with the same component of `other_row` in another table.
    ///
    /// # Safety
    /// Both rows must be within the capacities, and hold values.
    pub unsafe fn swap_value(&mut self, index: ColumnIndex, row: usize, other: &mut Self, other_row: usize) {
        for lane in &self.lanes[self.column(index).lanes.clone()] {
            let twin = other.twin_of(lane).expect("both tables have the component");
            // SAFETY: the caller's promise, and twin lanes hold one type in separate memory.
            unsafe { ptr::swap_nonoverlapping(lane.item(row), twin.item(other_row), lane.item_size()) };
        }
    }
}
