//! Visiting rows one at a time, as a `for` loop does.

use std::mem::MaybeUninit;

use crate::query::matching::{PickedWord, Span, Spans, SpareBuffers};
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Now;

/// A split component's `Mut` must compare the fields that were assigned, to learn which lanes to stamp, unless those are
/// known to bear the stamp already. After so many rows of a span, the lanes that the loop writes mostly do.
const TRIAL_ROWS: usize = 8;

/// An iterator over a [`Query`], by table and then by row.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// let mut world = World::new();
/// world.spawn_batch([3, 9].map(Health));
/// assert_eq!(world.query::<&Health>().into_iter().map(|health| health.0).max(), Some(9));
/// ```
pub struct QueryIter<'w, D: QueryData, F: QueryFilter> {
    spans: Spans<'w, D, F>,
    /// What is left of a span after its [`TRIAL_ROWS`].
    rest: Option<Span<'w, D, F>>,
    /// A query that names a sparse component takes its rows from here, and fetches each by itself.
    picked: Option<PickedWord<'w, D, F>>,
    now: Now,
    /// Set unless `len` is 0.
    fetch: MaybeUninit<D::Fetch<'w>>,
    index: usize,
    len: usize,
}

opaque_debug!(QueryIter<'_, D, F> where D: QueryData, F: QueryFilter);

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// # Safety
    /// For `'w`, nothing else may write what `D` reads of the spans, or use what it writes. No tick of that may be
    /// later than `now`. The spans must be all those of their query, and need not have been fetched.
    #[inline]
    pub(in crate::query) unsafe fn new(mut spans: Spans<'w, D, F>, now: Now) -> Self {
        spans.hold_back_unfetched();
        Self { spans, rest: None, picked: None, now, fetch: MaybeUninit::uninit(), index: 0, len: 0 }
    }

    /// What `next` takes from the spans. Only when they seem to have run out does it ask whether there are more to fetch.
    #[inline(always)]
    fn take_from_spans<T>(&mut self, next: impl Fn(&mut Spans<'w, D, F>) -> Option<T>) -> Option<T> {
        loop {
            let taken = next(&mut self.spans);
            // SAFETY: `new` took the right to read every row, and only those that have come out can have a writer.
            if taken.is_some() || !unsafe { self.spans.fetch_more() } {
                return taken;
            }
        }
    }

    #[inline(always)]
    fn next_picked(&mut self) -> Option<D::Item<'w>> {
        loop {
            if let Some(row) = self.picked.as_mut().and_then(Iterator::next) {
                // SAFETY: each row comes once, and `new` took the right to write them all at `now`.
                return Some(unsafe { D::item(&row.fetch(self.now), 0) });
            }
            self.picked = Some(self.take_from_spans(Spans::next_word)?);
        }
    }

    pub(super) fn spare_buffers(&self) -> &'w SpareBuffers {
        self.spans.spare_buffers()
    }

    #[inline(always)]
    fn enter_next_span(&mut self) -> Option<()> {
        let rest = if D::FOOTPRINT.scatters { self.rest.take() } else { None };
        let mut span = match rest {
            Some(rest) => rest,
            None => self.take_from_spans(Spans::next)?,
        };
        if D::FOOTPRINT.scatters && rest.is_none() && span.len > 4 * TRIAL_ROWS {
            self.rest = Some(span.split_off(TRIAL_ROWS));
        }
        // SAFETY: `new` took the right to write these spans at `now`.
        let mut fetch = unsafe { span.fetch(self.now) };
        if rest.is_some() {
            D::note_stamped(&mut fetch);
        }
        self.fetch.write(fetch);
        (self.index, self.len) = (0, span.len);
        Some(())
    }
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item<'w>> {
        if const { Spans::<D, F>::SPARSE } {
            return self.next_picked();
        }
        if self.index == self.len {
            self.enter_next_span()?;
        }
        self.index += 1;
        // SAFETY: no span is empty, so there is a fetch, which covers the row. Each row comes once, and `new` took the
        // rights to them all.
        Some(unsafe { D::item(self.fetch.assume_init_ref(), self.index - 1) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let picked = self.picked.as_ref().map_or(0, PickedWord::count_left);
        (self.len - self.index + self.rest.map_or(0, |rest| rest.len) + picked, None)
    }

    #[inline]
    fn count(self) -> usize {
        self.size_hint().0 + self.spans.count_rows_left()
    }

    #[inline]
    fn fold<A, G: FnMut(A, Self::Item) -> A>(mut self, mut folded: A, mut fold: G) -> A {
        if const { Spans::<D, F>::SPARSE } {
            while let Some(item) = self.next_picked() {
                folded = fold(folded, item);
            }
            return folded;
        }
        loop {
            for index in self.index..self.len {
                // SAFETY: `len` is not 0, so there is a fetch, which covers the row. Each row comes once, and `new`
                // took the rights to them all.
                folded = fold(folded, unsafe { D::item(self.fetch.assume_init_ref(), index) });
            }
            if self.enter_next_span().is_none() {
                return folded;
            }
        }
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = <D::ReadOnly as QueryData>::Item<'a>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query is used up, so its rights pass to the iterator.
        unsafe { QueryIter::new(self.unfetched_spans(), self.cell.now()) }
    }
}
