//! Whatever moves a lane or changes an alias reaches the queries that have cached it, and little else does.

use crate::prelude::*;
use crate::storage::TableId;

#[derive(Component, Clone)]
struct Id(usize);

/// It is not `Copy`, so a restore swaps its lane for another.
#[derive(Component, Clone)]
struct Label(String);

#[derive(Component, Clone)]
struct Tag;

fn spawn(world: &mut World, id: usize) -> Entity {
    world.spawn((Id(id), Label(id.to_string())))
}

/// Compares two cached queries with `World::get`, which caches nothing.
#[track_caller]
fn check(world: &mut World, entities: &[Entity]) {
    for &entity in entities {
        let address = world.get::<Label>(entity).map(std::ptr::from_ref);
        assert_eq!(world.query::<&Label>().get(entity).ok().map(std::ptr::from_ref), address);
        let id = world.get::<Id>(entity).filter(|_| world.has::<Tag>(entity)).map(|id| id.0);
        assert_eq!(world.query_filtered::<&Id, With<Tag>>().get(entity).ok().map(|id| id.0), id);
    }
    world.query::<(&Id, &Label)>().for_each(|(id, label)| assert_eq!(id.0.to_string(), label.0));
}

fn changed_since(world: &World, epoch: u64) -> Vec<TableId> {
    let mut changed = Vec::new();
    world.tables().for_each_changed_since(epoch, |table| changed.push(table));
    changed
}

#[test]
fn queries_follow_a_table_that_grows_and_shrinks() {
    let mut world = World::new();
    let mut entities = Vec::new();
    for id in 0..40 {
        entities.push(spawn(&mut world, id));
        check(&mut world, &entities);
    }
    world.shrink_to_fit();
    check(&mut world, &entities);
}

#[test]
fn queries_follow_tables_that_trade_and_are_restored() {
    let mut app = App::new();
    let mut entities = Vec::from_iter((0..10).map(|id| spawn(app.world_mut(), id)));
    entities.push(app.world_mut().spawn((Cosmetic, Id(10), Label("10".into()))));
    let snapshot = app.snapshot().unwrap();
    for round in 0..20 {
        check(app.world_mut(), &entities);
        app.world_mut().insert_all::<()>(Tag).unwrap();
        check(app.world_mut(), &entities);
        // A restore takes back the simulation's aliases, but not those of the cosmetic tables.
        if round % 3 == 0 { app.world_mut().remove_all::<Tag, ()>() } else { app.restore(&snapshot).unwrap() }
    }
}

#[test]
fn a_query_catches_up_however_far_behind_it_is() {
    let mut world = World::new();
    let entities = [spawn(&mut world, 0), world.spawn(Tag), world.spawn(Id(1)), world.spawn(())];
    for missed in 0..40 {
        check(&mut world, &entities);
        for _ in 0..missed {
            world.shrink_to_fit();
            world.reserve::<(Id, Label)>(100);
        }
    }
}

#[test]
fn only_the_table_that_grew_is_looked_at_again() {
    let mut world = World::new();
    let [grower, ..] = [world.spawn(Id(0)), world.spawn(Tag), world.spawn(())];
    let epoch = world.tables().epoch();
    world.spawn(Id(1));
    assert_eq!(changed_since(&world, epoch), [], "there was room");
    world.reserve::<Id>(100);
    assert_eq!(changed_since(&world, epoch), [world.locate(grower).unwrap().table]);
}
