//! Clones that are made before a snapshot or a restore changes anything, so that a panic leaves both sides whole.

use super::sparse;
use crate::storage::{Column, ColumnType, Entities, FirstPanic, ReassignedRows, Table, TableId, Tables, Transfer};
use crate::world::Components;
use crate::world::component::{ColumnMethods, CopyMethod};

/// An empty table for a snapshot to keep the rows of `table` in.
pub(super) fn twin_for_snapshot(table: &Table, components: &Components) -> Table {
    table.twin(|column| Some(kind_in_snapshot(column.kind, &components[column.component].methods)))
}

/// A snapshot has no lanes for a transient component.
pub(super) fn kind_in_snapshot(kind: ColumnType, methods: &ColumnMethods) -> ColumnType {
    if methods.is_transient() { ColumnType { fields: &[], drop: None, ..kind } } else { kind }
}

/// Where the values of one table that are not plain bytes wait: the new ones to go in, and then the old to be dropped.
pub(super) struct StagedColumns {
    /// It has no rows, and holds the values in its spare ones.
    values: Table,
    /// For each column of `values`, how it is copied and how many values it holds.
    columns: Vec<(CopyMethod, usize)>,
}

impl StagedColumns {
    pub fn new(table: &Table, components: &Components) -> Self {
        let copy = |column: &Column| components[column.component].methods.copy;
        let values = table.twin(|column| {
            (!matches!(copy(column), CopyMethod::Bytes)).then_some(ColumnType { tracked: false, ..column.kind })
        });
        let columns = values.columns().iter().map(|column| (copy(column), 0)).collect();
        Self { values, columns }
    }

    /// Makes the values that `target` needs to become a copy of `source`. This is all that runs the user's code.
    ///
    /// # Safety
    /// - The table that this was made for must be `target` if it restores, and `source` if not. The other must be
    ///   its twin, and `components` those of its world.
    /// - Nothing may be writing `source`, and this must have been [cleared](Self::clear) since it was last staged.
    pub unsafe fn stage(&mut self, source: &Table, target: &mut Table, components: &Components, transfer: Transfer) {
        assert!(source.len() <= target.capacity());
        if !self.columns.is_empty() {
            self.values.make_room(source.len().max(target.len()), target);
        }
        // SAFETY: the two are twins, `source` has no writer, and `clear` has emptied `values` since the last transfer.
        unsafe { sparse::stage(source, target, &mut self.values, components, transfer) };
        for (position, (copy, filled)) in self.columns.iter_mut().enumerate() {
            let component = self.values.columns()[position].component;
            match *copy {
                CopyMethod::Transient(_) if !transfer.restores => {}
                // SAFETY: `fill` is for this component, `values` has room for the rows of `source`, and that has no
                // writer.
                CopyMethod::Cloned(fill) | CopyMethod::Transient(fill) => unsafe {
                    fill(source, &mut self.values, component, filled)
                },
                CopyMethod::Bytes | CopyMethod::Impossible => assert!(source.is_empty(), "a component is not `Clone`"),
            }
        }
    }

    /// Swaps the fresh transient values that were staged for `source` for those that its entities have now.
    ///
    /// # Safety
    /// A restore from `source` must have been staged and not yet committed, for the world of `entities` and `tables`.
    pub unsafe fn keep_transients(
        &mut self,
        source: &Table,
        components: &Components,
        entities: &Entities,
        tables: &mut Tables,
    ) {
        // SAFETY: a restore from `source` has been staged for this world, and not yet committed.
        unsafe { sparse::keep_transients(source, &mut self.values, components, entities, tables) };
        for (position, &(copy, filled)) in self.columns.iter().enumerate() {
            let (CopyMethod::Transient(_), component) = (copy, self.values.columns()[position].component) else {
                continue;
            };
            for (row, &entity) in source.entities()[..filled].iter().enumerate() {
                if let Some(location) = entities.locate(entity)
                    && let Some(column) = tables[location.table].find(component)
                {
                    // SAFETY: the one row is in use, and the other has been filled.
                    unsafe { tables[location.table].swap_value(column, location.row(), &mut self.values, row) };
                }
            }
        }
    }

    /// Makes `target` a copy of `source`, without unwinding.
    ///
    /// # Safety
    /// - The same two must have been [staged](Self::stage) in full, in the direction of `transfer`.
    /// - No row may have come or gone since, and nothing may be writing `source`.
    pub unsafe fn commit(
        &mut self,
        source: &Table,
        target: &mut Table,
        transfer: Transfer,
        id: TableId,
        reassigned: &mut ReassignedRows,
    ) {
        for (copy, filled) in &mut self.columns {
            if transfer.restores || !matches!(copy, CopyMethod::Transient(_)) {
                *filled = target.len();
            }
        }
        // SAFETY: `stage` checked the capacity, and made room in and filled `values`, which has every column that is not
        // `Copy`.
        unsafe { target.copy_from(source, &mut self.values, transfer, id, reassigned) };
    }

    pub fn clear(&mut self, panics: &mut FirstPanic) {
        for (position, (_, filled)) in self.columns.iter_mut().enumerate().filter(|(_, (_, filled))| *filled > 0) {
            let component = self.values.columns()[position].component;
            // SAFETY: the column holds so many values, which nothing else owns.
            unsafe { self.values.drop_spare(std::mem::take(filled), |id| id == component, panics) };
        }
        self.values.drop_spare_sparse(usize::MAX, &|_| true, panics);
    }
}
