//! Times code as a newcomer writes it, on Stoa and on hecs. `scripts/everyday` runs this under each profile.
//!
//! The arguments are the name of the profile that it was built with, perhaps `--json`, and parts of the names of rows.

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
    let mut arguments = std::env::args().skip(1).peekable();
    let profile_name = arguments.next().unwrap_or_default();
    let profile: Profile = profile_name.parse()?;
    let as_json = arguments.next_if_eq("--json").is_some();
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
        let best = |wanted: fn(&str) -> bool| {
            let times = contenders.iter().zip(&medians).filter(|(it, _)| it.library == "hecs" && wanted(it.api));
            times.map(|(_, &ns)| ns).fold(f64::INFINITY, f64::min)
        };
        let hecs = best(|_| true);
        let hecs_for = matches!(row, Row::ForMove | Row::ForTwoOfTen).then(|| best(|api| api.ends_with("for")));
        for ((stoa, &ns), aim) in contenders.iter().zip(&medians).zip(row.aims(profile)) {
            let line = Line { profile: &profile_name, row: name, storage: stoa.api, ns, hecs, hecs_for, aim };
            println!("{}", if as_json { line.json() } else { line.markdown() });
        }
    }
    Ok(())
}

struct Line<'a> {
    profile: &'a str,
    row: &'a str,
    storage: &'a str,
    ns: f64,
    hecs: f64,
    /// The time of hecs's `for`, if Stoa's loop is one.
    hecs_for: Option<f64>,
    aim: f64,
}

impl Line<'_> {
    fn markdown(&self) -> String {
        let &Self { profile, row, storage, ns, hecs, hecs_for, aim } = self;
        let (ratio, [ours, theirs]) = (hecs / ns, [ns, hecs].map(duration));
        let against_for = hecs_for.map(|hecs| format!("{:.2}", hecs / ns)).unwrap_or_default();
        let verdict = verdict(ratio >= aim);
        format!(
            "| {profile} | {row} | {storage} | {ours} | {theirs} | {ratio:.2} | {aim} | {verdict} | {against_for} |"
        )
    }

    fn json(&self) -> String {
        let &Self { profile, row, storage, ns, hecs, hecs_for, aim } = self;
        let names = format!(r#""profile": "{profile}", "row": "{row}", "storage": "{storage}""#);
        let hecs_for = hecs_for.map_or("null".to_owned(), |ns| ns.to_string());
        format!(r#"{{{names}, "ns": {ns}, "hecs_ns": {hecs}, "hecs_for_ns": {hecs_for}, "aim": {aim}}}"#)
    }
}
