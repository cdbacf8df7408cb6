//! Changes to whole tables at once. The queries that pick the tables call these.

use super::edges::RemoveEdge;
use super::lifecycle::Departure;
use crate::storage::{Entity, FirstPanic, Location, Realm, TableId, clear_sparse};
use crate::world::bundle::realm_of;
use crate::world::{Bundle, Component, EntityError, World};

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

    /// Gives a clone of `bundle` to the first `len` entities of a table.
    /// The caller must be holding reactions.
    pub(crate) fn insert_into_table<B: Bundle + Clone>(
        &mut self,
        source: TableId,
        len: usize,
        bundle: &B,
    ) -> Result<(), EntityError> {
        let edge = self.table_edges.insert::<B>(source, &mut self.components, &mut self.tables);
        let whole = len == self.tables[source].len();
        let Some(edge) = edge.filter(|edge| whole && edge.target != source && !edge.replaces_any) else {
            return self.with_entity_list(|world, entities| {
                entities.extend(&world.tables[source].entities()[..len]);
                // Every entity gets its turn, even after one has been refused or has panicked.
                let mut panics = FirstPanic::default();
                let insert = |&entity: &Entity| panics.attempt(|| world.insert(entity, bundle.clone()));
                let outcome = entities.iter().filter_map(insert).fold(Ok(()), Result::and);
                panics.resume();
                outcome
            });
        };

        let (target, now) = (edge.target, self.now);
        #[cfg(feature = "kernels")]
        self.tables.fetch_for_move(source, target);
        self.tables.receiving(target);
        let [from, to] = self.tables.pair_mut(source, target);
        to.reserve_for(from);
        let mut panics = FirstPanic::default();
        // SAFETY: the edge is for `B` and `to`, which has `len` spare rows.
        let written = unsafe { edge.write_spare((0..len).map(|_| bundle.clone()), to, now.tick, &mut panics) };
        if written == len {
            // SAFETY: there is room, and the new columns have been written.
            unsafe { self.move_table(source, target) };
        } else {
            // SAFETY: a clone panicked, and these are the ones before it.
            unsafe { to.drop_spare(written, |id| !from.has(id), &mut panics) };
        }
        panics.resume();
        Ok(())
    }

    /// Drops the `T` of every entity of a table that has it. The caller must be holding reactions.
    pub(crate) fn remove_from_table<T: Component>(&mut self, source: TableId) {
        if realm_of::<T>() == Realm::Simulation
            && let Some(edge) = self.table_edges.remove::<T>(source, &self.components, &mut self.tables)
        {
            self.remove_along(source, edge);
        }
    }

    fn remove_along(&mut self, source: TableId, RemoveEdge { target, component, watched, .. }: RemoveEdge) {
        #[cfg(feature = "kernels")]
        self.tables.fetch_for_move(source, target);
        self.tables.receiving(target);
        let [from, to] = self.tables.pair_mut(source, target);
        to.reserve_for(from);
        let len = from.len();

        let mut panics = FirstPanic::default();
        if watched {
            for row in 0..len {
                let entity = self.tables[source].entities()[row];
                self.report_departure(entity, source, Departure::Removal(component), &mut panics);
            }
        }
        // SAFETY: there is room, and the target has no new column.
        unsafe { self.move_table(source, target) };
        // SAFETY: the move left this column's `len` values in the spare rows.
        unsafe { self.tables[source].drop_spare(len, |id| id == component, &mut panics) };
        panics.resume();
    }

    /// # Safety
    /// - The target must have a spare row for each row of the source.
    /// - The columns that only it has must be written in those before anything reads them or unwinds.
    unsafe fn move_table(&mut self, source: TableId, target: TableId) {
        let [from, to] = self.tables.pair_mut(source, target);
        let (first, realm) = (to.len(), to.realm());
        // SAFETY: the target has the room, and the caller sees to its new columns. `swap_tables` raises the epoch.
        unsafe { from.move_all(to, self.now.version) };
        if first == 0 { self.entities.swap_tables(realm, source, target) } else { self.relocate_rows(target, first) }
    }

    /// Sorts a table by a comparison of two of its rows. Equal rows keep their order.
    pub(crate) fn sort_table(
        &mut self,
        table: TableId,
        mut compare: impl FnMut(&Self, usize, usize) -> std::cmp::Ordering,
    ) {
        let mut order = std::mem::take(&mut self.buffers.order);
        order.clear();
        order.extend(0..self.tables[table].len() as u32);
        // The stable sort would allocate.
        order.sort_unstable_by(|&a, &b| compare(self, a as usize, b as usize).then(a.cmp(&b)));
        // SAFETY: `order` named each row once, and sorting only permutes it, whatever the comparison does.
        let first = unsafe { self.tables[table].reorder(&order, &mut self.buffers.reorder, self.now.version) };
        self.relocate_rows(table, first);
        self.buffers.order = order;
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

    fn relocate_rows(&mut self, table: TableId, first: usize) {
        for (row, &entity) in self.tables[table].entities().iter().enumerate().skip(first) {
            self.entities.relocate(entity, Location::new(table, row));
        }
    }

    fn entity_at(&self, location: Location) -> Entity {
        self.tables[location.table].entities()[location.row()]
    }
}
