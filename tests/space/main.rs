//! The spatial grid, transforms and portable mathematics, through the public API.

mod allocations;
mod cloth;
mod grid;
mod math;
#[path = "../allocations/meter.rs"]
mod meter;
mod neighbors;
mod simd;
mod threads;
mod tile_map;
mod transforms;

use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;

/// The same cases in every run, and no files left behind.
fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A position, numbered in the order of spawning.
#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Point {
    at: Vec2,
    number: usize,
}

/// Enough entities that a rebuild takes two passes and uses the pool.
const CROWD: usize = 50_000;

fn app_with(points: &[Vec2], threads: usize) -> App {
    let mut app = App::new();
    app.threads(threads).world_mut().spawn_batch(points.iter().enumerate().map(|(number, &at)| Point { at, number }));
    app
}

fn rebuild(grid: &mut SpatialGrid<usize>, app: &mut App) {
    grid.rebuild(&mut app.world_mut().query::<&Point>(), |point| (point.at, point.number));
}

/// Random points up to `reach` from the origin on each axis.
fn scatter(count: usize, reach: f32, seed: u64) -> Vec<Vec2> {
    let mut rng = Random::new(seed).rng();
    (0..count).map(|_| Vec2::new(rng.range(-reach..reach), rng.range(-reach..reach))).collect()
}
