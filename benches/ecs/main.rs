//! The speed of the core. `cargo bench --no-default-features --bench ecs`.

mod changes;
mod queries;
mod relations;
mod schedule;
mod structure;

use std::cell::LazyCell;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .nresamples(2000)
        .configure_from_args();
    queries::all(&mut criterion);
    changes::all(&mut criterion);
    structure::all(&mut criterion);
    relations::all(&mut criterion);
    schedule::all(&mut criterion);
    criterion.final_summary();
}

/// Times `pass`. The state is made only if the benchmark is not filtered out.
fn time<S>(group: &mut Group<'_>, id: BenchmarkId, make: impl FnOnce() -> S, mut pass: impl FnMut(&mut S)) {
    let mut state = LazyCell::new(make);
    group.bench_function(id, |bencher| {
        let state = &mut *state;
        bencher.iter(|| pass(state));
    });
}
