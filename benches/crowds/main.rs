//! Crowds that interact, each on one thread beside plain `Vec` code.
//!
//! `cargo bench --bench crowds [-- MODEL...]`. Each line ends with the hand-written time divided by ours, and the least
//! that this should be.

mod agreement;
mod circles;
mod flocking;
mod schelling;
mod wolves;

use std::time::{Duration, Instant};

use stoa::prelude::*;

const MODELS: &[(&str, fn())] = &[
    ("circles", circles::run),
    ("flocking", flocking::run),
    ("schelling", schelling::run),
    ("wolves", wolves::run),
    ("scaling", scaling),
];

/// Each comparison goes on for at least this many runs, and this long.
const RUNS: usize = 5;
const TIME: Duration = Duration::from_millis(600);

fn main() {
    let chosen = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    let names = Vec::from_iter(MODELS.iter().map(|(name, _)| *name));
    if let Some(unknown) = chosen.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no model `{unknown}`: choose from {}", names.join(", "));
        std::process::exit(2);
    }
    println!("{:<52} {:>10} {:>10} {:>6} {:>6}", "ms a run", "by hand", "ours", "ratio", "least");
    for (name, run) in MODELS {
        if chosen.is_empty() || chosen.iter().any(|chosen| chosen == name) {
            run();
        }
    }
}

/// Alternates the two, so that a busy machine slows both alike, and prints their medians.
fn compare(name: &str, least: f64, mut by_hand: impl FnMut() -> Duration, mut ours: impl FnMut() -> Duration) {
    let (start, mut times) = (Instant::now(), [Vec::new(), Vec::new()]);
    while times[0].len() < RUNS || start.elapsed() < TIME {
        times[0].push(by_hand());
        times[1].push(ours());
    }
    let [by_hand, ours] = times.map(|times| median(times).as_secs_f64() * 1e3);
    println!("{name:<52} {by_hand:>10.3} {ours:>10.3} {:>6.2} {least:>6.2}", by_hand / ours);
}

/// Ten times the agents should cost about ten times as much.
fn scaling() {
    circles::scaling();
    flocking::scaling();
    schelling::scaling();
    wolves::scaling();
}

fn print_each(name: &str, agents: usize, by_hand: Duration, ours: Duration) {
    let [by_hand, ours] = [by_hand, ours].map(|time| time.as_nanos() as f64 / agents as f64);
    println!("{:<52} {by_hand:>10.1} {ours:>10.1} {:>6.2}", format!("{name}, in ns a step for each"), by_hand / ours);
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn one_thread() -> App {
    let mut app = App::new();
    app.threads(1);
    app
}

/// A counting sort, which the hand-written models share. It turns each entry's cell into its slot, and cell `c` gets the
/// slots from `bounds[c]` up to `bounds[c + 1]`.
fn sort_by_cell(cells: &mut [u32], ranks: &mut [u32], bounds: &mut [u32]) {
    bounds.fill(0);
    for (rank, &cell) in ranks.iter_mut().zip(&*cells) {
        *rank = bounds[cell as usize];
        bounds[cell as usize] = *rank + 1;
    }
    let mut next = 0;
    for bound in &mut *bounds {
        (*bound, next) = (next, next + *bound);
    }
    cells.iter_mut().zip(ranks).for_each(|(cell, rank)| *cell = bounds[*cell as usize] + *rank);
}
