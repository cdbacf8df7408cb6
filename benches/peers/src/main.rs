//! Runs the same work on Stoa and its peers. `--help` lists the options.

mod on_stoa;

use std::process::ExitCode;

use race::Entrant;

fn main() -> ExitCode {
    println!("Stoa's SIMD level: {}\n", stoa::SimdLevel::current());
    let entrants = [&[Entrant::of::<on_stoa::Stoa>()], &rivals::entrants()[..]].concat();
    let outcome = race::run(&entrants, on_stoa::fused_balls);
    outcome.inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
