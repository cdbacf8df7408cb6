//! Prefetches rows before the loop gets to them, wherever the CPU would not do so by itself.

use crate::query::matching::{Span, Spans};
use crate::query::terms::ColumnsOf;
use crate::query::{QueryData, QueryFilter};
use crate::storage::{
    BLOCK_ROWS, Now, Table, page_hints_help, prefetch, prefetch_bytes, prefetch_for_later, prefetch_page,
};
use crate::world::Ancestry;

/// Tables shorter than this are likely to be in the cache.
const LONG_TABLE: usize = 16 * BLOCK_ROWS;

/// So are fewer tables than this.
const MANY_TABLES: usize = 64;

/// How many changed spans are found at a time.
const BATCH: usize = 32;

/// A loop that fetches for others asks for so many rows at a time, which the CPU takes without stalling.
const PIECE_ROWS: usize = 128;

pub struct Lookahead<'w, D: QueryData, F: QueryFilter> {
    fetches_for_others: bool,
    /// What is left of a block that is being visited in pieces.
    rest: Option<Span<'w, D, F>>,
    /// Changed spans. Those from `taken` up to `found` are waiting.
    batch: [Option<Span<'w, D, F>>; BATCH],
    taken: usize,
    found: usize,
}

impl<'w, D: QueryData, F: QueryFilter> Lookahead<'w, D, F> {
    #[inline(always)]
    pub fn new(fetches_for_others: bool) -> Self {
        Self { fetches_for_others, rest: None, batch: [None; BATCH], taken: 0, found: 0 }
    }

    /// The next of `spans`, which must always be the same ones.
    #[inline(always)]
    pub fn next(&mut self, spans: &mut Spans<'w, D, F>) -> Option<Span<'w, D, F>> {
        if F::WATCHES {
            return self.next_changed(spans);
        }
        let mut span = match self.rest.take().filter(|_| self.fetches_for_others) {
            Some(rest) => rest,
            None => spans.next()?,
        };
        if span.table.len() < LONG_TABLE {
            if !Spans::<D, F>::PER_ROW && spans.tables_left() > MANY_TABLES {
                // SAFETY: the spans' state is up to date, and these are its columns in the first of these tables. None
                // is sparse or reads an ancestor.
                unsafe { prefetch_tables::<D>(spans.tables_ahead(), spans.columns_ahead(), span.ancestry) };
            }
        } else if !Spans::<D, F>::PER_ROW {
            if self.fetches_for_others && span.len > PIECE_ROWS {
                self.rest = Some(span.split_off(PIECE_ROWS));
            }
            let fetch = span.fetch_read_only();
            D::ReadOnly::visit_read(&fetch, &mut |start, item_size| {
                let in_next_block = start.as_ptr().wrapping_add(BLOCK_ROWS * item_size);
                if self.fetches_for_others {
                    prefetch_for_later(in_next_block, (PIECE_ROWS * item_size).min(1024));
                } else if page_hints_help() {
                    prefetch_page(in_next_block);
                }
            });
        }
        Some(span)
    }

    /// Scattered rows follow no pattern that the CPU could foresee. Without this it waits for each in turn.
    #[inline(always)]
    fn next_changed(&mut self, spans: &mut Spans<'w, D, F>) -> Option<Span<'w, D, F>> {
        if self.taken == self.found {
            (self.taken, self.found) = (0, 0);
            while self.found < BATCH
                && let Some(span) = spans.next()
            {
                let fetch = span.fetch_read_only();
                D::ReadOnly::visit_read(&fetch, &mut |start, item_size| {
                    prefetch(start.as_ptr());
                    prefetch(start.as_ptr().wrapping_add(item_size).wrapping_sub(1));
                });
                self.batch[self.found] = Some(span);
                self.found += 1;
            }
        }
        self.taken += 1;
        self.batch[..self.found].get(self.taken - 1).copied().flatten()
    }
}

/// Prefetches the first rows of the next table, and the table after it.
///
/// # Safety
/// `columns` must have been resolved from `next`, whose lanes must not have moved since. None may be sparse
/// or read an ancestor.
#[inline(never)]
unsafe fn prefetch_tables<D: QueryData>(
    [next, second]: [&Table; 2],
    columns: Option<&ColumnsOf<D::Ids>>,
    ancestry: Ancestry<'_>,
) {
    prefetch_bytes(std::ptr::from_ref(second).cast(), size_of::<Table>());
    if let Some(columns) = columns {
        // SAFETY: the columns are current ones of `next`. Data that only reads may start at row 0, at any time.
        let fetch = unsafe { D::ReadOnly::fetch(columns, next, 0, Now::default(), ancestry) };
        D::ReadOnly::visit_read(&fetch, &mut |start, _| prefetch_bytes(start.as_ptr(), 256));
    }
}
