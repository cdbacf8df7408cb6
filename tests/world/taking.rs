//! Taking and removing bundles.

use stoa::Hook;
use stoa::prelude::*;

use crate::support::{Ledger, Marker, Number, Receipt, assert_panics, run_commands};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
struct Split(u8, u64);

#[derive(Component)]
#[component(sparse)]
struct Passing(Receipt);

#[derive(Bundle)]
#[repr(C, packed)]
struct Kit(Split, (Receipt, Passing), Marker);

fn kit(ledger: &Ledger, n: u8) -> Kit {
    Kit(Split(n, 9), (ledger.issue(), Passing(ledger.issue())), Marker)
}

#[test]
fn a_bundle_of_every_storage_is_taken_in_one_move() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    let [first, second] = [1, 2].map(|n| world.spawn((kit(&ledger, n), Number(n.into()))));
    let taken = world.take::<Kit>(first).unwrap();
    assert_eq!(({ taken.0 }, ledger.alive()), (Split(1, 9), 4));
    assert_eq!(world.table_stats().map(|table| table.removes).sum::<u64>(), 1);
    assert_eq!(world.inspect_entity(first).unwrap().count(), 1);
    drop(taken);
    assert_eq!(ledger.alive(), 2);

    // A sparse one alone moves no row.
    drop(world.take::<(Passing,)>(second).unwrap());
    assert_eq!((ledger.alive(), *world.get::<Split>(second).unwrap()), (1, Split(2, 9)));
    assert_eq!(world.take::<()>(second), Ok(()));
    world.check_invariants();
    drop(world);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn a_take_that_is_refused_leaves_everything() {
    let mut world = World::new();
    let spark = world.spawn((Cosmetic, Number(1)));
    let missing = EntityError::Missing(spark, std::any::type_name::<Marker>());
    assert_eq!(world.take::<(Number, Marker, Split)>(spark), Err(missing));
    assert_eq!(world.take::<(Number, Cosmetic)>(spark).err(), Some(EntityError::ChangesRealm(spark)));
    assert_eq!(world.remove_bundle::<(Number, Cosmetic)>(spark), Err(EntityError::ChangesRealm(spark)));
    assert_panics("more than once", || world.take::<(Number, Number)>(spark));
    assert_eq!(world.get::<Number>(spark), Some(&Number(1)));
    world.despawn(spark).unwrap();
    assert_eq!(world.take::<Number>(spark), Err(EntityError::Dead(spark)));
}

#[test]
fn hooks_and_indexes_hear_of_a_take_first() {
    #[derive(Component)]
    #[component(on_remove = double)]
    struct Doubler;

    fn double(mut hook: Hook) {
        let entity = hook.entity();
        let mut number = hook.get_mut::<Number>(entity).unwrap();
        assert_ne!(number.0, 13, "unlucky");
        number.0 *= 2;
    }

    let (mut world, ledger) = (World::new(), Ledger::default());
    let [lucky, unlucky] = [4, 13].map(|n| world.spawn((Number(n), Doubler, Name::new("it"), kit(&ledger, 0))));
    assert_eq!(world.take::<(Number, Doubler, Name)>(lucky).unwrap().0, Number(8));
    assert_eq!(world.find(&Name::new("it")), Some(unlucky));

    assert_panics("unlucky", || world.take::<(Doubler, Kit)>(unlucky));
    assert!(!world.has::<Doubler>(unlucky) && ledger.alive() == 2);
    world.check_invariants();
}

#[test]
fn a_removal_drops_what_the_entity_has_of_a_bundle() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    let [direct, queued] = [(); 2].map(|()| world.spawn((Number(1), ledger.issue(), Passing(ledger.issue()))));
    world.remove_bundle::<Kit>(direct).unwrap();
    run_commands(&mut world, move |commands| commands.remove_bundle::<Kit>(queued));
    assert_eq!((ledger.alive(), world.skipped_commands().count), (0, 0));
    assert_eq!(world.table_stats().map(|table| table.removes).sum::<u64>(), 2);
    assert!(world.has::<Number>(direct) && world.has::<Number>(queued));
}
