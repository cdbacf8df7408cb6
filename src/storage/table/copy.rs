//! Copying a table to its *twin*, which is the table that a snapshot keeps its rows in, and back.

use std::ops::ControlFlow;
use std::ptr;

use super::{ColumnIndex, Table};
use crate::storage::reassigned::ReassignedRow;
use crate::storage::{BLOCK_ROWS, Column, ColumnType, Entity, Now, ReassignedRows, TableId, runs_of_blocks};

/// One copy between a world and a snapshot.
#[derive(Clone, Copy)]
pub struct Transfer {
    /// Whether the world is the target. It is the world's stamps that tell what has changed.
    pub restores: bool,
    /// When the two were last equal.
    pub synced: Now,
    pub now: Now,
}

/// How many ids are compared at once. They fill a cache line.
const IDS_AT_ONCE: usize = 8;

impl Table {
    /// An empty table with the columns that `kind` gives a type for.
    pub fn twin(&self, kind: impl Fn(&Column) -> Option<ColumnType>) -> Self {
        Self::new(self.columns.iter().filter_map(|column| Some((column.component, kind(column)?))).collect())
    }

    /// Grows to fit the rows of `model`, and returns by how many rows.
    ///
    /// Where that is not far more than the rows need, it takes the model's capacity. It then grows only when the model
    /// does, and the two can swap memory.
    pub fn make_room_for(&mut self, model: &Self) -> usize {
        self.make_room(model.len(), model)
    }

    /// [`make_room_for`](Self::make_room_for), for any number of rows that `model` has the capacity for.
    pub fn make_room(&mut self, rows: usize, model: &Self) -> usize {
        const SMALL_BYTES: usize = 4096;
        let old = self.capacity;
        if old < model.capacity {
            if model.capacity <= (2 * rows).max(SMALL_BYTES / model.row_bytes()) {
                self.set_capacity(model.capacity);
            } else if old < rows {
                self.set_capacity(rows + rows / 2);
            }
        }
        self.capacity - old
    }

    /// Gives this table the rows of its twin `source`, copying only the blocks that may differ.
    ///
    /// The columns that `staged` has are not copied. They swap values with it, which leaves their
    /// old values in its spare rows. A column that has no lanes here is passed over. The rows that get
    /// another entity are added to `reassigned`, as those of table `id`.
    ///
    /// # Safety
    /// - One of the two must be the other's twin.
    /// - This table must have the capacity for the rows of `source`, and nothing may be writing that.
    /// - `staged` must have no rows, and the capacity for those of either table. In each of its columns that has lanes
    ///   here, its spare rows must hold a value for each row of `source`.
    /// - The other columns must be of `Copy` types.
    /// - The sparse columns must be as [`copy_sparse_from`](Self::copy_sparse_from) needs them.
    pub unsafe fn copy_from(
        &mut self,
        source: &Self,
        staged: &mut Self,
        transfer: Transfer,
        id: TableId,
        reassigned: &mut ReassignedRows,
    ) {
        let Transfer { restores, synced, now } = transfer;
        let (had, len) = (self.len(), source.len());
        #[cfg(feature = "kernels")]
        self.discard_device_writes(now.version);
        self.forget_rows_from(len);
        if !self.sparse.is_empty() {
            // SAFETY: the two are twins with the columns and room that it needs, `source` has no writer, and the rows
            // are counted below.
            unsafe { self.copy_sparse_from(source, staged, transfer) };
        }
        let moves = if restores { &self.moves } else { &source.moves };
        // Rows that leave a table's end stamp nothing.
        let moved = |row: usize| len.min(row + BLOCK_ROWS) > had || moves.of_row(row) > synced.version;

        if !staged.lanes.is_empty() {
            self.raise_epoch();
        }
        if cfg!(debug_assertions) && source.is_resident() {
            let saved = self.columns.iter().filter(|column| !column.lanes.is_empty());
            for index in saved.filter_map(|column| source.find(column.component)) {
                (0..len).step_by(BLOCK_ROWS).for_each(|row| source.debug_assert_fetched(index, row));
            }
        }
        for (column, original) in self.columns.iter_mut().zip(&source.columns) {
            let lanes = self.lanes[column.lanes.clone()].iter_mut();
            if let Some(index) = staged.find(column.component) {
                for (lane, fresh) in lanes.zip(&mut staged.lanes[usize::from(index.first_lane)..]) {
                    if !lane.try_swap_memory(fresh) {
                        let bytes = had.max(len) * lane.item_size();
                        // SAFETY: both lanes have room for so many rows of one type, in separate memory. The swap is
                        // untyped, so it may move uninitialised bytes.
                        unsafe { ptr::swap_nonoverlapping(lane.item(0), fresh.item(0), bytes) };
                    }
                    lane.versions.stamp_rows(0..len, now.version);
                }
            } else {
                for (to, from) in lanes.zip(&source.lanes[original.lanes.clone()]) {
                    let versions = if restores { &to.versions } else { &from.versions };
                    for rows in runs_of_blocks(len, |row| moved(row) || versions.of_row(row) > synced.version) {
                        let bytes = rows.len() * to.item_size();
                        // SAFETY: both lanes have room for `len` rows of one `Copy` type, in separate memory, and
                        // `from` has no writer.
                        unsafe { ptr::copy_nonoverlapping(from.item(rows.start), to.item(rows.start), bytes) };
                        to.versions.stamp_rows(rows, now.version);
                    }
                }
            }
        }
        for (column, original) in self.side.iter_mut().zip(&source.side) {
            // SAFETY: `original` is part of `source`, which has no writer.
            unsafe { column.copy_from(original, len, transfer, moved) };
        }

        // What snapshots leave out stays with its entity, so every reassigned row must be seen.
        let mut side = std::mem::take(&mut self.side);
        let mut in_view = Self::view_bits(&mut side);
        self.copy_ids(source, transfer, |change| {
            let flow = reassigned.push(id, change);
            let Some(bits) = &mut in_view else { return flow };
            if bits.get(change.row) {
                bits.set(change.row, false);
                reassigned.were_in_view.extend(change.old);
            }
            ControlFlow::Continue(())
        });
        self.side = side;
        self.count_if_emptied();
    }

    fn copy_ids(
        &mut self,
        source: &Self,
        Transfer { restores, synced, now }: Transfer,
        mut report: impl FnMut(ReassignedRow) -> ControlFlow<()>,
    ) {
        let (had, len) = (self.len(), source.len());
        let (shared, moves) = (had.min(len), if restores { &self.moves } else { &source.moves });
        let mut flow = (shared..had.max(len)).try_for_each(|row| {
            let [old, new] = [&self.entities, &source.entities].map(|ids| ids.get(row).copied());
            report(ReassignedRow { row, old, new })
        });
        for first in (0..shared).step_by(BLOCK_ROWS).filter(|&row| moves.of_row(row) > synced.version) {
            let rows = first..shared.min(first + BLOCK_ROWS);
            let (to, from) = (&mut self.entities[rows.clone()], &source.entities[rows]);
            if flow.is_continue() {
                flow = report_differences(first, to, from, &mut report);
            }
            to.copy_from_slice(from);
            self.moves.stamp_row(first, now.version);
        }
        self.entities.truncate(len);
        self.entities.extend_from_slice(&source.entities[shared..]);
        if len > had {
            self.moves.stamp_rows(had..len, now.version);
        }
    }

    /// Swaps a row's component with the same component of `other_row` in another table.
    ///
    /// # Safety
    /// Both rows must be within their tables' capacities, and hold a value of that component.
    pub unsafe fn swap_value(&mut self, index: ColumnIndex, row: usize, other: &mut Self, other_row: usize) {
        for lane in &self.lanes[self.column(index).lanes.clone()] {
            let matching = other.matching_lane(lane).expect("both tables have the component");
            // SAFETY: both rows are within their lanes, which hold one type in separate memory.
            unsafe { ptr::swap_nonoverlapping(lane.item(row), matching.item(other_row), lane.item_size()) };
        }
    }
}

/// Reports the ids that differ among those of the rows from `first` on. Most often few do.
fn report_differences(
    first: usize,
    old: &[Entity],
    new: &[Entity],
    report: &mut impl FnMut(ReassignedRow) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for (line, (old, new)) in old.chunks(IDS_AT_ONCE).zip(new.chunks(IDS_AT_ONCE)).enumerate() {
        if old.iter().zip(new).fold(0, |bits, (old, new)| bits | (old.to_bits() ^ new.to_bits())) == 0 {
            continue;
        }
        for (row, (&old, &new)) in (first + line * IDS_AT_ONCE..).zip(old.iter().zip(new)) {
            if old != new {
                report(ReassignedRow { row, old: Some(old), new: Some(new) })?;
            }
        }
    }
    ControlFlow::Continue(())
}
