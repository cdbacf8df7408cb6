//! Times code as a newcomer writes it, on Stoa and on hecs. `scripts/everyday` runs this under each profile.
//!
//! The arguments are the name of the profile that it was built with, and then parts of the names of rows.

mod components;
mod on_hecs;
mod on_stoa;
mod rows;

use std::process::ExitCode;

use race::{Pace, duration, verdict};
use rows::{Profile, ROWS, Row};

fn main() -> ExitCode {
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

fn run() -> Result<(), String> {
    let mut arguments = std::env::args().skip(1);
    let profile_name = arguments.next().unwrap_or_default();
    let profile: Profile = profile_name.parse()?;
    let filters: Vec<_> = arguments.collect();
    if let Some(filter) = filters.iter().find(|&filter| !ROWS.iter().any(|(name, _)| name.contains(filter))) {
        return Err(format!("no name contains `{filter}`; the names are {}", ROWS.map(|(name, _)| name).join(", ")));
    }
    let wanted = |(name, _): &(&str, Row)| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));

    let pace = if profile == Profile::Dev { Pace { rounds: 11, steps: 1 } } else { Pace { rounds: 41, steps: 20 } };
    for (name, row) in ROWS.into_iter().filter(wanted) {
        let mut contenders = vec![on_stoa::unsplit::contender(row), on_stoa::split::contender(row)];
        contenders.extend(on_hecs::contenders(row));
        let medians = race::race(&mut contenders, pace).map_err(|error| format!("{name}: {error}"))?;
        let hecs = medians[2..].iter().copied().fold(f64::INFINITY, f64::min);
        for ((stoa, &ns), aim) in contenders.iter().zip(&medians).zip(row.aims(profile)) {
            let (ratio, [ours, theirs]) = (hecs / ns, [ns, hecs].map(duration));
            let (storage, verdict) = (stoa.api, verdict(ratio >= aim));
            println!("| {profile_name} | {name} | {storage} | {ours} | {theirs} | {ratio:.2} | {aim} | {verdict} |");
        }
    }
    Ok(())
}
