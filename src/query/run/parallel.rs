//! Spreading a query's blocks over threads.
//!
//! The blocks are halved again and again. How many of those halvings use `rayon_core::join` depends on
//! the thread count and on timing, but the tree itself does not, so nothing that follows the tree's
//! order can tell. Where rows are slow and no result goes by blocks, those are first cut into pieces.

use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::{Sink, SinkParts};
use crate::query::matching::{Blocks, MIN_PIECE_ROWS, Pieces, Spans};
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::TableId;
use crate::tasks::{CallSite, Cost, CostModel, LoopCosts, LoopOrder, RunMode};

/// Enough that a thread which is held up leaves work for the others to take.
const TASKS_PER_THREAD: usize = 16;

/// How many parts a loop is cut into to run [backward](LoopOrder::Backward).
const BACKWARD_TASKS: usize = 64;

/// The least that a loop may give to a task, from the coarsest to the finest.
#[derive(Clone, Copy, PartialEq)]
pub enum Grain {
    Blocks,
    Pieces,
    /// Tasks that run at the same time still get whole pieces.
    Rows,
}

impl Grain {
    /// What both allow.
    pub const fn and(self, other: Self) -> Self {
        if (self as u8) < other as u8 { self } else { other }
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    pub(super) const GRAIN: Grain = match (F::PER_ROW, Spans::<D, F>::PER_ROW) {
        (true, _) => Grain::Blocks,
        // It takes its rows from whole words of bits.
        (false, true) => Grain::Pieces,
        (false, false) => Grain::Rows,
    };

    /// [`for_each`](Self::for_each), with blocks of [`BLOCK_ROWS`](crate::BLOCK_ROWS) rows spread
    /// over the app's threads. A loop that has proved too cheap to share runs on the calling thread,
    /// and one whose rows have proved slow is shared in pieces of as few as 64.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Age(u32);
    /// let mut world = World::new();
    /// world.spawn_batch((0..5000).map(|_| Age(0)));
    /// world.query::<&mut Age>().par_for_each(|mut age| age.0 += 1);
    /// assert!(world.query::<&Age>().iter().all(|age| age.0 == 1));
    /// ```
    #[inline]
    #[track_caller]
    pub fn par_for_each(&mut self, f: impl Fn(D::Item<'_>) + Sync) {
        // SAFETY: the blocks are the query's, which is borrowed exclusively, and no two tasks get the same one.
        self.parallel_loop(self.state.matches.tables(), Grain::Rows)
            .execute(&|pieces, _| unsafe { self.run_rows(pieces.blocks(), &f, |f, item| f(item)) }, &|(), ()| ());
    }

    /// [`par_for_each`](Self::par_for_each), with somewhere to put commands, events or anything else.
    ///
    /// What the blocks put there is merged in row order, whichever threads ran them. See [`Sink`].
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Fuse(u32);
    /// # #[derive(Event)] struct Bang(Entity);
    /// fn burn(mut fuses: Query<(Entity, &mut Fuse)>, mut commands: Commands, mut bangs: EventWriter<Bang>) {
    ///     fuses.par_for_each_with((&mut commands, &mut bangs), |(commands, bangs), (bomb, mut fuse)| {
    ///         fuse.0 -= 1;
    ///         if fuse.0 == 0 {
    ///             commands.despawn(bomb);
    ///             bangs.send(Bang(bomb));
    ///         }
    ///     });
    /// }
    ///
    /// let mut app = App::new();
    /// app.world_mut().spawn_batch([Fuse(1), Fuse(2)]);
    /// app.add_systems(FixedUpdate, burn).tick();
    /// assert_eq!(app.world().len(), 1);
    /// ```
    #[inline]
    #[track_caller]
    pub fn par_for_each_with<S: Sink>(
        &mut self,
        mut sink: S,
        f: impl Fn(&mut <S::Parts as SinkParts>::Part<'_>, D::Item<'_>) + Sync,
    ) {
        let tables = self.loop_tables(S::Parts::GRAIN);
        let plan = self.parallel_loop(&tables, S::Parts::GRAIN);
        let parts = sink.fork(plan.tasks, plan.pieces.numbers().len());
        let task = |pieces: Pieces<'_>, task| {
            for piece in pieces {
                let mut part = parts.part(task, piece.number);
                // SAFETY: the blocks are the query's, which is borrowed exclusively, and no two tasks get the same one.
                unsafe { self.run_rows(piece.blocks, &f, move |f, item| f(&mut part, item)) };
            }
        };
        plan.execute(&task, &|(), ()| ());
        sink.merge(parts);
    }

    /// Folds each block from `identity()` in parallel, and combines the results.
    ///
    /// The grouping depends on the rows alone, so even a sum of floats is the same at any thread count.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Mass(f32);
    /// let mut world = World::new();
    /// world.spawn_batch((0..5000).map(|_| Mass(0.5)));
    /// let total = world.query::<&Mass>().par_reduce(|| 0.0, |sum, mass| *sum += mass.0, |a, b| a + b);
    /// assert_eq!(total, 2500.0);
    /// ```
    #[inline]
    #[track_caller]
    pub fn par_reduce<A: Send>(
        &mut self,
        identity: impl Fn() -> A + Sync,
        fold: impl Fn(&mut A, D::Item<'_>) + Sync,
        combine: impl Fn(A, A) -> A + Sync,
    ) -> A {
        let tables = self.loop_tables(Grain::Blocks);
        let fold_block = |block| {
            let mut folded = identity();
            // SAFETY: the block is the query's, which is borrowed exclusively, and `reduce` folds each block once.
            unsafe { self.run_rows(block, &fold, |fold, item| fold(&mut folded, item)) };
            folded
        };
        self.parallel_loop(&tables, Grain::Blocks)
            .execute(&|mut pieces, _| reduce(pieces.numbers().len(), &mut pieces, &fold_block, &combine), &combine)
    }

    #[track_caller]
    fn parallel_loop<'a>(&'a self, tables: &'a [TableId], grain: Grain) -> ParallelLoop<'a> {
        self.fetch_resident();
        ParallelLoop::new(Pieces::new(self.cell, tables), grain.and(Self::GRAIN), &self.state.costs, Location::caller())
    }
}

/// Takes `count` blocks, and groups them as halving would. Really halving would walk the tables at every level.
fn reduce<'w, A>(
    count: usize,
    blocks: &mut Pieces<'w>,
    fold_block: &impl Fn(Blocks<'w>) -> A,
    combine: &impl Fn(A, A) -> A,
) -> A {
    if count < 2 {
        return fold_block(blocks.next().map_or(blocks.blocks(), |block| block.blocks));
    }
    combine(reduce(count / 2, blocks, fold_block, combine), reduce(count - count / 2, blocks, fold_block, combine))
}

/// One run of a loop over some blocks, on as many threads as pay.
pub struct ParallelLoop<'w> {
    pieces: Pieces<'w>,
    /// A power of two.
    tasks: usize,
    /// Where to record the cost, if this run is to be timed.
    record: Option<(&'w LoopCosts, CallSite, RunMode)>,
}

type Task<'a, 'w, R> = &'a (dyn Fn(Pieces<'w>, usize) -> R + Sync);
type Combine<'a, R> = &'a (dyn Fn(R, R) -> R + Sync);

impl<'w> ParallelLoop<'w> {
    pub fn new(mut pieces: Pieces<'w>, grain: Grain, costs: &'w LoopCosts, site: CallSite) -> Self {
        let rows = pieces.rows();
        if pieces.workers().loop_order != LoopOrder::Parallel {
            return Self::on_this_thread(pieces, grain);
        }
        let finest = if grain == Grain::Blocks { 0 } else { rows / MIN_PIECE_ROWS };
        let threads = pieces.workers().count().min(pieces.numbers().len().max(finest));
        if threads < 2 {
            return Self { pieces, tasks: 1, record: None };
        }
        let next_run = if pieces.workers().is_entered() { CostModel::next_nested_run } else { CostModel::next_run };
        let (mode, model) = costs.with(site, |model| (next_run(model, rows, threads), *model));
        if mode == RunMode::Parallel
            && grain != Grain::Blocks
            && let Some(rows) = model.units_for_a_task()
        {
            pieces = pieces.cut(rows.max(MIN_PIECE_ROWS));
        }
        let is_shared = mode == RunMode::Parallel && pieces.numbers().len() > 1;
        let tasks = if is_shared { (threads * TASKS_PER_THREAD).next_power_of_two() } else { 1 };
        Self { pieces, tasks, record: (mode != RunMode::Untimed).then_some((costs, site, mode)) }
    }

    #[cold]
    fn on_this_thread(pieces: Pieces<'w>, grain: Grain) -> Self {
        if pieces.workers().loop_order == LoopOrder::Forward {
            return Self { pieces, tasks: 1, record: None };
        }
        let share = pieces.rows().div_ceil(BACKWARD_TASKS);
        let pieces = match grain {
            Grain::Blocks => pieces,
            Grain::Pieces => pieces.cut(share.max(MIN_PIECE_ROWS)),
            Grain::Rows => pieces.cut(share),
        };
        Self { pieces, tasks: BACKWARD_TASKS, record: None }
    }

    /// Gives `task` each range of pieces with a number that rises in row order.
    pub fn execute<R: Send>(&self, task: Task<'_, 'w, R>, combine: Combine<'_, R>) -> R {
        let Some((costs, site, mode)) = self.record else { return fork(self.pieces, 0..self.tasks, task, combine) };
        let busy = AtomicU64::new(0);
        let timed = |pieces, number| {
            let start = Instant::now();
            let result = task(pieces, number);
            busy.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
            result
        };
        let result = match self.tasks {
            1 => timed(self.pieces, 0),
            tasks => self.pieces.workers().enter(|| fork(self.pieces, 0..tasks, &timed, combine)),
        };
        let cost = Cost::divisible(Duration::from_nanos(busy.into_inner()));
        costs.with(site, |model| model.record(mode, self.pieces.rows(), cost));
        result
    }

    /// Has this run timed whatever the model says, for a loop that asks it only now and then.
    pub(super) fn always_timed(self, costs: &'w LoopCosts, site: CallSite) -> Self {
        let may_share = self.pieces.workers().count().min(self.pieces.numbers().len()) > 1;
        Self { record: self.record.or(may_share.then_some((costs, site, RunMode::TimeWhole))), ..self }
    }

    pub(super) fn is_shared(&self) -> bool {
        self.tasks > 1
    }
}

fn fork<'w, R: Send>(
    pieces: Pieces<'w>,
    tasks: std::ops::Range<usize>,
    task: Task<'_, 'w, R>,
    combine: Combine<'_, R>,
) -> R {
    if tasks.len() < 2 || pieces.numbers().len() < 2 {
        return task(pieces, tasks.start);
    }
    let ((left, right), middle) = (pieces.halves(), tasks.start + tasks.len() / 2);
    let left = || fork(left, tasks.start..middle, task, combine);
    let right = || fork(right, middle..tasks.end, task, combine);
    if pieces.workers().loop_order == LoopOrder::Backward {
        let right = right();
        return combine(left(), right);
    }
    let (left, right) = rayon_core::join(left, right);
    combine(left, right)
}
