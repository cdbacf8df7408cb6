//! Edges, reading ancestors, and instantiating prefabs.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion};
use stoa::prelude::*;
use stoa::{Edge, Inherited, Prefab};

use crate::time;

const ENTITIES: usize = 10_000;

#[derive(Edge, Clone)]
struct Weight(u32);

#[derive(Component, Clone)]
struct Distance(u32);

#[derive(Component)]
#[component(shared)]
struct Speed(u32);

/// A world, and for each of its entities so many pairs with others.
fn crowd(degree: usize) -> (World, Vec<(Entity, Entity)>) {
    let mut world = World::new();
    let all = world.spawn_batch((0..ENTITIES).map(|_| Distance(0))).to_vec();
    let pairs = (0..ENTITIES * degree).map(|number| (all[number / degree], all[number * 7919 % ENTITIES]));
    (world, pairs.collect())
}

fn join(world: &mut World, pairs: &[(Entity, Entity)]) {
    pairs.iter().for_each(|&(source, target)| world.insert_edge(source, target, Weight(1)).unwrap());
}

/// A prefab with one child.
fn cart() -> (World, Entity) {
    let mut world = World::new();
    let cart = world.spawn((Prefab, Distance(0), Speed(1)));
    world.spawn((ChildOf(cart), Distance(0)));
    (world, cart)
}

fn instantiate((world, cart): &mut (World, Entity)) {
    (0..ENTITIES / 2).for_each(|_| _ = world.instantiate(*cart, ()).unwrap());
}

pub fn all(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("relations");
    for degree in [4, 32] {
        let joined = || {
            let (mut world, pairs) = crowd(degree);
            join(&mut world, &pairs);
            (world, Vec::from_iter(pairs.iter().step_by(degree).map(|&(source, _)| source)))
        };
        let unjoined = || crowd(degree);
        time(&mut group, BenchmarkId::new("add_remove_edges", degree), unjoined, |(world, pairs)| {
            join(world, pairs);
            pairs.iter().for_each(|&(source, target)| _ = world.remove_edge::<Weight>(source, target));
        });
        time(&mut group, BenchmarkId::new("walk_targets", degree), joined, |(world, sources)| {
            let edges = world.edges::<Weight>();
            black_box(sources.iter().flat_map(|&source| edges.targets(source)).map(|edge| edge.1.0).sum::<u32>());
        });
        time(&mut group, BenchmarkId::new("walk_all", degree), joined, |(world, _)| {
            black_box(world.edges::<Weight>().iter().map(|edge| edge.2.0).sum::<u32>());
        });
    }

    let carts = || {
        let mut state = cart();
        instantiate(&mut state);
        state.0
    };
    time(&mut group, BenchmarkId::new("instantiate_despawn", ENTITIES), cart, |state| {
        instantiate(state);
        state.0.despawn_all::<()>();
    });
    time(&mut group, BenchmarkId::new("inherited", ENTITIES), carts, |world| {
        world.query::<(&mut Distance, Inherited<Speed>)>().for_each(|(mut distance, speed)| distance.0 = speed.0);
    });
    time(&mut group, BenchmarkId::new("parents_first", ENTITIES), carts, |world| {
        world.query::<&mut Distance>().for_each_parents_first::<ChildOf>(|mut distance, above| {
            distance.0 = above.map_or(0, |above| above.0 + 1);
        });
    });
}
