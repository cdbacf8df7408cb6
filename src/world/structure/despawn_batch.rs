//! Despawns many entities at once, with one pass over each table.

use super::lifecycle::Departure;
use crate::storage::{Entity, FirstPanic, Location, clear_sparse};
use crate::world::World;

impl World {
    /// Ends the entities and their descendants, and returns how many that was. Those that are not
    /// alive are passed over.
    ///
    /// Unlike [`despawn`](Self::despawn) it keeps the order of the rows that remain, at the cost of
    /// shifting them.
    pub fn despawn_batch(&mut self, entities: impl IntoIterator<Item = Entity>) -> usize {
        let mut despawned = std::mem::take(&mut self.buffers.locations);
        despawned.clear();
        despawned.extend(entities.into_iter().filter_map(|entity| self.entities.locate(entity)));
        self.add_dependents(&mut despawned);
        despawned.sort_unstable_by_key(|location| (self.tables.place(location.table), location.row()));
        despawned.dedup();
        #[cfg(feature = "kernels")]
        self.fetch_for_shift(&despawned);

        let mut panics = FirstPanic::default();
        for &location in &despawned {
            if self.despawns_are_watched(location.table) {
                self.report_departure(self.entity_at(location), location.table, Departure::Despawn, &mut panics);
            }
        }
        for rows in despawned.chunk_by(|a, b| a.table == b.table) {
            self.remove_rows(rows, &mut panics);
        }
        let count = despawned.len();
        self.buffers.locations = despawned;
        self.finish_operation(panics);
        count
    }

    fn add_dependents(&mut self, despawned: &mut Vec<Location>) {
        if self.relations.is_empty() {
            return;
        }
        // Two relations together can form a cycle, and many paths can lead to one entity.
        let mut seen = std::mem::take(&mut self.buffers.copies);
        let mut next = 0;
        while let Some(&location) = despawned.get(next) {
            for dependent in self.relations.dependents(self.entity_at(location)) {
                if seen.insert(dependent, dependent).is_none() {
                    despawned.extend(self.entities.locate(dependent));
                }
            }
            next += 1;
        }
        clear_sparse(&mut seen, despawned.iter().map(|&location| self.entity_at(location)));
        self.buffers.copies = seen;
    }

    /// Removes sorted, distinct rows of one table.
    fn remove_rows(&mut self, despawned: &[Location], panics: &mut FirstPanic) {
        let id = despawned[0].table;
        let table = &mut self.tables[id];
        despawned.iter().for_each(|location| self.entities.free(table.entities()[location.row()]));

        let survivors = table.len() - despawned.len();
        if despawned[0].row() < survivors {
            let doomed_rows = || despawned.iter().map(|location| location.row() as u32);
            let mut upcoming = doomed_rows().peekable();
            let order = &mut self.buffers.order;
            order.clear();
            order.extend((0..table.len() as u32).filter(|row| upcoming.next_if_eq(row).is_none()));
            order.extend(doomed_rows());
            // SAFETY: `order` names each row once, as either a survivor or one that is despawned.
            unsafe { table.reorder(order, &mut self.buffers.reorder, self.now.version) };
        }
        table.truncate(survivors);
        self.relocate_rows(id, despawned[0].row());
        // SAFETY: `truncate` just left so many whole rows in the spare ones.
        unsafe { self.tables[id].drop_spare(despawned.len(), |_| true, panics) };
    }

    fn entity_at(&self, location: Location) -> Entity {
        self.tables[location.table].entities()[location.row()]
    }
}
