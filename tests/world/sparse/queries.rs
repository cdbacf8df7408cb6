//! Every way to run a query, against `World::get`, with the rows that have a sparse component in every kind of pattern.

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, QueryFilter, Rng};

use super::{Flag, Stun, numbered};
use crate::support::*;

/// Calls `check` with worlds of three tables. One has several blocks, and one has no sparse column.
fn for_each_pattern(mut check: impl FnMut(&mut World)) {
    let rng = &mut Random::new(15).rng();
    let patterns: [fn(usize, &mut Rng) -> bool; 7] = [
        |_, _| false,
        |_, _| true,
        |_, rng| rng.chance(0.01),
        |_, rng| rng.chance(0.5),
        |_, rng| rng.chance(0.98),
        |row, _| row / 64 % 2 == 1,
        |row, _| row / 100 % 3 == 1,
    ];
    for (stunned, flagged) in [(0, 0), (1, 1), (1, 2), (2, 3), (3, 3), (4, 6), (5, 1), (6, 5), (4, 0)] {
        let (mut world, mut entities) = numbered(2 * BLOCK_ROWS as u32 + 70);
        entities.extend(world.spawn_batch((0..5).map(|number| (Number(number), Marker))));
        world.spawn((Number(0), Name::new("plain")));
        for (row, &entity) in entities.iter().enumerate() {
            if patterns[stunned](row, rng) {
                world.insert(entity, Stun(row as u32)).unwrap();
            }
            if patterns[flagged](row, rng) {
                world.insert(entity, Flag).unwrap();
            }
        }
        check(&mut world);
        world.check_invariants();
    }
}

type Row = (Entity, Option<u32>, bool);

fn expected(world: &mut World, passes: impl Fn(bool, bool) -> bool) -> Vec<Row> {
    let all = rows(world).into_iter();
    let all = all.map(|entity| (entity, world.get::<Stun>(entity).map(|stun| stun.0), world.has::<Flag>(entity)));
    all.filter(|&(_, stun, flag)| passes(stun.is_some(), flag)).collect()
}

fn check_filter<F: QueryFilter + 'static>(world: &mut World, passes: fn(bool, bool) -> bool) {
    let (all, expected) = (rows(world), expected(world, passes));
    let mut query = world.query_filtered::<(Entity, Option<&Stun>, Has<Flag>), F>();
    let row = |(entity, stun, flag): (Entity, Option<&Stun>, bool)| (entity, stun.map(|stun| stun.0), flag);
    assert_eq!((query.count(), query.is_empty()), (expected.len(), expected.is_empty()));
    assert_eq!(Vec::from_iter(query.iter().map(row)), expected);
    assert_eq!(Vec::from_iter(query.iter_many(&all).flatten().map(row)), expected);

    let (mut by_row, mut by_lanes) = (Vec::new(), Vec::new());
    query.for_each(|item| by_row.push(row(item)));
    query.for_each_lanes(|(entities, stuns, flag)| {
        by_lanes.extend(entities.iter().enumerate().map(|(at, &entity)| (entity, stuns.map(|it| it[at].0), flag)));
    });
    assert_eq!((&by_row, &by_lanes), (&expected, &expected));
}

#[test]
fn filters_and_optional_terms_agree_with_lookups() {
    for_each_pattern(|world| {
        check_filter::<()>(world, |_, _| true);
        check_filter::<With<Stun>>(world, |stun, _| stun);
        check_filter::<Without<Flag>>(world, |_, flag| !flag);
        check_filter::<Or<(With<Flag>, Without<Stun>)>>(world, |stun, flag| flag || !stun);
        check_filter::<(Added<Stun>, With<Flag>)>(world, |stun, flag| stun && flag);
    });
}

#[test]
fn each_loop_writes_just_the_rows_that_have_it_and_they_count_as_changed() {
    fn bump((number, mut stun): (&Number, Mut<Stun>)) {
        if number.0.is_multiple_of(3) {
            stun.0 += 1;
        }
    }
    type Both = (&'static Number, &'static mut Stun);
    let loops: [fn(&mut World); 4] = [
        |world| world.query::<Both>().for_each(bump),
        |world| world.query::<Both>().par_for_each(bump),
        |world| world.query::<Both>().into_iter().for_each(bump),
        |world| world.query::<Option<Both>>().for_each(|both| both.into_iter().for_each(bump)),
    ];
    let changed = |world: &mut World| Vec::from_iter(world.query_filtered::<Entity, Changed<Stun>>());
    for_each_pattern(|world| {
        changed(world);
        for run in loops {
            let (mut rows, mut bumped) = (expected(world, |_, _| true), Vec::new());
            for (entity, stun, _) in &mut rows {
                if let Some(stun) = stun.as_mut().filter(|_| world.get::<Number>(*entity).unwrap().0.is_multiple_of(3))
                {
                    *stun += 1;
                    bumped.push(*entity);
                }
            }
            run(world);
            assert_eq!((expected(world, |_, _| true), changed(world)), (rows, bumped));
        }
    });
}

#[test]
fn a_row_that_has_lost_it_neither_matches_nor_counts_as_changed() {
    let (mut world, entities) = numbered(2);
    entities.iter().for_each(|&entity| world.insert(entity, Stun(1)).unwrap());
    world.remove::<Stun>(entities[0]).unwrap();
    assert_eq!(world.query_filtered::<Entity, Changed<Stun>>().single(), Ok(entities[1]));

    let mismatch = Some(QueryError::Mismatch(entities[0]));
    assert_eq!(world.query::<&mut Stun>().get_mut(entities[0]).err(), mismatch);
    assert_eq!(world.entity_mut(entities[0]).unwrap().get::<&Stun>().err(), mismatch);
    assert!(world.get_mut::<Stun>(entities[0]).is_none());
}

#[test]
fn a_loop_that_panics_still_reports_what_it_changed() {
    let (mut world, entities) = numbered(300);
    entities[100..].iter().for_each(|&entity| world.insert(entity, Stun(0)).unwrap());
    assert_eq!(world.query_filtered::<(), Changed<Stun>>().count(), 200);
    assert_panics("enough", || {
        world.query::<(&Number, &mut Stun)>().for_each(|(number, mut stun)| {
            assert!(number.0 < 150, "enough");
            stun.0 = 1;
        });
    });
    assert_eq!(world.query_filtered::<(), Changed<Stun>>().count(), 50);
}

#[test]
fn cosmetic_entities_that_lack_it_do_not_change_how_a_sum_is_grouped() {
    let grouping = |world: &mut World| {
        let note = |text: &mut String, stun: &Stun| *text += &stun.0.to_string();
        world.query::<&Stun>().par_reduce(String::new, note, |a, b| format!("({a} {b})"))
    };
    let (mut world, entities) = numbered(3 * BLOCK_ROWS as u32);
    entities.iter().step_by(BLOCK_ROWS).for_each(|&entity| world.insert(entity, Stun(1)).unwrap());
    let alone = grouping(&mut world);
    let spark = world.spawn(Cosmetic);
    assert_eq!(grouping(&mut world), alone);

    world.insert(spark, Stun(2)).unwrap();
    assert!(grouping(&mut world).contains('2'));
}
