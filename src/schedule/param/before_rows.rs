//! A query that a row system runs before its own rows, and which may therefore read what those write.

#![cfg_attr(not(feature = "kernels"), allow(dead_code))]

use super::{Registrar, SystemAccess, SystemParam};
use crate::query::{Query, QueryData, QueryFilter, StateOf};
use crate::world::{World, WorldCell};

/// Proof that a row system has lent no row yet, and that its other parameters only read.
#[derive(Debug)]
pub struct BeforeRows(pub(in crate::schedule) ());

/// The read-only form of `D`. It conflicts with other systems as that does, but not with its own system's rows.
pub struct QueryBeforeRows<'w, D: QueryData, F: QueryFilter> {
    state: &'w mut StateOf<D::ReadOnly, F>,
    cell: WorldCell<'w>,
}

impl<D: QueryData, F: QueryFilter> QueryBeforeRows<'_, D, F> {
    pub(crate) fn query<'a>(&'a mut self, _: &'a BeforeRows) -> Query<'a, D::ReadOnly, F> {
        // SAFETY: `register` made the state and declared the access, so no other system conflicts. The query only
        // reads, and lives no longer than the proof that nothing in its own system writes.
        unsafe { Query::<D::ReadOnly, F>::fetch(self.state, self.cell) }
    }
}

// SAFETY: it declares what its query does, and reaches nothing without a `BeforeRows`.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for QueryBeforeRows<'_, D, F> {
    type Item<'w> = QueryBeforeRows<'w, D, F>;
    type State = StateOf<D::ReadOnly, F>;

    fn register(registrar: &mut Registrar<'_>) -> Self::State {
        let mut alone = Registrar { world: registrar.world, access: SystemAccess::default(), pace: registrar.pace };
        let state = Query::<D::ReadOnly, F>::register(&mut alone);
        registrar.access.merge(&alone.access);
        state
    }

    fn warm_up(state: &mut Self::State, world: &World) {
        Query::<D::ReadOnly, F>::warm_up(state, world);
    }

    unsafe fn fetch<'w>(state: &'w mut Self::State, cell: WorldCell<'w>) -> Self::Item<'w> {
        QueryBeforeRows { state, cell }
    }
}
