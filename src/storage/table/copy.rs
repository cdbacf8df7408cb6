//! Making a table equal to its twin in a snapshot, or the twin equal to it.

use std::ops::ControlFlow;
use std::ptr;

use super::{ColumnIndex, Table};
use crate::storage::{BLOCK_ROWS, Column, ColumnType, Entity, Now, ReassignedRow, runs_of_blocks};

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

    /// Takes on the capacity of `model`, or as near to it as the rows allow.
    pub fn match_capacity(&mut self, model: &Self) {
        let capacity = model.capacity.max(self.len());
        if self.capacity != capacity {
            self.set_capacity(capacity);
        }
    }

    /// Gives this table the rows of its twin `source`, copying only the blocks that may differ.
    ///
    /// The columns that `staged` has are not copied. They swap memory with it, which leaves their
    /// old values parked there. A column that has no lanes here is passed over. `displaced` is shown
    /// each row that changes hands, until it breaks. It must not unwind, and must see to the bits of `in_view`.
    ///
    /// # Safety
    /// There must be room for the rows. `staged` must have the same capacity and no rows, and a
    /// parked value for each new row in each column that is swapped. The other columns must be
    /// `Copy`, and nothing may be writing `source`.
    pub unsafe fn copy_from(
        &mut self,
        source: &Self,
        staged: &mut Self,
        transfer: Transfer,
        displaced: impl FnMut(ReassignedRow) -> ControlFlow<()>,
    ) {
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
        self.copy_ids(source, transfer, displaced);
    }

    fn copy_ids(
        &mut self,
        source: &Self,
        Transfer { restores, synced, now }: Transfer,
        mut displaced: impl FnMut(ReassignedRow) -> ControlFlow<()>,
    ) {
        let (had, len) = (self.len(), source.len());
        let (shared, moves) = (had.min(len), if restores { &self.moves } else { &source.moves });
        let mut flow = (shared..had.max(len)).try_for_each(|row| {
            let [old, new] = [&self.entities, &source.entities].map(|ids| ids.get(row).copied());
            displaced(ReassignedRow { row, old, new })
        });
        for first in (0..shared).step_by(BLOCK_ROWS).filter(|&row| moves.of_row(row) > synced.version) {
            let rows = first..shared.min(first + BLOCK_ROWS);
            let (to, from) = (&mut self.entities[rows.clone()], &source.entities[rows]);
            if flow.is_continue() {
                flow = report_differences(first, to, from, &mut displaced);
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
    /// Both rows must be within the capacities, and hold values.
    pub unsafe fn swap_value(&mut self, index: ColumnIndex, row: usize, other: &mut Self, other_row: usize) {
        for lane in &self.lanes[self.column(index).lanes.clone()] {
            let twin = other.matching_lane(lane).expect("both tables have the component");
            // SAFETY: the caller's promise, and twin lanes hold one type in separate memory.
            unsafe { ptr::swap_nonoverlapping(lane.item(row), twin.item(other_row), lane.item_size()) };
        }
    }
}

/// Reports the ids that differ among those of the rows from `first` on. Most often few do.
fn report_differences(
    first: usize,
    old: &[Entity],
    new: &[Entity],
    displaced: &mut impl FnMut(ReassignedRow) -> ControlFlow<()>,
) -> ControlFlow<()> {
    for (line, (old, new)) in old.chunks(IDS_AT_ONCE).zip(new.chunks(IDS_AT_ONCE)).enumerate() {
        if old.iter().zip(new).fold(0, |bits, (old, new)| bits | (old.to_bits() ^ new.to_bits())) == 0 {
            continue;
        }
        for (row, (&old, &new)) in (first + line * IDS_AT_ONCE..).zip(old.iter().zip(new)) {
            if old != new {
                displaced(ReassignedRow { row, old: Some(old), new: Some(new) })?;
            }
        }
    }
    ControlFlow::Continue(())
}
