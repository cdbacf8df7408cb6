//! The command line of a program that is a sweep.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::shard::Shard;
use super::{Sweep, SweepReport};
use crate::error::{ExperimentError, Result};

/// Runs a sweep of parameters, or resumes it.
#[derive(Parser)]
struct Arguments {
    /// Where the results and the progress are kept
    folder: PathBuf,
    /// How many runs go at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Do only one part of the sweep, such as 3/8. Parts are numbered from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run nothing, and write the results of all shards
    #[arg(long, conflicts_with_all = ["shard", "threads"])]
    join: bool,
}

impl Sweep {
    /// Runs or joins the sweep as the command line says, and reports on stderr. Return the result from `main`.
    ///
    /// The arguments are `FOLDER [--threads N] [--shard I/N | --join]`. The exit code is 0 for success, 1 for an error,
    /// 2 for bad arguments, and 3 if all is done but some runs panicked.
    pub fn main(self) -> ExitCode {
        let outcome = self.obey(Arguments::parse());
        match &outcome {
            Ok(summary) => eprintln!("{summary}"),
            Err(error) => eprintln!("error: {error}"),
        }
        match outcome {
            Ok(_) => ExitCode::SUCCESS,
            Err(ExperimentError::RunsFailed { .. }) => ExitCode::from(3),
            Err(_) => ExitCode::FAILURE,
        }
    }

    fn obey(mut self, Arguments { folder, threads, shard, join }: Arguments) -> Result<String> {
        self.threads = threads.map(usize::from).or(self.threads);
        self.shard = shard.unwrap_or(self.shard);
        let results = format!("The results are in {}", folder.display());
        if join {
            return self.join(&folder).map(|()| format!("Joined {} runs. {results}", self.grid.runs()));
        }
        let SweepReport { ran, skipped } = self.run(&folder)?;
        let done = format!("{ran} runs done now, {skipped} before");
        Ok(match self.shard {
            Shard::WHOLE => format!("{done}. {results}"),
            shard => format!("Shard {shard}: {done}. Use --join once all shards have ended"),
        })
    }
}

#[cfg(test)]
mod tests {
    use stoa::{App, Plugin, Reflect};

    use super::*;

    #[derive(Reflect)]
    struct Idle;

    impl Plugin for Idle {
        fn build(&self, _: &mut App) {}
    }

    #[test]
    fn flags_choose_the_shard_and_the_join() {
        let folder = tempfile::tempdir().unwrap();
        let obey = |flags: &str| {
            let words = ["sweep", folder.path().to_str().unwrap()].into_iter().chain(flags.split(' '));
            let arguments = Arguments::try_parse_from(words).map_err(|error| error.to_string())?;
            Sweep::new(Idle, 1).seeds(0..5).obey(arguments).map_err(|error| error.to_string())
        };
        for (flags, cause) in [
            ("--shard 0/2", "numbered from 1"),
            ("--shard 3/2", "numbered from 1"),
            ("--shard 2", "as in 3/8"),
            ("--shard 1/100001", "at most"),
            ("--threads 0", "zero"),
            ("--join --shard 1/2", "cannot be used with"),
            ("--join", "no sweep to join"),
        ] {
            assert!(obey(flags).unwrap_err().contains(cause), "{flags}");
        }
        assert!(obey("--shard 2/2 --threads 3").unwrap().starts_with("Shard 2/2: 2 runs done now, 0 before"));
        assert!(obey("--join").unwrap_err().ends_with("unfinished: 1"));
        assert!(obey("--shard 1/2").unwrap().starts_with("Shard 1/2: 3 runs"));
        assert!(obey("--join").unwrap().starts_with("Joined 5 runs"));
    }
}
