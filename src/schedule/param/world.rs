//! Parameters whose types belong to the world and its queries.

use super::{Access, Registrar, SystemParam};
use crate::query::{Query, QueryData, QueryFilter, StateOf, new_state_or};
use crate::storage::LeaseId;
use crate::world::{Commands, Key, Lookup, Related, Relation, World, WorldCell};

impl Registrar<'_> {
    pub(super) fn declare_query<Parameter, D: QueryData, F: QueryFilter>(&mut self) -> StateOf<D, F> {
        let state = new_state_or::<D, F>(self.world, crate::storage::fail_system);
        self.declare::<Parameter>(Access::Query(state.access().clone()));
        if let Some(beyond_rows) = state.access().beyond_rows() {
            self.declare::<Parameter>(Access::Query(beyond_rows));
        }
        state
    }
}

// SAFETY: it declares the access of the query, which reaches nothing else.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;
    type State = StateOf<D, F>;

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        registrar.declare_query::<Self, D, F>()
    }

    fn warm_up(state: &mut Self::State, world: &World) {
        state.update(world.cell());
    }

    #[inline]
    unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Query<'w, D, F> {
        state.update(cell);
        // SAFETY: `register` made the state for `D`, `F` and this world, and the line above has brought it up to date.
        // It also declared the query's access, so nothing conflicts with that during `'w`.
        unsafe { Query::new(state, cell) }
    }
}

// SAFETY: it uses only a queue and a lease that were made for it.
unsafe impl SystemParam for Commands<'_> {
    type Item<'w> = Commands<'w>;
    type State = LeaseId;

    fn register(registrar: &mut Registrar<'_>) -> LeaseId {
        let queue = registrar.world.add_command_queue();
        registrar.access.queues.push(queue);
        queue
    }

    #[inline]
    unsafe fn fetch<'w>(lease: &'w mut LeaseId, cell: WorldCell<'w>) -> Commands<'w> {
        // SAFETY: the executor has opened the queues that `register` listed, and closes them after the segment. Only
        // this state names the queue, and the state is borrowed exclusively.
        unsafe { cell.commands(*lease) }
    }
}

// SAFETY: it reads only an index, which changes only with the world's structure, and so not during `'w`.
unsafe impl<R: Relation> SystemParam for Related<'_, R> {
    type Item<'w> = Related<'w, R>;
    type State = ();

    fn register(_: &mut Registrar<'_>) {}

    unsafe fn fetch<'w>((): &'w mut (), cell: WorldCell<'w>) -> Related<'w, R> {
        cell.related()
    }
}

// SAFETY: it reads only an index, which changes only with the world's structure, and so not during `'w`.
unsafe impl<K: Key> SystemParam for Lookup<'_, K> {
    type Item<'w> = Lookup<'w, K>;
    type State = ();

    fn register(_: &mut Registrar<'_>) {}

    unsafe fn fetch<'w>((): &'w mut (), cell: WorldCell<'w>) -> Lookup<'w, K> {
        cell.lookup()
    }
}
