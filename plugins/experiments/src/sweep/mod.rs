//! Sweeps of parameters and seeds.
//!
//! The `grid` numbers the runs, and a `shard` takes some of them. `workers` do each `run` and append its rows to the
//! shard's `journal`, which is what a resume reads. `join` copies all journals to the CSV files, in the order of the runs.

mod command_line;
mod failures;
mod folder;
mod grid;
mod join;
mod journal;
mod replacement;
mod run;
mod shard;
mod workers;

use std::fmt;
use std::ops::Range;
use std::path::Path;

use stoa::{Plugin, Reflect, World};

use self::folder::Folder;
use self::grid::{Axis, Grid};
use self::shard::Shard;
use crate::dataset::Dataset;
use crate::error::{ExperimentError, Result, invalid};

const RUNS_FILE: &str = "runs.csv";

type EndCondition = Box<dyn Fn(&mut World) -> bool + Send + Sync>;

/// Runs a model once for each combination of parameters and seed, and records each run.
///
/// The model is a [`Plugin`] whose fields are its parameters. Each run has an app of its own, on one thread, with a
/// [`Random`](stoa::Random) of its seed. The files are the same, byte for byte, however many threads, shards and
/// interruptions there were.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa_experiments::{Dataset, Sweep};
/// # let folder = tempfile::tempdir()?;
///
/// #[derive(stoa::Reflect)]
/// struct Colony { births: u32 }
///
/// impl Plugin for Colony {
///     fn build(&self, app: &mut App) {
///         let births = self.births;
///         app.add_systems(FixedUpdate, move |world: &mut World| (0..births).for_each(|_| _ = world.spawn(())));
///     }
/// }
///
/// let sizes = Dataset::model().every(10).column("size", |world| world.len());
/// Sweep::new(Colony { births: 1 }, 10).vary("births", [2, 3]).record("sizes", sizes).run(&folder)?;
///
/// let sizes = std::fs::read_to_string(folder.path().join("sizes.csv"))?;
/// assert_eq!(sizes, "\u{feff}run,seed,births,tick,size\n0,0,2,0,0\n0,0,2,10,20\n1,0,3,0,0\n1,0,3,10,30\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Sweep {
    grid: Grid,
    ticks: u64,
    ends: Vec<EndCondition>,
    /// Each with the name of its file.
    datasets: Vec<(String, Dataset)>,
    threads: Option<usize>,
    shard: Shard,
}

/// What one call of [`Sweep::run`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SweepReport {
    /// How many runs it did.
    pub ran: u64,
    /// How many it found done already.
    pub skipped: u64,
}

impl Sweep {
    /// One run of `model` for so many ticks, with the seed 0. Parameters that are not varied keep these values.
    pub fn new(model: impl Plugin + Reflect, ticks: u64) -> Self {
        let grid = Grid::new(&model);
        Self { grid, ticks, ends: Vec::new(), datasets: Vec::new(), threads: None, shard: Shard::WHOLE }
    }

    /// Tries each of these values of a field, such as `"density"` or `"wolves.speed"`, with each value of the others.
    ///
    /// A number fits any numeric field that has room for it.
    pub fn vary(mut self, field: &str, values: impl IntoIterator<Item: Reflect>) -> Self {
        self.grid.axes.push(Axis::new(field, values));
        self
    }

    /// Runs each combination of parameters with each of these seeds.
    pub fn seeds(mut self, seeds: Range<u64>) -> Self {
        self.grid.seeds = seeds;
        self
    }

    /// Ends a run early once `is_over` is true. It is asked before each tick, and should change nothing.
    pub fn until(mut self, is_over: impl Fn(&mut World) -> bool + Send + Sync + 'static) -> Self {
        self.ends.push(Box::new(is_over));
        self
    }

    /// Records a dataset to `name.csv`, after the `run`, the `seed` and the varied parameters.
    ///
    /// The name may have letters, digits, `_` and `-`. Tick 0 is the state after `Startup`.
    pub fn record(mut self, name: &str, dataset: Dataset) -> Self {
        self.datasets.push((format!("{name}.csv"), dataset));
        self
    }

    /// Does `count` runs at once, from 1 to 1,024, rather than one for each core.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Does only one of `count` parts of the sweep, numbered from 1. [`join`](Self::join) them afterwards.
    pub fn shard(self, number: u32, count: u32) -> Self {
        Self { shard: Shard { number, count }, ..self }
    }

    /// Does each run that has not yet succeeded in `folder`, and writes the CSV files there unless this is a shard.
    ///
    /// It shows a progress bar if stderr is a terminal, and prints there each run that panics.
    ///
    /// # Errors
    /// If the sweep is not valid, the folder is another sweep's, too new or in use, or a file cannot be written. If runs panic, the
    /// error comes once all else is done.
    pub fn run(&self, folder: impl AsRef<Path>) -> Result<SweepReport> {
        let (plan, shard) = (self.plan()?, self.shard.check().map_err(ExperimentError::Invalid)?);
        if let Some(count) = self.threads.filter(|count| !(1..=1024).contains(count)) {
            return Err(invalid!("a sweep can have from 1 to 1024 threads, not {count}"));
        }
        let outputs = Vec::from_iter(self.datasets.iter().map(|(file, _)| file.clone()).chain([RUNS_FILE.into()]));
        let folder = Folder::for_running(folder.as_ref(), &plan, shard, &outputs)?;
        let (report, failures) = self.run_shard(&folder)?;
        if shard == Shard::WHOLE {
            self.write_results(&folder)?;
        }
        failures.into_result(report.ran + report.skipped).map(|()| report)
    }

    /// Writes the CSV files from the shards that have run in `folder`.
    ///
    /// # Errors
    /// If shards are [unfinished](ExperimentError::Unfinished) or still running, and as for [`run`](Self::run).
    pub fn join(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.write_results(&Folder::for_joining(folder.as_ref(), &self.plan()?)?)
    }

    /// Checks the sweep, and describes it in the lines by which a folder knows it again.
    fn plan(&self) -> Result<Vec<String>> {
        let mut lines = self.grid.describe()?;
        lines.push(format!("ticks {}{}", self.ticks, " or until a condition".repeat(self.ends.len())));
        self.summary_header()?;
        let (varied, mut taken) = (self.grid.point(0)?.varied_columns()?, vec![RUNS_FILE.to_owned()]);
        for (file, dataset) in &self.datasets {
            let name = file.strip_suffix(".csv").unwrap_or_default();
            if name.is_empty() || !name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter)) {
                return Err(invalid!("a dataset's name may have only letters, digits, `_` and `-`, unlike `{name}`"));
            }
            // Some file systems ignore case.
            if taken.contains(&file.to_lowercase()) {
                return Err(invalid!("the sweep has a {file} already: give the dataset another name"));
            }
            taken.push(file.to_lowercase());
            varied.header_with(dataset.names())?;
            lines.push(format!("{file} has {}", dataset.describe()));
        }
        Ok(lines)
    }
}

impl fmt::Debug for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sweep").field("runs", &self.grid.runs()).field("ticks", &self.ticks).finish_non_exhaustive()
    }
}
