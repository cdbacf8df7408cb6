//! Sparse components beside ancestors, named data, fusion, pieces of blocks and cosmetic entities.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Inherited, IsA, PerBlock, Prefab, QueryData, Up};

use super::{Flag, Stun, numbered};
use crate::support::*;

#[derive(Component, Clone, Copy)]
#[component(sparse, relation(acyclic))]
struct Follows(Entity);

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Visits(u32);

#[derive(Component, Clone, Copy)]
#[component(shared)]
struct Speed(u32);

#[derive(QueryData)]
#[query_data(mutable)]
struct Follower {
    entity: Entity,
    visits: &'static mut Visits,
    leader: Up<'static, Stun, Follows>,
    own: Option<&'static Stun>,
    flagged: Option<Inherited<'static, Flag, Follows>>,
}

type Seen = (Entity, u32, Option<u32>, Option<Entity>);

fn visit(mut row: FollowerItem<'_>) -> Seen {
    row.visits.0 += 1;
    (row.entity, row.leader.0, row.own.map(|stun| stun.0), row.flagged.as_ref().map(Inherited::holder))
}

/// Each entity has each sparse component by chance, and follows an earlier one.
fn followers(count: usize, chance: f32) -> (World, Vec<Entity>) {
    let ((mut world, entities), mut rng) = (numbered(count as u32), Random::new(7).rng());
    world.insert_all::<()>(Visits(0)).unwrap();
    for (row, &entity) in entities.iter().enumerate() {
        if row > 0 && rng.chance(chance) {
            world.insert(entity, Follows(entities[rng.range(0..row)])).unwrap();
        }
        if rng.chance(chance) {
            world.insert(entity, Stun(row as u32)).unwrap();
        }
        if rng.chance(0.3) {
            world.insert(entity, Flag).unwrap();
        }
    }
    (world, entities)
}

fn look_up(world: &World, entity: Entity) -> Option<Seen> {
    let above = || world.related::<Follows>().ancestors(entity);
    let stun = |entity| world.get::<Stun>(entity).map(|stun| stun.0);
    let flagged = [entity].into_iter().chain(above()).find(|&holder| world.has::<Flag>(holder));
    Some((entity, above().find_map(stun)?, stun(entity), flagged))
}

#[test]
fn every_loop_agrees_with_lookups_along_a_sparse_relation() {
    type Loop = fn(Query<Follower>, &mut Vec<Seen>);
    let loops: [Loop; 5] = [
        |rows, seen| seen.extend(rows.into_iter().map(visit)),
        |mut rows, seen| rows.for_each(|row| seen.push(visit(row))),
        |mut rows, seen| rows.for_each_combination(|[row]| seen.push(visit(row))),
        |mut rows, seen| seen.extend(rows.iter_mut().sort_by_key(|row| row.leader.0).map(visit)),
        |mut rows, seen| rows.for_each_parents_first::<Follows>(|row, _| seen.push(visit(row))),
    ];
    for chance in [0.2, 0.6, 0.99] {
        let (mut world, entities) = followers(BLOCK_ROWS + 70, chance);
        let expected = sorted(entities.iter().filter_map(|&entity| look_up(&world, entity)));
        let changed = |world: &mut World| sorted(world.query_filtered::<Entity, Changed<Visits>>());
        changed(&mut world);
        for (number, run) in (1..).zip(loops) {
            let mut seen = Vec::new();
            run(world.query(), &mut seen);
            assert_eq!(sorted(seen), expected, "loop {number}");
            assert!(changed(&mut world).into_iter().eq(expected.iter().map(|seen| seen.0)), "loop {number}");
            assert!(expected.iter().all(|seen| world.get::<Visits>(seen.0).unwrap().0 == number));
        }
        world.check_invariants();
    }
}

#[test]
fn slow_rows_are_each_visited_once_in_pieces_of_a_block() {
    fn dawdle() {
        let start = Instant::now();
        while start.elapsed() < Duration::from_micros(4) {}
    }
    for chance in [0.5, 1.0] {
        let (world, entities) = followers(BLOCK_ROWS + 200, chance);
        let expected = sorted(entities.iter().filter_map(|&entity| look_up(&world, entity)));
        let mut app = App::from(world);
        let world = app.threads(4).world_mut();
        // The first run finds out that the rows are slow.
        for round in 1..=3 {
            let seen = Mutex::new(Vec::new());
            world.query::<Follower>().par_for_each(|row| {
                dawdle();
                seen.lock().unwrap().push(visit(row));
            });
            assert_eq!(sorted(seen.into_inner().unwrap()), expected);
            world.query::<(&mut Number, &Stun)>().par_for_each(|(mut number, _)| {
                dawdle();
                number.0 += 1;
            });
            let bumped = |(row, &entity)| row + round * u32::from(world.has::<Stun>(entity));
            let bumped = Vec::from_iter((0..).zip(&entities).map(bumped));
            assert_eq!(numbers(world), bumped);
        }
        world.check_invariants();
    }
}

/// Only the thread sanitizer can see this go wrong.
#[test]
fn a_loop_that_panics_leaves_the_rows_of_a_disjoint_query_alone() {
    type Led = (&'static mut Visits, Up<'static, Number, Follows>);
    let (world, entities) = followers(100, 0.5);
    let mut app = App::from(world);
    app.add_systems(FixedUpdate, |mut led: Query<Led>, mut rest: Query<&mut Visits, Without<Follows>>| {
        std::thread::scope(|scope| {
            scope.spawn(|| rest.for_each(|mut visits| visits.0 += 1));
            assert_panics("enough", || led.for_each(|_| panic!("enough")));
        });
    });
    app.threads(1).tick();
    let world = app.world();
    assert!(entities.iter().all(|&id| world.get::<Visits>(id).unwrap().0 == u32::from(!world.has::<Follows>(id))));
}

#[test]
fn a_fused_row_system_visits_cosmetic_entities_that_its_neighbour_has_no_use_for() {
    let mut app = App::new();
    let spark = app.world_mut().spawn((Cosmetic, Number(0)));
    let (wear_off, age) = (|stun: &mut Stun| stun.0 -= 1, |number: &mut Number| number.0 += 1);
    app.threads(1).add_systems(Update, (wear_off, age).chain());
    (0..3).for_each(|_| app.step(Duration::ZERO));
    assert!(app.schedule_graph().contains("fused"));
    assert_eq!(app.world().get::<Number>(spark), Some(&Number(3)));
}

/// How the blocks of a reduction are grouped, and how many values a `PerBlock` gets.
fn grouping<D: QueryData + 'static>(world: &mut World) -> (String, usize) {
    let (mut query, mut blocks) = (world.query::<D>(), PerBlock::<()>::default());
    query.par_for_each_with(&mut blocks, |_, _| ());
    (query.par_reduce(String::new, |text, _| text.push('x'), |a, b| format!("({a} {b})")), blocks.iter_mut().count())
}

#[test]
fn cosmetic_entities_that_inherit_nothing_do_not_change_how_a_sum_is_grouped() {
    let mut world = World::new();
    let [orc, puff] = [world.spawn((Prefab, Speed(3))), world.spawn(Prefab)];
    world.spawn(IsA(orc));
    world.spawn((IsA(orc), Marker));
    world.spawn((IsA(orc), Number(0)));
    let alone = grouping::<Inherited<Speed>>(&mut world);
    world.spawn((Cosmetic, IsA(puff)));
    assert_eq!(grouping::<Inherited<Speed>>(&mut world), alone);
    assert_eq!(world.query::<Inherited<Speed>>().iter().map(|speed| speed.0).sum::<u32>(), 9);
}

#[test]
fn cosmetic_entities_that_have_lost_it_do_not_change_how_a_sum_is_grouped() {
    let (mut world, entities) = numbered(3 * BLOCK_ROWS as u32);
    entities.iter().step_by(BLOCK_ROWS).for_each(|&entity| world.insert(entity, Stun(1)).unwrap());
    let alone = grouping::<&Stun>(&mut world);
    let spark = world.spawn((Cosmetic, Stun(2)));
    assert_ne!(grouping::<&Stun>(&mut world), alone);
    world.remove::<Stun>(spark).unwrap();
    assert_eq!(grouping::<&Stun>(&mut world), alone);
}
