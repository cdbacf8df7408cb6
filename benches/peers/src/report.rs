//! The tables, which are Markdown, and the JSON.

use race::{Contender, Workload, duration, verdict};

pub struct Time {
    pub library: String,
    pub api: &'static str,
    pub ns: f64,
    /// Whether Stoa's target is measured against it.
    is_peer: bool,
    /// Whether the library has no faster API.
    is_best: bool,
}

/// The times of one workload, Stoa's first.
pub struct Standings {
    pub workload: &'static Workload,
    times: Vec<Time>,
}

impl Standings {
    pub fn new(workload: &'static Workload, contenders: &[Contender], medians: &[f64]) -> Self {
        let all = || contenders.iter().zip(medians);
        let times = all().map(|(&Contender { library, api, sparse, .. }, &ns)| Time {
            library: format!("{library}{}", if sparse { "_sparse" } else { "" }),
            api,
            ns,
            is_peer: !(matches!(library, "stoa" | "floor") || sparse && workload.is_against_tables_only()),
            is_best: all().all(|(other, &time)| (other.library, other.sparse) != (library, sparse) || time >= ns),
        });
        Self { workload, times: times.collect() }
    }

    pub fn stoa(&self) -> &Time {
        self.best_times().next().expect("Stoa enters every race")
    }

    pub fn best_peer(&self) -> &Time {
        let peers = self.times.iter().filter(|time| time.is_peer);
        peers.min_by(|a, b| a.ns.total_cmp(&b.ns)).expect("some peer enters every race")
    }

    pub fn ratio(&self) -> f64 {
        self.best_peer().ns / self.stoa().ns
    }

    pub fn print(&self, with_heading: bool, every_api: bool) {
        if with_heading {
            println!("| Workload | Library | API | Median | ÷ Stoa |\n|---|---|---|--:|--:|");
        }
        for Time { library, api, ns, .. } in self.times.iter().filter(|time| time.is_best || every_api) {
            println!("| {} | {library} | {api} | {} | {:.2} |", self.workload.name, duration(*ns), ns / self.stoa().ns);
        }
    }

    fn best_times(&self) -> impl Iterator<Item = &Time> {
        self.times.iter().filter(|time| time.is_best)
    }
}

pub fn print_summary(results: &[Standings]) {
    println!("\n| Workload | Stoa | Best peer | Its time | Ratio | Target | |\n|---|--:|---|--:|--:|--:|---|");
    for standings in results {
        let (Workload { name, target, .. }, peer) = (standings.workload, standings.best_peer());
        let ([ours, theirs], ratio) = ([standings.stoa().ns, peer.ns].map(duration), standings.ratio());
        let verdict = verdict(ratio >= *target);
        println!("| {name} | {ours} | {} | {theirs} | {ratio:.2} | {target} | {verdict} |", peer.library);
    }
}

pub fn json(results: &[Standings]) -> String {
    let records = results.iter().flat_map(|standings| {
        standings.best_times().map(|Time { library, api, ns, .. }| {
            serde_json::json!({ "workload": standings.workload.name, "library": library, "api": api, "ns": ns })
        })
    });
    format!("{:#}\n", records.collect::<serde_json::Value>())
}
