//! The two loops over all entries, and running their jobs on the pool if that pays.

use std::mem::take;
use std::panic::Location;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use super::coordinates::{Coordinates, Real};
use super::sorted::reserve_total;
use super::{Neighbor, NeighborGrid, pairs};
use crate::query::{Query, QueryData, QueryFilter};
use crate::tasks::{CallSite, Cost, CostModel, LoopCosts, LoopOrder, RunMode, Workers};

/// How many entries of [`NeighborGrid::par_update`] a thread takes at a time.
const ENTRIES_PER_JOB: usize = 128;

/// The loops. Each takes a query only to reach the threads of its world.
impl<V: Coordinates, P: Copy + Send + Sync> NeighborGrid<V, P> {
    /// Replaces each payload with what `update` gives for that entry, on the app's threads.
    ///
    /// `update` may search the grid, where it finds all payloads as they were before. The entries go in cell order,
    /// so each search finds in the cache what the last one read, whatever the order of the rows.
    ///
    /// ```
    /// # use stoa::{NeighborGrid, prelude::*};
    /// # #[derive(Component)] struct Sheep { at: Vec2, company: usize }
    /// let mut world = World::new();
    /// world.spawn_batch([1.0, 3.0, 5.0].map(|x| Sheep { at: Vec2::new(x, 0.0), company: 0 }));
    /// let (mut sheep, mut herd) = (world.query::<&mut Sheep>(), NeighborGrid::periodic(Vec2::splat(50.0), 2.0));
    ///
    /// herd.rebuild(&mut sheep, |sheep| (sheep.at, 0));
    /// herd.par_update(&sheep, |me, herd| herd.within_radius(me.position, 2.0).count() - 1);
    /// herd.write_back(&mut sheep, |mut sheep, _, company| sheep.company = company);
    /// assert!(sheep.iter().map(|sheep| sheep.company).eq([1, 2, 1]));
    /// ```
    #[track_caller]
    pub fn par_update<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &Query<'_, D, F>,
        update: impl Fn(Neighbor<V, P>, &Self) -> P + Sync,
    ) {
        self.settle();
        let mut updated = take(&mut self.spare);
        updated.truncate(self.len());
        reserve_total(&mut updated, self.sorted.most_slots());
        updated.extend_from_slice(&self.payloads[updated.len()..]);

        let (workers, site) = (query.workers(), Location::caller());
        let (shared, zero) =
            (SharedLoop { workers, costs: &self.costs, site, entries: self.len() }, V::from_axes(|_| V::Scalar::ZERO));
        let per_job = if workers.loop_order == LoopOrder::Backward { 1 } else { ENTRIES_PER_JOB };
        shared.run(updated.chunks_mut(per_job).enumerate(), &|(job, payloads): (usize, &mut [P])| {
            for (slot, payload) in (job * per_job..).zip(payloads) {
                *payload = update(self.neighbor(slot, zero), self);
            }
        });
        self.spare = std::mem::replace(&mut self.payloads, updated);
    }

    /// Calls `visit` once for each two entries that touch, with both payloads and the offset from the first to the
    /// second, on the app's threads.
    ///
    /// Two touch if they are no farther apart than the sum of their radii, which `visit` must not change. Each call
    /// sees what earlier ones did to its payloads, and those come in the same order at any thread count. Entries that
    /// are wider than a cell have their pairs visited last, on one thread.
    ///
    /// # Panics
    /// If a radius is negative or NaN.
    #[track_caller]
    pub fn par_for_each_pair<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &Query<'_, D, F>,
        radius: impl Fn(&P) -> V::Scalar + Sync,
        visit: impl Fn(&mut P, &mut P, V) + Sync,
    ) {
        self.settle();
        let (workers, site) = (query.workers(), Location::caller());
        let shared = SharedLoop { workers, costs: &self.costs, site, entries: self.len() };
        pairs::for_each_pair(&mut self.sorted, &mut self.payloads, &shared, radius, visit);
    }
}

/// One run of the loop at `site`.
pub struct SharedLoop<'a> {
    pub workers: &'a Workers,
    pub costs: &'a LoopCosts,
    pub site: CallSite,
    pub entries: usize,
}

impl SharedLoop<'_> {
    pub fn run<J>(&self, jobs: impl Iterator<Item = J> + Send, work: &(dyn Fn(J) + Sync)) {
        match self.workers.loop_order {
            LoopOrder::Parallel => {}
            LoopOrder::Forward => return jobs.for_each(work),
            LoopOrder::Backward => return Vec::from_iter(jobs).into_iter().rev().for_each(work),
        }
        let (threads, size) = (self.workers.count(), self.entries);
        let next_run = if self.workers.is_entered() { CostModel::next_nested_run } else { CostModel::next_run };
        let may_share = threads > 1 && size > 1;
        let mode = if may_share {
            self.costs.with(self.site, |model| next_run(model, size, threads))
        } else {
            RunMode::Untimed
        };
        let busy = match mode {
            RunMode::Untimed => return jobs.for_each(work),
            RunMode::TimeParts | RunMode::TimeWhole => timed(|| jobs.for_each(work)),
            RunMode::Parallel => {
                let nanos = AtomicU64::new(0);
                self.workers.share(jobs, |job| _ = nanos.fetch_add(timed(|| work(job)).as_nanos() as u64, Relaxed));
                Duration::from_nanos(nanos.into_inner())
            }
        };
        self.costs.with(self.site, |model| model.record(mode, size, Cost::divisible(busy)));
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}
