//! The types of edge that a world has met.

use std::any::TypeId;
use std::marker::PhantomData;

use super::Edge;
use super::store::{AnyStore, Dependent, Store};
use super::view::{Edges, EdgesMut};
use crate::storage::{Realm, TypeMap};
use crate::world::cell::SyncCell;
use crate::world::{Resource, SnapshotInfo, World};

/// A resource that never exists. Systems claim it in place of the edges of one type.
pub struct EdgeData<E>(PhantomData<E>);

impl<E: Edge> Resource for EdgeData<E> {
    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::TRANSIENT;
}

#[derive(Clone, Copy)]
pub struct GraphId(pub(super) usize);

#[derive(Default)]
pub struct Graphs {
    /// By id.
    stores: Vec<SyncCell<Box<dyn AnyStore>>>,
    ids: TypeMap<TypeId, GraphId>,
    /// Sorted by name, which unlike the ids is the same in every run.
    pub(super) order: Vec<GraphId>,
    /// Empty between operations.
    pub(super) dependents: Vec<Dependent>,
}

impl Graphs {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.stores.is_empty()
    }

    pub fn shrink_to_fit(&mut self) {
        self.iter_mut().for_each(AnyStore::shrink_to_fit);
        self.dependents = Vec::new();
    }

    /// # Safety
    /// Nothing may write the edges of this type while the result lives.
    #[inline]
    pub unsafe fn edges<E: Edge>(&self, id: GraphId) -> Edges<'_, E> {
        // SAFETY: the store has no writer.
        Edges(Store::of(&**unsafe { &*self.stores[id.0].get() }))
    }

    /// # Safety
    /// Nothing else may use the edges of this type while the result lives.
    #[inline]
    pub unsafe fn edges_mut<E: Edge>(&self, id: GraphId) -> EdgesMut<'_, E> {
        // SAFETY: the store has no other user.
        EdgesMut(Store::of_mut(&mut **unsafe { &mut *self.stores[id.0].get() }))
    }

    #[inline]
    pub(super) fn id<E: Edge>(&self) -> Option<GraphId> {
        self.ids.get(&TypeId::of::<E>()).copied()
    }

    #[inline]
    pub(super) fn store(&mut self, id: GraphId) -> &mut dyn AnyStore {
        &mut **self.stores[id.0].get_mut()
    }

    /// By id.
    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = &mut (dyn AnyStore + 'static)> {
        self.stores.iter_mut().map(|store| &mut **store.get_mut())
    }

    #[cold]
    fn add(&mut self, type_id: TypeId, store: Box<dyn AnyStore>) -> GraphId {
        let id = GraphId(self.stores.len());
        let position = self.iter_mut().filter(|other| other.name() <= store.name()).count();
        self.order.insert(position, id);
        self.stores.push(SyncCell::new(store));
        self.ids.insert(type_id, id);
        id
    }
}

impl World {
    /// The edges of type `E`.
    #[inline]
    pub fn edges<E: Edge>(&self) -> Edges<'_, E> {
        // SAFETY: systems write edges only while the scheduler has the world to itself.
        self.graphs.id::<E>().map_or(Edges(Store::EMPTY), |id| unsafe { self.graphs.edges(id) })
    }

    /// The edges of type `E`, for changing their values.
    #[inline]
    pub fn edges_mut<E: Edge>(&mut self) -> EdgesMut<'_, E> {
        let id = self.register_edge::<E>();
        EdgesMut(Store::of_mut(self.graphs.store(id)))
    }

    #[inline]
    pub(crate) fn register_edge<E: Edge>(&mut self) -> GraphId {
        self.graphs.id::<E>().unwrap_or_else(|| self.graphs.add(TypeId::of::<E>(), Box::new(Store::<E>::new())))
    }

    /// By id.
    pub(in crate::world) fn edge_stores(&self) -> impl Iterator<Item = &dyn AnyStore> {
        // SAFETY: systems write edges only while the scheduler has the world to itself.
        self.graphs.stores.iter().map(|store| &**unsafe { &*store.get() })
    }

    /// Each type that the simulation has edges of, by name: its name, its id and its [`Graph`](super::Graph).
    #[cfg(feature = "serde")]
    pub(crate) fn exported_edges(&self) -> Vec<(&'static str, TypeId, &dyn std::any::Any)> {
        let stores = Vec::from_iter(self.edge_stores());
        let all = self.graphs.ids.iter().map(|(&type_id, id)| (type_id, stores[id.0]));
        let used = all.filter(|(_, store)| store.slab(Realm::Simulation).len() > 0);
        let mut graphs = Vec::from_iter(used.map(|(type_id, store)| (store.name(), type_id, store.graph())));
        graphs.sort_by_key(|&(name, ..)| name);
        graphs
    }

    pub(in crate::world) fn check_edges(&self) {
        for store in self.edge_stores() {
            for realm in [Realm::Simulation, Realm::Cosmetic] {
                store.slab(realm).check_invariants();
                let mut count = 0;
                store.for_each(realm, &mut |source, target, _| {
                    assert!(self.contains(source) && self.contains(target), "`{}` of {source} dangles", store.name());
                    assert_eq!(source.realm(), realm);
                    count += 1;
                });
                assert_eq!(count, store.slab(realm).len());
            }
        }
    }
}
