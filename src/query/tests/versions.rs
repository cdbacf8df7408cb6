//! Every route that alters a block's bytes stamps its version, and no read does.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::prelude::*;
use crate::storage::BLOCK_ROWS;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Point {
    x: f32,
    y: f32,
}

#[derive(Component, Clone)]
struct Row(usize);

#[derive(Component, Clone)]
struct Label(String);

#[derive(Component, Clone)]
struct Tag;

const ROWS: usize = 2 * BLOCK_ROWS + 10;
const IN_BLOCK_1: usize = BLOCK_ROWS + 5;
const ORIGIN: Point = Point { x: 0.0, y: 0.0 };

/// The blocks that have been stamped, in all tables: for moves, and for each lane.
#[derive(Debug, Default, PartialEq)]
struct Stamped {
    moves: Vec<usize>,
    x: Vec<usize>,
    y: Vec<usize>,
    row: Vec<usize>,
}

fn nothing() -> Stamped {
    Stamped::default()
}

fn moves<const N: usize>(blocks: [usize; N]) -> Stamped {
    Stamped { moves: blocks.into(), ..nothing() }
}

/// What `operation` stamps in a world of one table with three blocks.
fn stamped_by<R>(operation: impl FnOnce(&mut World, &[Entity]) -> R) -> Stamped {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ROWS).map(|row| (ORIGIN, Row(row)))).to_vec();
    world.close_version();
    operation(&mut world, &entities);

    let [point, row] = [world.register_component::<Point>(), world.register_component::<Row>()];
    let mut stamped = nothing();
    for (_, table) in world.tables().iter_from(0) {
        let blocks = || 0..table.len().div_ceil(BLOCK_ROWS);
        let now = world.now().version;
        stamped.moves.extend(blocks().filter(|block| table.moved_at(block * BLOCK_ROWS) == now));
        for (stamped, component, lane) in
            [(&mut stamped.x, point, 0), (&mut stamped.y, point, 1), (&mut stamped.row, row, 0)]
        {
            let Some(column) = table.find(component) else { continue };
            stamped
                .extend(blocks().filter(|block| table.written_at(column, block * BLOCK_ROWS).nth(lane) == Some(now)));
        }
    }
    stamped
}

#[test]
fn reads_stamp_nothing() {
    let stamped = stamped_by(|world, entities| {
        assert!(world.get::<Point>(entities[0]).is_some() && world.get::<Row>(entities[0]).is_some());
        let mut readable = world.query::<(&Point, &Row)>();
        readable.for_each(|_| {});
        readable.par_for_each(|_| {});
        readable.for_each_lanes(|_| {});
        let writable = world.query::<(&mut Point, &mut Row)>();
        assert_eq!((writable.iter().count(), writable.count()), (ROWS, ROWS));
        assert!(writable.get(entities[0]).is_ok());
    });
    assert_eq!(stamped, nothing());
}

#[test]
fn what_leaves_the_bytes_alone_stamps_nothing() {
    assert_eq!(stamped_by(|world, _| world.query::<&mut Point>().for_each(|mut point| point.x *= 2.0)), nothing());
    assert_eq!(stamped_by(|world, entities| world.get_mut::<Point>(entities[0]).unwrap().x = 0.0), nothing());
    assert_eq!(stamped_by(|world, _| world.sort_by_key::<&Row, _>(|row| row.0)), nothing());
    assert_eq!(stamped_by(|world, _| world.reserve::<(Point, Row)>(5000)), nothing());
    assert_eq!(stamped_by(|world, entities| world.despawn(entities[ROWS - 1])), nothing());
}

#[test]
fn a_split_write_stamps_only_the_lane_and_block_that_changed() {
    // Equal to the old value, but not the same bits.
    fn write((row, mut point): (&Row, Mut<'_, Point>)) {
        if row.0 == IN_BLOCK_1 {
            point.y = -0.0;
        }
    }
    let routes: [fn(&mut World, &[Entity]); 7] = [
        |world, _| world.query::<(&Row, &mut Point)>().for_each(write),
        |world, _| world.query::<(&Row, &mut Point)>().par_for_each(write),
        |world, _| world.query::<(&Row, &mut Point)>().iter_mut().for_each(write),
        |world, _| world.query::<Option<(&Row, &mut Point)>>().for_each(|item| write(item.unwrap())),
        |world, entities| write(world.query::<(&Row, &mut Point)>().get_mut(entities[IN_BLOCK_1]).unwrap()),
        |world, entities| write(world.entity_mut(entities[IN_BLOCK_1]).unwrap().get::<(&Row, &mut Point)>().unwrap()),
        |world, entities| world.get_mut::<Point>(entities[IN_BLOCK_1]).unwrap().y = 1.0,
    ];
    for route in routes {
        assert_eq!(stamped_by(route), Stamped { y: vec![1], ..nothing() });
    }
}

#[test]
fn a_for_loop_stamps_a_lane_wherever_its_first_change_comes() {
    for changed in (0..40).chain([BLOCK_ROWS - 1]) {
        let stamped = stamped_by(|world, _| {
            for (row, mut point) in world.query::<(&Row, &mut Point)>() {
                point.x += 1.0;
                point.y += if row.0 == BLOCK_ROWS + changed { 1.0 } else { 0.0 };
            }
        });
        assert_eq!(stamped, Stamped { x: vec![0, 1, 2], y: vec![1], ..nothing() }, "row {changed}");
    }
}

#[test]
fn items_that_outlive_their_iterator_stamp_their_own_block() {
    let stamped = stamped_by(|world, _| Vec::from_iter(world.query::<&mut Point>())[IN_BLOCK_1 + 100].y = 1.0);
    assert_eq!(stamped, Stamped { y: vec![1], ..nothing() });
}

#[test]
fn an_unsplit_write_stamps_the_blocks_that_were_lent() {
    let rows = |blocks: &[usize]| Stamped { row: blocks.into(), ..nothing() };
    assert_eq!(stamped_by(|world, _| world.query::<&mut Row>().for_each(|mut row| row.0 += 1)), rows(&[0, 1, 2]));
    assert_eq!(stamped_by(|world, _| world.query::<&mut Row>().iter_mut().next().unwrap().0 += 1), rows(&[0]));
    assert_eq!(stamped_by(|world, entities| world.get_mut::<Row>(entities[IN_BLOCK_1]).unwrap().0 += 1), rows(&[1]));
}

#[test]
fn slices_stamp_every_lane_that_was_lent() {
    let stamped = stamped_by(|world, _| world.query::<(&mut Point, &Row)>().for_each_lanes(|(at, _)| at.x.fill(1.0)));
    assert_eq!(stamped, Stamped { x: vec![0, 1, 2], y: vec![0, 1, 2], ..nothing() });
}

#[test]
fn inserting_over_a_component_stamps_its_block() {
    let written = Stamped { x: vec![1], y: vec![1], ..nothing() };
    assert_eq!(stamped_by(|world, entities| world.insert(entities[IN_BLOCK_1], ORIGIN)), written);

    // Replacing something that needs dropping takes the general route.
    let stamped = stamped_by(|world, entities| {
        world.insert_all::<()>(Label(String::new())).unwrap();
        world.close_version();
        world.insert(entities[IN_BLOCK_1], (ORIGIN, Label(String::new())))
    });
    assert_eq!(stamped, written);
}

#[test]
fn rows_that_arrive_or_are_replaced_stamp_the_table() {
    assert_eq!(stamped_by(|world, _| world.spawn((ORIGIN, Row(0)))), moves([2]));
    assert_eq!(stamped_by(|world, _| world.spawn_batch(vec![(ORIGIN, Row(0)); BLOCK_ROWS]).len()), moves([2, 3]));
    assert_eq!(stamped_by(|world, entities| world.despawn(entities[IN_BLOCK_1])), moves([1]));
    assert_eq!(stamped_by(|world, entities| world.insert(entities[IN_BLOCK_1], Tag)), moves([1, 0]));
    assert_eq!(stamped_by(|world, entities| world.remove::<Row>(entities[IN_BLOCK_1])), moves([1, 0]));
}

#[test]
fn bulk_changes_stamp_from_the_first_row_that_moved() {
    assert_eq!(stamped_by(|world, _| world.sort_by_key::<&Row, _>(|row| row.0 == IN_BLOCK_1)), moves([1, 2]));
    assert_eq!(stamped_by(|world, entities| world.despawn_batch([entities[IN_BLOCK_1]])), moves([1, 2]));
    assert_eq!(stamped_by(|world, _| world.insert_all::<()>(Tag)), moves([0, 1, 2]));
    assert_eq!(stamped_by(|world, _| world.remove_all::<Row, ()>()), moves([0, 1, 2]));
}

#[test]
fn a_closure_that_unwinds_stamps_what_it_may_have_written() {
    let stamped = stamped_by(|world, _| {
        let mut query = world.query::<(&Row, &mut Point)>();
        let fail_midway = |(row, mut point): (&Row, Mut<'_, Point>)| match row.0 {
            BLOCK_ROWS => point.x = 1.0,
            row => assert_ne!(row, IN_BLOCK_1),
        };
        catch_unwind(AssertUnwindSafe(|| query.for_each(fail_midway))).unwrap_err();
    });
    assert!(stamped.x.contains(&1), "{stamped:?}");
}
