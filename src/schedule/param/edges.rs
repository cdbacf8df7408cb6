//! Parameters that lend the edges of one type.

use super::{Registrar, SystemParam};
use crate::world::{Edge, EdgeData, Edges, EdgesMut, GraphId, WorldCell};

// SAFETY: it declares a read of the resource that stands for the one store that `fetch` reads.
unsafe impl<E: Edge> SystemParam for Edges<'_, E> {
    type Item<'w> = Edges<'w, E>;
    type State = GraphId;

    fn register(registrar: &mut Registrar<'_>) -> GraphId {
        registrar.declare_resource::<Self, EdgeData<E>>(false);
        registrar.world.register_edge::<E>()
    }

    #[inline]
    unsafe fn fetch<'w>(id: &'w mut GraphId, cell: WorldCell<'w>) -> Edges<'w, E> {
        // SAFETY: `register` declared a read of these edges, so nothing writes them during `'w`.
        unsafe { cell.graphs().edges(*id) }
    }
}

// SAFETY: it declares a write of the resource that stands for the one store that `fetch` reaches.
unsafe impl<E: Edge> SystemParam for EdgesMut<'_, E> {
    type Item<'w> = EdgesMut<'w, E>;
    type State = GraphId;

    fn register(registrar: &mut Registrar<'_>) -> GraphId {
        registrar.declare_resource::<Self, EdgeData<E>>(true);
        registrar.world.register_edge::<E>()
    }

    #[inline]
    unsafe fn fetch<'w>(id: &'w mut GraphId, cell: WorldCell<'w>) -> EdgesMut<'w, E> {
        // SAFETY: `register` declared a write of these edges, so no other system uses them during `'w`, and the cell
        // comes from an exclusive borrow.
        unsafe { cell.graphs().edges_mut(*id) }
    }
}
