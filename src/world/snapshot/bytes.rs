//! Estimates the memory of a snapshot.

use super::WorldSnapshot;
use crate::storage::Realm;

/// What notes where one entity is.
const SLOT_BYTES: usize = 12;

/// An edge's ends and links, and its share of the maps that find it.
const EDGE_BYTES: usize = 96;

impl WorldSnapshot {
    pub fn bytes(&self) -> usize {
        let mut bytes = self.tables.bytes;
        for table in self.tables.occupied() {
            bytes += table.len() * SLOT_BYTES;
            for column in table.occupied_columns() {
                // SAFETY: these are the column's methods, and a snapshot is written only through `&mut`.
                bytes += unsafe { self.methods(column.component).heap_bytes(table, column) };
            }
        }
        let resources = self.resources.iter().map(|(methods, value)| methods.bytes(value));
        let edges = self.graphs.iter().map(|store| store.slab(Realm::Simulation).len() * EDGE_BYTES);
        bytes + resources.chain(edges).chain(self.indexes.iter().map(|index| index.bytes())).sum::<usize>()
    }
}
