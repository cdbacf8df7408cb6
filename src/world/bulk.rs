//! Changes to whole tables at once. The queries that pick the tables call these.

use super::bundle::realm_of;
use super::edges::RemoveEdge;
use super::lifecycle::Departure;
use super::{Bundle, Component, EntityError, World};
use crate::storage::{Entity, FirstPanic, Location, Realm, TableId, clear_sparse};

impl World {
    /// Ends the entities and their descendants, and returns how many that was. Those that are not
    /// alive are passed over.
    ///
    /// Unlike [`despawn`](Self::despawn) it keeps the order of the rows that remain, at the cost of
    /// shifting them.
    pub fn despawn_batch(&mut self, entities: impl IntoIterator<Item = Entity>) -> usize {
        let mut doomed = std::mem::take(&mut self.scratch.locations);
        doomed.clear();
        doomed.extend(entities.into_iter().filter_map(|entity| self.entities.locate(entity)));
        self.add_dependents(&mut doomed);
        doomed.sort_unstable_by_key(|location| (self.tables.place(location.table), location.row()));
        doomed.dedup();

        let mut panics = FirstPanic::default();
        for &location in &doomed {
            if self.despawns_are_watched(location.table) {
                self.report_departure(self.entity_at(location), location.table, Departure::Despawn, &mut panics);
            }
        }
        for rows in doomed.chunk_by(|a, b| a.table == b.table) {
            self.remove_rows(rows, &mut panics);
        }
        let count = doomed.len();
        self.scratch.locations = doomed;
        self.conclude(panics);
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
        let edge = self.edges.insert::<B>(source, &mut self.components, &mut self.tables);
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
            && let Some(edge) = self.edges.remove::<T>(source, &self.components, &mut self.tables)
        {
            self.remove_along(source, edge);
        }
    }

    fn remove_along(&mut self, source: TableId, RemoveEdge { target, component, watched, .. }: RemoveEdge) {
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
        // SAFETY: the move parked this column.
        unsafe { self.tables[source].drop_spare(len, |id| id == component, &mut panics) };
        panics.resume();
    }

    /// # Safety
    /// As for [`Table::move_all`](crate::storage::Table::move_all).
    unsafe fn move_table(&mut self, source: TableId, target: TableId) {
        let [from, to] = self.tables.pair_mut(source, target);
        let first = to.len();
        // SAFETY: the caller's promise.
        unsafe { from.move_all(to, self.now.version) };
        if first == 0 { self.entities.swap_tables(source, target) } else { self.relocate_rows(target, first) }
    }

    /// Sorts a table by a comparison of two of its rows. Equal rows keep their order.
    pub(crate) fn sort_table(
        &mut self,
        table: TableId,
        mut compare: impl FnMut(&Self, usize, usize) -> std::cmp::Ordering,
    ) {
        let mut order = std::mem::take(&mut self.scratch.order);
        order.clear();
        order.extend(0..self.tables[table].len() as u32);
        // The stable sort would allocate.
        order.sort_unstable_by(|&a, &b| compare(self, a as usize, b as usize).then(a.cmp(&b)));
        // SAFETY: sorting only permutes, whatever the comparison does.
        let first = unsafe { self.tables[table].reorder(&order, &mut self.scratch.reorder, self.now.version) };
        self.relocate_rows(table, first);
        self.scratch.order = order;
    }

    fn add_dependents(&mut self, doomed: &mut Vec<Location>) {
        if self.relations.is_empty() {
            return;
        }
        // Two relations together can form a cycle, and many paths can lead to one entity.
        let mut seen = std::mem::take(&mut self.scratch.copies);
        let mut next = 0;
        while let Some(&location) = doomed.get(next) {
            for dependent in self.relations.dependents(self.entity_at(location)) {
                if seen.insert(dependent, dependent).is_none() {
                    doomed.extend(self.entities.locate(dependent));
                }
            }
            next += 1;
        }
        clear_sparse(&mut seen, doomed.iter().map(|&location| self.entity_at(location)));
        self.scratch.copies = seen;
    }

    /// Removes sorted, distinct rows of one table.
    fn remove_rows(&mut self, doomed: &[Location], panics: &mut FirstPanic) {
        let id = doomed[0].table;
        let table = &mut self.tables[id];
        doomed.iter().for_each(|location| self.entities.free(table.entities()[location.row()]));

        let survivors = table.len() - doomed.len();
        if doomed[0].row() < survivors {
            let doomed_rows = || doomed.iter().map(|location| location.row() as u32);
            let mut upcoming = doomed_rows().peekable();
            let order = &mut self.scratch.order;
            order.clear();
            order.extend((0..table.len() as u32).filter(|row| upcoming.next_if_eq(row).is_none()));
            order.extend(doomed_rows());
            // SAFETY: each row is either a survivor or doomed.
            unsafe { table.reorder(order, &mut self.scratch.reorder, self.now.version) };
        }
        table.truncate(survivors);
        self.relocate_rows(id, doomed[0].row());
        // SAFETY: those rows were just parked.
        unsafe { self.tables[id].drop_spare(doomed.len(), |_| true, panics) };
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
