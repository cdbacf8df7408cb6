//! Parallel loops, commands and random numbers give the same result on any number of threads.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
struct Walker(Vec2);

/// Each entity's numbers follow from the seed, the tick and its id, so the order of the draws does not matter.
fn wander(mut walkers: Query<(Entity, &mut Walker)>, random: Res<Random>) {
    walkers.par_for_each(|(entity, mut walker)| walker.0 += random.of(entity).direction());
}

/// Commands from a parallel loop are applied in row order, whichever thread queued them.
fn fall_off(mut walkers: Query<(Entity, &Walker)>, mut commands: Commands) {
    walkers.par_for_each_with(&mut commands, |commands, (entity, walker)| {
        if walker.0.length() > 4.0 {
            commands.despawn(entity);
        }
    });
}

/// Returns a checksum of the whole simulation.
fn simulate(seed: u64, threads: usize) -> u64 {
    let mut app = App::new();
    app.threads(threads).insert_resource(Random::new(seed)).add_systems(FixedUpdate, (wander, fall_off));
    app.world_mut().spawn_batch((0..10_000).map(|_| Walker(Vec2::ZERO)));
    (0..10).for_each(|_| app.tick());

    let (left, checksum) = (app.world().len(), app.world().checksum());
    println!("seed {seed}, threads {threads}: {left} walkers are left, checksum {checksum:016x}");
    checksum
}

pub fn main() {
    let serial = simulate(7, 1);
    assert_eq!(simulate(7, 4), serial);
    assert_ne!(simulate(8, 1), serial);
}
