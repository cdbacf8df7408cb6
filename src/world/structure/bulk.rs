//! Changes to whole tables at once. The queries that pick the tables call these.

use super::edges::RemoveEdge;
use super::lifecycle::Departure;
use crate::storage::{Entity, FirstPanic, Location, Realm, Table, TableId, Tables};
use crate::world::bundle::realm_of;
use crate::world::{Bundle, Component, EntityError, World};

impl World {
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
        let [from, to] = prepare_move(&mut self.tables, source, target);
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
        let [from, _] = prepare_move(&mut self.tables, source, target);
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

    pub(super) fn relocate_rows(&mut self, table: TableId, first: usize) {
        for (row, &entity) in self.tables[table].entities().iter().enumerate().skip(first) {
            self.entities.relocate(entity, Location::new(table, row));
        }
    }
}

/// Gives `target` room for every row of `source`, and returns the two.
#[inline]
fn prepare_move(tables: &mut Tables, source: TableId, target: TableId) -> [&mut Table; 2] {
    #[cfg(feature = "kernels")]
    tables.fetch_for_move(source, target);
    tables.receiving(target);
    let [from, to] = tables.pair_mut(source, target);
    to.reserve_for(from);
    [from, to]
}
