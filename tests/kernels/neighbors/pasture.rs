//! A model that uses all that a search can: two grids, filters, tuples, nested loops, births and deaths.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;
use stoa::{FieldRef, KernelTarget, Kernels, Located, NeighborSpace, Neighbors};

use super::{app_on, assert_ran_on_gpu};

const SIDE: f32 = 40.0;

#[derive(Component, Clone, Copy)]
struct Place {
    is_hiding: bool,
    at: Vec2,
}

impl Located for Place {
    type Position = Vec2;
    const POSITION: FieldRef<Self, Vec2> = field!(Place, at);
}

#[derive(Component, Clone, Copy)]
struct Sheep {
    wool: f32,
    is_wary: bool,
}

#[derive(Component, Clone, Copy)]
struct Wolf {
    prey: Entity,
}

#[derive(Component, Clone, Copy)]
struct Black;

#[kernel]
fn wander(place: &mut Place, entity: Entity, random: Res<Random>) {
    let mut rng = random.of(entity);
    place.at += rng.direction() * 0.5;
    place.is_hiding = rng.chance(0.2);
}

#[kernel]
fn flee(place: &mut Place, sheep: &mut Sheep, wolves: Neighbors<Place, With<Wolf>>, herd: Neighbors<(Place, Sheep)>) {
    sheep.is_wary = false;
    for wolf in wolves.within_radius(place.at, 3.0) {
        sheep.is_wary = true;
        place.at -= wolf.offset * 0.1;
    }
    for other in herd.within_radius(place.at, 2.0) {
        let (_, theirs) = other.payload;
        if theirs.is_wary {
            sheep.wool = sheep.wool * 0.7 + theirs.wool * 0.3;
        }
    }
}

/// A wolf, which is not in the grid, goes for the first sheep that shows itself and has no wary one beside it.
#[kernel]
fn hunt(place: &mut Place, wolf: &mut Wolf, herd: Neighbors<(Place, Entity, Sheep), Without<Black>>) {
    'herd: for sheep in herd.within_radius(place.at, 6.0) {
        if sheep.payload.0.is_hiding {
            continue;
        }
        for guard in herd.within_radius(sheep.position, 1.0) {
            if guard.payload.2.is_wary {
                continue 'herd;
            }
        }
        wolf.prey = sheep.payload.1;
        place.at += sheep.offset * 0.2;
        break;
    }
}

fn pasture(target: KernelTarget) -> App {
    let mut app = app_on(target);
    app.insert_resource(Random::new(5))
        .insert_resource(NeighborSpace::<Place>::periodic(Vec2::splat(SIDE), 2.0))
        .add_systems(FixedUpdate, (wander, flee, hunt).chain());
    stock(app.world_mut(), 1500);
    app
}

fn stock(world: &mut World, count: u64) {
    let (mut rng, nobody) = (Random::new(count).rng(), world.spawn(()));
    for number in 0..count {
        let place = Place { is_hiding: false, at: Vec2::new(rng.fraction(), rng.fraction()) * SIDE };
        let sheep = Sheep { wool: rng.fraction(), is_wary: false };
        match number % 20 {
            0 => world.spawn((place, Wolf { prey: nobody })),
            1..=6 => world.spawn((place, sheep, Black)),
            _ => world.spawn((place, sheep)),
        };
    }
}

/// The checksums of a run in which animals come and go, the space changes, and all of that is rolled back.
fn history(app: &mut App) -> Vec<u64> {
    let mut checksums = Vec::new();
    let mut run = |app: &mut App| {
        (0..2).for_each(|_| app.tick());
        checksums.push(app.world().checksum());
    };
    run(app);
    let snapshot = app.snapshot().unwrap();
    run(app);

    stock(app.world_mut(), 900);
    run(app);
    app.insert_resource(NeighborSpace::<Place>::bounded(Vec2::splat(5.0), Vec2::splat(30.0), 3.0));
    run(app);
    for wolf in Vec::from_iter(app.world_mut().query_filtered::<Entity, With<Wolf>>().iter()) {
        app.world_mut().despawn(wolf).unwrap();
    }
    run(app);

    app.restore(&snapshot).unwrap();
    run(app);
    checksums
}

#[test]
fn a_whole_model_has_the_cpus_history_and_rolls_back() {
    let [mut cpu, mut gpu] = [KernelTarget::Cpu, KernelTarget::Gpu].map(pasture);
    let expected = history(&mut cpu);
    assert_eq!(expected.last(), expected.get(1));
    let wolves = Vec::from_iter(cpu.world_mut().query::<&Wolf>().iter().copied());
    assert!(wolves.iter().any(|wolf| cpu.world().get::<Sheep>(wolf.prey).is_some()));

    assert_eq!(history(&mut gpu), expected);
    assert_ran_on_gpu(&gpu, 3);

    let copied = |app: &mut App| {
        app.tick();
        let stats = app.world().resource::<Kernels>().stats();
        (stats.upload_bytes, stats.download_bytes)
    };
    assert_eq!(copied(&mut gpu), copied(&mut gpu), "a steady tick copies nothing");
}

#[test]
fn the_history_is_the_same_on_any_threads() {
    let [one, eight] = [1, 8].map(|threads| history(pasture(KernelTarget::Cpu).threads(threads)));
    assert_eq!(one, eight);
}

#[test]
fn a_grid_that_does_not_fit_leaves_the_kernel_to_the_cpu() {
    let [mut cpu, mut gpu] = [KernelTarget::Cpu, KernelTarget::Gpu].map(pasture);
    // The columns fit in this, and the grids don't.
    gpu.world_mut().resource_mut::<Kernels>().set_memory_limit(200_000);
    cpu.tick();
    gpu.tick();
    assert!(gpu.world().resource::<Kernels>().stats().upload_bytes > 0);
    assert_eq!(gpu.world().resource::<Kernels>().target(), KernelTarget::Cpu);
    assert_eq!(gpu.world().checksum(), cpu.world().checksum());
}

#[test]
fn a_missing_space_is_named() {
    let mut app = pasture(KernelTarget::Cpu);
    app.world_mut().remove_resource::<NeighborSpace<Place>>();
    let message = catch_unwind(AssertUnwindSafe(|| app.tick())).unwrap_err().downcast::<String>().unwrap();
    assert!(message.contains("flee") && message.contains("NeighborSpace<"), "{message}");
}
