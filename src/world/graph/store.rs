//! The edges of one type in both realms, and what can be done to them without knowing the type.

use std::any::{Any, type_name};

use super::slab::{Side, Slab};
use super::typed::Graph;
use super::{Cleanup, Edge};
use crate::storage::{Entity, FirstPanic, Realm, Version};
use crate::world::{Checksum, Digest};

pub struct Store<E: Edge> {
    /// By [`Realm`].
    pub graphs: [Graph<E>; 2],
    /// Empty between operations.
    copies: Vec<EdgeCopy<E>>,
}

struct EdgeCopy<E> {
    order: (usize, usize, usize),
    pair: [Entity; 2],
    value: E,
}

/// An entity whose edges another is to get.
#[derive(Clone, Copy)]
pub struct CopiedSource {
    pub original: Entity,
    pub copy: Entity,
    /// Is passed to the function that finds the copy of a target.
    pub scope: usize,
    /// The edges of a higher rank are inserted later, and so win.
    pub rank: usize,
}

/// An entity that is to be despawned, because one that it had an edge with has been.
#[derive(Clone, Copy)]
pub struct Dependent {
    pub entity: Entity,
    /// It stays if it has edges on this side by then.
    pub unless: Option<Side>,
}

/// A [`Store`] of any type. Wherever two meet, they are of one type.
pub trait AnyStore: Any + Send + Sync {
    fn name(&self) -> &'static str;

    /// The name of each field, and whether the checksum covers it.
    fn coverage(&self) -> &'static [(&'static str, bool)];

    fn slab(&self, realm: Realm) -> &Slab;

    /// Shows `each` the source, the target and the checksum of every edge of a realm, in order.
    fn for_each(&self, realm: Realm, each: &mut dyn FnMut(Entity, Entity, u64));

    /// The checksum of the simulation's edges, if it has any.
    fn checksum(&self) -> Option<u64>;

    /// Ends the edges of an entity in one realm's graph.
    fn detach(&mut self, entity: Entity, realm: Realm, dependents: &mut Vec<Dependent>, panics: &mut FirstPanic);

    /// Gives each copy the edges that its original is the source of, in their order.
    fn copy_edges(
        &mut self,
        sources: &mut dyn Iterator<Item = CopiedSource>,
        copy_of: &dyn Fn(usize, Entity) -> Option<Entity>,
    );

    fn shrink_to_fit(&mut self);

    fn empty(&self) -> Box<dyn AnyStore>;

    // The rest concern only the simulation's graph.

    #[cfg(feature = "serde")]
    fn graph(&self) -> &dyn Any;

    fn save(&mut self, copy: &mut dyn AnyStore, now: Version);

    /// Builds in the empty `spare` what this is to become, unless it is that already. Returns whether it did.
    fn stage(&self, copy: Option<&dyn AnyStore>, spare: &mut dyn AnyStore) -> bool;

    fn swap(&mut self, other: &mut dyn AnyStore);

    fn clear(&mut self, panics: &mut FirstPanic);
}

const FILED: &str = "a store is filed under its type";

impl<E: Edge> Store<E> {
    pub const EMPTY: &'static Self = &Self::new();

    pub const fn new() -> Self {
        Self { graphs: [Graph::new(), Graph::new()], copies: Vec::new() }
    }

    #[inline]
    pub fn of(any: &dyn AnyStore) -> &Self {
        (any as &dyn Any).downcast_ref().expect(FILED)
    }

    #[inline]
    pub fn of_mut(any: &mut dyn AnyStore) -> &mut Self {
        (any as &mut dyn Any).downcast_mut().expect(FILED)
    }

    /// The graph that holds the edges from `source`.
    #[inline]
    pub fn graph_of(&mut self, source: Entity) -> &mut Graph<E> {
        &mut self.graphs[source.realm() as usize]
    }

    pub fn simulation(&self) -> &Graph<E> {
        &self.graphs[Realm::Simulation as usize]
    }

    pub fn simulation_mut(&mut self) -> &mut Graph<E> {
        &mut self.graphs[Realm::Simulation as usize]
    }
}

impl<E: Edge> AnyStore for Store<E> {
    fn name(&self) -> &'static str {
        type_name::<E>()
    }

    fn coverage(&self) -> &'static [(&'static str, bool)] {
        E::SNAPSHOT_INFO.coverage
    }

    fn slab(&self, realm: Realm) -> &Slab {
        &self.graphs[realm as usize].slab
    }

    fn for_each(&self, realm: Realm, each: &mut dyn FnMut(Entity, Entity, u64)) {
        self.graphs[realm as usize].iter().for_each(|edge| each(edge.0, edge.1, checksum_of(edge)));
    }

    fn checksum(&self) -> Option<u64> {
        (self.simulation().slab.len() > 0).then(|| {
            Digest::made_by(|digest| {
                E::SNAPSHOT_INFO.name.feed(digest);
                self.simulation().iter().for_each(|edge| checksum_of(edge).feed(digest));
            })
        })
    }

    fn detach(&mut self, entity: Entity, realm: Realm, dependents: &mut Vec<Dependent>, panics: &mut FirstPanic) {
        let sides = [
            (Side::Outgoing, Side::Incoming, E::RULES.on_source_despawn),
            (Side::Incoming, Side::Outgoing, E::RULES.on_target_despawn),
        ];
        for (side, their_side, cleanup) in sides {
            while let Some((other, value)) = self.graphs[realm as usize].remove_first(entity, side) {
                // What is only for show ends nothing in the simulation.
                if cleanup != Cleanup::Keep && other.realm() == realm {
                    let unless = (cleanup == Cleanup::DespawnIfLast).then_some(their_side);
                    dependents.push(Dependent { entity: other, unless });
                }
                panics.catch(|| drop(value));
            }
        }
    }

    fn copy_edges(
        &mut self,
        sources: &mut dyn Iterator<Item = CopiedSource>,
        copy_of: &dyn Fn(usize, Entity) -> Option<Entity>,
    ) {
        let mut copies = std::mem::take(&mut self.copies);
        for CopiedSource { original, copy, scope, rank } in sources {
            let graph = &self.graphs[original.realm() as usize];
            for other in graph.slab.neighbours(original, Side::Outgoing) {
                let pair = match copy_of(scope, other.entity) {
                    // A symmetric edge between two originals comes up twice.
                    Some(_) if other.is_source => continue,
                    Some(target) => [copy, target],
                    // The original keeps its only partner.
                    None if E::RULES.symmetric && E::RULES.exclusive => continue,
                    None if other.is_source => [other.entity, copy],
                    None => [copy, other.entity],
                };
                if Graph::<E>::check_realms(pair[0], pair[1]).is_ok() {
                    let value = graph.values[other.edge].clone().expect("a listed edge has a value");
                    copies.push(EdgeCopy { order: (rank, other.edge, copies.len()), pair, value });
                }
            }
        }
        copies.sort_unstable_by_key(|copy| copy.order);
        for EdgeCopy { pair: [source, target], value, .. } in copies.drain(..) {
            self.graph_of(source).insert(source, target, value);
        }
        self.copies = copies;
    }

    fn shrink_to_fit(&mut self) {
        self.graphs.iter_mut().for_each(Graph::shrink_to_fit);
        self.copies = Vec::new();
    }

    fn empty(&self) -> Box<dyn AnyStore> {
        Box::new(Self::new())
    }

    #[cfg(feature = "serde")]
    fn graph(&self) -> &dyn Any {
        self.simulation()
    }

    fn save(&mut self, copy: &mut dyn AnyStore, now: Version) {
        let (graph, copy) = (self.simulation_mut(), Self::of_mut(copy).simulation_mut());
        // Any other value may be changed through `&`, which leaves no trace, so its graph never gets a version.
        let is_plain = E::SNAPSHOT_INFO.copy.is_some() || size_of::<E>() == 0;
        if !is_plain || copy.version != Some(*graph.version.get_or_insert(now)) {
            if graph.is_oversized() {
                graph.shrink_to_fit();
            }
            copy.copy_from(graph);
            if copy.is_oversized() {
                copy.shrink_to_fit();
            }
        }
    }

    fn stage(&self, copy: Option<&dyn AnyStore>, spare: &mut dyn AnyStore) -> bool {
        let Some(copy) = copy.map(|copy| Self::of(copy).simulation()) else { return self.simulation().slab.len() > 0 };
        let differs = copy.version.is_none() || copy.version != self.simulation().version;
        if differs {
            Self::of_mut(spare).simulation_mut().copy_from(copy);
        }
        differs
    }

    fn swap(&mut self, other: &mut dyn AnyStore) {
        std::mem::swap(self.simulation_mut(), Self::of_mut(other).simulation_mut());
    }

    fn clear(&mut self, panics: &mut FirstPanic) {
        self.simulation_mut().clear(panics);
    }
}

fn checksum_of<E: Edge>((source, target, value): (Entity, Entity, &E)) -> u64 {
    Digest::made_by(|digest| {
        (source, target).feed(digest);
        (E::SNAPSHOT_INFO.feed)(value, digest);
    })
}
