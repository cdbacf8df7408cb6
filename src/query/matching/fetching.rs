//! Fetching the resident columns that a query yields, once it is known to touch their rows.

use std::ops::Range;

use super::{Blocks, Matches, Spans, StateOf};
use crate::query::terms::{QueryData, QueryFilter};
use crate::storage::{BLOCK_ROWS, Entity, Table};
use crate::world::WorldCell;

/// How many times as many rows an iterator fetches as it has been past. A whole loop then takes few round trips, and one
/// that stops early has fetched little.
const STRETCH_GROWTH: usize = 15;

/// Fetches those of `blocks` that have a row which passes, in one round trip.
///
/// # Safety
/// - `state` must be up to date with the world of `blocks`, and match their tables.
/// - Nothing may be writing what the query reads in them.
#[inline(always)]
pub unsafe fn fetch_passing<D: QueryData, F: QueryFilter>(state: &StateOf<D, F>, blocks: Blocks<'_>) {
    #[cold]
    #[inline(never)]
    unsafe fn by_rows<D: QueryData, F: QueryFilter>(state: &StateOf<D, F>, blocks: Blocks<'_>) {
        // SAFETY: the state is up to date and matches the tables, and what it reads in the blocks has no writer.
        let spans = unsafe { Spans::<D, F>::new(blocks.seen_from(blocks.cell.uncounted()), state) };
        state.matches.fetch_runs(blocks.cell, &mut spans.map(|span| (span.table, span.start..span.start + span.len)));
    }
    if const { Spans::<D, F>::PER_ROW } {
        // SAFETY: the state is up to date and matches the tables, and what it reads in the blocks has no writer.
        unsafe { by_rows::<D, F>(state, blocks) }
    } else {
        state.matches.fetch_blocks(blocks);
    }
}

/// [`fetch_passing`], for the first few of `rest`, whatever its limit. Returns how many rows those blocks have.
///
/// # Safety
/// - `state` must be up to date with the world of `rest`, which must be the last of its blocks.
/// - Nothing may be writing what the query reads in them.
#[inline(always)]
pub unsafe fn fetch_stretch<D: QueryData, F: QueryFilter>(state: &StateOf<D, F>, rest: Blocks<'_>) -> usize {
    let limit = state.matches.next_stretch(rest);
    // SAFETY: these blocks are among the state's own, and have no writer.
    unsafe { fetch_passing::<D, F>(state, Blocks { limit, ..rest }) };
    limit
}

impl Matches {
    /// How many rows of `rest` to fetch next. They end where a block does.
    #[cold]
    #[inline(never)]
    fn next_stretch(&self, rest: Blocks<'_>) -> usize {
        let tables_done = &self.tables()[..self.tables().len() - rest.tables.len()];
        let rows_done = tables_done.iter().map(|&id| rest.cell.tables()[id].len()).sum::<usize>() + rest.row;
        let wanted = rows_done.saturating_mul(STRETCH_GROWTH).max(BLOCK_ROWS);
        let (mut rest, mut rows) = (rest, 0);
        while rows < wanted && !rest.tables.is_empty() {
            rows += rest.advance((wanted - rows).next_multiple_of(BLOCK_ROWS));
        }
        rows
    }

    /// Fetches every row of `blocks`, in one round trip.
    #[cold]
    #[inline(never)]
    pub(in crate::query) fn fetch_blocks(&self, mut blocks: Blocks<'_>) {
        let cell = blocks.cell;
        let mut runs = std::iter::from_fn(|| {
            let (&id, start) = (blocks.tables.first().filter(|_| blocks.limit > 0)?, blocks.row);
            Some((&cell.tables()[id], start..start + blocks.advance(blocks.limit)))
        });
        self.fetch_runs(cell, &mut runs);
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
