//! What the scheduler itself costs, and what it gains.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use stoa::prelude::*;

use crate::time;

#[derive(Component)]
struct Counter<const N: usize>(f32);

/// Four independent columns, each with `systems / 4` systems that pass over it.
fn app(threads: usize, systems: usize, rows: usize) -> App {
    fn add<const N: usize>(app: &mut App, systems: usize, rows: usize) {
        app.world_mut().spawn_batch((0..rows).map(|_| Counter::<N>(2.0)));
        for _ in 0..systems {
            app.add_systems(FixedUpdate, |mut counters: Query<&mut Counter<N>>| {
                counters.for_each(|mut counter| counter.0 = black_box(counter.0 + 1.0).sqrt());
            });
        }
    }
    let mut app = App::new();
    for add in [add::<0>, add::<1>, add::<2>, add::<3>] {
        add(app.threads(threads), systems / 4, rows);
    }
    app
}

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("schedule");
    for (name, systems, rows) in
        [("empty", 0, 0), ("100_tiny", 100, 1), ("1000_tiny", 1000, 1), ("4_heavy", 4, 200_000)]
    {
        for threads in [1, 2] {
            time(
                &mut group,
                BenchmarkId::new(name, format!("{threads}_threads")),
                || app(threads, systems, rows),
                App::tick,
            );
        }
    }
}
