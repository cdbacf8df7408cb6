//! Shares a shard's runs among threads.

use std::io::{self, Write};
use std::sync::Mutex;
use std::thread;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::failures::Failures;
use super::folder::Folder;
use super::journal::{Journal, Record};
use super::{Sweep, SweepReport};
use crate::error::{ExperimentError, Result, invalid};

/// Systems expect the stack of a main thread.
const STACK_BYTES: usize = 8 << 20;

struct Shared {
    journal: Journal,
    next_slot: usize,
    failures: Failures,
    /// Once there is one, no run starts and none is journalled: the journal may end in a torn record.
    error: Option<ExperimentError>,
}

impl Shared {
    fn take_slot(&mut self) -> Option<usize> {
        let waiting = self.journal.index.succeeded[self.next_slot..].iter().position(|&succeeded| !succeeded);
        let slot = self.next_slot + waiting.filter(|_| self.error.is_none())?;
        self.next_slot = slot + 1;
        Some(slot)
    }
}

impl Sweep {
    /// Does each run of the shard that has not yet succeeded.
    pub(super) fn run_shard(&self, folder: &Folder) -> Result<(SweepReport, Failures)> {
        let journal = Journal::open(folder, self.shard, self.grid.runs())?;
        let runs = journal.index.succeeded.len();
        let skipped = journal.index.succeeded.iter().filter(|&&succeeded| succeeded).count();
        let bar = progress_bar(runs, skipped);

        let shared = Mutex::new(Shared { journal, next_slot: 0, failures: Failures::default(), error: None });
        let lock = || shared.lock().expect("no code of the user's runs under this lock");
        let next_run = || lock().take_slot().map(|slot| self.shard.run(slot));
        let work = || {
            while let Some(run) = next_run() {
                let record = self.attempt(run, &folder.progress);
                let mut shared = lock();
                if shared.error.is_none() {
                    shared.error = record.and_then(|record| self.keep(record, &mut shared, &bar)).err();
                }
            }
        };
        let threads = self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from));
        thread::scope(|scope| {
            for index in 0..threads.min(runs - skipped) {
                let builder = thread::Builder::new().name(format!("sweep-{index}")).stack_size(STACK_BYTES);
                if let Err(error) = builder.spawn_scoped(scope, work) {
                    lock().error.get_or_insert(invalid!("cannot start {threads} threads: {error}"));
                    break;
                }
            }
        });

        let Shared { journal, failures, error, .. } = shared.into_inner().expect("the scope passes on any panic");
        error.map_or(Ok(()), Err)?;
        journal.finish(folder)?;
        Ok((SweepReport { ran: (runs - skipped) as u64, skipped: skipped as u64 }, failures))
    }

    fn keep(&self, record: Record, shared: &mut Shared, bar: &ProgressBar) -> Result<()> {
        if !record.failure.is_empty() {
            let failure = shared.failures.add(&self.grid.point(record.run)?, &record.failure);
            // A log that cannot be written is no reason to lose the results, which hold the failure too.
            bar.suspend(|| _ = writeln!(io::stderr(), "failed: {failure}"));
            bar.set_message(format!(", {} failed", shared.failures.count));
        }
        bar.inc(1);
        shared.journal.append(record)
    }
}

/// It is drawn only if stderr is a terminal.
fn progress_bar(runs: usize, done: usize) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos}/{len} runs{msg}, {eta} left").expect("it is well formed");
    let bar = ProgressBar::new(runs as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    let bar = bar.with_position(done as u64);
    bar.reset_eta();
    bar.tick();
    bar
}
