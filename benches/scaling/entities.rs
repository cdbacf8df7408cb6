//! Work on so many entities.

use std::hint::black_box;
use std::time::Duration;

use stoa::prelude::*;

use super::{Flag, Heat, Workload, app, time, time_rollback, time_tick, warm};

#[derive(Component, Clone, PartialEq, Eq, Hash)]
#[component(key)]
struct Serial(usize);

#[derive(Event, Clone)]
struct Ping;

#[derive(States, Clone, Copy, Debug, PartialEq, Eq)]
enum Scene {
    Title,
    Match,
}

pub const WORKLOADS: &[Workload] = &[
    ("spawn, insert, despawn", |size| {
        let mut world = World::new();
        time(|| {
            let entities = Vec::from_iter((0..size).map(|_| world.spawn(Heat(0.0))));
            entities.iter().for_each(|&entity| world.insert(entity, Flag {}).unwrap());
            entities.iter().for_each(|&entity| world.despawn(entity).unwrap());
        })
    }),
    ("merged commands", |size| {
        time_tick(crowd(size).0, |all: Query<Entity>, mut commands: Commands| {
            all.iter().for_each(|entity| commands.insert(entity, Flag {}));
            all.iter().for_each(|entity| commands.remove::<Flag>(entity));
        })
    }),
    ("write, find changes", |size| {
        time_tick(crowd(size).0, (warm, |changed: Query<(), Changed<Heat>>| _ = black_box(changed.count())))
    }),
    ("events", |size| {
        let send = |all: Query<Entity>, mut pings: EventWriter<Ping>| all.iter().for_each(|_| pings.send(Ping));
        time_tick(
            crowd(size).0,
            (send, |mut pings: EventReader<Ping>| pings.read().for_each(|ping| _ = black_box(ping))),
        )
    }),
    ("build, despawn a wide tree", |size| time_tree(size, |_| 0)),
    ("build, despawn a deep tree", |size| time_tree(size, |child| child - 1)),
    ("attach a deep tree again", |size| {
        let (mut app, entities) = crowd(size);
        attach(app.world_mut(), &entities, |child| child - 1);
        time(|| attach(app.world_mut(), &entities, |child| child - 1))
    }),
    ("clone a tree", |size| {
        let (mut app, entities) = tree(size);
        time(|| app.world_mut().clone_tree(entities[0]).unwrap())
    }),
    ("propagate transforms", |size| {
        let mut app = tree(size).0;
        app.world_mut().insert_all::<()>(Transform::default()).unwrap();
        time_tick(app, stoa::propagate_transforms)
    }),
    ("keys", |size| {
        let mut world = World::new();
        time(|| (world.spawn_batch((0..size).map(|n| Serial(n / 2))).len(), world.despawn_all::<()>()))
    }),
    ("restore, snapshot", |size| time_rollback(crowd(size).0)),
    ("end a state", |size| {
        let mut app = app();
        let world = app.insert_state(Scene::Match).world_mut();
        for scene in [Scene::Match, Scene::Title].into_iter().cycle().take(size) {
            world.spawn(DespawnOnExit(scene));
            world.add_scoped_cleanup(scene, |_| ());
        }
        app.tick();
        app.world_mut().resource_mut::<NextState<Scene>>().set(Scene::Title);
        time(|| app.tick())
    }),
    ("save, load", |size| {
        let mut app = tree(size).0;
        app.saved_types().component::<Heat>("Heat");
        time(|| SavedGame::binary(app.world()).and_then(|game| app.load(&game)).unwrap())
    }),
    ("checksum", |size| {
        let app = tree(size).0;
        time(|| app.world().checksum())
    }),
];

fn crowd(size: usize) -> (App, Vec<Entity>) {
    let mut app = app();
    let entities = app.world_mut().spawn_batch((0..size).map(|_| Heat(0.0))).to_vec();
    (app, entities)
}

fn attach(world: &mut World, entities: &[Entity], parent_of: fn(usize) -> usize) {
    (1..entities.len()).for_each(|child| world.set_parent(entities[child], entities[parent_of(child)]).unwrap());
}

/// Four children to a parent.
fn tree(size: usize) -> (App, Vec<Entity>) {
    let (mut app, entities) = crowd(size);
    attach(app.world_mut(), &entities, |child| (child - 1) / 4);
    (app, entities)
}

fn time_tree(size: usize, parent_of: fn(usize) -> usize) -> Duration {
    let (mut app, entities) = crowd(size);
    time(|| {
        attach(app.world_mut(), &entities, parent_of);
        app.world_mut().despawn(entities[0])
    })
}
