//! A duel for two, with rollback by ggrs.
//!
//! ```sh
//! cargo run -- sync-test
//! cargo run --features window -- play --player 0 --port 7000 --remote 127.0.0.1:7001 --window
//! cargo run --features window -- play --player 1 --port 7001 --remote 127.0.0.1:7000
//! ```

mod game;
mod local_input;
mod peer;
mod rollback;
mod sync_test;
#[cfg(feature = "window")]
mod window;

use std::error::Error;
use std::fmt;
use std::process::ExitCode;

use clap::Parser;
use game::{PLAYERS, Score};
use rollback::Rollback;
use stoa::prelude::*;

type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// A duel for two, with rollback by ggrs.
#[derive(Parser)]
struct Options {
    /// The length of the match, at 60 a second. Both players must agree on it
    #[arg(long, global = true, default_value_t = 3600, value_parser = clap::value_parser!(i32).range(1..=1_000_000_000))]
    ticks: i32,

    #[command(subcommand)]
    mode: Mode,
}

#[derive(clap::Subcommand)]
enum Mode {
    /// Let two bots play, and roll back in every tick to check that it comes out the same
    SyncTest,
    /// Play against another process
    Play(peer::Options),
}

struct Summary {
    ticks: u64,
    score: [u32; PLAYERS],
    checksum: u64,
    rollbacks: u64,
}

impl Summary {
    fn of(app: &App, rollback: &Rollback) -> Self {
        let world = app.world();
        Self {
            ticks: world.resource::<Time>().fixed().steps(),
            score: world.resource::<Score>().0,
            checksum: world.checksum(),
            rollbacks: rollback.restores,
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks, score: [left, right], checksum, rollbacks } = self;
        write!(f, "ticks {ticks}, score {left}:{right}, checksum {checksum:016x}, rollbacks {rollbacks}")
    }
}

fn main() -> ExitCode {
    let (Options { ticks, mode }, app) = (Options::parse(), &mut game::new());
    let outcome = match mode {
        Mode::SyncTest => sync_test::run(app, ticks).map(|summary| println!("{summary}")),
        Mode::Play(options) => peer::play(app, &options, ticks),
    };
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
