//! What a tick of the bomb arena's rules costs, how that grows with the bots, and how much of it is serial.
//!
//! `cargo bench --bench bomb_arena [-- THREADS]`. The default is two threads.

mod critical_path;
#[path = "../../examples/bomb_arena/rules/mod.rs"]
#[expect(dead_code, reason = "the rest is for the view")]
mod rules;

use std::error::Error;
use std::time::Instant;

use critical_path::{Graph, whole, with_one_piece, without_loops};
use rules::Rules;
use rules::scene::Scene;
use stoa::prelude::*;
use stoa::{Profiler, SystemStats};

const MATCH_SECONDS: u32 = 8;
/// A match has only one first tick, so each figure is the median over several matches.
const MATCHES: u64 = 5;

/// In milliseconds.
struct Costs {
    first: f64,
    median: f64,
    mean: f64,
    p99: f64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let threads = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let threads = threads.map_or(Ok(2), |threads| threads.parse())?;
    println!("ms a tick on {threads} threads, in {MATCHES} matches of {MATCH_SECONDS} seconds");
    println!(
        "{:>7} {:>8} {:>8} {:>8} {:>8} {:>13} {:>13}",
        "bots", "median", "mean", "p99", "first", "first/median", "to row above"
    );

    let mut above = None;
    for bots in [100, 1000, 10_000] {
        let matches: Vec<_> = (0..MATCHES).map(|seed| play(bots, threads, seed)).collect();
        let typical = |cost: fn(&Costs) -> f64| percentile(50, matches.iter().map(cost).collect());
        let [median, mean, p99, first] =
            [|it: &Costs| it.median, |it: &Costs| it.mean, |it: &Costs| it.p99, |it: &Costs| it.first].map(typical);
        let growth = above.replace(median).map_or(String::new(), |above| format!("{:.1}", median / above));
        println!("{bots:>7} {median:>8.3} {mean:>8.3} {p99:>8.3} {first:>8.3} {:>13.2} {growth:>13}", first / median);
    }
    println!(
        "The aims: 10,000 bots under 8 ms on two cores, first/median at most 2, and each row about 10 times the last."
    );
    print_serial_share(10_000);
    Ok(())
}

fn print_serial_share(bots: u32) {
    let mut app = new_game(bots, 1, 0);
    let graph = Graph::parse(&app.set_profiling(true).schedule_graph());
    let mut ticks = Vec::new();
    play_match(&mut app, |app, millis| {
        ticks.push((millis * 1e3, app.world().resource::<Profiler>().systems().to_vec()))
    });
    let median = |figure: &dyn Fn(f64, &[SystemStats]) -> f64| {
        percentile(50, ticks.iter().map(|(micros, systems)| figure(*micros, systems)).collect())
    };
    let outside = |tick: f64, systems: &[SystemStats]| tick - systems.iter().map(whole).sum::<f64>();

    println!("\nMedian µs of a tick with {bots} bots on one thread");
    for (index, system) in ticks[0].1.iter().enumerate() {
        println!("{:>8.1}  {}", median(&|_, systems| whole(&systems[index])), system.name);
    }
    println!("{:>8.1}  outside the systems\n{:>8.1}  the tick", median(&outside), median(&|tick, _| tick));
    for (loops, cost) in [("nothing", without_loops as fn(&_) -> _), ("one piece", with_one_piece)] {
        let path = |tick, systems: &[SystemStats]| outside(tick, systems) + graph.longest_chain(systems, cost);
        let (micros, share) = (median(&path), median(&|tick, systems| 100.0 * path(tick, systems) / tick));
        println!("{micros:>8.1}  the critical path, if a parallel loop counts as {loops}: {share:.1}%");
    }
}

fn new_game(bots: u32, threads: usize, seed: u64) -> App {
    let rules = Rules { bots, match_seconds: MATCH_SECONDS, autopilot: true, first_scene: Scene::Countdown };
    let mut app = App::new();
    app.threads(threads).insert_resource(Random::new(seed)).add_plugin(rules);
    app
}

/// Calls `after_tick` with the milliseconds that each tick of the match took.
fn play_match(app: &mut App, mut after_tick: impl FnMut(&App, f64)) {
    let (scene, frame) =
        (|app: &App| app.world().resource::<State<Scene>>().get(), app.world().resource::<Time>().fixed().delta());
    while scene(app) == Scene::Countdown {
        app.step(frame);
    }
    while scene(app) == Scene::Match {
        let start = Instant::now();
        app.step(frame);
        after_tick(app, start.elapsed().as_secs_f64() * 1e3);
    }
}

fn play(bots: u32, threads: usize, seed: u64) -> Costs {
    let mut ticks = Vec::new();
    play_match(&mut new_game(bots, threads, seed), |_, millis| ticks.push(millis));
    let (first, mean) = (ticks[0], ticks.iter().sum::<f64>() / ticks.len() as f64);
    Costs { first, mean, median: percentile(50, ticks.clone()), p99: percentile(99, ticks) }
}

fn percentile(percent: usize, mut values: Vec<f64>) -> f64 {
    let rank = values.len() * percent / 100;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
