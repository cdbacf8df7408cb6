//! Running several queries' loops together, so that a block is fetched from memory once for all of them.

use std::panic::Location;

use super::parallel::{LoopCosts, Plan};
use super::spans::Blocks;
use super::state::Matches;
use super::{Query, QueryData, QueryFilter};
use crate::storage::TableId;
use crate::world::World;

/// A query with a function for each of its rows, ready to run on any of its blocks from any thread.
pub struct Pass<'a> {
    matches: &'a Matches,
    bytes_a_row: usize,
    /// May be called only with blocks of matching tables that nothing else is using.
    visit: &'a (dyn Fn(Blocks<'_>) + Sync),
}

/// Takes over a loop, to run it together with others in a [`Sweep`].
pub type Fuse<'a> = Option<&'a mut dyn FnMut(&Pass<'_>)>;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// [`par_for_each`](Self::par_for_each), unless `fuse` is there to take the loop over.
    #[inline]
    pub(crate) fn run_as_pass(&mut self, fuse: Fuse<'_>, f: impl Fn(D::Item<'_>) + Sync) {
        // SAFETY: the query is borrowed exclusively, and the rest is asked of whoever calls `visit`.
        let visit = |blocks: Blocks<'_>| unsafe { self.run_pass(blocks.seen_from(self.cell), &f, |f, item| f(item)) };
        match fuse {
            Some(fuse) => fuse(&Pass { matches: &self.state.matches, bytes_a_row: D::FOOTPRINT.bytes, visit: &visit }),
            None => self.plan().execute(&|blocks, _| visit(blocks), &|(), ()| ()),
        }
    }
}

/// One block that some passes are about to visit.
pub struct Turn<'a> {
    table: TableId,
    block: Blocks<'a>,
    /// The pass that touches the most is likely to take the longest, and has the others' rows fetched meanwhile.
    most_bytes_a_row: usize,
}

impl Turn<'_> {
    /// Visits the block's rows, if the pass matches them.
    ///
    /// # Safety
    /// The pass must be of the sweep's world, and run nowhere but in the sweep's turns.
    #[inline]
    pub unsafe fn take(&self, pass: &Pass<'_>) {
        if pass.matches.contains(self.table) {
            let mut block = self.block;
            block.fetches_for_others = pass.bytes_a_row == self.most_bytes_a_row;
            (pass.visit)(block);
        }
    }
}

/// Hands out each block that any of some passes matches, once, on as many threads as pay.
#[derive(Default)]
pub struct Sweep {
    tables: Vec<TableId>,
    costs: LoopCosts,
}

impl Sweep {
    pub fn run<'p>(
        &mut self,
        world: &World,
        passes: impl Iterator<Item = &'p Pass<'p>> + Clone,
        each: impl Fn(Turn<'_>) + Sync,
    ) {
        self.tables.clear();
        for (earlier, pass) in passes.clone().enumerate() {
            let is_new = |&&table: &&TableId| !passes.clone().take(earlier).any(|pass| pass.matches.contains(table));
            self.tables.extend(pass.matches.tables().iter().filter(is_new));
        }
        let most_bytes_a_row = passes.map(|pass| pass.bytes_a_row).max().unwrap_or(0);
        let cell = world.cell();
        let task = |mut blocks: Blocks<'_>, _| {
            while let Some((table, block)) = blocks.split_first() {
                each(Turn { table, block, most_bytes_a_row });
            }
        };
        Plan::new(Blocks::new(cell, &self.tables), &self.costs, Location::caller()).execute(&task, &|(), ()| ());
    }
}
