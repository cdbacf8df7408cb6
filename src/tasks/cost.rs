//! Decides, from how long some work took before, whether to run it on the pool this time.
//!
//! Nothing here reads a clock: the callers time their work when they are told to, and report the result.

use std::time::Duration;

/// Work that would save less than this stays on the calling thread, since waking the pool and being woken by it
/// costs about as much.
const MIN_SAVING: Duration = Duration::from_micros(100);

/// The same, for a caller that is on the pool already. It only offers the work, and does whatever is not taken.
const MIN_NESTED_SAVING: Duration = Duration::from_micros(15);

/// A part that takes less than this is run by whichever thread finds it ready, since a task would cost more.
const MIN_TASK: Duration = Duration::from_micros(5);

/// Reading the clock would slow work that takes less than this.
const MIN_ALWAYS_TIMED: Duration = Duration::from_micros(10);

/// Such work is timed on one run in 17. That is a prime, so work that is heavy at regular intervals is caught.
const UNTIMED_RUNS: u8 = 16;

/// For how many runs to time each part, once the whole has proved slow.
const DETAILED_RUNS: u8 = 64;

/// What one run costs, in nanoseconds.
#[derive(Clone, Copy)]
pub struct Cost {
    /// The time on one thread.
    pub work: f32,
    /// The time on unlimited threads, which is that of the longest chain of parts that wait for each other.
    pub span: f32,
}

impl Cost {
    /// The cost of work whose parts are small and wait for nothing, such as the blocks of a loop.
    pub fn divisible(work: Duration) -> Self {
        Self { work: nanos(work), span: 0.0 }
    }

    /// The most that so many threads could save.
    #[inline]
    fn saving(self, threads: usize) -> f32 {
        (self.work - self.span).min(self.work * (1.0 - 1.0 / threads as f32))
    }
}

/// How to do one run, and what to report of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunMode {
    /// On the pool. Time each part, and call [`CostModel::record`].
    Parallel,
    /// On this thread. Time each part, and call [`CostModel::record`].
    TimeParts,
    /// On this thread. Time the whole, and call [`CostModel::record`] if that gives the span as well, or else
    /// [`CostModel::record_total`].
    TimeWhole,
    /// On this thread, without reading the clock.
    Untimed,
}

/// What is known of one piece of work that is run again and again, such as a loop or a segment of a schedule.
#[derive(Clone, Copy)]
pub struct CostModel {
    /// For each unit of size, so that a loop whose rows have multiplied is shared without being timed first.
    unit_cost: Cost,
    untimed_runs: u8,
    detailed_runs: u8,
}

impl Default for CostModel {
    /// Unknown work counts as heavy: sharing tiny work once loses less than running heavy work on one thread.
    fn default() -> Self {
        Self { unit_cost: Cost { work: f32::INFINITY, span: 0.0 }, untimed_runs: 0, detailed_runs: 0 }
    }
}

impl CostModel {
    /// Starts a run over `size` units, which must be at least one, with two or more `threads` to choose from.
    #[inline]
    pub fn next_run(&mut self, size: usize, threads: usize) -> RunMode {
        self.next_run_saving(MIN_SAVING, size, threads)
    }

    /// [`next_run`](Self::next_run), for a caller that is one of the pool's threads.
    #[inline]
    pub fn next_nested_run(&mut self, size: usize, threads: usize) -> RunMode {
        self.next_run_saving(MIN_NESTED_SAVING, size, threads)
    }

    #[inline]
    fn next_run_saving(&mut self, min_saving: Duration, size: usize, threads: usize) -> RunMode {
        if self.unit_cost.saving(threads) * size as f32 >= nanos(min_saving) {
            self.detailed_runs = 0;
            RunMode::Parallel
        } else if self.untimed_runs > 0 {
            self.untimed_runs -= 1;
            RunMode::Untimed
        } else if self.detailed_runs > 0 {
            self.detailed_runs -= 1;
            RunMode::TimeParts
        } else {
            RunMode::TimeWhole
        }
    }

    /// How many units are worth a task of their own, once a run has been timed.
    pub fn units_for_a_task(&self) -> Option<usize> {
        self.unit_cost.work.is_finite().then(|| (nanos(MIN_TASK) / self.unit_cost.work) as usize)
    }

    /// Takes the cost of a run over `size` units, which was done in `mode`.
    pub fn record(&mut self, mode: RunMode, size: usize, cost: Cost) {
        self.unit_cost = Cost { work: cost.work / size as f32, span: cost.span / size as f32 };
        let is_tiny = mode == RunMode::TimeWhole && cost.work < nanos(MIN_ALWAYS_TIMED);
        self.untimed_runs = if is_tiny { UNTIMED_RUNS } else { 0 };
    }

    /// Takes the time of a run whose span is unknown. If it was slow, the next runs find the span by timing each part.
    pub fn record_total(&mut self, size: usize, total: Duration) {
        self.record(RunMode::TimeWhole, size, Cost { work: nanos(total), span: nanos(total) });
        self.detailed_runs = if total >= MIN_SAVING { DETAILED_RUNS } else { 0 };
    }
}

/// A recent high of the time that one part takes, such as a system of a segment.
///
/// It falls slowly, so that a part which is heavy only now and then is still shared.
#[derive(Clone, Copy, Default)]
pub struct PartCost(Option<f32>);

impl PartCost {
    pub fn record(&mut self, elapsed: Duration) {
        self.0 = Some(nanos(elapsed).max(self.nanos() * 0.9).max(1.0));
    }

    /// Zero until it has been timed.
    pub fn nanos(self) -> f32 {
        self.0.unwrap_or(0.0)
    }

    /// Whether to offer it to other threads. A part that has never been timed counts as heavy.
    pub fn is_worth_a_task(self) -> bool {
        self.0.is_none_or(|cost| cost >= nanos(MIN_TASK))
    }
}

#[inline]
fn nanos(duration: Duration) -> f32 {
    duration.as_nanos() as f32
}

#[cfg(test)]
mod tests {
    use super::RunMode::{Parallel, TimeParts, TimeWhole, Untimed};
    use super::*;

    const fn micros(count: u64) -> Duration {
        Duration::from_micros(count)
    }

    /// One run of a loop whose rows take 10 ns each.
    fn run_loop(model: &mut CostModel, rows: usize, threads: usize) -> RunMode {
        let mode = model.next_run(rows, threads);
        if mode != Untimed {
            model.record(mode, rows, Cost::divisible(Duration::from_nanos(10 * rows as u64)));
        }
        mode
    }

    /// One run, on two threads, of parts that wait for each other.
    fn run_graph(model: &mut CostModel, work: Duration, span: Duration) -> RunMode {
        let mode = model.next_run(1, 2);
        match mode {
            Parallel | TimeParts => model.record(mode, 1, Cost { work: nanos(work), span: nanos(span) }),
            TimeWhole => model.record_total(1, work),
            Untimed => {}
        }
        mode
    }

    /// The modes of so many runs, with the number of times that each came in a row.
    fn modes(runs: usize, mut run: impl FnMut() -> RunMode) -> Vec<(RunMode, usize)> {
        let modes: Vec<_> = (0..runs).map(|_| run()).collect();
        modes.chunk_by(PartialEq::eq).map(|same| (same[0], same.len())).collect()
    }

    #[test]
    fn tiny_work_is_shared_once_and_then_timed_on_one_run_in_17() {
        let expected = [(Parallel, 1), (TimeWhole, 1), (Untimed, 16), (TimeWhole, 1), (Untimed, 16)];
        let [mut of_loop, mut of_graph] = [CostModel::default(); 2];
        assert_eq!(modes(35, || run_loop(&mut of_loop, 100, 8)), expected);
        assert_eq!(modes(35, || run_graph(&mut of_graph, micros(1), micros(0))), expected);
    }

    #[test]
    fn heavy_work_is_shared_from_the_first_run() {
        let [mut of_loop, mut of_graph] = [CostModel::default(); 2];
        assert_eq!(modes(100, || run_loop(&mut of_loop, 100_000, 2)), [(Parallel, 100)]);
        assert_eq!(modes(100, || run_graph(&mut of_graph, micros(900), micros(500))), [(Parallel, 100)]);
    }

    #[test]
    fn the_same_work_can_pay_on_eight_threads_and_not_on_two() {
        let [mut on_two, mut on_eight] = [CostModel::default(); 2];
        assert_eq!(modes(20, || run_loop(&mut on_two, 15_000, 2)), [(Parallel, 1), (TimeWhole, 19)]);
        assert_eq!(modes(20, || run_loop(&mut on_eight, 15_000, 8)), [(Parallel, 20)]);
    }

    #[test]
    fn less_work_pays_on_the_pool_than_off_it() {
        let mut model = CostModel::default();
        run_loop(&mut model, 5000, 8);
        assert_eq!(model.next_run(5000, 8), TimeWhole);
        assert_eq!([5000, 1000].map(|rows| model.next_nested_run(rows, 8)), [Parallel, TimeWhole]);
    }

    #[test]
    fn a_loop_follows_its_row_count_at_once() {
        let mut model = CostModel::default();
        let modes = [100, 100, 100, 100_000, 100].map(|rows| run_loop(&mut model, rows, 2));
        assert_eq!(modes, [Parallel, TimeWhole, Untimed, Parallel, TimeWhole]);
    }

    #[test]
    fn a_graph_that_turns_slow_has_its_parts_timed_and_is_shared() {
        let mut model = CostModel::default();
        modes(2, || run_graph(&mut model, micros(1), micros(0)));
        let expected = [(Untimed, 16), (TimeWhole, 1), (TimeParts, 1), (Parallel, 12)];
        assert_eq!(modes(30, || run_graph(&mut model, micros(900), micros(500))), expected);
    }

    #[test]
    fn a_slow_chain_stays_on_one_thread() {
        let mut model = CostModel::default();
        let expected = [(Parallel, 1), (TimeWhole, 1), (TimeParts, 64), (TimeWhole, 1), (TimeParts, 3)];
        assert_eq!(modes(70, || run_graph(&mut model, micros(900), micros(850))), expected);
    }

    #[test]
    fn a_part_stays_worth_a_task_for_a_while_after_a_slow_run() {
        let mut cost = PartCost::default();
        assert!(cost.is_worth_a_task());
        cost.record(micros(1));
        assert!(!cost.is_worth_a_task());
        cost.record(micros(50));
        (0..21).for_each(|_| cost.record(micros(1)));
        assert!(cost.is_worth_a_task());
        cost.record(micros(1));
        assert!(!cost.is_worth_a_task());
    }
}
