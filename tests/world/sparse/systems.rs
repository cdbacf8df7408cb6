//! Sparse components in systems.

use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use super::{Flag, Stun, numbered};
use crate::support::*;

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Body {
    x: u32,
    y: u32,
}

/// Every third entity has the flag.
fn flagged(count: usize, threads: usize) -> (App, Vec<Entity>) {
    let (mut world, entities) = numbered(count as u32);
    world.insert_all::<()>(Body { x: 0, y: 0 }).unwrap();
    entities.iter().step_by(3).for_each(|&entity| world.insert(entity, Flag).unwrap());
    let mut app = App::from(world);
    app.threads(threads);
    (app, entities)
}

#[test]
fn one_system_may_write_those_with_and_those_without_at_once() {
    let (mut app, entities) = flagged(100, 1);
    app.add_systems(
        FixedUpdate,
        |mut some: Query<&mut Body, With<Flag>>, mut rest: Query<&mut Body, Without<Flag>>| {
            some.for_each(|mut body| {
                rest.for_each(|mut other| other.y += 1);
                body.x += 1;
            });
        },
    );
    app.tick();
    for (row, &entity) in entities.iter().enumerate() {
        let body = app.world().get::<Body>(entity).unwrap();
        assert_eq!((body.x, body.y), if row % 3 == 0 { (1, 0) } else { (0, 34) });
    }
}

#[test]
fn one_system_may_not_look_for_changes_beside_a_writer() {
    type ChangedRest = (Changed<Body>, Without<Flag>);
    let mut app = flagged(1, 1).0;
    app.add_systems(FixedUpdate, |_: Query<&mut Body, With<Flag>>, _: Query<&Body, ChangedRest>| {});
    assert_panics("a sparse component cannot keep `Added` or `Changed` apart", || app.tick());

    let mut app = flagged(1, 1).0;
    app.add_systems(FixedUpdate, |_: Query<&mut Body, With<Flag>>, _: Query<(&Body, Option<&Flag>)>| {});
    assert_panics("conflict", || app.tick());
}

#[test]
fn row_systems_give_one_result_on_any_number_of_threads() {
    let results = [1, 4].map(|threads| {
        let (mut app, entities) = flagged(5 * BLOCK_ROWS, threads);
        entities.iter().step_by(2).for_each(|&entity| app.world_mut().insert(entity, Stun(0)).unwrap());
        let with = |body: &mut Body, _: With<Flag>| body.x += 1;
        let without = |body: &mut Body, _: Without<Flag>| body.y += 1;
        let gather = |body: &Body, stun: &mut Stun| stun.0 += body.x;
        let spread = |body: &mut Body, stun: Option<&Stun>| body.y += stun.map_or(100, |stun| stun.0);
        app.add_systems(FixedUpdate, (with, without, gather, spread).chain());
        (0..3).for_each(|_| app.tick());
        for (row, &entity) in entities.iter().enumerate() {
            let expected = [[6 + 3 + 1, 3], [300, 303]][row % 2][usize::from(row % 3 != 0)];
            assert_eq!(app.world().get::<Body>(entity).unwrap().y, expected, "row {row}");
        }
        app.world().checksum()
    });
    assert_eq!(results[0], results[1]);
}

#[test]
fn removals_are_logged_for_those_that_had_it() {
    #[derive(Resource, Default)]
    struct Lost(Vec<Entity>);

    let (mut app, entities) = flagged(7, 1);
    app.insert_resource(Lost::default());
    app.add_systems(FixedUpdate, |mut removed: RemovedComponents<Flag>, mut lost: ResMut<Lost>| {
        lost.0.extend(removed.read());
    });
    app.tick();
    let world = app.world_mut();
    world.remove::<Flag>(entities[0]).unwrap();
    world.insert(entities[3], Marker).unwrap();
    entities[..6].iter().for_each(|&entity| world.despawn(entity).unwrap());
    app.tick();
    assert_eq!(app.world().resource::<Lost>().0, [entities[0], entities[3]]);
}

/// Rows this slow are shared out in pieces of a block.
#[test]
fn a_parallel_loop_over_slow_rows_visits_each_once() {
    let (mut app, entities) = flagged(BLOCK_ROWS + 300, 4);
    let has_it = |&(row, _): &(usize, &Entity)| if row < BLOCK_ROWS { row % 9 == 0 } else { row != 1200 };
    let stunned = Vec::from_iter(entities.iter().enumerate().filter(has_it).map(|(_, &entity)| entity));
    stunned.iter().for_each(|&entity| app.world_mut().insert(entity, Stun(0)).unwrap());
    app.add_systems(FixedUpdate, |mut stuns: Query<&mut Stun>| {
        stuns.par_for_each(|mut stun| {
            std::thread::sleep(std::time::Duration::from_micros(100));
            stun.0 += 1;
        });
    });
    (0..4).for_each(|_| app.tick());
    assert!(app.world_mut().query::<&Stun>().iter().eq(stunned.iter().map(|_| &Stun(4))));
}
