//! Queries that are made on a world directly, rather than taken by a system.

use std::any::TypeId;

use super::{Query, QueryData, QueryFilter, StateOf, new_state};
use crate::storage::Tick;
use crate::world::{World, WorldCell};

impl World {
    /// The entities that have what `D` asks for.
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
    /// # Panics
    /// If `D` takes a component twice, once mutably.
    #[inline]
    pub fn query_filtered<D: QueryData + 'static, F: QueryFilter + 'static>(&mut self) -> Query<'_, D, F> {
        self.query_as::<(), D, F>()
    }

    /// A query that looks back to the last one with the same `Purpose`, and uses up no other's changes.
    #[inline]
    pub(super) fn query_as<Purpose: 'static, D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
    ) -> Query<'_, D, F> {
        let key = TypeId::of::<(Purpose, D, F)>();
        let position = match self.query_positions.get(&key) {
            Some(&position) => position,
            None => self.cache_query::<D, F>(key),
        };

        let now = self.now;
        let state: &mut StateOf<D, F> = self.queries[position].downcast_mut().expect("filed under its type");
        state.matches.update(&self.tables);
        let since = match self.exclusive.running.is_held() {
            true => self.exclusive.since,
            false => std::mem::replace(&mut self.queries_made[position], now.tick),
        };
        if F::PER_ROW {
            // Whatever is written after this query must be news to the next.
            self.now.tick = now.tick.plus(1);
        }

        let world = &*self;
        let state: &StateOf<D, F> = world.queries[position].downcast_ref().expect("filed under its type");
        let rows = world.exclusive.rows.as_ref();
        // SAFETY: the state is this world's own and up to date, and the world stays borrowed exclusively.
        unsafe { Query::new(state, WorldCell { world, since, now, rows }) }
    }

    #[cold]
    fn cache_query<D: QueryData, F: QueryFilter>(&mut self, key: TypeId) -> usize {
        let state = new_state::<D, F>(self);
        self.queries.push(Box::new(state));
        self.queries_made.push(Tick::NEVER);
        self.query_positions.insert(key, self.queries.len() - 1);
        self.queries.len() - 1
    }
}
