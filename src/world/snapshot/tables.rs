//! Saving and restoring the rows, and with them which entities are alive and where.

use super::columns::{Bench, twin_for_snapshot};
use super::{Workshop, WorldSnapshot};
use crate::storage::{Table, TableId};
use crate::world::{Components, World};

pub(super) fn is_cosmetic(table: &Table) -> bool {
    table.has(Components::COSMETIC)
}

impl World {
    pub(super) fn save_tables(&mut self, saved: &mut WorldSnapshot, workshop: &mut Workshop) {
        let (transfer, Workshop { benches, reassigned, .. }) = (saved.transfer(false, self.now), workshop);
        let new_tables = self.tables.iter_from(saved.tables.len());
        saved.tables.extend(new_tables.map(|(_, table)| twin_for_snapshot(table, &self.components)));
        saved.order.clear();
        saved.order.extend(self.tables.listed().filter(|(_, table)| !is_cosmetic(table)).map(|(id, _)| id));

        reassigned.start(&self.entities);
        for (((id, table), twin), bench) in self.tables.iter_from(0).zip(&mut saved.tables).zip(benches) {
            if is_at_stake(table, twin) {
                twin.match_capacity(table);
                // SAFETY: the three belong together, and the world is borrowed exclusively.
                unsafe {
                    bench.stage(table, twin, false);
                    bench.commit(table, twin, transfer, id, reassigned);
                }
            }
        }
        self.entities.save(&mut saved.ids, transfer, reassigned);
    }

    pub(super) fn stage_tables(&mut self, saved: &WorldSnapshot, workshop: &mut Workshop) {
        self.for_each_twin(saved, &mut workshop.benches, |world, id, twin, bench| {
            let table = &mut world.tables[id];
            table.reserve(twin.len().saturating_sub(table.len()));
            // SAFETY: the three belong together, and a snapshot is written only through `&mut`.
            unsafe { bench.stage(twin, table, true) };
        });
    }

    /// The tables must have been staged. This does not unwind.
    pub(super) fn restore_tables(&mut self, saved: &WorldSnapshot, workshop: &mut Workshop) {
        let (transfer, Workshop { benches, reassigned, .. }) = (saved.transfer(true, self.now), workshop);
        self.for_each_twin(saved, benches, |world, _, twin, bench| {
            bench.keep_transients(twin, &world.entities, &mut world.tables);
        });

        reassigned.start(&self.entities);
        self.for_each_twin(saved, benches, |world, id, twin, bench| {
            // SAFETY: these were staged.
            unsafe { bench.commit(twin, &mut world.tables[id], transfer, id, reassigned) };
        });
        self.entities.restore(&saved.ids, transfer, reassigned);
        reassigned.reattach_side_data(&self.entities, &mut self.tables);

        if self.tables.relist(&saved.order, is_cosmetic) {
            // An edge would lead to a table without listing it.
            self.edges = Default::default();
        }
    }

    /// Shows `each` the tables that a restore may change, with their twins and benches.
    fn for_each_twin(
        &mut self,
        saved: &WorldSnapshot,
        benches: &mut [Bench],
        mut each: impl FnMut(&mut Self, TableId, &Table, &mut Bench),
    ) {
        for (id, bench) in self.tables.ids().zip(benches) {
            let stand_in;
            let twin = match saved.tables.get(id.index()) {
                Some(twin) => twin,
                None if self.tables[id].is_empty() || is_cosmetic(&self.tables[id]) => continue,
                None => {
                    stand_in = twin_for_snapshot(&self.tables[id], &self.components);
                    &stand_in
                }
            };
            if is_at_stake(&self.tables[id], twin) {
                each(self, id, twin, bench);
            }
        }
    }
}

fn is_at_stake(table: &Table, twin: &Table) -> bool {
    !(is_cosmetic(table) || table.is_empty() && twin.is_empty())
}
