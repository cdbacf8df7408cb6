//! Changing some of a million tracked components, and then finding them.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use stoa::prelude::*;

use crate::time;

const ENTITIES: usize = 1_000_000;

#[derive(Component)]
#[component(track)]
struct Health(f32);

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("changed");
    let patterns = [
        ("clustered", 0, 1),
        ("clustered", 100, 1),
        ("clustered", 10_000, 1),
        ("scattered", 100, 10_000),
        ("scattered", 10_000, 100),
    ];
    for (name, count, stride) in patterns {
        let make = || {
            let mut world = World::new();
            let all = world.spawn_batch((0..ENTITIES).map(|_| Health(0.0)));
            let victims: Vec<_> = all.iter().copied().step_by(stride).take(count).collect();
            (world, victims)
        };
        time(&mut group, BenchmarkId::new(name, count), make, |(world, victims)| {
            let mut healths = world.query::<&mut Health>();
            victims.iter().for_each(|&victim| healths.get_mut(victim).unwrap().0 += 1.0);
            black_box(world.query_filtered::<&Health, Changed<Health>>().iter().map(|health| health.0).sum::<f32>());
        });
    }
}
