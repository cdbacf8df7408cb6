//! Sorted iteration and combinations of rows, against lists of the same rows.

use stoa::prelude::*;

use crate::support::assert_panics;

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
struct Key(u32);

#[derive(Component)]
struct Trace(u64);

#[derive(Component)]
struct Tag;

type Rows<'w> = Query<'w, (Entity, &'static Key, &'static mut Trace), Changed<Key>>;

/// A world of two tables, in which the next call of [`rows`] finds scattered runs of rows.
fn world(seed: u64, len: usize) -> World {
    let (mut world, mut rng) = (World::new(), Random::new(seed).rng());
    let entities = Vec::from_iter((0..len).map(|_| world.spawn((Key(0), Trace(1)))));
    entities.iter().filter(|_| rng.chance(0.3)).for_each(|&entity| world.insert(entity, Tag).unwrap());
    rows(&mut world);
    for entity in entities {
        if rng.chance(0.6) {
            world.get_mut::<Key>(entity).unwrap().0 = rng.range(0..9);
        }
    }
    world
}

fn rows(world: &mut World) -> Rows<'_> {
    world.query_filtered()
}

#[test]
fn sorting_is_stable_from_either_end() {
    for (seed, len) in (0..).zip([0, 1, 2, 30, 2500]) {
        let mut world = world(seed, len);
        let mut rows = rows(&mut world);
        let mut expected = Vec::from_iter(rows.iter().map(|(entity, key, _)| (key.0, entity)));
        expected.sort_by_key(|row| row.0);
        let expected = Vec::from_iter(expected.into_iter().map(|row| row.1));

        let by_key = rows.iter().sort_by_key(|row| (row.1).0);
        assert_eq!(by_key.len(), expected.len());
        // Two at once, so that they cannot share memory.
        let by_comparison = rows.iter().sort_by(|a, b| (a.1).0.cmp(&(b.1).0));
        assert_eq!(Vec::from_iter(by_key.map(|row| row.0)), expected);
        assert!(by_comparison.rev().map(|row| row.0).eq(expected.iter().rev().copied()));

        let by_name = rows.iter_mut().sort_by_key(|row| (row.1).0.to_string());
        by_name.zip(0..).for_each(|((.., mut trace), rank)| trace.0 = rank);
        assert!(expected.iter().zip(0..).all(|(&entity, rank)| (rows.get(entity).unwrap().2).0 == rank));
    }
}

#[test]
fn only_the_sorted_rows_that_are_written_count_as_changed() {
    let mut world = World::new();
    let [_, least, _] = [5, 2, 7].map(|key| world.spawn(Key(key)));
    world.query_filtered::<Entity, Changed<Key>>();
    world.query::<&mut Key>().iter_mut().sort_by_key(|key| key.0).next().unwrap().0 = 9;
    assert_eq!(world.query_filtered::<Entity, Changed<Key>>().single(), Ok(least));
    assert_eq!(world.get::<Key>(least).unwrap().0, 9);
}

#[test]
fn a_panic_in_a_key_leaves_the_query_usable() {
    let mut world = world(1, 40);
    let mut keys = world.query::<&mut Key>();
    let key = |key: &Mut<Key>| if key.0 > 4 { panic!("too large") } else { vec![key.0] };
    assert_panics("too large", || keys.iter_mut().sort_by_key(key).count());
    assert_eq!(keys.iter_mut().sort_by_key(|key| vec![key.0]).count(), 40);
}

/// Every way to choose `size` of `all`, in lexicographic order.
fn choices(all: &[Entity], size: usize) -> Vec<Vec<Entity>> {
    let Some(rest) = size.checked_sub(1) else { return vec![Vec::new()] };
    let starting_at = |first: usize| {
        choices(&all[first + 1..], rest).into_iter().map(move |others| [&all[first..=first], &others].concat())
    };
    (0..all.len()).flat_map(starting_at).collect()
}

fn check_combinations<const K: usize>(seed: u64, len: usize) {
    let mut world = world(seed, len);
    let mut rows = rows(&mut world);
    let expected = choices(&Vec::from_iter(rows.iter().map(|row| row.0)), K);
    assert_eq!(Vec::from_iter(rows.iter_combinations::<K>().map(|set| set.map(|row| row.0).to_vec())), expected);
    let mut visited = Vec::new();
    rows.for_each_combination::<K>(|set| visited.push(set.map(|row| row.0).to_vec()));
    assert_eq!(visited, expected);
}

#[test]
fn each_combination_comes_once_and_in_order() {
    for (seed, len) in (0..).zip([0, 1, 2, 3, 4, 5, 8, 25]) {
        check_combinations::<1>(seed, len);
        check_combinations::<2>(seed, len);
        check_combinations::<4>(seed, len);
    }
    check_combinations::<1>(0, 2500);
}

#[test]
fn each_pair_sees_what_the_earlier_ones_wrote() {
    let mix = |a: u32, b: u32| (a.wrapping_mul(31).wrapping_add(b), b ^ a.rotate_left(5));
    let mut world = world(3, 60);
    let mut keys = world.query::<&mut Key>();
    let mut expected = Vec::from_iter(keys.iter().map(|key| key.0));
    for (a, b) in (0..60).flat_map(|a| (a + 1..60).map(move |b| (a, b))) {
        (expected[a], expected[b]) = mix(expected[a], expected[b]);
    }
    keys.for_each_combination(|[mut a, mut b]| (a.0, b.0) = mix(a.0, b.0));
    assert!(keys.iter().map(|key| key.0).eq(expected));
    world.check_invariants();
}
