//! Runs the same work on Stoa and its peers. `--help` lists the options.

mod chart;
mod heap;
mod on_stoa;
mod report;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use race::{Entrant, Pace, THREADS, WORKLOADS, duration, verdict};
use report::Standings;

#[derive(Parser)]
#[command(about = "Runs the same work on Stoa and its peers, interleaved, and prints the median times")]
struct Options {
    /// Run only the workloads whose names contain one of these. The last two sections are `heap` and `threads`.
    filters: Vec<String>,

    /// Write each library's best median to this file, as a list of `{"workload", "library", "api", "ns"}`.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,

    /// Write the chart to this file.
    #[arg(long, value_name = "FILE", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/target/peers.svg"))]
    chart: PathBuf,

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
    let names = || WORKLOADS.iter().map(|workload| workload.name).chain(["heap", "threads"]);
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
    if !results.is_empty() {
        report::print_summary(&results);
        write(&options.chart, &chart::draw(&results))?;
    }
    if let Some(path) = &options.json {
        write(path, &report::json(&results))?;
    }
    if wanted("heap") {
        heap::compare(entrants);
    }
    if wanted("threads") {
        compare_threads()?;
    }
    Ok(())
}

/// Checks that having threads on never costs much, however little there is to share.
fn compare_threads() -> Result<(), String> {
    const ALLOWED: f64 = 1.1;
    let threads = std::thread::available_parallelism().map_or(THREADS, usize::from).max(THREADS);
    println!("\n| Balls | 1 thread | {threads} threads | Ratio | At most | |\n|--:|--:|--:|--:|--:|---|");
    for count in [10, 100, 1_000, 3_000, 10_000, 30_000, 100_000, 200_000, 300_000, 500_000, 1_000_000] {
        let pace = Pace { rounds: 31, steps: 2_000_000 / (count + 500) + 1 };
        let medians = race::race(&mut [1, threads].map(|threads| on_stoa::fused_balls(count, threads)), pace)?;
        let (ratio, [one, many]) = (medians[1] / medians[0], [medians[0], medians[1]].map(duration));
        println!("| {count} | {one} | {many} | {ratio:.2} | {ALLOWED} | {} |", verdict(ratio <= ALLOWED));
    }
    Ok(())
}

fn write(path: &Path, text: &str) -> Result<(), String> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    println!("\nWrote {}", path.canonicalize().as_deref().unwrap_or(path).display());
    Ok(())
}
