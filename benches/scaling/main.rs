//! What ten times the entities, tables or systems costs, in instructions and in time.
//!
//! `cargo bench --no-default-features --features serde --bench scaling` needs valgrind, and takes some minutes. After
//! `--`, a word picks rows, and a row's whole name with a size times that alone.
//!
//! Linear work shows a ratio of 10 and quadratic work 100. It fails if a ratio of instructions is over the limit.
//! Time has no limit, since it also grows at each step where the work outgrows a cache.

mod entities;
mod meter;
mod systems;
mod tables;

use std::process::ExitCode;
use std::time::Duration;

use meter::{count_instructions, time};
use stoa::prelude::*;

/// Hash maps and vectors double, so their cost for each item varies with how full they are.
const LIMIT: f64 = 12.0;

/// A name, and a function that sets up work of some size and passes it to [`time`] once.
type Workload = (&'static str, fn(usize) -> Duration);

/// Each with its smallest size.
const SUBJECTS: &[(&str, usize, &[Workload])] = &[
    ("entities", 10_000, entities::WORKLOADS),
    ("tables", 400, tables::WORKLOADS),
    ("systems", 500, systems::WORKLOADS),
    ("distinct systems", 4, systems::DISTINCT),
];

#[derive(Component, Clone, Copy, serde::Serialize, serde::Deserialize)]
#[component(soa, track)]
struct Heat(f32);

#[derive(Component, Clone)]
struct Digit<const PLACE: usize, const VALUE: usize>;

type Flag = Digit<0, 0>;

fn app() -> App {
    let mut app = App::new();
    app.threads(1);
    app
}

fn warm(mut heats: Query<&mut Heat>) {
    heats.for_each(|mut heat| heat.0 += 1.0);
}

/// The second tick, when the caches are full.
fn time_tick<M>(mut app: App, systems: impl IntoSystems<M>) -> Duration {
    app.add_systems(FixedUpdate, systems).tick();
    time(|| app.tick())
}

/// The second time round, when the snapshot has its memory.
fn time_rollback(mut app: App) -> Duration {
    let [full, mut other] = [(); 2].map(|()| app.snapshot().unwrap());
    app.world_mut().despawn_all::<()>();
    time(|| (app.restore(&full), app.snapshot_into(&mut other)))
}

fn main() -> ExitCode {
    let rows = SUBJECTS.iter().flat_map(|&(subject, size, workloads)| {
        workloads.iter().map(move |&(name, workload)| (format!("{subject}: {name}"), size, workload))
    });
    // Cargo passes `--bench`.
    let arguments = Vec::from_iter(std::env::args().skip(1).filter(|argument| !argument.starts_with('-')));
    if let [row, size] = &arguments[..] {
        rows.filter(|(name, ..)| name == row)
            .for_each(|(.., workload)| println!("{:.1?}", workload(size.parse().unwrap())));
        return ExitCode::SUCCESS;
    }

    let mut missed = false;
    println!("{:44} {:>8} {:>13} {:>13} {:>29}", "", "smallest", "instructions", "time", "times");
    for (name, size, workload) in rows.filter(|(name, ..)| arguments.iter().all(|word| name.contains(word))) {
        let sizes = [size, 10 * size, 100 * size];
        let steps = |[small, medium, large]: [f64; 3]| [medium / small, large / medium];
        let counts @ [a, b] = steps(sizes.map(|size| count_instructions([&name, &size.to_string()]) as f64));
        let times @ [small, medium, large] = sizes.map(|size| (0..5).map(|_| workload(size)).min().unwrap());
        let [c, d] = steps(times.map(|time| time.as_secs_f64()));
        println!("{name:44} {size:>8} {a:>6.1} {b:>6.1} {c:>6.1} {d:>6.1} {small:>9.1?} {medium:>9.1?} {large:>9.1?}");
        missed |= counts.iter().any(|&ratio| ratio > LIMIT);
    }
    if missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
