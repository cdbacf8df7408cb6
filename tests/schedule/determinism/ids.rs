//! Systems take ids from shares of their own, which must not strand any.

use std::collections::HashSet;

use stoa::prelude::*;

use crate::support::app;

#[derive(Component)]
struct DiesAt(u64);

/// How many entities a system spawns at a tick.
type Demand = fn(u64) -> u64;

/// Checks that the slots ever used stay within reach of the most entities that were alive at once.
#[track_caller]
fn assert_slots_are_reused(demands: [Demand; 4]) {
    fn expire(mortals: Query<(Entity, &DiesAt)>, time: Res<Time>, mut commands: Commands) {
        let due = mortals.iter().filter(|(_, end)| end.0 <= time.fixed().steps());
        due.for_each(|(entity, _)| commands.despawn(entity));
    }
    let mut app = app(4);
    for demand in demands {
        app.add_systems(FixedUpdate, move |time: Res<Time>, mut commands: Commands| {
            let tick = time.fixed().steps();
            (0..demand(tick)).for_each(|n| _ = commands.spawn(DiesAt(tick + 1 + n % 2)));
        });
    }
    app.add_systems(FixedUpdate, expire);

    let (mut slots, mut most_alive) = (HashSet::new(), 0);
    for _ in 0..300 {
        app.tick();
        slots.extend(app.world_mut().query::<Entity>().iter().map(|entity| entity.to_bits() as u32));
        most_alive = app.world().len().max(most_alive);
    }
    app.world_mut().check_invariants();
    // Each system may hold back as many as it has ever needed, rounded up to a page of 1,024.
    let held_back: u64 = demands.iter().map(|demand| (1..=300).map(demand).max().unwrap() + 1024).sum();
    assert!(slots.len() <= most_alive + held_back as usize, "{} slots for {most_alive} entities", slots.len());
}

#[test]
fn steady_churn_reuses_slots() {
    assert_slots_are_reused([|_| 1, |_| 30, |_| 0, |_| 200]);
}

#[test]
fn bursts_that_pass_from_system_to_system_reuse_slots() {
    fn burst<const TURN: u64>(tick: u64) -> u64 {
        if tick % 20 == TURN * 5 { 1500 } else { 0 }
    }
    assert_slots_are_reused([burst::<0>, burst::<1>, burst::<2>, burst::<3>]);
}

#[test]
fn one_early_burst_does_not_starve_steady_systems() {
    assert_slots_are_reused([|tick| if tick == 2 { 5000 } else { 0 }, |_| 100, |tick| tick % 100, |tick| tick / 2]);
}
