//! Keeps copies of columns by a `ColumnTracker` alone, as a renderer would.

use std::collections::BTreeMap;
use std::fmt::Debug;

use stoa::prelude::*;
use stoa::{BLOCK_ROWS, ColumnTracker, QueryFilter, Rng, Snapshot, field};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
struct Split {
    x: u32,
    y: u32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
struct Whole(u32, u32);

#[derive(Component, Clone, Copy)]
struct Tag;

struct Mirror<T, V, F> {
    tracker: ColumnTracker<T, V, F>,
    tables: BTreeMap<usize, Vec<Option<(Entity, V)>>>,
}

impl<T: Component, V: Copy + PartialEq + Debug + 'static, F: QueryFilter + 'static> Mirror<T, V, F> {
    fn new(tracker: ColumnTracker<T, V, F>) -> Self {
        Self { tracker, tables: BTreeMap::new() }
    }

    /// Catches up, compares itself with the world, and returns how many rows that took.
    #[track_caller]
    fn check(&mut self, world: &mut World, field: fn(&T) -> V) -> usize {
        let mut copied = 0;
        self.tracker.read(world, |change| {
            let rows = self.tables.entry(change.table).or_default();
            rows.resize(change.table_len, None);
            for (row, (&entity, &value)) in (change.first_row..).zip(change.entities.iter().zip(change.values)) {
                rows[row] = Some((entity, value));
            }
            copied += change.values.len();
        });
        let mut mirrored: Vec<_> =
            self.tables.values().flatten().map(|row| row.expect("a row was never sent")).collect();
        let query = world.query_filtered::<(Entity, &T), F>();
        let mut actual: Vec<_> = query.iter().map(|(entity, component)| (entity, field(&component))).collect();
        mirrored.sort_by_key(|row| row.0);
        actual.sort_by_key(|row| row.0);
        assert!(mirrored == actual, "the mirror has {} rows and the world {}", mirrored.len(), actual.len());
        copied
    }
}

fn spawn(world: &mut World, count: usize, first: u32) {
    world.spawn_batch((first..).take(count).map(|n| (Split { x: n, y: !n }, Whole(n / 3, n))));
}

fn change_at_random(app: &mut App, rng: &mut Rng, snapshot: &mut Snapshot) {
    let (world, number) = (app.world_mut(), rng.range(0..1_000_000_u32));
    let alive: Vec<_> = world.query_filtered::<Entity, With<Whole>>().iter().collect();
    if alive.is_empty() {
        return spawn(world, 2 * BLOCK_ROWS, number);
    }
    let entity = alive[rng.range(0..alive.len())];
    match rng.range(0..18) {
        0 => spawn(world, rng.range(1..BLOCK_ROWS), number),
        1 => _ = world.spawn((Split { x: number, y: 0 }, Whole(0, number), Tag)),
        2 => world.despawn(entity).unwrap(),
        3 => _ = world.despawn_where::<&Whole, ()>(|whole| whole.1 % 3 == number % 3),
        4 => _ = world.despawn_all::<With<Tag>>(),
        5 => world.insert(entity, Tag).unwrap(),
        6 => world.insert(entity, Split { x: number, y: 1 }).unwrap(),
        7 => _ = world.remove::<Split>(entity),
        8 => world.insert_all::<With<Split>>(Tag).unwrap(),
        9 => world.remove_all::<Tag, ()>(),
        10 => world.get_mut::<Whole>(entity).unwrap().1 = number,
        11 => world.get_mut::<Split>(entity).into_iter().for_each(|mut split| split.x = number),
        12 => world.query_filtered::<&mut Split, With<Tag>>().for_each(|mut split| split.y = number),
        13 => world.sort_by_key::<&Whole, _>(|whole| whole.1 ^ number),
        14 => world.shrink_to_fit(),
        15 => app.snapshot_into(snapshot).unwrap(),
        16 => app.restore(snapshot).unwrap(),
        _ => app.tick(),
    }
}

fn mirror_random_changes(mut app: App, seed: u64, steps: usize) {
    let (mut rng, mut snapshot) = (Random::new(seed).rng(), app.snapshot().unwrap());
    let mut x = Mirror::new(ColumnTracker::new(field!(Split, x)));
    let mut tagged = Mirror::new(ColumnTracker::<Split, _>::default().filter::<With<Tag>>());
    let mut second = Mirror::new(ColumnTracker::new(field!(Whole, 1)));
    let mut whole = Mirror::new(ColumnTracker::<Whole, _>::default());
    for _ in 0..steps {
        change_at_random(&mut app, &mut rng, &mut snapshot);
        // Each falls behind by its own number of changes.
        match rng.range(0..5) {
            0 => x.check(app.world_mut(), |split| split.x),
            1 => tagged.check(app.world_mut(), |split| *split),
            2 => second.check(app.world_mut(), |whole| whole.1),
            3 => whole.check(app.world_mut(), |whole| *whole),
            _ => 0,
        };
    }
}

#[cfg_attr(feature = "kernels", kernel)]
fn advance(split: &mut Split, whole: &mut Whole, _: Without<Tag>) {
    split.x += 1;
    whole.1 += 2;
}

#[test]
fn a_mirror_follows_random_changes() {
    for seed in 0..4 {
        let mut app = App::new();
        app.add_systems(FixedUpdate, advance);
        mirror_random_changes(app, seed, 400);
    }
}

/// Needs a graphics adapter.
#[cfg(feature = "kernels")]
#[test]
fn a_mirror_follows_columns_that_a_kernel_writes_on_the_gpu() {
    let mut app = App::new();
    app.run_kernels_on(stoa::KernelTarget::Gpu).add_systems(FixedUpdate, advance);
    spawn(app.world_mut(), 2 * BLOCK_ROWS, 0);
    let mut y = Mirror::new(ColumnTracker::new(field!(Split, y)));
    let mut x = Mirror::new(ColumnTracker::new(field!(Split, x)));
    for expected_of_y in [2 * BLOCK_ROWS, 0, 0] {
        app.tick();
        assert_eq!(x.check(app.world_mut(), |split| split.x), 2 * BLOCK_ROWS);
        assert_eq!(x.check(app.world_mut(), |split| split.x), 0);
        assert_eq!(y.check(app.world_mut(), |split| split.y), expected_of_y);
    }
    assert_eq!(app.world().resource::<stoa::Kernels>().stats().gpu_systems, 1);
    mirror_random_changes(app, 9, 600);
}

#[test]
fn only_the_block_and_the_field_that_were_written_are_reported() {
    let mut world = World::new();
    spawn(&mut world, 4 * BLOCK_ROWS, 0);
    let mut mirror = Mirror::new(ColumnTracker::new(field!(Split, x)));
    let mut copied = |world: &mut World| mirror.check(world, |split| split.x);
    assert_eq!([copied(&mut world), copied(&mut world)], [4 * BLOCK_ROWS, 0]);

    let entity = world.query::<Entity>().iter().nth(BLOCK_ROWS).unwrap();
    world.get_mut::<Split>(entity).unwrap().y = 0;
    assert_eq!(copied(&mut world), 0);
    world.get_mut::<Split>(entity).unwrap().x = 0;
    assert_eq!(copied(&mut world), BLOCK_ROWS);

    let mut other = World::new();
    other.spawn(Tag);
    spawn(&mut other, 3, 7);
    assert_eq!(copied(&mut other), 3);
}
