//! The checksum of a world or a snapshot.
//!
//! Columns, resources, indexes and types of edge are summed, because their order follows from ids and type names.

use super::{ColumnMethods, WorldSnapshot};
use crate::storage::{ComponentId, Realm, Table, cold_sort_by_key};
use crate::world::graph::AnyStore;
use crate::world::index::AnyIndex;
use crate::world::{Checksum, Digest, World};

impl World {
    /// A hash of the simulation's state, for telling whether two runs agree.
    ///
    /// It covers the ids and the order of the entities, their components, the order of siblings and
    /// of entities that share a key, the edges in their order, and the resources.
    /// It leaves out cosmetic entities, transient
    /// types, [uncovered fields](Self::uncovered_by_checksum), `Local`s, events and change ticks.
    ///
    /// It is the same in every run and build, at any thread count and SIMD level, and whether or not
    /// a component is split. All NaNs count as one value, and so do the two zeroes.
    pub fn checksum(&self) -> u64 {
        #[cfg(feature = "kernels")]
        self.fetch_simulation();
        let methods = |component| &self.components[component].methods;
        // SAFETY: those are the methods of these tables, and columns are only written through `&mut World`.
        let tables = unsafe { of_tables(self.simulation_tables(), methods) };
        let resources = self.simulation_resources().filter_map(|(methods, value)| methods.checksum(value));
        combine(tables, resources.chain(self.edge_stores().filter_map(AnyStore::checksum)), self.indexes())
    }

    /// The fields that are in the simulation now but not in its [checksum](Self::checksum), sorted.
    ///
    /// Their types lack [`Checksum`]. Snapshots hold them all the same.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component)]
    /// struct Trap { damage: u32, effect: fn() }
    ///
    /// let mut world = World::new();
    /// world.spawn(Trap { damage: 3, effect: || println!("snap") });
    /// assert!(world.uncovered_by_checksum()[0].ends_with("Trap.effect"));
    /// ```
    pub fn uncovered_by_checksum(&self) -> Vec<String> {
        let columns = self.simulation_tables().flat_map(Table::occupied_columns);
        let components = columns.map(|column| (column.kind.name, self.components[column.component].methods.coverage));
        let resources = self.simulation_resources().map(|(methods, _)| (methods.name, methods.coverage));
        let edges = self.edge_stores().filter(|store| store.slab(Realm::Simulation).len() > 0);
        let edges = edges.map(|store| (store.name(), store.coverage()));
        let mut uncovered = Vec::from_iter(components.chain(resources).chain(edges).flat_map(|(name, coverage)| {
            coverage.iter().filter(|(_, covered)| !covered).map(move |(field, _)| format!("{name}{field}"))
        }));
        cold_sort_by_key(&mut uncovered, String::clone);
        uncovered.dedup();
        uncovered
    }
}

impl WorldSnapshot {
    pub fn checksum(&self) -> u64 {
        // SAFETY: those are the methods of these tables, and a snapshot is written only through `&mut`.
        let tables = unsafe { of_tables(self.tables.occupied(), |component| self.methods(component)) };
        let resources = self.resources.iter().filter_map(|(methods, value)| methods.checksum(value));
        combine(tables, resources.chain(self.graphs.iter().filter_map(AnyStore::checksum)), self.indexes.iter())
    }

    pub(super) fn methods(&self, component: ComponentId) -> &ColumnMethods {
        &self.columns[component.0 as usize]
    }
}

/// # Safety
/// `methods` must give those of the tables' components, and nothing may be writing the tables.
unsafe fn of_tables<'a>(
    tables: impl Iterator<Item = &'a Table>,
    methods: impl Fn(ComponentId) -> &'a ColumnMethods,
) -> u64 {
    Digest::made_by(|digest| {
        for table in tables {
            let columns = table.occupied_columns().map(|column| (column, methods(column.component)));
            let columns = columns.filter(|(_, methods)| !methods.is_transient()).map(|(column, methods)| {
                // SAFETY: these are the column's methods, it is not transient, and the table has no writer.
                Digest::of(&(methods.name, unsafe { methods.checksum(table, column, 0..table.len()) }))
            });
            (table.entities(), Digest::unordered(columns)).feed(digest);
        }
    })
}

fn combine<'a>(
    tables: u64,
    resources: impl Iterator<Item = u64>,
    indexes: impl Iterator<Item = &'a dyn AnyIndex>,
) -> u64 {
    let mut neighbours = 0_u64;
    for index in indexes {
        index.for_each_neighbour(&mut |pair| neighbours = neighbours.wrapping_add(Digest::of(&pair)));
    }
    Digest::of(&(tables, Digest::unordered(resources), neighbours))
}
