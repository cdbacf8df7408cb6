//! Spawning, despawning and moving entities, in worlds that have done so before.

use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion, Throughput};
use stoa::glam::{Mat4, Quat, Vec3};
use stoa::prelude::*;

use crate::{Group, time};

const COUNT: usize = 10_000;

#[derive(Component, Clone)]
struct Data<T>(T);

#[derive(Component, Clone)]
struct Velocity(Vec3);

#[derive(Component, Clone)]
struct Tag;

fn bundle() -> impl Bundle {
    (Data(Mat4::IDENTITY), Data(Vec3::ZERO), Data(Quat::IDENTITY), Velocity(Vec3::X))
}

fn spawn_batch(world: &mut World, entities: &mut Vec<Entity>) {
    entities.extend(world.spawn_batch((0..COUNT).map(|_| bundle())));
}

fn spawn_single(world: &mut World, entities: &mut Vec<Entity>) {
    entities.extend((0..COUNT).map(|_| world.spawn(bundle())));
}

fn despawn(world: &mut World, entities: &mut Vec<Entity>) {
    entities.drain(..).for_each(|entity| world.despawn(entity).unwrap());
}

fn populated() -> (World, Vec<Entity>) {
    let (mut world, mut entities) = Default::default();
    spawn_batch(&mut world, &mut entities);
    (world, entities)
}

type Step = fn(&mut World, &mut Vec<Entity>);

/// Runs the two steps in turn, and times only one.
fn time_one_of(group: &mut Group<'_>, name: &str, steps: [Step; 2], timed: usize) {
    let (mut world, mut entities) = Default::default();
    let mut cycle = || {
        steps.map(|step| {
            let start = Instant::now();
            step(&mut world, &mut entities);
            start.elapsed()
        })
    };
    group.bench_function(BenchmarkId::new(name, COUNT), |bencher| {
        bencher.iter_custom(|cycles| (0..cycles).map(|_| cycle()[timed]).sum::<Duration>());
    });
}

fn deferred() -> App {
    fn add(all: Query<Entity>, mut commands: Commands) {
        all.iter().for_each(|entity| commands.insert(entity, Data(1.0_f32)));
    }
    fn remove(all: Query<Entity>, mut commands: Commands) {
        all.iter().for_each(|entity| commands.remove::<Data<f32>>(entity));
    }
    let mut app = App::new();
    spawn_batch(app.threads(1).add_systems(FixedUpdate, (add, remove).chain()).world_mut(), &mut Vec::new());
    app
}

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("structure");
    group.throughput(Throughput::Elements(COUNT as u64));
    let id = |name| BenchmarkId::new(name, COUNT);

    time_one_of(&mut group, "spawn_batch", [spawn_batch, despawn], 0);
    time_one_of(&mut group, "spawn_single", [spawn_single, despawn], 0);
    time_one_of(&mut group, "despawn", [spawn_batch, despawn], 1);
    time(&mut group, id("add_remove"), populated, |(world, entities)| {
        entities.iter().for_each(|&entity| world.insert(entity, Data(1.0_f32)).unwrap());
        entities.iter().for_each(|&entity| _ = world.remove::<Data<f32>>(entity).unwrap());
    });
    time(&mut group, id("add_remove_deferred"), deferred, App::tick);
    time(&mut group, id("tag_by_query"), populated, |(world, _)| {
        world.insert_all::<With<Velocity>>(Tag).unwrap();
        world.remove_all::<Tag, ()>();
    });
    time(&mut group, id("chain"), World::new, |world| {
        let root = world.spawn(());
        (1..COUNT).fold(root, |parent, _| world.spawn(ChildOf(parent)));
        world.despawn(root).unwrap();
    });
}
