//! Running several queries' loops together, so that a block is fetched from memory once for all of them.

use std::panic::Location;

use super::parallel::{Grain, ParallelLoop};
use crate::query::matching::{Blocks, Matches, Piece, Pieces};
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::{BLOCK_ROWS, TableId};
use crate::tasks::LoopCosts;
use crate::world::WorldCell;

/// Fusing pays on one thread only if the rows outgrow the last cache. This counts a written byte twice.
const MIN_FUSED_BYTES: usize = 96 << 20;

/// Fewer are likely to be in a near cache, and prefetching them only costs.
const MIN_PREFETCHED_BYTES: usize = 16 << 20;

/// How many times the bytes of the widest loop the whole group must touch, for prefetching to pay.
const MIN_REUSE: f32 = 1.75;

/// A query with a function for each of its rows, ready to run on any of its blocks from any thread.
pub struct RowLoop<'a> {
    cell: WorldCell<'a>,
    matches: &'a Matches,
    costs: &'a LoopCosts,
    grain: Grain,
    bytes_a_row: usize,
    /// Must come before `visit`. It fetches the rows that a device has newer values of.
    fetch: &'a (dyn Fn() + Sync),
    /// May be called only with blocks of matching tables that nothing else is using.
    visit: &'a (dyn Fn(Blocks<'_>) + Sync),
}

impl RowLoop<'_> {
    /// Visits every row, on as many threads as pay.
    ///
    /// # Safety
    /// Nothing else may run this loop meanwhile.
    pub unsafe fn run_unfused(&self) {
        self.fetch_resident();
        ParallelLoop::new(Pieces::new(self.cell, self.matches.tables()), self.grain, self.costs, Location::caller())
            .execute(&|pieces, _| (self.visit)(pieces.blocks()), &|(), ()| ());
    }

    fn fetch_resident(&self) {
        if self.matches.yields_resident() {
            (self.fetch)();
        }
    }

    /// Fetches ahead of some `earlier` loops, whose writes may let any row pass this one's filter.
    #[cfg(feature = "kernels")]
    fn fetch_resident_after<'p>(&self, mut earlier: impl Iterator<Item = &'p RowLoop<'p>>) {
        let Self { cell, matches, .. } = *self;
        if matches.yields_resident() && earlier.any(|other| matches.access.shares_ticks_with(&other.matches.access)) {
            matches.fetch_blocks(Blocks::new(cell, matches.tables()));
        } else {
            self.fetch_resident();
        }
    }
}

/// Takes over a loop, to run it together with others in a [`FusedLoop`].
pub type Fuse<'a> = Option<&'a mut dyn FnMut(&RowLoop<'_>)>;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// [`for_each`](Self::for_each), unless `fuse` is there to take the loop over.
    #[inline(always)]
    pub(crate) fn for_each_or_fuse(&mut self, fuse: &mut Fuse<'_>, f: impl Fn(D::Item<'_>) + Sync) {
        let (state, cell) = (self.state, self.cell);
        let Some(fuse) = fuse else {
            // SAFETY: these are the query's own blocks, and it is borrowed exclusively.
            return unsafe { self.run_rows(self.blocks(), &f, call::<D, _>) };
        };
        std::hint::cold_path();
        // SAFETY: the query is borrowed exclusively. A parallel loop gives each of its blocks to one task, and
        // `FusedBlock::run` passes on only blocks that match, each of which one thread has.
        let visit = |blocks: Blocks<'_>| unsafe { self.run_fusable(blocks.seen_from(cell), &f, call::<D, _>) };
        fuse(&RowLoop {
            cell,
            matches: &state.matches,
            costs: &state.costs,
            grain: Self::GRAIN,
            bytes_a_row: D::FOOTPRINT.bytes,
            fetch: &|| self.fetch_resident(),
            visit: &visit,
        });
    }
}

/// Two closures would be two types, and the loop would be compiled twice.
#[inline(always)]
fn call<D: QueryData, G: Fn(D::Item<'_>)>(f: &G, item: D::Item<'_>) {
    f(item);
}

/// One block that some fused loops are about to visit.
pub struct FusedBlock<'a> {
    table: TableId,
    block: Blocks<'a>,
    /// The loop that touches the most is likely to take the longest, and has the others' rows fetched meanwhile.
    /// `None` if no loop is to do that.
    most_bytes_a_row: Option<usize>,
}

impl FusedBlock<'_> {
    /// Visits the block's rows, if the loop matches them.
    ///
    /// # Safety
    /// The loop must be of this block's world, and must run only on blocks of the same [`FusedLoop::run`].
    #[inline]
    pub unsafe fn run(&self, row_loop: &RowLoop<'_>) {
        if row_loop.matches.contains(self.table) {
            let mut block = self.block;
            block.fetches_for_others = Some(row_loop.bytes_a_row) == self.most_bytes_a_row;
            (row_loop.visit)(block);
        }
    }
}

/// Hands out each block that any of some loops matches, once, on as many threads as pay.
#[derive(Default)]
pub struct FusedLoop {
    tables: Vec<TableId>,
    costs: LoopCosts,
}

impl FusedLoop {
    /// Returns whether this was likely to be faster than running the loops one by one on this thread.
    pub fn run<'p>(
        &mut self,
        cell: WorldCell<'_>,
        loops: impl Iterator<Item = &'p RowLoop<'p>> + Clone,
        each: impl Fn(FusedBlock<'_>) + Sync,
    ) -> bool {
        #[cfg(feature = "kernels")]
        for (earlier, row_loop) in loops.clone().enumerate() {
            row_loop.fetch_resident_after(loops.clone().take(earlier));
        }
        self.tables.clear();
        for (earlier, row_loop) in loops.clone().enumerate() {
            let is_new =
                |&&table: &&TableId| !loops.clone().take(earlier).any(|row_loop| row_loop.matches.contains(table));
            self.tables.extend(row_loop.matches.tables().iter().filter(is_new));
        }
        let pieces = Pieces::new(cell, &self.tables);
        let rows = pieces.rows();
        let most_bytes_a_row = loops.clone().map(|row_loop| row_loop.bytes_a_row).max().unwrap_or(0);
        let bytes = rows.saturating_mul(most_bytes_a_row);
        let bytes_of = |row_loop: &RowLoop<'_>| {
            Pieces::new(cell, row_loop.matches.tables()).rows() as f32 * row_loop.bytes_a_row as f32
        };
        // Taking turns costs as much for a short block as for a full one, and saves only on bytes that are revisited.
        let fetches_ahead = bytes >= MIN_PREFETCHED_BYTES
            && 2 * rows >= pieces.numbers().len() * BLOCK_ROWS
            && loops.map(bytes_of).sum::<f32>() >= MIN_REUSE * bytes as f32;
        let most_bytes_a_row = fetches_ahead.then_some(most_bytes_a_row);
        let task = |pieces: Pieces<'_>, _| {
            for Piece { table, blocks, .. } in pieces {
                each(FusedBlock { table, block: blocks, most_bytes_a_row });
            }
        };
        let site = Location::caller();
        let parallel_loop = ParallelLoop::new(pieces, Grain::Blocks, &self.costs, site).always_timed(&self.costs, site);
        parallel_loop.execute(&task, &|(), ()| ());
        parallel_loop.is_shared() || fetches_ahead && bytes >= MIN_FUSED_BYTES
    }
}
