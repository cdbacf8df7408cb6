//! What a query remembers between runs.

use std::any::type_name;

use super::{Matches, SpareBuffers};
use crate::query::terms::{AccessBuilder, QueryAccess, QueryData, QueryFilter, Resolve};
use crate::storage::{Entities, TableId, Tables};
use crate::tasks::LoopCosts;
use crate::world::{World, WorldCell};

/// The tables that a query matches, and its columns in each. It is good for the world that it was made for alone.
///
/// It is *up to date* from an [`update`](Self::update) until the epoch of that world's tables rises, which
/// cannot happen while the world is shared.
pub struct QueryState<DataIds: Resolve, FilterIds: Resolve> {
    pub(in crate::query) data: DataIds,
    filter: FilterIds,
    pub(in crate::query) matches: Matches,
    /// By position in `matches`.
    resolved: Vec<ResolvedTable<DataIds, FilterIds>>,
    /// The same again by alias, up to the last that matches, so that a lookup goes straight from a slot to the lanes.
    by_alias: Vec<Option<ResolvedTable<DataIds, FilterIds>>>,
    pub(in crate::query) costs: LoopCosts,
    pub(in crate::query) spare_buffers: SpareBuffers,
}

/// What a query's terms resolved to in one table.
#[derive(Clone, Copy)]
pub struct ResolvedTable<DataIds: Resolve, FilterIds: Resolve> {
    pub id: TableId,
    pub data: DataIds::Columns,
    pub filter: FilterIds::Columns,
}

pub type StateOf<D, F> = QueryState<<D as QueryData>::Ids, <F as QueryFilter>::Ids>;

/// # Panics
/// If `D` takes a component twice, once mutably.
pub fn new_state<D: QueryData, F: QueryFilter>(world: &mut World) -> StateOf<D, F> {
    new_state_or::<D, F>(world, |message| panic!("{message}"))
}

/// The same, with `fail` in place of the panic.
pub fn new_state_or<D: QueryData, F: QueryFilter>(world: &mut World, fail: fn(String) -> !) -> StateOf<D, F> {
    let mut access = AccessBuilder::new(world);
    let (data, filter) = (D::register(&mut access), F::register(&mut access));
    let matches = Matches::new(access.finish(type_name::<D>(), fail));
    QueryState {
        data,
        filter,
        matches,
        resolved: Vec::new(),
        by_alias: Vec::new(),
        costs: LoopCosts::default(),
        spare_buffers: SpareBuffers::default(),
    }
}

impl<DataIds: Resolve, FilterIds: Resolve> QueryState<DataIds, FilterIds> {
    pub fn access(&self) -> &QueryAccess {
        &self.matches.access
    }

    /// Catches up with what has changed in the world's tables since the last call.
    #[inline]
    pub fn update(&mut self, world: WorldCell<'_>) {
        self.update_from(world.tables(), world.entities());
    }

    #[inline]
    pub(in crate::query) fn update_from(&mut self, tables: &Tables, entities: &Entities) {
        if !self.matches.is_up_to_date(tables) {
            self.catch_up(tables, entities);
        }
    }

    /// `None` if the table does not match.
    ///
    /// # Safety
    /// The table must have existed at the last update.
    #[inline(always)]
    pub(in crate::query) unsafe fn by_table(&self, table: TableId) -> Option<&ResolvedTable<DataIds, FilterIds>> {
        // SAFETY: the table existed at the last update.
        self.resolved.get(unsafe { self.matches.position(table) })
    }

    /// An item is `None`, or past the end, if the table that had its alias at the last update does not match.
    #[inline(always)]
    pub(in crate::query) fn by_alias(&self) -> &[Option<ResolvedTable<DataIds, FilterIds>>] {
        &self.by_alias
    }

    #[cold]
    fn catch_up(&mut self, tables: &Tables, entities: &Entities) {
        self.matches.update(tables, entities, &mut |id, alias, position| {
            let Some(position) = position else {
                if let Some(stale) = self.by_alias.get_mut(alias.index()) {
                    *stale = None;
                }
                return;
            };
            let (data, filter) = (self.data, self.filter).resolve(&tables[id]).expect("the table matches");
            let resolved = ResolvedTable { id, data, filter };
            self.by_alias.resize(self.by_alias.len().max(alias.index() + 1), None);
            self.by_alias[alias.index()] = Some(resolved);
            if position == self.resolved.len() {
                self.resolved.push(resolved);
            } else {
                self.resolved[position] = resolved;
            }
        });
    }
}
