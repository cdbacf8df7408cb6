//! The times of one run of one workload, as Markdown and as JSON.

use race::{Contender, Workload, duration};

pub struct Time {
    /// It ends in `_sparse` if what is added and removed is kept in a sparse set.
    pub library: String,
    pub api: String,
    pub ns: f64,
}

/// Stoa's times come first.
pub struct Standings {
    pub workload: &'static Workload,
    pub times: Vec<Time>,
}

impl Standings {
    pub fn new(workload: &'static Workload, contenders: &[Contender], medians: &[f64]) -> Self {
        let times = contenders.iter().zip(medians).map(|(&Contender { library, api, sparse, .. }, &ns)| Time {
            library: format!("{library}{}", if sparse { "_sparse" } else { "" }),
            api: api.to_owned(),
            ns,
        });
        Self { workload, times: times.collect() }
    }

    /// The best time of the libraries that `wanted` picks by name.
    pub fn best(&self, wanted: impl Fn(&str) -> bool) -> Option<&Time> {
        self.times.iter().filter(|time| wanted(&time.library)).min_by(|a, b| a.ns.total_cmp(&b.ns))
    }

    pub fn stoa(&self) -> f64 {
        self.best(|library| library == "stoa").expect("Stoa enters every race").ns
    }

    pub fn print(&self, with_heading: bool, every_api: bool) {
        if with_heading {
            println!("| Workload | Library | API | Median | ÷ Stoa |\n|---|---|---|--:|--:|");
        }
        for Time { library, api, ns } in self.times.iter().filter(|time| every_api || self.is_its_best(time)) {
            println!("| {} | {library} | {api} | {} | {:.2} |", self.workload.name, duration(*ns), ns / self.stoa());
        }
    }

    fn is_its_best(&self, time: &Time) -> bool {
        self.best(|library| library == time.library).is_some_and(|best| std::ptr::eq(best, time))
    }
}

pub fn json(results: &[Standings]) -> String {
    let records = results.iter().flat_map(|standings| {
        standings.times.iter().filter(|time| standings.is_its_best(time)).map(|Time { library, api, ns }| {
            serde_json::json!({ "workload": standings.workload.name, "library": library, "api": api, "ns": ns })
        })
    });
    format!("{:#}\n", records.collect::<serde_json::Value>())
}
