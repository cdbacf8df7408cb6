//! Reaching entities of a query by their ids.

use stoa::BLOCK_ROWS;
use stoa::prelude::*;

use crate::support::{Marker, Number};

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Pair(u32, u64);

#[test]
fn a_list_gives_what_each_lookup_gives() {
    let mut world = World::new();
    let spawn = |n: u32| match n % 5 {
        0 => world.spawn(Pair(n, 1)),
        1 => world.spawn((Pair(n, 2), Number(n))),
        2 => world.spawn((Pair(n, 3), Cosmetic)),
        3 => world.spawn((Pair(n, 4), Disabled)),
        _ => world.spawn(Marker),
    };
    let mut ids = Vec::from_iter((0..70).map(spawn));
    world.despawn(ids[10]).unwrap();
    ids.extend([ids[1], ids[1], Entity::from_bits(u64::MAX).unwrap(), Entity::from_bits(1 << 32 | 1 << 30).unwrap()]);

    let query = world.query::<(Entity, &mut Pair, Option<&Number>)>();
    let plain = |(id, pair, number): (Entity, stoa::Ref<Pair>, Option<&Number>)| (id, pair.0, pair.1, number.copied());
    for len in 0..=ids.len() {
        let one_by_one = Vec::from_iter(ids[..len].iter().map(|&id| query.get(id).map(plain)));
        assert_eq!(Vec::from_iter(query.iter_many(&ids[..len]).map(|item| item.map(plain))), one_by_one);
    }
    assert_eq!(query.iter_many(ids).flatten().count(), 43);
}

#[test]
fn a_list_is_filtered_by_change() {
    let mut world = World::new();
    let ids = world.spawn_batch((0..40).map(|n| Pair(n, 0))).to_vec();
    assert_eq!(world.query_filtered::<&Pair, Changed<Pair>>().iter_many(&ids).flatten().count(), 40);
    world.get_mut::<Pair>(ids[37]).unwrap().1 = 1;
    let changed = world.query_filtered::<&Pair, Changed<Pair>>();
    assert!(changed.iter_many(&ids).flatten().map(|pair| pair.0).eq([37]));
}

#[test]
fn a_table_that_has_traded_its_rows_is_not_mistaken_for_the_other() {
    let mut world = World::new();
    let id = world.spawn(Number(7));
    for _ in 0..2 {
        assert_eq!(world.query_filtered::<&Number, Without<Marker>>().get(id), Ok(&Number(7)));
        world.insert_all::<With<Number>>(Marker).unwrap();
        assert_eq!(world.query_filtered::<&Number, Without<Marker>>().get(id), Err(QueryError::Mismatch(id)));
        world.remove_all::<Marker, ()>();
    }
}

#[test]
fn ids_with_wide_gaps_are_found_through_a_rollback_and_after_the_gaps_fill() {
    const BURST: u32 = 4 * BLOCK_ROWS as u32;
    fn assert_found(world: &mut World, count: u32) {
        let query = world.query::<(Entity, &Number)>();
        assert_eq!(query.count(), count as usize);
        assert!(query.iter().all(|(id, number)| query.get(id) == Ok((id, number))));
        world.check_invariants();
    }

    // Each system with `Commands` has every 61st page of ids to itself.
    let mut app = App::new();
    app.add_systems(FixedUpdate, |mut commands: Commands| (0..BURST).for_each(|n| _ = commands.spawn(Number(n))));
    (0..60).for_each(|_| _ = app.add_systems(FixedUpdate, |_: Commands| {}));
    let empty = app.threads(1).snapshot().unwrap();
    app.tick();
    assert_found(app.world_mut(), BURST);

    let sparse = app.snapshot().unwrap();
    app.world_mut().spawn_batch((0..10 * BURST).map(Number));
    assert_found(app.world_mut(), 11 * BURST);
    for (snapshot, count) in [(&sparse, BURST), (&empty, 0), (&sparse, BURST)] {
        app.restore(snapshot).unwrap();
        assert_found(app.world_mut(), count);
        app.world_mut().shrink_to_fit();
        assert_found(app.world_mut(), count);
    }
}
