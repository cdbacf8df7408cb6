//! `Added` and `Changed` at the edges of groups and blocks, and in bulk changes.

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, QueryFilter};

use crate::support::{Marker, Number, assert_panics};

#[derive(Component, Clone, Copy, PartialEq)]
#[component(track)]
struct Row(usize);

const ROWS: usize = 2 * BLOCK_ROWS + 21;

/// A world of numbered rows, whose arrival the query for `Changed<Row>` has seen.
fn quiet_world() -> (World, Vec<Entity>) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..ROWS).map(Row)).to_vec();
    assert_eq!(passing::<Changed<Row>>(&mut world).len(), ROWS);
    (world, entities)
}

fn passing<F: QueryFilter + 'static>(world: &mut World) -> Vec<usize> {
    world.query_filtered::<&Row, F>().iter().map(|row| row.0).collect()
}

fn touch(mut row: Mut<Row>) {
    *row = Row(row.0);
}

#[test]
fn every_way_to_iterate_finds_exactly_the_changed_rows() {
    let patterns: [fn(usize) -> bool; 6] = [
        |_| true,
        |row| row == ROWS - 1,
        |row| row % 2 == 1,
        |row| matches!(row % 16, 0 | 15),
        |row| row % 32 >= 16,
        |row| (BLOCK_ROWS - 20..BLOCK_ROWS + 20).contains(&row),
    ];
    for pattern in patterns {
        let (mut world, entities) = quiet_world();
        world.query::<&mut Row>().for_each(|row| {
            if pattern(row.0) {
                touch(row)
            }
        });
        let expected: Vec<_> = (0..ROWS).filter(|&row| pattern(row)).collect();

        let mut query = world.query_filtered::<&Row, Changed<Row>>();
        let (mut by_row, mut by_lanes) = (Vec::new(), Vec::new());
        query.for_each(|row| by_row.push(row.0));
        query.for_each_lanes(|rows| by_lanes.extend(rows.iter().map(|row| row.0)));
        let reduced = query.par_reduce(Vec::new, |found, row| found.push(row.0), |a, b| [a, b].concat());
        let by_lookup = entities.iter().filter_map(|&entity| Some(query.get(entity).ok()?.0)).collect();
        for found in [by_row, by_lanes, reduced, by_lookup, query.iter().map(|row| row.0).collect()] {
            assert_eq!(found, expected);
        }
        assert_eq!(query.count(), expected.len());
    }
}

#[test]
fn reading_through_a_mut_is_no_change() {
    let (mut world, entities) = quiet_world();
    world.query::<&mut Row>().for_each(|row| assert!(row.0 < ROWS));
    assert!(!Mut::set_if_neq(&mut world.get_mut(entities[5]).unwrap(), Row(5)));
    assert_eq!(passing::<Changed<Row>>(&mut world), []);
}

#[test]
fn a_query_does_not_see_its_own_writes() {
    let (mut world, _) = quiet_world();
    world.query_filtered::<&mut Row, Changed<Row>>().for_each(touch);
    assert!(world.query_filtered::<&mut Row, Changed<Row>>().is_empty());
    assert_eq!(passing::<Changed<Row>>(&mut world).len(), ROWS);
}

#[test]
fn changes_made_before_a_closure_panics_are_reported() {
    let (mut world, _) = quiet_world();
    let fail_midway = |row: Mut<Row>| match row.0 {
        3 | 1030 | 1040 => touch(row),
        number => assert!(number != 1035, "midway"),
    };
    assert_panics("midway", || world.query::<&mut Row>().for_each(fail_midway));
    assert_eq!(passing::<Changed<Row>>(&mut world), [3, 1030]);
}

#[test]
fn or_mixes_filters_on_rows_and_on_tables() {
    type Filter = Or<(With<Marker>, (Changed<Row>, Without<Number>))>;
    let mut world = World::new();
    let touched = [world.spawn(Row(0)), world.spawn((Row(1), Number(0)))];
    world.spawn(Row(2));
    world.spawn((Row(3), Marker));
    assert_eq!(passing::<Filter>(&mut world), [0, 2, 3]);

    touched.into_iter().for_each(|entity| touch(world.get_mut(entity).unwrap()));
    assert_eq!(passing::<Filter>(&mut world), [0, 3]);
}

#[test]
fn bulk_changes_and_queries_do_not_use_up_each_others_news() {
    let mut world = World::new();
    world.spawn_batch([Row(0), Row(1)]);
    for fresh in [2, 1] {
        world.insert_all::<Added<Row>>(Marker).unwrap();
        world.insert_all::<Added<Row>>(Number(fresh)).unwrap();
        assert_eq!(world.despawn_where::<&Row, Added<Row>>(|_| false), 0);

        assert_eq!(world.query::<&Number>().iter().filter(|number| number.0 == fresh).count(), fresh as usize);
        assert_eq!(world.query_filtered::<Entity, Added<Row>>().count(), fresh as usize);
        assert_eq!(world.query_filtered::<(Entity, &Row), Added<Row>>().count(), fresh as usize);
        world.spawn(Row(2));
    }
}

#[test]
fn bulk_changes_can_pick_single_rows() {
    let (mut world, entities) = quiet_world();
    world.insert_all::<()>(Marker).unwrap();
    world.remove_all::<Marker, Changed<Row>>();
    world.insert_all::<()>(Marker).unwrap();

    touch(world.get_mut(entities[BLOCK_ROWS]).unwrap());
    world.remove_all::<Marker, Changed<Row>>();
    assert_eq!(passing::<Without<Marker>>(&mut world), [BLOCK_ROWS]);
}
