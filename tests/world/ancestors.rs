//! Queries that read an ancestor's component, or visit parents first.

use std::collections::BTreeMap;
use std::iter::successors;
use std::ops::Deref;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use stoa::prelude::*;
use stoa::{BLOCK_ROWS, Inherited, IsA, Prefab, QueryData, Up};

use crate::support::{Marker, Number, assert_panics, on_a_small_stack};

trait Sample: Component {
    fn value(&self) -> u32;
}

macro_rules! samples {
    ($($name:ident($($options:tt)*)),*) => {$(
        #[derive(Component, Clone, Copy)]
        #[component($($options)*)]
        struct $name(u32);

        impl Sample for $name {
            fn value(&self) -> u32 {
                self.0
            }
        }
    )*};
}
samples!(Split(soa, track), Shared(shared), Rare(sparse));

/// What should be found from `start` on, by the plainest search.
fn search<T: Sample>(world: &World, start: Option<Entity>, along_parents: bool, is_shared: bool) -> Option<u32> {
    let own = |entity| world.get::<T>(entity).map(|held| held.value());
    let bases = |start| successors(start, |&entity| world.related::<IsA>().target(entity));
    if !along_parents {
        return bases(start).find_map(own);
    }
    let mut parents = successors(start, |&entity| world.parent(entity));
    parents.find_map(|entity| bases(Some(entity)).take(if is_shared { usize::MAX } else { 1 }).find_map(own))
}

/// Compares each way to run a query for `D` with what `expected` says of every entity.
fn compare<T: Sample, D>(world: &mut World, expected: impl Fn(&World, Entity) -> Option<u32>)
where
    D: QueryData<ReadOnly = D> + 'static,
    for<'a> D::Item<'a>: Deref<Target = T>,
    for<'a> D::Lanes<'a>: Iterator<Item: Deref<Target = T>>,
{
    let visible = Vec::from_iter(&world.query::<Entity>());
    let all = Vec::from_iter(visible.iter().map(|&entity| (entity, expected(world, entity))));
    let matching = Vec::from_iter(all.iter().filter_map(|&(entity, value)| Some((entity, value?))));

    let mut query = world.query::<(Entity, D)>();
    assert_eq!(Vec::from_iter(query.iter().map(|(entity, item)| (entity, item.value()))), matching);
    assert_eq!((query.count(), query.is_empty()), (matching.len(), matching.is_empty()));
    assert!(all.iter().all(|&(entity, value)| query.get(entity).ok().map(|(_, item)| item.value()) == value));
    let mut seen = Vec::new();
    query.for_each(|(entity, item)| seen.push((entity, item.value())));
    query.for_each_lanes(|(entities, items)| seen.extend(entities.iter().copied().zip(items.map(|item| item.value()))));
    assert_eq!(seen, matching.repeat(2));
    let sum = query.par_reduce(|| 0, |sum, (_, item)| *sum += item.value(), |a, b| a + b);
    assert_eq!(sum, matching.iter().map(|(_, value)| value).sum::<u32>());

    let mut optional = world.query::<(Entity, Option<D>)>();
    let mut seen = Vec::from_iter(optional.iter().map(|(entity, item)| (entity, item.map(|item| item.value()))));
    optional.for_each(|(entity, item)| seen.push((entity, item.map(|item| item.value()))));
    assert_eq!(seen, all.repeat(2));
    for &(entity, value) in all.iter().take(20) {
        assert_eq!(world.entity_mut(entity).unwrap().get::<D>().ok().map(|item| item.value()), value);
    }
}

macro_rules! compare_terms {
    ($world:ident, $($T:ident: $is_shared:literal),*) => {$(
        compare::<$T, Up<$T>>(&mut $world, |world, entity| search::<$T>(world, world.parent(entity), true, $is_shared));
        compare::<$T, Inherited<$T>>(&mut $world, |world, entity| search::<$T>(world, Some(entity), false, $is_shared));
    )*};
}

fn compare_parents_first(world: &mut World) {
    let matching =
        BTreeMap::from_iter(world.query::<(Entity, &Split)>().iter().map(|(entity, split)| (entity, split.0)));
    let above = |entity| world.related::<ChildOf>().ancestors(entity).find(|ancestor| matching.contains_key(ancestor));
    let mut waiting = BTreeMap::from_iter(matching.keys().map(|&entity| (entity, above(entity))));
    world.query::<(Entity, &Split)>().for_each_parents_first::<ChildOf>(|(entity, _), above| {
        assert_eq!(waiting.remove(&entity), Some(above.as_ref().map(|above| above.0)));
        assert!(above.is_none_or(|(above, split)| !waiting.contains_key(&above) && matching[&above] == split.0));
    });
    assert!(waiting.is_empty());
}

fn config() -> Config {
    let config = Config { rng_seed: RngSeed::Fixed(0xA7CE), failure_persistence: None, ..Config::default() };
    if std::env::var_os("PROPTEST_CASES").is_some() { config } else { Config { cases: 16, ..config } }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn ancestors_agree_with_a_plain_search(steps in vec((0..24_u8, 0..1000_usize, 0..1000_usize), 0..60)) {
        let mut world = World::new();
        let mut entities = Vec::from_iter((0..8).map(|_| world.spawn(())));
        for (value, (action, first, second)) in (1..).zip(steps) {
            let [entity, other] = [first, second].map(|pick| entities[pick % entities.len()]);
            // Many are refused, for a cycle or a dead entity.
            _ = match action {
                0..=3 => world.set_parent(entity, other),
                4..=6 => world.insert(entity, IsA(other)),
                7..=9 => world.insert(entity, Split(value)),
                10..=11 => world.insert(entity, Shared(value)),
                12..=13 => world.insert(entity, Rare(value)),
                14 => world.remove::<Split>(entity).map(drop),
                15 => world.remove::<Rare>(entity).map(drop),
                16 => world.insert(entity, Disabled),
                17 => world.try_spawn((Prefab, IsA(other), Shared(value))).map(|prefab| entities.push(prefab)),
                18 => world.despawn(entity),
                19 if world.len() < 40 => world.instantiate(entity, ()).map(|instance| entities.push(instance)),
                20 if world.len() < 200 => (0..second % 100).try_for_each(|sibling| {
                    let parent = if sibling % 23 < 20 { entity } else { other };
                    world.try_spawn((ChildOf(parent), IsA(parent))).map(drop)
                }),
                _ => world.try_spawn(ChildOf(entity)).map(|child| entities.push(child)),
            };
            world.check_invariants();
            compare_terms!(world, Split: false, Shared: true, Rare: false);
            compare::<Shared, Inherited<Shared, ChildOf>>(&mut world, |world, entity| {
                search::<Shared>(world, Some(entity), true, true)
            });
            compare_parents_first(&mut world);
        }
    }
}

#[test]
fn the_holder_is_named_and_filters_and_sorting_work_beside_it() {
    let mut world = World::new();
    let [high, low, bare] = [world.spawn(Number(9)), world.spawn(Number(1)), world.spawn(())];
    let [a, b, c] = [bare, high, low].map(|parent| world.spawn((ChildOf(parent), Split(0))));
    let changed = |world: &mut World| {
        Vec::from_iter(world.query_filtered::<Up<Number>, Changed<Split>>().iter().map(|number| Up::holder(&number)))
    };
    assert_eq!(changed(&mut world), [high, low]);
    [a, c].into_iter().for_each(|entity| world.get_mut::<Split>(entity).unwrap().0 += 1);
    assert_eq!(changed(&mut world), [low]);

    world.sort_by_key::<Up<Number>, _>(|number| number.0);
    assert!(world.query_filtered::<Entity, With<Split>>().iter().eq([c, b, a]));
}

#[test]
fn nothing_beside_it_may_write_the_component() {
    assert_panics("for_each_parents_first", || _ = World::new().query::<(&mut Number, Up<Number>)>());
    let disjoint_rows = |_: Query<&mut Number, Without<Marker>>, _: Query<Up<Number>, With<Marker>>| {};
    assert_panics("conflict", || App::new().add_systems(FixedUpdate, disjoint_rows).tick());
}

#[test]
fn a_row_system_sees_its_ancestor_as_the_serial_order_leaves_it() {
    fn count(number: &mut Number) {
        number.0 += 1;
    }

    fn copy(split: &mut Split, number: Option<Up<Number>>) {
        split.0 = number.map_or(0, |number| number.0);
    }

    let mut app = App::new();
    app.threads(4).add_systems(FixedUpdate, (count, copy, |number: &mut Number| number.0 *= 2));
    let world = app.world_mut();
    let entities = world.spawn_batch((0..8 * BLOCK_ROWS).map(|_| (Number(0), Split(0)))).to_vec();
    // The parents are in the last block that a fused loop would come to.
    let (children, parents) = entities.split_at(entities.len() - 4);
    children.iter().zip(parents.iter().cycle()).for_each(|(&child, &parent)| world.set_parent(child, parent).unwrap());
    for expected in [1, 3, 7] {
        app.tick();
        assert!(children.iter().all(|&child| app.world().get::<Split>(child).unwrap().0 == expected));
    }
}

#[test]
fn a_row_system_is_not_fused_with_a_writer_of_what_it_reads_above() {
    #[derive(QueryData)]
    struct Crew {
        _captain: Up<'static, Number>,
    }

    let is_fused = |reader: stoa::Systems| {
        let mut app = App::new();
        app.add_systems(FixedUpdate, (|number: &mut Number| number.0 += 1, reader));
        app.schedule_graph().contains("|fused|")
    };
    assert!(is_fused((|_: &Number| {}).into_systems()) && is_fused((|_: Up<Split>| {}).into_systems()));
    assert!(!is_fused((|_: Inherited<Number>| {}).into_systems()) && !is_fused((|_: CrewItem| {}).into_systems()));
}

#[test]
fn a_deep_tree_is_visited_without_recursion() {
    on_a_small_stack(|| {
        let mut world = World::new();
        let root = world.spawn(Number(0));
        let leaf = (0..20_000).fold(root, |parent, _| world.spawn((ChildOf(parent), Number(0))));
        world.query::<&mut Number>().for_each_parents_first::<ChildOf>(|mut depth, above| {
            depth.0 = above.map_or(0, |above| above.0 + 1);
        });
        assert_eq!(world.get::<Number>(leaf), Some(&Number(20_000)));
    });
}
