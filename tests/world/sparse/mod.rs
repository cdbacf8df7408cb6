//! Sparse components. The property test has some too, and so do the games that are rolled back.

mod mixed;
mod queries;
mod systems;

use stoa::Hook;
use stoa::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(sparse, track)]
struct Stun(u32);

#[derive(Component, Clone, Copy, Default)]
#[component(sparse)]
struct Flag;

#[derive(Component, Clone)]
#[component(sparse)]
struct Held(Receipt);

fn numbered(count: u32) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..count).map(Number)).to_vec();
    (world, entities)
}

#[test]
fn coming_and_going_moves_no_row_even_the_first_time() {
    let (mut world, entities) = numbered(200);
    let checksum = world.checksum();
    entities.iter().step_by(3).for_each(|&entity| world.insert(entity, Stun(7)).unwrap());
    world.insert(entities[1], (Stun(1), Flag)).unwrap();
    world.insert_all::<Without<Stun>>(Flag).unwrap();
    assert_eq!(world.query::<&Flag>().count(), 200 - 67);
    assert_ne!(world.checksum(), checksum);

    assert_eq!(world.remove::<Stun>(entities[1]), Ok(Stun(1)));
    assert!(matches!(world.remove::<Stun>(entities[1]), Err(EntityError::Missing(..))));
    world.remove_all::<Stun, ()>();
    world.remove_all::<Flag, ()>();
    assert_eq!(rows(&mut world), entities);
    assert!(world.table_stats().map(|table| (table.components.len(), table.removes)).eq([(1, 0)]));
    assert_eq!(world.checksum(), checksum, "an empty column is as good as none");
}

#[test]
fn shrinking_frees_a_column_that_nobody_has() {
    let (mut world, entities) = numbered(1000);
    let bytes = |world: &World| world.table_stats().map(|table| table.bytes).sum::<usize>();
    let without = bytes(&world);
    world.insert(entities[5], Stun(1)).unwrap();
    world.shrink_to_fit();
    assert!(bytes(&world) > without + 4000);
    assert_eq!(world.query::<&Stun>().single(), Ok(&Stun(1)));

    world.remove::<Stun>(entities[5]).unwrap();
    world.shrink_to_fit();
    assert_eq!((bytes(&world), world.query::<&Stun>().count()), (without, 0));
}

#[test]
fn each_value_is_dropped_once_whichever_way_it_goes() {
    let (ledger, (mut world, entities)) = (Ledger::default(), numbered(10));
    entities[..8].iter().for_each(|&entity| world.insert(entity, Held(ledger.issue())).unwrap());
    world.insert(entities[0], Held(ledger.issue())).unwrap();
    world.insert(entities[0], (Held(ledger.issue()), Marker)).unwrap();
    world.insert_all::<()>(Marker).unwrap();
    assert_eq!(ledger.alive(), 8);

    drop(world.remove::<Held>(entities[1]));
    world.despawn(entities[2]).unwrap();
    world.despawn_batch([entities[3], entities[9]]);
    let target = entities[4];
    run_commands(&mut world, move |commands| {
        commands.remove::<Held>(target);
        commands.remove::<Marker>(target);
    });
    assert_eq!((ledger.alive(), world.query::<&Held>().count()), (4, 4));

    world.clone_entity(entities[5]).unwrap();
    world.check_invariants();
    assert_eq!(ledger.alive(), 5);
    drop(world);
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn a_destructor_that_panics_leaves_the_world_whole() {
    #[derive(Component)]
    #[component(sparse)]
    struct Mine(bool, Receipt);

    impl Drop for Mine {
        fn drop(&mut self) {
            assert!(!self.0, "boom");
        }
    }

    let (ledger, (mut world, entities)) = (Ledger::default(), numbered(5));
    entities.iter().for_each(|&entity| world.insert(entity, Mine(true, ledger.issue())).unwrap());
    assert_panics("boom", || world.insert(entities[0], Mine(false, ledger.issue())));
    assert_panics("boom", || world.despawn(entities[1]));
    assert_panics("boom", || world.despawn_batch([entities[2], entities[3]]));
    world.check_invariants();
    assert!(world.query::<&Mine>().iter().map(|mine| mine.0).eq([false, true]));
    assert_panics("boom", || drop(world));
    assert_eq!(ledger.alive(), 0);
}

#[test]
fn hooks_run_only_for_the_entities_that_have_it() {
    #[derive(Resource, Default)]
    struct Log(Vec<i32>);

    #[derive(Component)]
    #[component(sparse, on_add = note::<1>, on_remove = note::<-1>)]
    struct Loud(i32);

    fn note<const SIGN: i32>(mut hook: Hook) {
        let value = hook.world().get::<Loud>(hook.entity()).unwrap().0;
        hook.resource_mut::<Log>().0.push(SIGN * value);
    }

    let (mut world, entities) = numbered(3);
    world.init_resource::<Log>();
    world.insert(entities[0], Loud(1)).unwrap();
    world.insert(entities[0], Loud(2)).unwrap();
    world.insert(entities[1], Loud(3)).unwrap();
    world.remove::<Loud>(entities[1]).unwrap();
    world.insert(entities[0], Marker).unwrap();
    entities.iter().for_each(|&entity| world.despawn(entity).unwrap());
    assert_eq!(world.resource::<Log>().0, [1, -1, 2, 3, -3, -2]);
}

#[test]
fn it_can_require_and_be_required() {
    #[derive(Component)]
    #[component(sparse)]
    #[require(Flag, Marker = Marker)]
    struct Burning;

    #[derive(Component)]
    #[require(Stun = Stun(9))]
    struct Newborn;

    let (mut world, entities) = numbered(2);
    world.insert(entities[0], (Burning, Stun(1))).unwrap();
    assert!(world.has::<Flag>(entities[0]) && world.has::<Marker>(entities[0]) && !world.has::<Flag>(entities[1]));
    world.insert_all::<()>(Stun(2)).unwrap();
    world.remove::<Stun>(entities[1]).unwrap();
    entities.iter().for_each(|&entity| world.insert(entity, Newborn).unwrap());
    assert!(entities.iter().map(|&entity| world.get::<Stun>(entity).unwrap().0).eq([2, 9]));
}

#[test]
fn it_can_be_a_relation_or_a_key() {
    #[derive(Component, Clone, Copy)]
    #[component(sparse, relation)]
    struct Hunts(Entity);

    #[derive(Component, Clone, PartialEq, Eq, Hash)]
    #[component(sparse, key)]
    struct Seat(u32);

    let (mut world, entities) = numbered(3);
    world.insert(entities[2], (Hunts(entities[0]), Seat(4))).unwrap();
    assert!(world.related::<Hunts>().sources(entities[0]).eq([entities[2]]));
    assert_eq!(world.find(&Seat(4)), Some(entities[2]));

    world.despawn(entities[0]).unwrap();
    world.remove::<Seat>(entities[2]).unwrap();
    world.check_invariants();
    assert!(!world.has::<Hunts>(entities[2]) && world.find(&Seat(4)).is_none());
}

#[test]
fn sorting_by_it_puts_the_rows_that_lack_it_last() {
    let (mut world, entities) = numbered(5);
    world.insert(entities[1], Stun(9)).unwrap();
    world.insert(entities[4], Stun(3)).unwrap();
    world.sort_by_key::<&Stun, _>(|stun| stun.0);
    assert_eq!(numbers(&mut world), [4, 1, 0, 2, 3]);
    assert!(world.query::<&Stun>().iter().eq(&[Stun(3), Stun(9)]));
}
