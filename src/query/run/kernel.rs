//! The loop behind `for_each` and its kin.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::lookahead::Lookahead;
use super::simd::{Kernel, SimdLevel, after_inlining, dispatch};
use crate::query::matching::{Blocks, Spans};
use crate::query::terms::Footprint;
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::{BLOCK_ROWS, Now};

/// A lane that nobody reads, for loops under AVX2 that scatter.
///
/// LLVM turns the first store of a field that is changed only sometimes into a masked store, which is
/// slower on AMD's CPUs than all the rest of the loop. A store to this comes first, and prevents that.
type Decoy<'a> = Option<&'a mut [MaybeUninit<u16>; BLOCK_ROWS]>;

/// What to do with a span.
///
/// `S` is what the threads of a parallel loop share: the user's closure. Were the body to hold a
/// reference to it, LLVM would reload its captures for each row, with a gather.
pub trait Body<D: QueryData, S> {
    /// Whether it may run in turns with others. Loops that cannot are spared the code for that.
    const FUSABLE: bool = false;

    /// Returns what changed, or `None` if it cannot tell.
    ///
    /// # Safety
    /// The contract of [`QueryData`] must hold for the first `len` rows.
    unsafe fn visit(&mut self, shared: &S, fetch: &D::Fetch<'_>, len: usize, decoy: Decoy<'_>) -> Option<D::Changes>;
}

struct EachRow<G, const FUSABLE: bool>(G);

impl<D: QueryData, S, G: FnMut(&S, D::Item<'_>), const FUSABLE: bool> Body<D, S> for EachRow<G, FUSABLE> {
    const FUSABLE: bool = FUSABLE;

    #[inline(always)]
    unsafe fn visit(
        &mut self,
        shared: &S,
        fetch: &D::Fetch<'_>,
        len: usize,
        mut decoy: Decoy<'_>,
    ) -> Option<D::Changes> {
        let mut changes = D::Changes::default();
        for index in 0..len {
            // SAFETY: the caller's promise, and the closure cannot keep an item.
            unsafe {
                let mut loan = D::borrow(fetch, index);
                self.0(shared, D::lend(fetch, index, &mut loan));
                if let Some(decoy) = &mut decoy {
                    decoy.get_unchecked_mut(index).write(1);
                }
                D::repay(fetch, index, loan, &mut changes);
            }
        }
        Some(changes)
    }
}

pub struct EachRun<G>(pub G);

impl<D: QueryData, G: FnMut(D::Lanes<'_>)> Body<D, ()> for EachRun<G> {
    #[inline(always)]
    unsafe fn visit(&mut self, (): &(), fetch: &D::Fetch<'_>, len: usize, _: Decoy<'_>) -> Option<D::Changes> {
        // SAFETY: the caller's promise, and the closure cannot keep the slices.
        self.0(unsafe { D::lanes(fetch, len) });
        None
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Calls `f` with `shared` and the item of each row that passes the filter.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    #[inline]
    pub(in crate::query) unsafe fn run_rows<S>(&self, blocks: Blocks<'w>, shared: &S, f: impl FnMut(&S, D::Item<'_>)) {
        // SAFETY: the caller's promise.
        unsafe { self.run(blocks, shared, EachRow::<_, false>(f)) };
    }

    /// [`run_rows`](Self::run_rows), for a loop that may be fused with others.
    ///
    /// # Safety
    /// As for [`run`](Self::run).
    #[inline]
    pub(super) unsafe fn run_fusable<S>(&self, blocks: Blocks<'w>, shared: &S, f: impl FnMut(&S, D::Item<'_>)) {
        // SAFETY: the caller's promise.
        unsafe { self.run(blocks, shared, EachRow::<_, true>(f)) };
    }

    /// Runs `body` over the rows of `blocks` that pass the filter.
    ///
    /// # Safety
    /// They must be this query's blocks, and nothing else may be using them.
    #[inline]
    pub(in crate::query) unsafe fn run<S, B: Body<D, S>>(&self, blocks: Blocks<'w>, shared: &S, body: B) {
        let cut_short = CutShort { query: self, blocks };
        // SAFETY: the caller's promise.
        let spans = unsafe { Spans::<F>::new(blocks, self.state.filter) };
        dispatch(Loop { spans, ids: self.state.data, now: self.cell.now(), shared, body, data: PhantomData::<D> });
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
            unsafe { D::publish(&block.fetch::<D>(self.query.state.data, self.query.cell.now()), block.len, None) };
        }
    }
}

/// Only `Query::run` makes one, and so vouches for it.
struct Loop<'w, D: QueryData, F: QueryFilter, S, B> {
    spans: Spans<'w, F>,
    ids: D::Ids,
    now: Now,
    shared: &'w S,
    body: B,
    data: PhantomData<D>,
}

impl<D: QueryData, F: QueryFilter, S, B: Body<D, S>> Kernel for Loop<'_, D, F, S, B> {
    const FOOTPRINT: Footprint = D::FOOTPRINT;

    #[inline(always)]
    fn run(self, level: SimdLevel) {
        let Self { mut spans, ids, now, shared, mut body, .. } = self;
        let visit = after_inlining(visit_unaliased::<D, S, B> as VisitFn<D, S, B>);
        let mut lane = [MaybeUninit::uninit(); BLOCK_ROWS];
        let mut decoy = (D::FOOTPRINT.scatters && level == SimdLevel::Avx2).then(|| std::hint::black_box(&mut lane));
        let mut lookahead = Lookahead::new(B::FUSABLE && spans.fetches_for_others());
        // SAFETY: as promised to `Query::run`.
        while let Some(span) = unsafe { lookahead.next::<D, F>(&mut spans, ids, now) } {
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
                    &mut body, shared, fetch, span.len, decoy.as_deref_mut(),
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
type VisitFn<D, S, B> = unsafe fn(
    &mut B, &S, <D as QueryData>::Fetch<'_>, usize, Decoy<'_>,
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
unsafe fn visit_unaliased<D: QueryData, S, B: Body<D, S>>(
    body: &mut B, shared: &S, mut fetch: D::Fetch<'_>, len: usize, decoy: Decoy<'_>,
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
    unsafe { body.visit(shared, &fetch, len, decoy) }
}
