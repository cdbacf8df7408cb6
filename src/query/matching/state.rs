//! What a query remembers between runs.

use std::any::type_name;

use super::Matches;
use crate::query::terms::{AccessBuilder, QueryAccess, QueryData, QueryFilter, Resolve};
use crate::storage::{Alias, Entities, TableId, Tables};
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
    pub(in crate::query) costs: LoopCosts,
}

/// What a query's terms resolved to in one table.
pub struct ResolvedTable<DataIds: Resolve, FilterIds: Resolve> {
    pub id: TableId,
    pub data: DataIds::Columns,
    pub filter: FilterIds::Columns,
}

pub type StateOf<D, F> = QueryState<<D as QueryData>::Ids, <F as QueryFilter>::Ids>;

/// # Panics
/// If `D` takes a component twice, once mutably.
pub fn new_state<D: QueryData, F: QueryFilter>(world: &mut World) -> StateOf<D, F> {
    let mut access = AccessBuilder::new(world);
    let (data, filter) = (D::register(&mut access), F::register(&mut access));
    let matches = Matches::new(access.finish(type_name::<D>()));
    QueryState { data, filter, matches, resolved: Vec::new(), costs: LoopCosts::default() }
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

    /// `None` if the table that had this alias at the last update does not match.
    ///
    /// # Safety
    /// Some table must have had the alias then.
    #[inline(always)]
    pub(in crate::query) unsafe fn by_alias(&self, alias: Alias) -> Option<&ResolvedTable<DataIds, FilterIds>> {
        // SAFETY: a table had the alias at the last update.
        self.resolved.get(unsafe { self.matches.position_of_alias(alias) })
    }

    #[cold]
    fn catch_up(&mut self, tables: &Tables, entities: &Entities) {
        self.matches.update(tables, entities, &mut |position, id| {
            let (data, filter) = (self.data, self.filter).resolve(&tables[id]).expect("the table matches");
            let resolved = ResolvedTable { id, data, filter };
            if position == self.resolved.len() {
                self.resolved.push(resolved);
            } else {
                self.resolved[position] = resolved;
            }
        });
    }
}
