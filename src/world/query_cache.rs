//! The states of the queries that are made on a world directly, rather than taken by a system.

use std::any::{Any, TypeId};

use super::{World, WorldCell};
use crate::storage::{Entities, Tables, Tick, TypeMap};

#[derive(Default)]
pub struct QueryCache {
    states: Vec<Box<dyn Any + Send + Sync>>,
    /// For each state, the tick at which its query was last made.
    pub last_runs: Vec<Tick>,
    positions: TypeMap<TypeId, usize>,
}

impl World {
    /// The state that is filed under `Key`, brought up to date, and the world as that query is to see it.
    ///
    /// If the query `reads_ticks`, whatever is written after it counts as later.
    ///
    /// # Safety
    /// `make` and `update` must leave a state that is valid for this world and for the query that `Key` stands for.
    #[inline]
    pub(crate) unsafe fn cached_query<Key: 'static, State: Any + Send + Sync>(
        &mut self,
        make: fn(&mut Self) -> State,
        update: impl FnOnce(&mut State, &Tables, &Entities),
        reads_ticks: bool,
    ) -> (&State, WorldCell<'_>) {
        const FILED: &str = "a key stands for one type of state";
        self.tables.unlist_empty();
        let position = match self.queries.positions.get(&TypeId::of::<Key>()) {
            Some(&position) => position,
            None => self.add_query(TypeId::of::<Key>(), make),
        };
        update(self.queries.states[position].downcast_mut().expect(FILED), &self.tables, &self.entities);

        let tick = self.now.tick;
        let since = match self.exclusive.running.is_held() {
            true => self.exclusive.since,
            false => std::mem::replace(&mut self.queries.last_runs[position], tick),
        };
        self.advance_tick(reads_ticks.into());
        let cell = self.cell().for_system(since, tick, self.exclusive.rows.as_ref());
        (self.queries.states[position].downcast_ref().expect(FILED), cell)
    }

    #[cold]
    fn add_query<State: Any + Send + Sync>(&mut self, key: TypeId, make: fn(&mut Self) -> State) -> usize {
        let state = Box::new(make(self));
        let QueryCache { states, last_runs, positions } = &mut self.queries;
        states.push(state);
        last_runs.push(Tick::NEVER);
        positions.insert(key, states.len() - 1);
        states.len() - 1
    }
}
