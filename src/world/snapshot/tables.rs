//! Saving and restoring the rows, and with them which entities are alive and where.
//!
//! Both take time and memory only for the tables that have rows on one side or the other.

use super::staged::{StagedColumns, twin_for_snapshot};
use super::{SnapshotScratch, WorldSnapshot};
use crate::storage::{FirstPanic, LocalMap, Realm, SavedOrder, Table, TableId};
use crate::world::World;

/// About what a table takes before it has any row.
const TABLE_BYTES: usize = 2048;

/// The simulation's tables, as a snapshot holds them.
#[derive(Default)]
pub(super) struct SavedTables {
    /// One that has been emptied is kept, for its memory.
    twins: LocalMap<TableId, Table>,
    /// The tables that have rows, in the order that queries visit them.
    occupied: Vec<TableId>,
    order: SavedOrder,
    /// The memory of the twins, used or not.
    pub bytes: usize,
}

impl SavedTables {
    /// `twins` must have rows, and be in `order`.
    #[cfg(feature = "serde")]
    pub fn new(twins: Vec<(TableId, Table)>, order: SavedOrder) -> Self {
        let bytes = twins.iter().map(|(_, twin)| twin.capacity() * twin.row_bytes() + TABLE_BYTES).sum();
        Self { occupied: twins.iter().map(|(id, _)| *id).collect(), twins: twins.into_iter().collect(), order, bytes }
    }

    #[cfg(feature = "serde")]
    pub fn twin(&self, id: TableId) -> Option<&Table> {
        self.twins.get(&id)
    }

    pub fn occupied(&self) -> impl Iterator<Item = &Table> {
        self.occupied.iter().map(|id| &self.twins[id])
    }

    /// Whether these hold far more memory than the world now needs. Below that, keeping it spares allocations.
    pub fn are_oversized_for(&self, world: &World) -> bool {
        const SLACK: usize = 256 << 10;
        let needed = || world.simulation_tables().map(|table| table.len() * table.row_bytes() + TABLE_BYTES);
        self.bytes > SLACK && self.bytes - SLACK > needed().sum::<usize>().saturating_mul(4)
    }
}

/// What a world keeps for the tables that have been part of a transfer.
#[derive(Default)]
pub(super) struct TableScratch {
    /// Those of the present transfer.
    involved: Vec<TableId>,
    staged: LocalMap<TableId, StagedColumns>,
    /// These stand for the twins that a snapshot lacks.
    empty_twins: LocalMap<TableId, Table>,
}

impl TableScratch {
    /// Drops the values that a transfer has left here.
    pub fn clear(&mut self, panics: &mut FirstPanic) {
        for id in self.involved.drain(..) {
            self.staged.get_mut(&id).into_iter().for_each(|staged| staged.clear(panics));
        }
    }

    fn for_each_staged(&mut self, saved: &SavedTables, mut each: impl FnMut(TableId, &Table, &mut StagedColumns)) {
        for id in &self.involved {
            let twin = saved.twins.get(id).unwrap_or_else(|| &self.empty_twins[id]);
            each(*id, twin, self.staged.get_mut(id).expect("it was made for staging"));
        }
    }
}

impl World {
    /// The tables that have simulation entities, in the order that queries visit them.
    pub(crate) fn simulation_tables(&self) -> impl Iterator<Item = &Table> {
        self.occupied_ids().map(|id| &self.tables[id])
    }

    pub(super) fn save_tables(&mut self, saved: &mut WorldSnapshot, scratch: &mut SnapshotScratch) {
        let (transfer, SnapshotScratch { tables: scratch, reassigned, .. }) =
            (saved.transfer(false, self.now), scratch);
        let SavedTables { twins, occupied, order, bytes } = &mut saved.tables;
        self.involve_tables(occupied, scratch);
        occupied.clear();
        occupied.extend(self.occupied_ids());
        self.tables.save_order(order);

        self.entities.begin_save(&saved.ids, reassigned);
        for &id in &scratch.involved {
            let table = &self.tables[id];
            let twin = twins.entry(id).or_insert_with(|| {
                *bytes += TABLE_BYTES;
                twin_for_snapshot(table, &self.components)
            });
            let row_bytes = twin.row_bytes();
            *bytes += twin.make_room_for(table) * row_bytes;
            let staged = scratch.staged.get_mut(&id).expect("it was made for staging");
            // SAFETY: `twin` and `staged` were made for `table`, the last transfer cleared `staged`, staging comes just
            // before the commit, and the world is borrowed exclusively.
            unsafe {
                staged.stage(table, twin, &self.components, transfer);
                staged.commit(table, twin, transfer, id, reassigned);
            }
            // It may have got sparse columns.
            *bytes += twin.capacity() * (twin.row_bytes() - row_bytes);
        }
        self.entities.save(&mut saved.ids, reassigned);
    }

    pub(super) fn stage_tables(&mut self, saved: &WorldSnapshot, scratch: &mut TableScratch) {
        self.involve_tables(&saved.tables.occupied, scratch);
        for &id in scratch.involved.iter().filter(|id| !saved.tables.twins.contains_key(id)) {
            scratch.empty_twins.entry(id).or_insert_with(|| twin_for_snapshot(&self.tables[id], &self.components));
        }
        let transfer = saved.transfer(true, self.now);
        scratch.for_each_staged(&saved.tables, |id, twin, staged| {
            let table = &mut self.tables[id];
            table.reserve(twin.len().saturating_sub(table.len()));
            // SAFETY: `twin` and `staged` were made for `table`, the last transfer cleared `staged`, and a snapshot is
            // written only through `&mut`.
            unsafe { staged.stage(twin, table, &self.components, transfer) };
        });
    }

    /// The tables must have been staged. This does not unwind.
    pub(super) fn restore_tables(&mut self, saved: &WorldSnapshot, scratch: &mut SnapshotScratch) {
        let (transfer, SnapshotScratch { tables: scratch, reassigned, .. }) = (saved.transfer(true, self.now), scratch);
        scratch.for_each_staged(&saved.tables, |_, twin, staged| {
            // SAFETY: `stage_tables` staged this pair for this world, and the commit is below.
            unsafe { staged.keep_transients(twin, &self.components, &self.entities, &mut self.tables) };
        });

        self.entities.begin_restore(&saved.ids, reassigned);
        scratch.for_each_staged(&saved.tables, |id, twin, staged| {
            // SAFETY: `stage_tables` staged the same pairs, no row has come or gone since, and the snapshot is shared.
            unsafe { staged.commit(twin, &mut self.tables[id], transfer, id, reassigned) };
        });
        self.entities.restore(&saved.ids, reassigned);
        reassigned.reattach_side_data(&self.entities, &mut self.tables);
        self.tables.restore_order(&saved.tables.order, &saved.tables.occupied);
    }

    /// Lists, once each, the tables that have rows in the world or are `occupied` in a snapshot.
    fn involve_tables(&self, occupied: &[TableId], scratch: &mut TableScratch) {
        let emptied = occupied.iter().copied().filter(|&id| self.tables[id].is_empty());
        scratch.involved.extend(self.occupied_ids().chain(emptied));
        for &id in &scratch.involved {
            scratch.staged.entry(id).or_insert_with(|| StagedColumns::new(&self.tables[id], &self.components));
        }
    }

    fn occupied_ids(&self) -> impl Iterator<Item = TableId> {
        let tables = self.tables.listed().filter(|(_, table)| !table.is_empty() && table.realm() == Realm::Simulation);
        tables.map(|(id, _)| id)
    }
}
