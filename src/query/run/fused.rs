//! Running several queries' loops together, so that a block is fetched from memory once for all of them.

use std::panic::Location;

use super::parallel::ParallelLoop;
use crate::query::matching::{Blocks, Matches};
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::TableId;
use crate::tasks::LoopCosts;
use crate::world::WorldCell;

/// A query with a function for each of its rows, ready to run on any of its blocks from any thread.
pub struct RowLoop<'a> {
    matches: &'a Matches,
    bytes_a_row: usize,
    /// May be called only with blocks of matching tables that nothing else is using.
    visit: &'a (dyn Fn(Blocks<'_>) + Sync),
}

/// Takes over a loop, to run it together with others in a [`FusedLoop`].
pub type Fuse<'a> = Option<&'a mut dyn FnMut(&RowLoop<'_>)>;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// [`par_for_each`](Self::par_for_each), unless `fuse` is there to take the loop over.
    #[inline]
    pub(crate) fn par_for_each_or_fuse(&mut self, fuse: Fuse<'_>, f: impl Fn(D::Item<'_>) + Sync) {
        // SAFETY: the query is borrowed exclusively. A parallel loop gives each of its blocks to one task, and
        // `FusedBlock::run` passes on only blocks that match, each of which one thread has.
        let visit =
            |blocks: Blocks<'_>| unsafe { self.run_fusable(blocks.seen_from(self.cell), &f, |f, item| f(item)) };
        match fuse {
            Some(fuse) => {
                fuse(&RowLoop { matches: &self.state.matches, bytes_a_row: D::FOOTPRINT.bytes, visit: &visit })
            }
            None => self.parallel_loop().execute(&|blocks, _| visit(blocks), &|(), ()| ()),
        }
    }
}

/// One block that some fused loops are about to visit.
pub struct FusedBlock<'a> {
    table: TableId,
    block: Blocks<'a>,
    /// The loop that touches the most is likely to take the longest, and has the others' rows fetched meanwhile.
    most_bytes_a_row: usize,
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
            block.fetches_for_others = row_loop.bytes_a_row == self.most_bytes_a_row;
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
    pub fn run<'p>(
        &mut self,
        cell: WorldCell<'_>,
        loops: impl Iterator<Item = &'p RowLoop<'p>> + Clone,
        each: impl Fn(FusedBlock<'_>) + Sync,
    ) {
        self.tables.clear();
        for (earlier, row_loop) in loops.clone().enumerate() {
            let is_new =
                |&&table: &&TableId| !loops.clone().take(earlier).any(|row_loop| row_loop.matches.contains(table));
            self.tables.extend(row_loop.matches.tables().iter().filter(is_new));
        }
        let most_bytes_a_row = loops.map(|row_loop| row_loop.bytes_a_row).max().unwrap_or(0);
        let task = |mut blocks: Blocks<'_>, _| {
            while let Some((table, block)) = blocks.split_first() {
                each(FusedBlock { table, block, most_bytes_a_row });
            }
        };
        ParallelLoop::new(Blocks::new(cell, &self.tables), &self.costs, Location::caller())
            .execute(&task, &|(), ()| ());
    }
}
