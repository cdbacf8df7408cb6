//! The loop behind `for_each` and its kin.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::simd::{Kernel, after_inlining, dispatch};
use super::spans::{Blocks, Spans};
use super::{Query, QueryData, QueryFilter};
use crate::storage::Now;

/// What to do with a span.
pub trait Body<D: QueryData> {
    /// Returns what changed, or `None` if it cannot tell.
    ///
    /// # Safety
    /// The contract of [`QueryData`] must hold for the first `len` rows.
    unsafe fn visit(&mut self, fetch: &D::Fetch<'_>, len: usize) -> Option<D::Changes>;
}

pub struct EachRow<G>(pub G);

impl<D: QueryData, G: FnMut(D::Item<'_>)> Body<D> for EachRow<G> {
    #[inline(always)]
    unsafe fn visit(&mut self, fetch: &D::Fetch<'_>, len: usize) -> Option<D::Changes> {
        let mut changes = D::Changes::default();
        for index in 0..len {
            // SAFETY: the caller's promise, and the closure cannot keep an item.
            unsafe {
                let mut loan = D::borrow(fetch, index);
                self.0(D::lend(fetch, index, &mut loan));
                D::repay(fetch, index, loan, &mut changes);
            }
        }
        Some(changes)
    }
}

pub struct EachRun<G>(pub G);

impl<D: QueryData, G: FnMut(D::Lanes<'_>)> Body<D> for EachRun<G> {
    #[inline(always)]
    unsafe fn visit(&mut self, fetch: &D::Fetch<'_>, len: usize) -> Option<D::Changes> {
        // SAFETY: the caller's promise, and the closure cannot keep the slices.
        self.0(unsafe { D::lanes(fetch, len) });
        None
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Runs `body` over the rows of `blocks` that pass the filter.
    ///
    /// # Safety
    /// They must be this query's blocks, and nothing else may be using them.
    #[inline]
    pub(super) unsafe fn run<B: Body<D>>(&self, blocks: Blocks<'w>, body: B) {
        let cut_short = CutShort { query: self, blocks };
        // SAFETY: the caller's promise.
        let spans = unsafe { Spans::<F>::new(blocks, self.state.filter) };
        dispatch(Loop { spans, ids: self.state.data, now: self.cell.now, body, data: PhantomData::<D> });
        std::mem::forget(cut_short);
    }
}

/// If the closure panics, publishes that anything in the blocks may have changed.
struct CutShort<'a, 'w, D: QueryData, F: QueryFilter> {
    query: &'a Query<'w, D, F>,
    blocks: Blocks<'w>,
}

impl<D: QueryData, F: QueryFilter> Drop for CutShort<'_, '_, D, F> {
    #[cold]
    fn drop(&mut self) {
        for block in self.blocks {
            // SAFETY: as promised to `run`, and the loop has ended.
            unsafe { D::publish(&block.fetch::<D>(self.query.state.data, self.query.cell.now), block.len, None) };
        }
    }
}

/// Only `Query::run` makes one, and so vouches for it.
struct Loop<'w, D: QueryData, F: QueryFilter, B> {
    spans: Spans<'w, F>,
    ids: D::Ids,
    now: Now,
    body: B,
    data: PhantomData<D>,
}

impl<D: QueryData, F: QueryFilter, B: Body<D>> Kernel for Loop<'_, D, F, B> {
    const DENSE: bool = D::DENSE;

    #[inline(always)]
    fn run(self) {
        let Self { spans, ids, now, mut body, .. } = self;
        let visit = after_inlining(visit_unaliased::<D, B> as VisitFn<D, B>);
        for span in spans {
            // SAFETY: as promised to `Query::run`, so the span's part of each written lane is ours.
            unsafe {
                let mut fetch = span.fetch::<D>(ids, now);
                let mut lanes = [NonNull::slice_from_raw_parts(NonNull::dangling(), 0); UNALIASED_LANES];
                let mut next = lanes.iter_mut();
                D::visit_written(&mut fetch, &mut |start, item_size| {
                    if let Some(lane) = next.next() {
                        *lane = NonNull::slice_from_raw_parts(start.cast(), span.len * item_size);
                    }
                });
                let [a, b, c, d, e, f, g, h, i, j, k, l] = &mut lanes;
                #[rustfmt::skip]
                let changes = visit(
                    &mut body, fetch, span.len,
                    a.as_mut(), b.as_mut(), c.as_mut(), d.as_mut(), e.as_mut(), f.as_mut(),
                    g.as_mut(), h.as_mut(), i.as_mut(), j.as_mut(), k.as_mut(), l.as_mut(),
                );
                D::publish(&fetch, span.len, changes);
            }
        }
    }
}

/// Written lanes past this many still work, but the compiler must assume that they overlap.
const UNALIASED_LANES: usize = 12;

type Bytes<'a> = &'a mut [MaybeUninit<u8>];

#[rustfmt::skip]
type VisitFn<D, B> = unsafe fn(
    &mut B, <D as QueryData>::Fetch<'_>, usize,
    Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>,
    Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>, Bytes<'_>,
) -> Option<<D as QueryData>::Changes>;

/// Runs `body` with the written lanes reached through `&mut` parameters, which is the only way to
/// tell LLVM that they overlap nothing. It then needs no checks to vectorise, and drops the stores
/// of fields that the closure left alone.
///
/// # Safety
/// As for [`Body::visit`], and the slices must be the written lanes of `fetch`, in order.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "each must be a parameter of its own")]
#[rustfmt::skip]
unsafe fn visit_unaliased<D: QueryData, B: Body<D>>(
    body: &mut B, mut fetch: D::Fetch<'_>, len: usize,
    a: Bytes<'_>, b: Bytes<'_>, c: Bytes<'_>, d: Bytes<'_>, e: Bytes<'_>, f: Bytes<'_>,
    g: Bytes<'_>, h: Bytes<'_>, i: Bytes<'_>, j: Bytes<'_>, k: Bytes<'_>, l: Bytes<'_>,
) -> Option<D::Changes> {
    let mut lanes = [a, b, c, d, e, f, g, h, i, j, k, l];
    let mut next = lanes.iter_mut();
    D::visit_written(&mut fetch, &mut |start, _| {
        if let Some(lane) = next.next() {
            *start = NonNull::from_mut(*lane).cast();
        }
    });
    // SAFETY: the caller's promise.
    unsafe { body.visit(&fetch, len) }
}
