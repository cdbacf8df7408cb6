//! The one error type.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::FORMAT_VERSION;

pub type Result<T, E = ExperimentError> = std::result::Result<T, E>;

/// Why a recording or a sweep did not succeed. No error costs a sweep the runs that it has finished.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum ExperimentError {
    /// A file could not be read or written, as when the disk is full.
    #[error("{}: {error}", path.display())]
    #[non_exhaustive]
    Io {
        /// The file, or the sweep's folder.
        path: PathBuf,
        /// What went wrong.
        error: io::Error,
    },

    /// What was asked for cannot be done, such as varying a parameter that the model lacks.
    #[error("{0}")]
    Invalid(String),

    /// The folder holds something other than this sweep.
    #[error("{} does not belong to this sweep: {difference}. It is unchanged; use another folder", folder.display())]
    #[non_exhaustive]
    OtherSweep {
        /// The folder.
        folder: PathBuf,
        /// The first thing that differs.
        difference: String,
    },

    /// A later release has written the folder, in a format that this one cannot read.
    #[error("{} is in version {version} of the format, and this program reads up to {FORMAT_VERSION}", folder.display())]
    #[non_exhaustive]
    NewerVersion {
        /// The folder.
        folder: PathBuf,
        /// The version that it has.
        version: u32,
    },

    /// Another process is running the same runs in this folder, or a join and a shard have met.
    #[error("another process is at work in {}: wait for it to end", folder.display())]
    #[non_exhaustive]
    Busy {
        /// The folder.
        folder: PathBuf,
    },

    /// A join found that runs are missing, and wrote nothing.
    #[error("{runs} runs are missing. Of {count} shards, these are unfinished: {}", ranges(shards))]
    #[non_exhaustive]
    Unfinished {
        /// The shards to run again, in order.
        shards: Vec<u32>,
        /// How many shards there are.
        count: u32,
        /// How many runs those lack.
        runs: u64,
    },

    /// Some runs panicked. All the others have finished, and their results are written.
    #[error("{failed} of {runs} runs failed, and the rest are done. The first was {first}")]
    #[non_exhaustive]
    RunsFailed {
        /// How many panicked.
        failed: u64,
        /// How many there are in the shard or the sweep.
        runs: u64,
        /// The number, parameters and message of the first.
        first: String,
    },
}

/// Reads as `Display` does, because this is what a `main` that returns the error prints.
impl fmt::Debug for ExperimentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// As in `2,5-7`, which Slurm's `--array` takes.
fn ranges(numbers: &[u32]) -> String {
    let ranges = numbers.chunk_by(|a, b| a + 1 == *b).map(|range| match range {
        [first, .., last] => format!("{first}-{last}"),
        _ => range[0].to_string(),
    });
    Vec::from_iter(ranges).join(",")
}

pub trait AtPath<T> {
    /// Says which file an error is about.
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> AtPath<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|error| ExperimentError::Io { path: path.into(), error })
    }
}

macro_rules! invalid {
    ($($message:tt)*) => { $crate::ExperimentError::Invalid(format!($($message)*)) };
}
pub(crate) use invalid;
