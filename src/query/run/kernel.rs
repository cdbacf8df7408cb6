//! The loop behind `for_each` and its kin.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use super::lookahead::Lookahead;
use super::simd::{Kernel, SimdLevel, after_inlining, dispatch};
use crate::query::matching::{Blocks, Span, Spans, StateOf};
use crate::query::terms::Footprint;
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::{BLOCK_ROWS, BLOCK_WORDS, BlockBits, Now};
use crate::world::Ancestry;

/// A lane that nobody reads, for loops under AVX2 that scatter.
///
/// LLVM turns the first store of a field that is changed only sometimes into a masked store, which is
/// slower on AMD's CPUs than all the rest of the loop. A store to this comes first, and prevents that. At other
/// levels LLVM is let see that nobody reads it, and drops the store.
type DummyLane<'a> = &'a mut [MaybeUninit<u16>; BLOCK_ROWS];

/// What to do with a span.
///
/// `S` is what the threads of a parallel loop share: the user's closure. Were the body to hold a
/// reference to it, LLVM would reload its captures for each row, with a gather.
pub trait LoopBody<D: QueryData, S> {
    /// Whether the user can tell how the rows are cut into spans, and would rather have long ones.
    const SEES_SPANS: bool = false;

    /// Returns what changed, or `None` if it cannot tell.
    ///
    /// # Safety
    /// `fetch` must cover the first `len` rows, which must be free during the call. See [`QueryData::fetch`].
    unsafe fn visit(
        &mut self,
        shared: &S,
        fetch: &D::Fetch<'_>,
        len: usize,
        dummy: DummyLane<'_>,
    ) -> Option<D::Changes>;
}

struct EachRow<G>(G);

impl<D: QueryData, S, G: FnMut(&S, D::Item<'_>)> LoopBody<D, S> for EachRow<G> {
    #[inline(always)]
    unsafe fn visit(
        &mut self,
        shared: &S,
        fetch: &D::Fetch<'_>,
        len: usize,
        dummy: DummyLane<'_>,
    ) -> Option<D::Changes> {
        let mut changes = D::Changes::default();
        let mut index = 0;
        // Unoptimised, a range costs several calls for each row.
        while index < len {
            // SAFETY: the row is covered and free, and the closure cannot keep its item. A span is no longer than a
            // block, and so than the dummy lane.
            unsafe {
                let mut buffer = D::load(fetch, index);
                self.0(shared, D::loaded_item(fetch, index, &mut buffer));
                if const { D::FOOTPRINT.scatters && !cfg!(debug_assertions) } {
                    dummy.get_unchecked_mut(index).write(1);
                }
                D::store(fetch, index, &buffer, &mut changes);
            }
            index += 1;
        }
        Some(changes)
    }
}

pub struct EachRun<G>(pub G);

impl<D: QueryData, G: FnMut(D::Lanes<'_>)> LoopBody<D, ()> for EachRun<G> {
    const SEES_SPANS: bool = true;

    #[inline(always)]
    unsafe fn visit(&mut self, (): &(), fetch: &D::Fetch<'_>, len: usize, _: DummyLane<'_>) -> Option<D::Changes> {
        // SAFETY: the rows are covered and free, and the closure cannot keep the slices.
        self.0(unsafe { D::lanes(fetch, len) });
        None
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// Calls `f` with `shared` and the item of each row that passes the filter.
    ///
    /// # Safety
    /// `blocks` must be of this query's world and of tables that it matches. Nothing else may use the query's columns
    /// in them during the call.
    #[inline]
    pub(in crate::query) unsafe fn run_rows<S>(&self, blocks: Blocks<'w>, shared: &S, f: impl FnMut(&S, D::Item<'_>)) {
        // SAFETY: the blocks are of this query's tables, and have no other user.
        unsafe { self.run::<false, _>(blocks, shared, EachRow(f)) };
    }

    /// [`run_rows`](Self::run_rows), for a loop that may be fused with others.
    ///
    /// # Safety
    /// `blocks` must be of this query's world and of tables that it matches. Nothing else may use the query's columns
    /// in them during the call.
    #[inline]
    pub(super) unsafe fn run_fusable<S>(&self, blocks: Blocks<'w>, shared: &S, f: impl FnMut(&S, D::Item<'_>)) {
        // SAFETY: the blocks are of this query's tables, and have no other user.
        unsafe { self.run::<true, _>(blocks, shared, EachRow(f)) };
    }

    /// Runs `body` over the rows of `blocks` that pass the filter. A loop that is not `FUSABLE` with others is spared the
    /// code for that.
    ///
    /// # Safety
    /// `blocks` must be of this query's world and of tables that it matches. Nothing else may use the query's columns
    /// in them during the call.
    #[inline]
    pub(in crate::query) unsafe fn run<const FUSABLE: bool, S>(
        &self,
        blocks: Blocks<'w>,
        shared: &S,
        body: impl LoopBody<D, S>,
    ) {
        let rows = LentRows { state: self.state, blocks, now: self.cell.now(), ancestry: self.cell.ancestry() };
        dispatch(SpanLoop::<D, F, S, _, FUSABLE> { rows: &rows, shared, body });
        std::mem::forget(rows);
    }
}

/// The rows that one loop has to itself, and may write at `now`. The state is up to date, and matches the blocks.
///
/// It is dropped only if the closure panics, and then publishes that anything in the blocks may have changed.
struct LentRows<'w, D: QueryData, F: QueryFilter> {
    state: &'w StateOf<D, F>,
    blocks: Blocks<'w>,
    now: Now,
    ancestry: Ancestry<'w>,
}

impl<D: QueryData, F: QueryFilter> Drop for LentRows<'_, D, F> {
    #[cold]
    fn drop(&mut self) {
        if const { Spans::<D, F>::MATCHES_BY_ROW } {
            // SAFETY: the state matches the blocks, and the loop has ended. The rows that passed then still do, and
            // they may be written at `now`. The others may be in use, and are left alone.
            return unsafe {
                Spans::<D, F>::new(self.blocks, self.state).for_each(|it| D::publish(&it.fetch(self.now), it.len, None))
            };
        }
        for block in self.blocks {
            // No row of it passed the filter, or it would have been fetched.
            #[cfg(feature = "kernels")]
            if block.table.is_on_device(self.state.access().values(), block.start) {
                continue;
            }
            // SAFETY: the state matches the block, which may be written at `now`. No other query can share a table with
            // this one by rows, so its only user was the loop, which has ended.
            unsafe {
                let span = Span::<D, F>::of_block(block, self.state, self.ancestry);
                D::publish(&span.fetch(self.now), span.len, None);
            }
        }
    }
}

struct SpanLoop<'a, D: QueryData, F: QueryFilter, S, B, const FUSABLE: bool> {
    rows: &'a LentRows<'a, D, F>,
    shared: &'a S,
    body: B,
}

impl<D: QueryData, F: QueryFilter, S, B: LoopBody<D, S>, const FUSABLE: bool> Kernel
    for SpanLoop<'_, D, F, S, B, FUSABLE>
{
    const FOOTPRINT: Footprint = D::FOOTPRINT;

    #[inline(always)]
    fn run(self, level: SimdLevel) {
        let Self { rows: &LentRows { state, blocks, now, .. }, shared, mut body } = self;
        // SAFETY: the state is up to date, and matches these blocks. Only the body writes them, a span at a time.
        let mut spans = unsafe { Spans::<D, F>::new(blocks, state) };
        let visit = after_inlining(visit_unaliased::<D, S, B> as VisitFn<D, S, B>);
        let mut lane = [MaybeUninit::uninit(); BLOCK_ROWS];
        let hidden = D::FOOTPRINT.scatters && level == SimdLevel::Avx2;
        let dummy = if hidden { std::hint::black_box(&mut lane) } else { &mut lane };
        let mut lookahead = Lookahead::new(FUSABLE && spans.fetches_for_others());
        // The closure has one caller however often this is used, so it is still inlined.
        #[rustfmt::skip]
        macro_rules! visit_span {
            ($span:expr) => {{
                let span: Span<'_, D, F> = $span;
                // SAFETY: the fetch covers the span, which has no other user, so its part of each written lane may be
                // borrowed mutably. `visit_written` shows those in the same order each time.
                unsafe {
                    let mut fetch = span.fetch(now);
                    let mut lanes = [NonNull::slice_from_raw_parts(NonNull::dangling(), 0); UNALIASED_LANES];
                    let mut next = lanes.iter_mut();
                    D::visit_written(&mut fetch, &mut |start, item_size| {
                        if let Some(lane) = next.next() {
                            *lane = NonNull::slice_from_raw_parts(start.cast(), span.len * item_size);
                        }
                    });
                    let [a, b, c, d, e, f, g, h, i, j, k, l] = &mut lanes;
                    let changes = visit(
                        &mut body, shared, &fetch, span.len, dummy,
                        a.as_mut(), b.as_mut(), c.as_mut(), d.as_mut(), e.as_mut(), f.as_mut(),
                        g.as_mut(), h.as_mut(), i.as_mut(), j.as_mut(), k.as_mut(), l.as_mut(),
                    );
                    D::publish(&fetch, span.len, changes);
                }
            }};
        }
        if const { Spans::<D, F>::BY_WORD && !B::SEES_SPANS } {
            let mut words = BlockBits::default();
            while let Some(picked) = spans.next_picked(&mut words) {
                if picked.has_long_runs() {
                    spans.enter(picked);
                    while let Some(span) = spans.next_in_block() {
                        visit_span!(span);
                    }
                    continue;
                }
                spans.count_rows(&picked);
                let resolved = picked.resolved();
                for word in 0..BLOCK_WORDS {
                    // SAFETY: the copy is this block's, and data that needs an ancestor counts as having long runs.
                    for row in unsafe { picked.word(word, &resolved) } {
                        visit_span!(row);
                    }
                }
            }
        } else {
            while let Some(span) = lookahead.next(&mut spans) {
                visit_span!(span);
            }
        }
    }
}

/// Written lanes past this many still work, but the compiler must assume that they overlap.
const UNALIASED_LANES: usize = 12;

type Array<'a> = &'a mut [MaybeUninit<u8>];

#[rustfmt::skip]
type VisitFn<D, S, B> = unsafe fn(
    &mut B, &S, &<D as QueryData>::Fetch<'_>, usize, DummyLane<'_>,
    Array<'_>, Array<'_>, Array<'_>, Array<'_>, Array<'_>, Array<'_>,
    Array<'_>, Array<'_>, Array<'_>, Array<'_>, Array<'_>, Array<'_>,
) -> Option<<D as QueryData>::Changes>;

/// Runs `body` with the written lanes reached through `&mut` parameters, which is the only way to
/// tell LLVM that they overlap nothing. It then loads each field once, and needs few checks to vectorise.
///
/// # Safety
/// - `fetch` must cover the first `len` rows, which nothing but the slices may use during the call.
/// - The slices must be those rows of the written lanes of `fetch`, in order.
#[inline(always)]
#[expect(clippy::too_many_arguments, reason = "each must be a parameter of its own")]
#[rustfmt::skip]
unsafe fn visit_unaliased<D: QueryData, S, B: LoopBody<D, S>>(
    body: &mut B, shared: &S, fetch: &D::Fetch<'_>, len: usize, dummy: DummyLane<'_>,
    a: Array<'_>, b: Array<'_>, c: Array<'_>, d: Array<'_>, e: Array<'_>, f: Array<'_>,
    g: Array<'_>, h: Array<'_>, i: Array<'_>, j: Array<'_>, k: Array<'_>, l: Array<'_>,
) -> Option<D::Changes> {
    // A copy, since an address that is stored outside this function would count as having escaped.
    let mut fetch = *fetch;
    let mut lanes = [a, b, c, d, e, f, g, h, i, j, k, l];
    let mut next = lanes.iter_mut();
    D::visit_written(&mut fetch, &mut |start, _| {
        if let Some(lane) = next.next() {
            *start = NonNull::from_mut(*lane).cast();
        }
    });
    // SAFETY: the rows are covered, and the fetch now reaches them through the slices, so they are free.
    unsafe { body.visit(shared, &fetch, len, dummy) }
}
