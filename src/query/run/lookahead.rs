//! Has rows fetched from memory before the loop gets to them, wherever the CPU would not by itself.

use crate::query::matching::{Span, Spans};
use crate::query::{QueryData, QueryFilter};
use crate::storage::{
    BLOCK_ROWS, Now, Table, page_hints_help, prefetch, prefetch_bytes, prefetch_for_later, prefetch_page,
};

/// Tables shorter than this are likely to be in the cache.
const LONG_TABLE: usize = 16 * BLOCK_ROWS;

/// So are fewer tables than this.
const MANY_TABLES: usize = 64;

/// How many changed spans are found at a time.
const BATCH: usize = 32;

/// A loop that fetches for others asks for so many rows at a time, which the CPU takes without stalling.
const PIECE_ROWS: usize = 128;

pub struct Lookahead<'w> {
    fetches_for_others: bool,
    /// What is left of a block that is being visited in pieces.
    rest: Option<Span<'w>>,
    /// Changed spans. Those from `taken` up to `found` are waiting.
    batch: [Option<Span<'w>>; BATCH],
    taken: usize,
    found: usize,
}

impl<'w> Lookahead<'w> {
    #[inline(always)]
    pub fn new(fetches_for_others: bool) -> Self {
        Self { fetches_for_others, rest: None, batch: [None; BATCH], taken: 0, found: 0 }
    }

    /// The next of `spans`, which must always be the same ones.
    ///
    /// # Safety
    /// They must be of a query that has these `ids`.
    #[inline(always)]
    pub unsafe fn next<D: QueryData, F: QueryFilter>(
        &mut self,
        spans: &mut Spans<'w, F>,
        ids: D::Ids,
        now: Now,
    ) -> Option<Span<'w>> {
        if F::WATCHES {
            // SAFETY: the caller's promise.
            return unsafe { self.next_changed::<D, F>(spans, ids, now) };
        }
        let mut span = match self.rest.take().filter(|_| self.fetches_for_others) {
            Some(rest) => rest,
            None => spans.next()?,
        };
        if span.table.len() < LONG_TABLE {
            if !F::PER_ROW && spans.tables_left() > MANY_TABLES && span.start == 0 {
                // SAFETY: the caller's promise.
                unsafe { prefetch_tables::<D>(spans.tables_ahead(), ids, now) };
            }
        } else if !F::PER_ROW {
            if self.fetches_for_others && span.len > PIECE_ROWS {
                self.rest = Some(Span { start: span.start + PIECE_ROWS, len: span.len - PIECE_ROWS, ..span });
                span.len = PIECE_ROWS;
            }
            // SAFETY: the caller's promise, and only addresses are taken.
            let fetch = unsafe { span.fetch::<D::ReadOnly>(ids, now) };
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
    ///
    /// # Safety
    /// As for [`next`](Self::next).
    #[inline(always)]
    unsafe fn next_changed<D: QueryData, F: QueryFilter>(
        &mut self,
        spans: &mut Spans<'w, F>,
        ids: D::Ids,
        now: Now,
    ) -> Option<Span<'w>> {
        if self.taken == self.found {
            (self.taken, self.found) = (0, 0);
            while self.found < BATCH
                && let Some(span) = spans.next()
            {
                // SAFETY: the caller's promise, and only addresses are taken.
                let fetch = unsafe { span.fetch::<D::ReadOnly>(ids, now) };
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

/// A table's rows are three pointers away. Each pointer is asked for a turn before it is followed.
///
/// # Safety
/// `ids` must be of the tables' world.
#[inline(never)]
unsafe fn prefetch_tables<D: QueryData>([next, second, third]: [&Table; 3], ids: D::Ids, now: Now) {
    prefetch_bytes(std::ptr::from_ref(third).cast(), size_of::<Table>());
    second.prefetch_layout();
    // SAFETY: the caller's promise, and only addresses are taken.
    if let Some(fetch) = unsafe { D::ReadOnly::fetch(ids, next, 0, now) } {
        D::ReadOnly::visit_read(&fetch, &mut |start, _| prefetch_bytes(start.as_ptr(), 256));
    }
}
