//! Saving and restoring the rows, and with them which entities are alive and where.

use super::staged::{StagedColumns, twin_for_snapshot};
use super::{SnapshotScratch, WorldSnapshot};
use crate::storage::{Table, TableId};
use crate::world::{Components, World};

pub(super) fn is_cosmetic(table: &Table) -> bool {
    table.has(Components::COSMETIC)
}

impl World {
    pub(super) fn save_tables(&mut self, saved: &mut WorldSnapshot, scratch: &mut SnapshotScratch) {
        let (transfer, SnapshotScratch { staged_tables, reassigned, .. }) = (saved.transfer(false, self.now), scratch);
        let new_tables = self.tables.iter_from(saved.tables.len());
        saved.tables.extend(new_tables.map(|(_, table)| twin_for_snapshot(table, &self.components)));
        saved.order.clear();
        saved.order.extend(self.tables.listed().filter(|(_, table)| !is_cosmetic(table)).map(|(id, _)| id));

        reassigned.start(&self.entities);
        for (((id, table), twin), staged) in self.tables.iter_from(0).zip(&mut saved.tables).zip(staged_tables) {
            if needs_copy(table, twin) {
                twin.match_capacity(table);
                // SAFETY: `twin` and `staged` were made for `table`, staging comes just before the commit, and the
                // world is borrowed exclusively.
                unsafe {
                    staged.stage(table, twin, false);
                    staged.commit(table, twin, transfer, id, reassigned);
                }
            }
        }
        self.entities.save(&mut saved.ids, transfer, reassigned);
    }

    pub(super) fn stage_tables(&mut self, saved: &WorldSnapshot, scratch: &mut SnapshotScratch) {
        self.for_each_twin(saved, &mut scratch.staged_tables, |world, id, twin, staged| {
            let table = &mut world.tables[id];
            table.reserve(twin.len().saturating_sub(table.len()));
            // SAFETY: `twin` and `staged` were made for `table`, and a snapshot is written only through `&mut`.
            unsafe { staged.stage(twin, table, true) };
        });
    }

    /// The tables must have been staged. This does not unwind.
    pub(super) fn restore_tables(&mut self, saved: &WorldSnapshot, scratch: &mut SnapshotScratch) {
        let (transfer, SnapshotScratch { staged_tables, reassigned, .. }) = (saved.transfer(true, self.now), scratch);
        self.for_each_twin(saved, staged_tables, |world, _, twin, staged| {
            staged.keep_transients(twin, &world.entities, &mut world.tables);
        });

        reassigned.start(&self.entities);
        self.for_each_twin(saved, staged_tables, |world, id, twin, staged| {
            // SAFETY: `stage_tables` staged the same pairs, no row has come or gone since, and the snapshot is shared.
            unsafe { staged.commit(twin, &mut world.tables[id], transfer, id, reassigned) };
        });
        self.entities.restore(&saved.ids, transfer, reassigned);
        reassigned.reattach_side_data(&self.entities, &mut self.tables);

        if self.tables.relist(&saved.order, is_cosmetic) {
            // An edge would lead to a table without listing it.
            self.edges = Default::default();
        }
    }

    /// Shows `each` the tables that a restore may change, with their twins and staged columns.
    fn for_each_twin(
        &mut self,
        saved: &WorldSnapshot,
        staged_tables: &mut [StagedColumns],
        mut each: impl FnMut(&mut Self, TableId, &Table, &mut StagedColumns),
    ) {
        for (id, staged) in self.tables.ids().zip(staged_tables) {
            let empty_twin;
            let twin = match saved.tables.get(id.index()) {
                Some(twin) => twin,
                None if self.tables[id].is_empty() || is_cosmetic(&self.tables[id]) => continue,
                None => {
                    empty_twin = twin_for_snapshot(&self.tables[id], &self.components);
                    &empty_twin
                }
            };
            if needs_copy(&self.tables[id], twin) {
                each(self, id, twin, staged);
            }
        }
    }
}

fn needs_copy(table: &Table, twin: &Table) -> bool {
    !(is_cosmetic(table) || table.is_empty() && twin.is_empty())
}
