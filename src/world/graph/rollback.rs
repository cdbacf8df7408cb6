//! Edges in snapshots. A graph that may have changed is copied whole, and a restore leaves the cosmetic ones alone.

use super::registry::GraphId;
use super::store::AnyStore;
use crate::storage::{FirstPanic, Realm};
use crate::world::World;

/// A copy of each of the simulation's graphs: a snapshot's, or the spares in which a restore builds.
#[derive(Default)]
pub struct GraphCopies {
    /// By id.
    copies: Vec<Box<dyn AnyStore>>,
    /// Those that a restore has built.
    staged: Vec<GraphId>,
}

impl GraphCopies {
    pub fn iter(&self) -> impl Iterator<Item = &dyn AnyStore> {
        self.copies.iter().map(|copy| &**copy)
    }

    /// Empties them, and keeps the memory.
    pub fn clear(&mut self, panics: &mut FirstPanic) {
        self.staged.clear();
        self.copies.iter_mut().for_each(|copy| copy.clear(panics));
    }

    /// Adds a graph from a file. These must be for `world`.
    #[cfg(feature = "serde")]
    pub fn insert<E: super::Edge>(&mut self, world: &mut World, graph: super::Graph<E>) {
        let id = world.register_edge::<E>();
        self.catch_up(world);
        *super::store::Store::of_mut(&mut *self.copies[id.0]).simulation_mut() = graph;
    }

    fn catch_up(&mut self, world: &World) {
        let known = self.copies.len();
        self.copies.extend(world.edge_stores().skip(known).map(AnyStore::empty));
    }
}

impl World {
    pub(in crate::world) fn save_edges(&mut self, saved: &mut GraphCopies) {
        saved.catch_up(self);
        let now = self.now.version;
        self.graphs.iter_mut().zip(&mut saved.copies).for_each(|(store, copy)| store.save(&mut **copy, now));
    }

    pub(in crate::world) fn stage_edges(&self, saved: &GraphCopies, spares: &mut GraphCopies) {
        spares.catch_up(self);
        for (id, store) in self.edge_stores().enumerate() {
            if store.stage(saved.copies.get(id).map(|copy| &**copy), &mut *spares.copies[id]) {
                spares.staged.push(GraphId(id));
            }
        }
    }

    /// Swaps in what was staged, and ends the cosmetic edges to entities that the restore has taken away.
    pub(in crate::world) fn adopt_edges(&mut self, spares: &mut GraphCopies, panics: &mut FirstPanic) {
        for &id in &spares.staged {
            self.graphs.store(id).swap(&mut *spares.copies[id.0]);
        }
        for position in 0..self.graphs.order.len() {
            let id = self.graphs.order[position];
            self.with_entity_list(|world, dead| {
                // A gap may add one that has no edges, which does no harm.
                let targets = world.graphs.store(id).slab(Realm::Cosmetic).pairs().map(|(_, target)| target);
                dead.extend(targets.filter(|&target| world.entities.locate(target).is_none()));
                dead.iter().for_each(|&target| world.detach_in(id, Realm::Cosmetic, target, panics));
            });
        }
    }
}
