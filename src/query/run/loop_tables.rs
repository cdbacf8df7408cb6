//! Keeps cosmetic entities that do not match a query from showing in the result of its parallel loop.
//!
//! A reduction is grouped by the number of blocks, and a `PerBlock` has a value for each. A table can match a query of
//! a sparse component or an ancestor though none of its rows does, and which cosmetic tables exist differs between peers.

use std::ops::Deref;

use super::parallel::Grain;
use crate::query::matching::{Blocks, Buffer, Spans};
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::{Realm, TableId};

/// Tables that a query matches, each once and in order. They hold all the rows that pass.
pub(super) enum LoopTables<'w> {
    All(&'w [TableId]),
    Fewer(Buffer<'w, TableId>),
}

impl Deref for LoopTables<'_> {
    type Target = [TableId];

    #[inline]
    fn deref(&self) -> &[TableId] {
        match self {
            Self::All(tables) => tables,
            Self::Fewer(tables) => &tables.items,
        }
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// The tables for a loop whose result goes by `grain`.
    #[inline]
    pub(super) fn loop_tables(&self, grain: Grain) -> LoopTables<'w> {
        let all = self.state.matches.tables();
        let is_cosmetic = |id: TableId| self.cell.tables()[id].realm() == Realm::Cosmetic;
        if !Spans::<D, F>::MATCHES_BY_ROW || grain != Grain::Blocks || !all.iter().any(|&id| is_cosmetic(id)) {
            return LoopTables::All(all);
        }
        let uncounted = self.cell.for_system(self.cell.since(), self.cell.now().tick, None);
        let has_row = |id| {
            let table = [id];
            // SAFETY: the state is up to date and matches the table, and no mutable item is out while the query is shared.
            unsafe { Spans::<D, F>::new(Blocks::new(uncounted, &table), self.state) }.next().is_some()
        };
        LoopTables::Fewer(
            self.state.spare_buffers.collect(all.iter().copied().filter(|&id| !is_cosmetic(id) || has_row(id))),
        )
    }
}
