//! Finds changed rows a batch at a time, and has them fetched from memory before the loop gets to them.

use super::spans::{Span, Spans};
use super::{QueryData, QueryFilter};
use crate::storage::{Now, prefetch};

const BATCH: usize = 32;

/// Scattered rows follow no pattern that the CPU could foresee. Without this it waits for each in turn.
pub struct Lookahead<'w> {
    /// Those from `taken` up to `found` are waiting.
    batch: [Option<Span<'w>>; BATCH],
    taken: usize,
    found: usize,
}

impl<'w> Lookahead<'w> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { batch: [None; BATCH], taken: 0, found: 0 }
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
        if !F::WATCHES {
            return spans.next();
        }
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
