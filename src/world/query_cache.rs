//! The states of the queries that are made on a world directly, rather than taken by a system.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::{World, WorldCell};
use crate::storage::{Entities, Tables, Tick, TypeMap};

#[derive(Default)]
pub struct QueryCache {
    states: Vec<Box<dyn Any + Send + Sync>>,
    /// For each state, the name of its key if its query looks for changes.
    names: Vec<Option<&'static str>>,
    last_runs: LastRuns,
    positions: TypeMap<TypeId, usize>,
}

/// When each query was last made.
#[derive(Default)]
pub struct LastRuns {
    /// For each state.
    ticks: Vec<Tick>,
    /// By the names of their keys, those of the process that wrote a checkpoint. A new state starts from these.
    inherited: Option<Arc<BTreeMap<String, Tick>>>,
}

impl LastRuns {
    #[cfg(feature = "serde")]
    pub fn inherit(by_name: BTreeMap<String, Tick>) -> Self {
        Self { ticks: Vec::new(), inherited: Some(Arc::new(by_name)) }
    }

    fn first(&self, name: Option<&str>) -> Tick {
        self.inherited.as_ref().zip(name).and_then(|(ticks, name)| ticks.get(name)).copied().unwrap_or(Tick::NEVER)
    }
}

impl QueryCache {
    pub fn save(&self, saved: &mut LastRuns) {
        saved.ticks.clone_from(&self.last_runs.ticks);
        saved.inherited.clone_from(&self.last_runs.inherited);
    }

    /// A query that is newer than the snapshot becomes as it was before it was first made.
    pub fn restore(&mut self, saved: &LastRuns) {
        self.last_runs.inherited.clone_from(&saved.inherited);
        for (position, (tick, &name)) in self.last_runs.ticks.iter_mut().zip(&self.names).enumerate() {
            *tick = saved.ticks.get(position).copied().unwrap_or_else(|| saved.first(name));
        }
    }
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
            None => self.add_query(TypeId::of::<Key>(), reads_ticks.then(type_name::<Key>), make),
        };
        update(self.queries.states[position].downcast_mut().expect(FILED), &self.tables, &self.entities);

        let tick = self.now.tick;
        let since = match self.exclusive.running.is_held() {
            true => self.exclusive.since,
            false => std::mem::replace(&mut self.queries.last_runs.ticks[position], tick),
        };
        self.advance_tick(reads_ticks.into());
        let cell = self.cell().for_system(since, tick, self.exclusive.counts.as_ref());
        (self.queries.states[position].downcast_ref().expect(FILED), cell)
    }

    /// When each query that looks for changes was last made, by the name of its key.
    #[cfg(feature = "serde")]
    pub(crate) fn query_last_runs(&self) -> BTreeMap<String, Tick> {
        let QueryCache { names, last_runs, .. } = &self.queries;
        let mut by_name = last_runs.inherited.as_deref().cloned().unwrap_or_default();
        by_name.extend(names.iter().zip(&last_runs.ticks).filter_map(|(name, &tick)| Some(((*name)?.into(), tick))));
        by_name.retain(|_, tick| *tick > Tick::NEVER);
        by_name
    }

    #[cold]
    fn add_query<State: Any + Send + Sync>(
        &mut self,
        key: TypeId,
        name: Option<&'static str>,
        make: fn(&mut Self) -> State,
    ) -> usize {
        let state = Box::new(make(self));
        let QueryCache { states, names, last_runs, positions } = &mut self.queries;
        states.push(state);
        names.push(name);
        last_runs.ticks.push(last_runs.first(name));
        positions.insert(key, states.len() - 1);
        states.len() - 1
    }
}
