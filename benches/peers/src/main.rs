//! Runs the same work on Stoa and its peers, interleaved, and prints the median times.

mod balls;
mod iterate;
mod race;

use std::error::Error;
use std::path::PathBuf;

use clap::Parser;
use race::Contender;

#[derive(Parser)]
struct Options {
    /// Run only the workloads whose names contain this.
    filter: Option<String>,

    /// Also write the medians to this file, as a list of `{"workload", "library", "ns"}`.
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

struct Workload {
    name: &'static str,
    entities: usize,
    contenders: fn(usize) -> Vec<Contender>,
}

const WORKLOADS: [Workload; 4] = [
    Workload { name: "balls_10k", entities: 10_000, contenders: balls::contenders },
    Workload { name: "balls_1m", entities: 1_000_000, contenders: balls::contenders },
    Workload { name: "iterate_10k", entities: 10_000, contenders: iterate::contenders },
    Workload { name: "iterate_1m", entities: 1_000_000, contenders: iterate::contenders },
];

fn main() -> Result<(), Box<dyn Error>> {
    let options = Options::parse();
    let filter = options.filter.unwrap_or_default();
    let workloads: Vec<_> = WORKLOADS.iter().filter(|workload| workload.name.contains(&filter)).collect();
    if workloads.is_empty() {
        return Err(format!("no workload's name contains `{filter}`").into());
    }

    println!("Stoa's SIMD level: {}\n", stoa::SimdLevel::current());
    println!("| Workload | Library | API | Median, µs | ÷ Stoa |\n|---|---|---|--:|--:|");
    let mut records = Vec::new();
    for workload in workloads {
        let mut contenders = (workload.contenders)(workload.entities);
        let medians =
            race::run(&mut contenders, workload.entities).map_err(|error| format!("{}: {error}", workload.name))?;
        for (Contender { library, api, .. }, ns) in contenders.iter().zip(&medians) {
            println!("| {} | {library} | {api} | {:.1} | {:.2} |", workload.name, ns / 1e3, ns / medians[0]);
            records.push(serde_json::json!({ "workload": workload.name, "library": library, "api": api, "ns": ns }));
        }
    }
    if let Some(path) = options.json {
        std::fs::write(&path, serde_json::to_string_pretty(&records)?)
            .map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(())
}
