//! Fetching the resident columns that a query yields, once it is known to touch their rows.

use std::ops::Range;

use super::{Blocks, Matches, Spans, StateOf};
use crate::query::terms::{QueryData, QueryFilter};
use crate::storage::{BLOCK_ROWS, Entity, Table};
use crate::world::WorldCell;

/// Fetches the blocks that have a row which passes, in one round trip.
///
/// # Safety
/// `state` must be up to date with the cell's world, and nothing may be writing what the query reads.
#[inline(always)]
pub unsafe fn fetch_passing<D: QueryData, F: QueryFilter>(state: &StateOf<D, F>, cell: WorldCell<'_>) {
    #[cold]
    #[inline(never)]
    unsafe fn by_rows<D: QueryData, F: QueryFilter>(state: &StateOf<D, F>, cell: WorldCell<'_>) {
        // SAFETY: the state is up to date and matches its own tables, and what it reads has no writer.
        let spans = unsafe { Spans::<D, F>::new(Blocks::new(cell.uncounted(), state.matches.tables()), state) };
        state.matches.fetch_runs(cell, &mut spans.map(|span| (span.table, span.start..span.start + span.len)));
    }
    if const { Spans::<D, F>::PER_ROW } {
        // SAFETY: the state is up to date, and what it reads has no writer.
        unsafe { by_rows::<D, F>(state, cell) }
    } else {
        state.matches.fetch_all(cell);
    }
}

impl Matches {
    /// Fetches every row of every matching table, in one round trip.
    #[cold]
    #[inline(never)]
    pub(in crate::query) fn fetch_all(&self, cell: WorldCell<'_>) {
        let tables = self.tables().iter().map(|&id| &cell.tables()[id]);
        self.fetch_runs(cell, &mut tables.map(|table| (table, 0..table.len())));
    }

    /// Fetches the blocks that have any of these rows, in one round trip.
    fn fetch_runs<'w>(&self, cell: WorldCell<'w>, runs: &mut dyn Iterator<Item = (&'w Table, Range<usize>)>) {
        let mut last = None;
        let runs = runs.filter(|(table, rows)| {
            let block = Some((std::ptr::from_ref(*table), rows.start / BLOCK_ROWS));
            std::mem::replace(&mut last, block) != block
        });
        cell.count_download(cell.tables().fetch(|fetch| {
            for (table, rows) in runs {
                self.access.values().for_each(|component| fetch.add(table, component, rows.clone()));
            }
        }));
    }

    /// Fetches an entity's row, if its table matches.
    #[cold]
    #[inline(never)]
    pub(in crate::query) fn fetch_entity(&self, cell: WorldCell<'_>, entity: Entity) {
        if let Some(location) = cell.entities().locate(entity).filter(|location| self.contains(location.table)) {
            cell.count_download(cell.tables()[location.table].fetch_components(self.access.values(), location.row()));
        }
    }
}
