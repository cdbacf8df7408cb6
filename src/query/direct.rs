//! Queries that are made on a world directly, rather than taken by a system.

use super::matching::Matches;
use super::{Query, QueryData, QueryFilter, StateOf, new_state};
use crate::storage::TableId;
use crate::world::World;

impl World {
    /// The entities that have what `D` asks for.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(9));
    /// let (entity, health) = world.query::<(Entity, &Health)>().into_iter().next().unwrap();
    /// assert_eq!((entity, health.0), (hero, 9));
    /// ```
    ///
    /// # Panics
    /// If `D` takes a component twice, once mutably.
    #[inline]
    pub fn query<D: QueryData + 'static>(&mut self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// The entities that have what `D` asks for and pass `F`.
    ///
    /// In an exclusive system, [`Added`](crate::Added) and [`Changed`](crate::Changed) look back to
    /// that system's last run. Elsewhere they look back to the last call with the same `D` and `F`.
    /// Likewise a bulk change looks back to the last one of its kind with the same types.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Enemy;
    /// let mut world = World::new();
    /// let [orc, _] = [world.spawn(Enemy), world.spawn(())];
    /// assert_eq!(world.query_filtered::<Entity, With<Enemy>>().single(), Ok(orc));
    /// ```
    ///
    /// # Panics
    /// If `D` takes a component twice, once mutably.
    #[inline]
    pub fn query_filtered<D: QueryData + 'static, F: QueryFilter + 'static>(&mut self) -> Query<'_, D, F> {
        self.query_as::<(), D, F>()
    }

    /// The tables that a filter matches, with their numbers of rows. It resolves no column, as a query would.
    pub(super) fn matching_tables<F: QueryFilter + 'static>(&mut self) -> impl Iterator<Item = (TableId, usize)> {
        let make = |world: &mut Self| new_state::<(), F>(world).matches;
        let update = |matches: &mut Matches, tables: &_, _: &_| matches.update_list(tables);
        // SAFETY: the key names `F` and no query, and the matches are made for that and updated from this world's tables.
        let (matches, cell) = unsafe { self.cached_query::<(Matches, F), _>(make, update, false) };
        matches.tables().iter().map(move |&id| (id, cell.tables()[id].len()))
    }

    /// A query that looks back to the last one with the same `Purpose`, and uses up no other's changes.
    #[inline]
    pub(super) fn query_as<Purpose: 'static, D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
    ) -> Query<'_, D, F> {
        let update = |state: &mut StateOf<D, F>, tables: &_, entities: &_| state.update_from(tables, entities);
        // SAFETY: the key names `D` and `F`, and the state is made for those and updated from this world's tables.
        let (state, cell) = unsafe { self.cached_query::<(Purpose, D, F), _>(new_state::<D, F>, update, F::WATCHES) };
        // SAFETY: the state is this world's own and up to date, and the world stays borrowed exclusively.
        unsafe { Query::new(state, cell) }
    }
}
