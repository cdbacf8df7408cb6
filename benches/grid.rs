//! The spatial grid at one density and growing sizes, where the cost of an element should stay level.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use stoa::prelude::*;

const SIZES: [usize; 4] = [10_000, 100_000, 1_000_000, 5_000_000];
const CELL_SIZE: f32 = 10.0;
/// A search of one cell's radius then finds about six.
const ENTITIES_PER_CELL: f32 = 2.0;
const SEARCHES: usize = 10_000;

#[derive(Component, Clone, Copy)]
struct Position(Vec2);

/// Row order says nothing about position, which is the worst case for the cache.
fn scatter(size: usize) -> App {
    let side = (size as f32 / ENTITIES_PER_CELL).sqrt() * CELL_SIZE;
    let mut rng = Random::new(1).rng();
    let mut app = App::new();
    app.world_mut().spawn_batch((0..size).map(|_| Position(Vec2::new(rng.range(0.0..side), rng.range(0.0..side)))));
    app
}

fn rebuild(grid: &mut SpatialGrid<Entity>, app: &mut App) {
    grid.rebuild(&mut app.world_mut().query::<(Entity, &Position)>(), |(entity, position)| (position.0, entity));
}

fn grid(criterion: &mut Criterion) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let mut group = criterion.benchmark_group("grid");
    group.sampling_mode(SamplingMode::Flat).sample_size(10);
    group.warm_up_time(Duration::from_millis(500)).measurement_time(Duration::from_millis(2500));

    for size in SIZES {
        let (mut app, mut grid) = (scatter(size), SpatialGrid::new(CELL_SIZE));
        rebuild(&mut grid, &mut app);

        group.throughput(Throughput::Elements(size as u64));
        for (name, threads) in [("rebuild_one_thread", 1), ("rebuild_all_threads", cores)] {
            app.threads(threads);
            group.bench_function(BenchmarkId::new(name, size), |bencher| bencher.iter(|| rebuild(&mut grid, &mut app)));
        }

        // Each batch takes the next entities, so that it does not find the last one's cells in the cache.
        let everyone = app.world_mut().query::<(Entity, &Position)>();
        let seekers: Vec<_> = everyone.iter().map(|(entity, position)| (entity, position.0)).collect();
        let mut seekers = seekers.iter().copied().cycle();

        group.throughput(Throughput::Elements(SEARCHES as u64));
        group.bench_function(BenchmarkId::new("radius", size), |bencher| {
            bencher.iter(|| {
                for (_, here) in seekers.by_ref().take(SEARCHES) {
                    black_box(grid.within_radius(here, CELL_SIZE).map(|(there, _)| there).sum::<Vec2>());
                }
            });
        });
        group.bench_function(BenchmarkId::new("nearest", size), |bencher| {
            bencher.iter(|| {
                for (seeker, here) in seekers.by_ref().take(SEARCHES) {
                    black_box(grid.nearest(here, 10.0 * CELL_SIZE, |_, other| other != seeker));
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, grid);
criterion_main!(benches);
