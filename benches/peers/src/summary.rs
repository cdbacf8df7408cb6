//! The medians of several runs. Each ratio is taken within one run, since the machine's speed varies between them.

use std::path::{Path, PathBuf};

use race::{Aim, WORKLOADS, Workload, duration, verdict};
use serde_json::{Deserializer, Value};

use crate::report::{Standings, Time};

const LIBRARIES: [&str; 7] = ["stoa", "floor", "bevy_ecs", "hecs", "flecs_ecs", "legion", "shipyard"];
const PROFILES: [&str; 4] = ["release", "lto", "one-unit", "dev"];

#[derive(Default)]
pub struct Summary {
    peers: Vec<Standings>,
    everyday: Vec<EverydayRecord>,
}

/// Stoa against another library, in the run that has the median ratio.
pub struct Comparison {
    pub name: String,
    pub ours: f64,
    pub theirs: f64,
    pub peer: String,
}

impl Comparison {
    pub fn ratio(&self) -> f64 {
        self.theirs / self.ours
    }
}

/// One run of one row of `scripts/everyday`.
struct EverydayRecord {
    /// The row, and how its components are stored.
    name: String,
    profile: String,
    ours: f64,
    hecs: f64,
    /// The time of hecs's `for`, if Stoa's loop is one.
    hecs_for: Option<f64>,
    aim: f64,
}

impl Summary {
    pub fn of_one_run(peers: Vec<Standings>) -> Self {
        Self { peers, everyday: Vec::new() }
    }

    pub fn read(paths: &[PathBuf]) -> Result<Self, String> {
        let mut summary = Self::default();
        for path in paths {
            summary.read_run(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
        }
        Ok(summary)
    }

    /// Against the best of the peers that count, for each workload.
    pub fn against_peers(&self) -> Vec<Comparison> {
        WORKLOADS.iter().filter_map(|workload| self.against_best_peer(workload)).collect()
    }

    /// Against the best sparse set, for the workloads on which those do not count.
    pub fn against_sparse_sets(&self) -> Vec<Comparison> {
        let workloads = WORKLOADS.iter().filter(|workload| workload.is_against_tables_only());
        workloads.filter_map(|workload| self.against(workload, |library| library.ends_with("_sparse"))).collect()
    }

    /// Against hecs, for each everyday row under the release profile in which Stoa does worst.
    pub fn everyday_at_worst(&self) -> Vec<Comparison> {
        let worst = |name| {
            let profiles = PROFILES.into_iter().filter(|&profile| profile != "dev");
            let rows = profiles.filter_map(|profile| self.everyday_row(name, profile, |record| Some(record.hecs)));
            rows.min_by(|a, b| a.ratio().total_cmp(&b.ratio()))
        };
        self.everyday_names().filter_map(worst).collect()
    }

    pub fn print_in_brief(&self) {
        println!("\n| Workload | Stoa | Best peer | Its time | Ratio | Aim | |\n|---|--:|---|--:|--:|--:|---|");
        for workload in &WORKLOADS {
            let Some(best) = self.against_best_peer(workload) else { continue };
            let ([ours, theirs], ratio) = ([best.ours, best.theirs].map(duration), best.ratio());
            let (aim, holds) = self.aim(workload, ratio);
            println!("| {} | {ours} | {} | {theirs} | {ratio:.2} | {aim} | {} |", best.name, best.peer, verdict(holds));
        }
    }

    /// The tables of the manual.
    pub fn print_in_full(&self) {
        println!("| Workload | {} | Best peer ÷ Stoa | Aim |\n|---|{}", LIBRARIES.join(" | "), "--:|".repeat(9));
        for workload in &WORKLOADS {
            let Some(best) = self.against_best_peer(workload) else { continue };
            let times = LIBRARIES.map(|library| {
                let sparse = self.time(workload, &format!("{library}_sparse")).map(|time| format!("({time})"));
                self.time(workload, library).into_iter().chain(sparse).collect::<Vec<_>>().join(" ")
            });
            let (aim, holds) = self.aim(workload, best.ratio());
            println!("| `{}` | {} | {} | {aim} |", best.name, times.join(" | "), marked(best.ratio(), holds));
        }

        println!("\n| Row | Stoa | hecs | {} |\n|---|{}", PROFILES.join(" | "), "--:|".repeat(6));
        for name in self.everyday_names() {
            let release = self.everyday_row(name, "release", |record| Some(record.hecs));
            let times = release.map(|row| [row.ours, row.theirs].map(duration)).unwrap_or_default();
            let ratios = PROFILES.map(|profile| self.everyday_cell(name, profile).unwrap_or_default());
            println!("| {name} | {} | {} |", times.join(" | "), ratios.join(" | "));
        }
    }

    fn runs(&self, workload: &Workload) -> impl Iterator<Item = &Standings> {
        self.peers.iter().filter(|run| run.workload.name == workload.name)
    }

    fn time(&self, workload: &Workload, library: &str) -> Option<String> {
        let times = self.runs(workload).filter_map(|run| run.best(|name| name == library));
        median(times, |time| time.ns).map(|time| duration(time.ns))
    }

    fn against(&self, workload: &Workload, wanted: impl Fn(&str) -> bool) -> Option<Comparison> {
        let compare = |run: &Standings| {
            let Time { library, ns, .. } = run.best(&wanted)?;
            let peer = library.trim_end_matches("_sparse").to_owned();
            Some(Comparison { name: workload.name.to_owned(), ours: run.stoa(), theirs: *ns, peer })
        };
        median(self.runs(workload).filter_map(compare), Comparison::ratio)
    }

    fn against_best_peer(&self, workload: &Workload) -> Option<Comparison> {
        self.against(workload, |library| {
            !(matches!(library, "stoa" | "floor") || library.ends_with("_sparse") && workload.is_against_tables_only())
        })
    }

    /// The aim in words, and whether it holds.
    fn aim(&self, workload: &Workload, ratio: f64) -> (String, bool) {
        match workload.aim {
            Aim::Ratio(least) => (least.to_string(), ratio >= least),
            Aim::Floor => {
                let floor = self.against(workload, |library| library == "floor");
                let share = floor.map_or(f64::NAN, |floor| floor.ours / floor.theirs);
                (format!("1.05 × the floor: it is {share:.2}"), share <= 1.05)
            }
        }
    }

    fn everyday_names(&self) -> impl Iterator<Item = &str> {
        let mut seen = std::collections::BTreeSet::new();
        self.everyday.iter().map(|record| &*record.name).filter(move |&name| seen.insert(name))
    }

    fn everyday_row(&self, name: &str, profile: &str, hecs: fn(&EverydayRecord) -> Option<f64>) -> Option<Comparison> {
        let compare = |record: &EverydayRecord| {
            Some(Comparison { name: name.to_owned(), ours: record.ours, theirs: hecs(record)?, peer: "hecs".into() })
        };
        let runs = self.everyday.iter().filter(|record| record.name == name && record.profile == profile);
        median(runs.filter_map(compare), Comparison::ratio)
    }

    fn everyday_cell(&self, name: &str, profile: &str) -> Option<String> {
        let aim = self.everyday.iter().find(|record| record.name == name && record.profile == profile)?.aim;
        let ratio = |hecs| self.everyday_row(name, profile, hecs).map(|row| marked(row.ratio(), row.ratio() >= aim));
        let against_for = ratio(|record| record.hecs_for).map(|ratio| format!(" ({ratio})"));
        Some(ratio(|record| Some(record.hecs))? + &against_for.unwrap_or_default())
    }

    /// A run of the peers is one list of records. A run of the everyday rows is a record on each line.
    fn read_run(&mut self, path: &Path) -> Result<(), Box<dyn std::error::Error>> {
        for value in Deserializer::from_str(&std::fs::read_to_string(path)?).into_iter() {
            match value? {
                Value::Array(records) => {
                    for records in records.chunk_by(|a, b| a["workload"] == b["workload"]) {
                        self.peers.push(standings(records).ok_or_else(|| format!("bad records from {}", records[0]))?);
                    }
                }
                record => self.everyday.push(everyday_record(&record).ok_or_else(|| format!("bad record {record}"))?),
            }
        }
        Ok(())
    }
}

fn standings(records: &[Value]) -> Option<Standings> {
    let workload = WORKLOADS.iter().find(|workload| records[0]["workload"] == workload.name)?;
    let time = |record: &Value| {
        let [library, api] = ["library", "api"].map(|key| record[key].as_str().map(str::to_owned));
        Some(Time { library: library?, api: api?, ns: record["ns"].as_f64()? })
    };
    let standings = Standings { workload, times: records.iter().map(time).collect::<Option<_>>()? };
    standings.best(|library| library == "stoa").is_some().then_some(standings)
}

fn everyday_record(record: &Value) -> Option<EverydayRecord> {
    let [row, storage, profile] = ["row", "storage", "profile"].map(|key| record[key].as_str());
    let [ours, hecs, hecs_for, aim] = ["ns", "hecs_ns", "hecs_for_ns", "aim"].map(|key| record[key].as_f64());
    let (name, profile) = (format!("{}, {}", row?, storage?), profile?.to_owned());
    Some(EverydayRecord { name, profile, ours: ours?, hecs: hecs?, hecs_for, aim: aim? })
}

/// Of an even number, the lower of the middle two.
fn median<T>(items: impl Iterator<Item = T>, key: impl Fn(&T) -> f64) -> Option<T> {
    let mut items = Vec::from_iter(items);
    items.sort_by(|a, b| key(a).total_cmp(&key(b)));
    let middle = items.len().checked_sub(1)? / 2;
    items.into_iter().nth(middle)
}

/// In bold if it misses its aim.
fn marked(ratio: f64, holds: bool) -> String {
    let (mark, decimals) = (if holds { "" } else { "**" }, if ratio < 100.0 { 2 } else { 0 });
    format!("{mark}{ratio:.decimals$}{mark}")
}
