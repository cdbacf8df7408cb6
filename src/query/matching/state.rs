use std::any::type_name;

use crate::query::terms::{AccessBuilder, QueryAccess, QueryData, QueryFilter};
use crate::storage::{Listing, Table, TableId, Tables};
use crate::tasks::LoopCosts;
use crate::world::{World, WorldCell};

/// What a query remembers between runs. It is good for the world that it was made for, and no other.
pub struct QueryState<DataIds, FilterIds> {
    pub(in crate::query) data: DataIds,
    pub(in crate::query) filter: FilterIds,
    pub(in crate::query) matches: Matches,
    pub(in crate::query) costs: LoopCosts,
}

impl<DataIds, FilterIds> QueryState<DataIds, FilterIds> {
    pub fn access(&self) -> &QueryAccess {
        &self.matches.access
    }

    /// Catches up with what has changed in the world's tables since the last call.
    #[inline]
    pub fn update(&mut self, world: WorldCell<'_>) {
        self.matches.update(world.tables());
    }
}

pub type StateOf<D, F> = QueryState<<D as QueryData>::Ids, <F as QueryFilter>::Ids>;

/// # Panics
/// If `D` takes a component twice, once mutably.
pub fn new_state<D: QueryData, F: QueryFilter>(world: &mut World) -> StateOf<D, F> {
    let mut access = AccessBuilder::new(world);
    let (data, filter) = (D::register(&mut access), F::register(&mut access));
    let matches = Matches {
        access: access.finish(type_name::<D>()),
        tables: Vec::new(),
        verdicts: Vec::new(),
        seen: Listing::default(),
    };
    QueryState { data, filter, matches, costs: LoopCosts::default() }
}

/// The tables that a query matches.
pub struct Matches {
    pub access: QueryAccess,
    tables: Vec<TableId>,
    /// Whether it matches, for each table that has been looked at.
    verdicts: Vec<bool>,
    seen: Listing,
}

impl Matches {
    /// Looks at the tables that have been listed since the last call.
    #[inline]
    pub fn update(&mut self, tables: &Tables) {
        if self.seen != tables.listing() {
            self.catch_up(tables);
        }
    }

    #[inline]
    pub fn tables(&self) -> &[TableId] {
        &self.tables
    }

    #[inline]
    pub fn contains(&self, table: TableId) -> bool {
        self.verdicts[table.index()]
    }

    /// The table, if it matches.
    ///
    /// # Safety
    /// It must have been among `tables` at the last update.
    #[inline(always)]
    pub unsafe fn get<'w>(&self, tables: &'w Tables, id: TableId) -> Option<&'w Table> {
        // SAFETY: the caller's promise.
        unsafe { self.verdicts.get_unchecked(id.index()).then(|| tables.get(id).unwrap_unchecked()) }
    }

    #[cold]
    fn catch_up(&mut self, tables: &Tables) {
        self.verdicts.extend(tables.iter_from(self.verdicts.len()).map(|(_, table)| self.access.matches(table)));
        let mut seen = std::mem::replace(&mut self.seen, tables.listing());
        if seen.epoch != self.seen.epoch {
            self.tables.clear();
            seen.len = 0;
        }
        self.tables.extend(tables.list()[seen.len as usize..].iter().filter(|id| self.verdicts[id.index()]));
    }
}
