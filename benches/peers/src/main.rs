//! Runs the same work on Stoa and its peers. `--help` lists the options.

mod chart;
mod heap;
mod on_stoa;
mod report;
mod summary;
mod twins;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use race::{Entrant, WORKLOADS};
use report::Standings;
use summary::Summary;

#[derive(Parser)]
#[command(about = "Runs the same work on Stoa and its peers, interleaved, and prints the median times")]
struct Options {
    /// Run only the workloads whose names contain one of these. The last sections are `heap`,
    /// `threads`, `row_systems` and `iter_many`.
    filters: Vec<String>,

    /// Write each library's best median to this file, as a list of `{"workload", "library", "api", "ns"}`.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Write the chart to this file.
    #[arg(long, value_name = "FILE", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers.svg"))]
    chart: PathBuf,

    /// Time nothing, but print and draw the medians of earlier runs. Each file is from `--json`, here or in
    /// `scripts/everyday`.
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["filters", "json", "all"])]
    summarise: Vec<PathBuf>,

    /// Print every API that was tried, and not only each library's best.
    #[arg(long)]
    all: bool,
}

fn main() -> ExitCode {
    println!("Stoa's SIMD level: {}\n", stoa::SimdLevel::current());
    let entrants = [&[Entrant::of::<on_stoa::Stoa>()], &rivals::entrants()[..]].concat();
    run(&entrants).inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Does what the command line asks. Stoa must be the first entrant.
fn run(entrants: &[Entrant]) -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    if !options.summarise.is_empty() {
        let summary = Summary::read(&options.summarise)?;
        summary.print_in_full();
        return Ok(write(&options.chart, &chart::draw(&summary))?);
    }
    let sections = || ["heap"].into_iter().chain(twins::SECTIONS.map(|(name, _)| name));
    let names = || WORKLOADS.iter().map(|workload| workload.name).chain(sections());
    if let Some(filter) = options.filters.iter().find(|&filter| !names().any(|name| name.contains(filter))) {
        let names = names().collect::<Vec<_>>().join(", ");
        return Err(format!("no name contains `{filter}`; the names are {names}").into());
    }
    let wanted = |name: &str| options.filters.is_empty() || options.filters.iter().any(|filter| name.contains(filter));

    let mut results = Vec::new();
    for workload in WORKLOADS.iter().filter(|workload| wanted(workload.name)) {
        let mut contenders: Vec<_> = entrants.iter().flat_map(|entrant| entrant.contenders(workload.task)).collect();
        let medians =
            race::race(&mut contenders, workload.pace).map_err(|error| format!("{}: {error}", workload.name))?;
        let standings = Standings::new(workload, &contenders, &medians);
        standings.print(results.is_empty(), options.all);
        results.push(standings);
    }
    if let Some(path) = &options.json {
        write(path, &report::json(&results))?;
    }
    if !results.is_empty() {
        let summary = Summary::of_one_run(results);
        summary.print_in_brief();
        write(&options.chart, &chart::draw(&summary))?;
    }
    if wanted("heap") {
        heap::compare(entrants);
    }
    for (_, compare) in twins::SECTIONS.into_iter().filter(|(name, _)| wanted(name)) {
        compare()?;
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<(), String> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("\nWrote {}", path.canonicalize().as_deref().unwrap_or(path).display());
    Ok(())
}
