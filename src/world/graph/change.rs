//! Adding and removing edges, and what despawning and cloning do to them.

use super::Edge;
use super::registry::GraphId;
use super::store::{CopiedSource, Dependent, Store};
use super::typed::Graph;
use crate::storage::{Entity, FirstPanic, LocalMap, Realm};
use crate::world::{BlockCommands, Commands, EntityError, World};

impl World {
    /// Adds an [`Edge`] after all others. If it is there already, it gets this value and keeps its place.
    ///
    /// # Errors
    /// If either entity is not alive, or only `target` is cosmetic. A symmetric edge is refused if only one is.
    #[inline]
    pub fn insert_edge<E: Edge>(&mut self, source: Entity, target: Entity, edge: E) -> Result<(), EntityError> {
        self.locate(source)?;
        self.locate(target)?;
        Graph::<E>::check_realms(source, target)?;
        self.edges_mut().0.graph_of(source).insert(source, target, edge);
        Ok(())
    }

    /// Removes an [`Edge`] and returns its value, if it is there. Both entities stay, whatever the type's options.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(stoa::Edge, Clone, Debug, PartialEq)]
    /// struct Owes(u32);
    ///
    /// let mut world = World::new();
    /// let [ann, bob] = [(); 2].map(|()| world.spawn(()));
    /// world.insert_edge(ann, bob, Owes(5))?;
    /// assert_eq!(world.remove_edge::<Owes>(bob, ann), None);
    /// assert_eq!(world.remove_edge::<Owes>(ann, bob), Some(Owes(5)));
    /// # Ok::<(), EntityError>(())
    /// ```
    #[inline]
    pub fn remove_edge<E: Edge>(&mut self, source: Entity, target: Entity) -> Option<E> {
        let id = self.graphs.id::<E>()?;
        Store::of_mut(self.graphs.store(id)).graph_of(source).remove(source, target)
    }

    /// Ends the edges of an entity that is being despawned, and queues the despawns that follow from that.
    pub(in crate::world) fn detach_edges(&mut self, entity: Entity, panics: &mut FirstPanic) {
        for position in 0..self.graphs.order.len() {
            let id = self.graphs.order[position];
            if !entity.is_cosmetic() {
                self.detach_in(id, Realm::Simulation, entity, panics);
            }
            self.detach_in(id, Realm::Cosmetic, entity, panics);
        }
    }

    pub(super) fn detach_in(&mut self, id: GraphId, realm: Realm, entity: Entity, panics: &mut FirstPanic) {
        if self.graphs.store(id).slab(realm).len() == 0 {
            return;
        }
        let mut dependents = std::mem::take(&mut self.graphs.dependents);
        self.graphs.store(id).detach(entity, realm, &mut dependents, panics);
        for Dependent { entity, unless } in dependents.drain(..) {
            self.reaction_commands().queue(move |world| {
                let slab = world.graphs.store(id).slab(realm);
                if unless.is_none_or(|side| slab.neighbours(entity, side).len() == 0) {
                    // It may have ended by another path.
                    _ = world.despawn(entity);
                }
            });
        }
        self.graphs.dependents = dependents;
    }

    /// Gives each copy the edges that its original is the source of. `copy_of` may put a copy in a target's place.
    /// All those entities must be alive.
    pub(in crate::world) fn copy_edges(
        &mut self,
        sources: impl Iterator<Item = CopiedSource> + Clone,
        copy_of: &dyn Fn(usize, Entity) -> Option<Entity>,
    ) {
        self.graphs.iter_mut().for_each(|store| store.copy_edges(&mut sources.clone(), copy_of));
    }

    /// [`copy_edges`](Self::copy_edges) for clones.
    pub(in crate::world) fn clone_edges(&mut self, originals: &[Entity], copies: &LocalMap<Entity, Entity>) {
        let source = |&original| CopiedSource { original, copy: copies[&original], scope: 0, rank: 0 };
        self.copy_edges(originals.iter().map(source), &|_, original| copies.get(&original).copied());
    }

    /// Despawns a copy that could not be completed. Nothing that it has been given an edge to ends with it.
    pub(in crate::world) fn discard_copy(&mut self, copy: Entity, panics: &mut FirstPanic) {
        self.graphs.iter_mut().for_each(|store| store.detach(copy, copy.realm(), &mut Vec::new(), panics));
        panics.catch(|| _ = self.despawn(copy));
    }
}

macro_rules! edge_commands {
    ($commands:ident) => {
        impl $commands<'_> {
            /// Queues [`World::insert_edge`].
            #[inline]
            pub fn insert_edge<E: Edge>(&mut self, source: Entity, target: Entity, edge: E) {
                self.queue(move |world| {
                    let outcome = world.insert_edge(source, target, edge);
                    world.deferred.skipped.record(outcome);
                });
            }

            /// Queues [`World::remove_edge`].
            #[inline]
            pub fn remove_edge<E: Edge>(&mut self, source: Entity, target: Entity) {
                self.queue(move |world| drop(world.remove_edge::<E>(source, target)));
            }
        }
    };
}
edge_commands!(Commands);
edge_commands!(BlockCommands);
