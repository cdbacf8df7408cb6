//! What commands cost, and what becomes of those that cannot be carried out.

use stoa::prelude::*;

use crate::support::{Ledger, Marker, Number, Receipt, assert_panics, numbers, run_commands};

fn moves(world: &World) -> u64 {
    world.table_stats().map(|table| table.removes).sum()
}

#[test]
fn several_commands_on_one_entity_cost_one_move() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    let pair = [0, 1].map(|number| world.spawn((Number(number), Marker)));
    let issuer = ledger.clone();
    run_commands(&mut world, move |commands| {
        pair.iter().for_each(|&entity| commands.insert(entity, issuer.issue()));
        pair.iter().for_each(|&entity| commands.remove::<Marker>(entity));
        pair.iter().for_each(|&entity| commands.insert(entity, (Disabled, issuer.issue())));
        pair.iter().for_each(|&entity| commands.remove::<Disabled>(entity));
    });
    assert_eq!((moves(&world), world.table_stats().count(), ledger.alive()), (2, 2, 2));
    assert_eq!(world.query_filtered::<&Receipt, Without<Marker>>().count(), 2);
}

#[test]
fn a_spawn_and_its_edits_cost_no_move() {
    let mut world = World::new();
    let entity = run_commands(&mut world, |commands| {
        let entity = commands.spawn((Number(1), Disabled));
        commands.insert(entity, (Number(2), Marker));
        commands.remove::<Disabled>(entity);
        entity
    });
    assert_eq!((moves(&world), world.table_stats().count()), (0, 1));
    assert_eq!(world.query::<(Entity, &Number, &Marker)>().single(), Ok((entity, &Number(2), &Marker)));
}

#[test]
fn a_command_that_looks_at_the_world_sees_all_before_it_and_nothing_after() {
    let mut world = World::new();
    let entity = world.spawn(());
    run_commands(&mut world, move |commands| {
        commands.insert(entity, Number(1));
        commands.queue(|world| assert_eq!(numbers(world), [1]));
        commands.insert(entity, Number(2));
        commands.insert(entity, Marker);
    });
    assert_eq!(numbers(&mut world), [2]);
}

#[test]
fn commands_on_a_dead_entity_are_skipped_and_spare_its_successor() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    let dead = world.spawn(());
    world.despawn(dead).unwrap();
    let successor = world.spawn(Number(1));

    let issuer = ledger.clone();
    let unborn = run_commands(&mut world, move |commands| {
        commands.insert(dead, issuer.issue());
        commands.insert(dead, issuer.issue());
        commands.remove::<Number>(dead);
        commands.despawn(dead);
        commands.set_enabled(dead, false);
        commands.set_parent(successor, dead);
        [commands.clone_tree(dead), commands.spawn((ChildOf(dead), issuer.issue()))]
    });
    let skipped = world.skipped_commands();
    assert_eq!((skipped.count, skipped.latest, ledger.alive()), (8, Some(EntityError::Dead(dead)), 0));
    assert_eq!((world.len(), numbers(&mut world), moves(&world)), (1, vec![1], 1));

    world.spawn_batch([(); 3000]);
    assert!(!unborn.iter().any(|&entity| world.contains(entity)));
}

#[test]
fn edits_of_a_spawn_that_hit_the_limit_are_skipped_too() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    world.set_entity_limit(Some(0));
    let issuer = ledger.clone();
    run_commands(&mut world, move |commands| {
        let entity = commands.spawn(issuer.issue());
        commands.insert(entity, issuer.issue());
    });
    assert_eq!((world.skipped_commands().count, world.len(), ledger.alive()), (2, 0, 0));
    world.check_invariants();
}

#[test]
fn a_batch_that_is_refused_is_skipped_like_single_spawns() {
    #[derive(Component)]
    #[require(Cosmetic)]
    struct Spark;

    let mut world = World::new();
    run_commands(&mut world, |commands| {
        commands.spawn(Spark);
        commands.spawn_batch([Spark, Spark]);
    });
    assert_eq!((world.skipped_commands().count, world.len()), (3, 0));
}

#[test]
fn commands_that_follow_a_replacement_of_the_world_are_dropped() {
    let (mut world, ledger) = (World::new(), Ledger::default());
    let receipt = ledger.issue();
    assert_panics("`World` was replaced", || {
        run_commands(&mut world, |commands| {
            commands.queue(|world| *world = World::new());
            commands.spawn(receipt);
        });
    });
    assert_eq!((world.len(), ledger.alive()), (0, 0));
    world.check_invariants();
}

#[test]
fn shrinking_in_mid_flush_keeps_the_ids_that_are_promised() {
    let mut world = World::new();
    let promised = run_commands(&mut world, |commands| {
        commands.queue(World::shrink_to_fit);
        commands.spawn(Number(1))
    });
    assert_eq!(world.get::<Number>(promised), Some(&Number(1)));
    world.check_invariants();
}

#[test]
fn long_runs_of_like_commands_end_as_the_same_calls_would() {
    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    #[component(soa, track)]
    struct Point(u32, u8);

    #[derive(Component, Clone, Copy, Debug, PartialEq)]
    struct Odd([u8; 7]);

    let ledger = Ledger::default();
    let populated = || {
        let mut world = World::new();
        let bundle = |n: u32| (Point(n, n as u8), Odd([n as u8; 7]), ledger.issue());
        let mut entities = world.spawn_batch((0..1500).map(bundle)).to_vec();
        entities.extend(world.spawn_batch((1500..1800).map(|n| (bundle(n), Marker))));
        entities.extend(world.spawn_batch((1800..1900).map(|n| (bundle(n), Cosmetic))));
        world.despawn(entities[700]).unwrap();
        world.query_filtered::<Entity, Changed<Point>>();
        entities.iter().step_by(5).for_each(|&entity| _ = world.get_mut::<Point>(entity).map(|mut point| point.1 = 0));
        (world, entities)
    };
    let state = |world: &mut World| {
        world.check_invariants();
        let changed: Vec<_> = world.query_filtered::<Entity, Changed<Point>>().iter().collect();
        let rows = world.query::<(Entity, &Point, Option<&Odd>, Option<&Number>, &Receipt)>().into_iter();
        let rows = rows.map(|(entity, point, odd, number, _)| (entity, *point, odd.copied(), number.copied()));
        (Vec::from_iter(rows), changed, Vec::from_iter(world.table_stats().map(|table| table.swap_removes)))
    };

    let orders: [fn(usize) -> usize; 3] = [|n| n, |n| 1899 - n, |n| n * 7 % 1900];
    for order in orders {
        let [(mut direct, entities), (mut queued, _)] = [populated(), populated()];
        let targets: Vec<_> = (0..1900).map(|n| entities[order(n)]).collect();
        (0..).zip(&targets).for_each(|(n, &entity)| _ = direct.insert(entity, Number(n)));
        targets[100..].iter().for_each(|&entity| _ = direct.remove::<Odd>(entity));
        run_commands(&mut queued, move |commands| {
            (0..).zip(&targets).for_each(|(n, &entity)| commands.insert(entity, Number(n)));
            commands.queue(|_| {});
            targets[100..].iter().for_each(|&entity| commands.remove::<Odd>(entity));
        });
        assert_eq!(state(&mut queued), state(&mut direct));
        assert_eq!((queued.skipped_commands().count, ledger.alive()), (2, 2 * 1899));
    }
}
