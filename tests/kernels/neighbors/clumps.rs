//! Thousands in one cell.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;
use stoa::{FieldRef, Located, NeighborSpace, Neighbors};

use crate::rig::Twins;

#[derive(Component, Clone, Copy)]
struct Bee {
    at: Vec2,
}

impl Located for Bee {
    type Position = Vec2;
    const POSITION: FieldRef<Self, Vec2> = field!(Bee, at);
}

#[derive(Component, Clone, Copy)]
struct Keeper {
    looks: u32,
    /// It depends on the order of the bees.
    at: Vec2,
}

#[kernel]
fn watch(keeper: &mut Keeper, bees: Neighbors<Bee>) {
    for _ in 0..keeper.looks {
        for bee in bees.within_radius(Vec2::splat(-50.0), 2.0) {
            keeper.at = keeper.at * 0.999 + bee.offset;
        }
    }
}

/// The swarm is outside the space, and so in the cell at its corner.
fn apiary(looks: u32) -> Twins {
    Twins::new(|app| {
        let mut rng = Random::new(1).rng();
        app.world_mut().spawn_batch((0..3000).map(|_| Bee { at: rng.direction() - 50.0 }));
        app.world_mut().spawn(Keeper { looks, at: Vec2::ZERO });
        app.insert_resource(NeighborSpace::<Bee>::bounded(Vec2::ZERO, Vec2::splat(20.0), 2.0));
        app.add_systems(FixedUpdate, watch);
    })
}

#[test]
fn a_swarm_in_one_cell_comes_in_the_cpus_order() {
    let mut twins = apiary(1);
    twins.tick(1);
    twins.assert_agree(1);
    assert!(twins.gpu.world_mut().query::<&Keeper>().iter().all(|keeper| keeper.at != Vec2::ZERO));
}

#[test]
fn a_search_that_the_driver_cuts_short_is_an_error_and_never_a_wrong_result() {
    let mut twins = apiary(30);
    let checksums = AssertUnwindSafe(|| {
        twins.tick(1);
        twins.each(|app| app.world().checksum())
    });
    match catch_unwind(checksums) {
        Ok(_) => twins.assert_agree(1),
        Err(panic) => {
            let message = panic.downcast::<String>().unwrap();
            assert!(message.contains("::watch`") && message.contains("software adapter"), "{message}");
        }
    }
}
