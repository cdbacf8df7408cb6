//! What ten times the entities, tables or systems costs. `cargo bench --no-default-features --bench scaling`.
//!
//! Linear work shows a ratio of 10, or more at a step where it outgrows a cache. Quadratic work shows 100.

use std::hint::black_box;
use std::time::{Duration, Instant};

use stoa::prelude::*;

#[derive(Component, Clone, Copy, Default)]
#[component(soa, track)]
struct Heat(f32);

#[derive(Component, Clone)]
struct Bit<const N: usize>;

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(key)]
struct Serial(usize);

#[derive(Resource, Clone)]
struct Total(u32);

/// Sets up work of some size, and times it.
type Workload = fn(usize) -> Duration;

fn time<R>(work: impl FnOnce() -> R) -> Duration {
    let start = Instant::now();
    let _result = black_box(work());
    start.elapsed()
}

fn app() -> App {
    let mut app = App::new();
    app.threads(1).insert_resource(Total(0));
    app
}

fn crowd(size: usize) -> (App, Vec<Entity>) {
    let mut app = app();
    let entities = app.world_mut().spawn_batch((0..size).map(|_| Heat(0.0))).to_vec();
    (app, entities)
}

/// The second tick, when the caches are full.
fn time_tick<M>(mut app: App, systems: impl IntoSystems<M>) -> Duration {
    app.add_systems(FixedUpdate, systems).tick();
    time(|| app.tick())
}

fn time_rollback(mut app: App) -> Duration {
    let snapshot = app.snapshot().unwrap();
    app.world_mut().despawn_all::<()>();
    time(|| (app.restore(&snapshot), app.snapshot()))
}

fn time_tree(size: usize, parent_of: fn(usize) -> usize) -> Duration {
    let (mut app, entities) = crowd(size);
    let world = app.world_mut();
    time(|| {
        (1..size).for_each(|child| world.set_parent(entities[child], entities[parent_of(child)]).unwrap());
        world.despawn(entities[0])
    })
}

fn warm(mut heats: Query<&mut Heat>) {
    heats.for_each(|mut heat| heat.0 += 1.0);
}

const ENTITIES: &[(&str, Workload)] = &[
    ("spawn, insert, despawn", |size| {
        let mut world = World::new();
        time(|| {
            let entities = Vec::from_iter((0..size).map(|_| world.spawn(Heat(0.0))));
            entities.iter().for_each(|&entity| world.insert(entity, Bit::<0>).unwrap());
            entities.iter().for_each(|&entity| world.despawn(entity).unwrap());
        })
    }),
    ("merged commands", |size| {
        time_tick(crowd(size).0, |all: Query<Entity>, mut commands: Commands| {
            all.iter().for_each(|entity| commands.insert(entity, Bit::<0>));
            all.iter().for_each(|entity| commands.remove::<Bit<0>>(entity));
        })
    }),
    ("write, find changes", |size| {
        time_tick(crowd(size).0, (warm, |changed: Query<(), Changed<Heat>>| _ = black_box(changed.count())))
    }),
    ("wide tree", |size| time_tree(size, |_| 0)),
    ("deep tree", |size| time_tree(size, |child| child - 1)),
    ("keys", |size| {
        let mut world = World::new();
        time(|| (world.spawn_batch((0..size).map(|n| Serial(n / 2))).len(), world.despawn_all::<()>()))
    }),
    ("restore, snapshot", |size| time_rollback(crowd(size).0)),
];

/// An entity in each of so many tables.
fn tables(size: usize) -> App {
    macro_rules! spawn {
        ($world:expr, $bits:expr, $($bit:literal)*) => {{
            let entity = $world.spawn(Heat(0.0));
            $(if $bits >> $bit & 1 == 1 { $world.insert(entity, Bit::<$bit>).unwrap() })*
        }};
    }
    let mut app = app();
    for bits in 0..size {
        spawn!(app.world_mut(), bits, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
    }
    app
}

const TABLES: &[(&str, Workload)] = &[
    ("make", |size| time(|| tables(size))),
    ("match a new query", |size| {
        let mut app = tables(size);
        time(|| app.world_mut().query::<&Heat>().count())
    }),
    ("iterate", |size| time_tick(tables(size), warm)),
    ("reduce", |size| {
        time_tick(tables(size), |mut heats: Query<&Heat>| {
            black_box(heats.par_reduce(|| 0.0, |sum, heat| *sum += heat.0, |a, b| a + b));
        })
    }),
    ("fused rows", |size| time_tick(tables(size), (|heat: &mut Heat| heat.0 += 1.0, |heat: &mut Heat| heat.0 *= 0.5))),
    ("restore, snapshot", |size| time_rollback(tables(size))),
];

fn systems<S: IntoSystems<M>, M>(size: usize, pair: fn() -> S) -> App {
    let mut app = app();
    (0..size / 2).for_each(|_| _ = app.add_systems(FixedUpdate, pair()));
    app
}

/// Adding the systems, and the first tick, which orders them and plans who waits for whom.
fn time_build<S: IntoSystems<M>, M>(size: usize, pair: fn() -> S) -> Duration {
    time(|| {
        let mut app = systems(size, pair);
        app.tick();
        app
    })
}

fn read(_: Query<&Heat>, _: Res<Total>) {}

fn spawn(mut commands: Commands) {
    black_box(&mut commands);
}

const SYSTEMS: &[(&str, Workload)] = &[
    ("build: readers", |size| time_build(size, || (read, read))),
    ("build: readers and writers", |size| time_build(size, || (read, warm))),
    ("build: disjoint writers", |size| {
        time_build(size, || (|_: Query<&mut Heat, With<Bit<0>>>| (), |_: Query<&mut Heat, Without<Bit<0>>>| ()))
    }),
    ("build: commands, conditions", |size| time_build(size, || (spawn, (read, read).chain().run_if(|| true)))),
    ("build: flushes", |size| time_build(size, || (spawn, read).chain())),
    ("tick", |size| time_tick(systems(size, || (warm, spawn)), ())),
];

fn main() {
    // Cargo passes `--bench`.
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    for (subject, size, workloads) in
        [("entities", 10_000, ENTITIES), ("tables", 400, TABLES), ("systems", 500, SYSTEMS)]
    {
        if !subject.contains(&filter) {
            continue;
        }
        let sizes @ [small, medium, large] = [size, 10 * size, 100 * size];
        println!("{subject:30} {small:>9} {medium:>9} {large:>9}       ratios");
        for (name, workload) in workloads {
            let best = |size| (0..if size == large { 2 } else { 7 }).map(|_| workload(size)).min().unwrap();
            let [small, medium, large] = sizes.map(best);
            let [first, second] = [medium.div_duration_f32(small), large.div_duration_f32(medium)];
            println!("  {name:28} {small:>9.1?} {medium:>9.1?} {large:>9.1?} {first:>6.1}{second:>6.1}");
        }
    }
}
