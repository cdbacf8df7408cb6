//! Repeated and required components, and what cloning refuses.

use std::any::type_name;

use stoa::prelude::*;

use crate::support::{Ledger, Marker, Number, Receipt, assert_panics, run_commands};

#[derive(Bundle, Clone)]
struct Wrapped {
    marker: Marker,
    receipt: Receipt,
}

type Repeating = (Receipt, (Number, Wrapped));

#[test]
fn a_repeated_component_is_refused_before_anything_changes() {
    let routes: [fn(&mut World, Entity, Repeating); 10] = [
        |world, _, bundle| _ = world.spawn(bundle),
        |world, _, bundle| _ = world.spawn_batch([bundle.clone(), bundle]),
        |world, entity, bundle| _ = world.insert(entity, bundle),
        |world, entity, bundle| _ = world.entity_mut(entity).unwrap().insert(bundle),
        |world, _, bundle| _ = world.insert_all::<()>(bundle),
        |world, _, bundle| _ = world.insert_all::<With<Marker>>(bundle),
        |world, _, _| world.reserve::<Repeating>(1),
        |world, _, bundle| _ = run_commands(world, |commands| commands.spawn(bundle)),
        |world, _, bundle| run_commands(world, |commands| commands.spawn_batch([bundle])),
        |world, entity, bundle| run_commands(world, move |commands| commands.insert(entity, bundle)),
    ];
    for route in routes {
        let (mut world, ledger) = (World::new(), Ledger::default());
        let entity = world.spawn(Number(1));
        let bundle = (ledger.issue(), (Number(2), Wrapped { marker: Marker, receipt: ledger.issue() }));

        assert_panics("Receipt` more than once", || route(&mut world, entity, bundle));
        assert_eq!((ledger.alive(), world.len(), world.table_stats().count()), (0, 1, 1));
        assert_eq!(world.get::<Number>(entity), Some(&Number(1)));
        world.check_invariants();
    }
}

#[derive(Component)]
#[require(Middle, Number = Number(1))]
struct Near;

#[derive(Component, Default)]
#[require(Number = Number(2), Marker = Marker)]
struct Middle;

#[test]
fn requirements_are_transitive_and_the_nearest_gives_the_default() {
    let mut world = World::new();
    let (near, middle, given) = (world.spawn(Near), world.spawn(Middle), world.spawn((Near, Number(3))));
    let older = world.spawn(Number(4));
    world.insert(older, Near).unwrap();

    for (entity, number) in [(near, 1), (middle, 2), (given, 3), (older, 4)] {
        assert_eq!(world.get::<Number>(entity), Some(&Number(number)));
        assert!(world.has::<Middle>(entity) && world.has::<Marker>(entity));
    }
}

#[test]
fn two_components_may_require_each_other() {
    #[derive(Component, Default)]
    #[require(Egg)]
    struct Hen;

    #[derive(Component, Default)]
    #[require(Hen)]
    struct Egg;

    let mut world = World::new();
    world.spawn(Hen);
    world.spawn(Egg);
    assert_eq!(world.query::<(&Hen, &Egg)>().count(), 2);
}

#[test]
fn a_tree_that_cannot_be_cloned_whole_is_not_cloned_at_all() {
    #[derive(Component)]
    struct Unique;

    let mut world = World::new();
    let root = world.spawn(Number(0));
    let child = world.spawn((Unique, ChildOf(root)));
    assert_eq!(world.clone_tree(root), Err(EntityError::NotClone(child, type_name::<Unique>())));

    world.remove::<Unique>(child).unwrap();
    world.set_entity_limit(Some(3));
    assert_eq!(world.clone_tree(root), Err(EntityError::Limit(3)));
    assert_eq!(world.len(), 2);
}

#[test]
fn a_cosmetic_child_cannot_stop_a_simulation_entity_from_being_cloned() {
    #[derive(Component)]
    struct Unique;

    let mut world = World::new();
    let root = world.spawn(Number(0));
    let label = world.spawn((Unique, Cosmetic, ChildOf(root)));
    let copy = world.clone_tree(root).unwrap();
    assert_eq!((world.children(copy).len(), world.len()), (0, 3));
    assert_eq!(world.clone_tree(label), Err(EntityError::NotClone(label, type_name::<Unique>())));
}

#[test]
fn a_batch_stops_at_the_limit_and_cosmetic_entities_are_counted_apart() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    world.set_entity_limit(Some(3));
    world.spawn_batch([Cosmetic; 3]);
    assert_panics("limit of 3", || world.spawn_batch(std::iter::repeat_with(|| ledger.issue())).len());
    assert_eq!((world.len(), ledger.alive()), (6, 3));
    assert_eq!(world.try_spawn(Cosmetic), Err(EntityError::Limit(3)));
}

#[test]
fn a_bundle_of_many_lanes_puts_each_field_in_its_own() {
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(soa)]
    struct Seven<const N: u16>(u16, u16, u16, u16, u16, u16, u16);

    fn seven<const N: u16>(row: u16) -> Seven<N> {
        let [a, b, c, d, e, f, g] = std::array::from_fn(|field| row * 100 + N * 10 + field as u16);
        Seven(a, b, c, d, e, f, g)
    }
    let bundle = |row| (seven::<0>(row), seven::<1>(row), seven::<2>(row));

    let mut world = World::new();
    world.spawn(bundle(0));
    // This iterator gives no count, so the table grows on the way.
    assert_eq!(world.spawn_batch((1..100).filter(|_| true).map(bundle)).len(), 99);
    let rows = world.query::<(&Seven<0>, &Seven<1>, &Seven<2>)>().into_iter();
    assert!(rows.map(|(a, b, c)| (*a, *b, *c)).eq((0..100).map(bundle)));
    world.check_invariants();
}

#[test]
fn entities_are_found_after_whole_tables_have_moved_back_and_forth() {
    let mut world = World::new();
    let mut entities = world.spawn_batch((0..50).map(Number)).to_vec();
    for round in 0..12 {
        match round % 4 {
            0 => world.insert_all::<()>(Marker).unwrap(),
            1 => world.insert_all::<()>(Disabled).unwrap(),
            2 => world.remove_all::<Disabled, With<Disabled>>(),
            _ => world.remove_all::<Marker, ()>(),
        }
        if round > 4 {
            entities.push(world.spawn(Number(entities.len() as u32)));
        }
        world.check_invariants();
        let query = world.query::<(&Number, Has<Disabled>)>();
        assert!(entities.iter().map(|&entity| query.get(entity).unwrap().0.0).eq(0..entities.len() as u32));
    }
}

#[test]
fn a_query_of_one_table_tells_the_dead_from_the_strangers() {
    let mut world = World::new();
    let [dead, member] = [1, 2].map(|number| world.spawn((Number(number), Cosmetic)));
    let stranger = world.spawn(Marker);
    world.despawn(dead).unwrap();
    let query = world.query::<&Number>();
    let expected = [Err(QueryError::Dead(dead)), Ok(&Number(2)), Err(QueryError::Mismatch(stranger))];
    assert_eq!([dead, member, stranger].map(|entity| query.get(entity)), expected);
}
