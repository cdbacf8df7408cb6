//! Running a loop's jobs on the pool, if that pays.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use web_time::Instant;

use crate::tasks::{CallSite, Cost, CostModel, LoopCosts, RunMode, Workers};

/// One run of the loop at `site`.
pub struct SharedLoop<'a> {
    pub workers: &'a Workers,
    pub costs: &'a LoopCosts,
    pub site: CallSite,
    pub entries: usize,
}

impl SharedLoop<'_> {
    pub fn run<J>(&self, jobs: impl Iterator<Item = J> + Send, work: &(dyn Fn(J) + Sync)) {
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
