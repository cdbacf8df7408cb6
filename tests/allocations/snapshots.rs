//! A snapshot's memory follows what is alive, and not what the world once held.

use std::sync::atomic::Ordering::Relaxed;

use stoa::prelude::*;

use crate::meter::Meter;

#[derive(Component, Clone, Copy)]
#[component(track)]
struct Body([f32; 8]);

#[derive(Component, Clone)]
struct Label(String);

#[derive(Component, Clone, Copy)]
struct Tag<const N: u32>;

#[derive(Event, Clone)]
struct Noise(u64);

const BURST: usize = 100_000;

fn populate(world: &mut World, count: usize) -> Vec<Entity> {
    world.spawn_batch((0..count).map(|_| (Body([0.0; 8]), Label(String::new())))).to_vec()
}

fn app_of(count: usize) -> App {
    let mut app = App::new();
    populate(app.threads(1).world_mut(), count);
    app
}

/// Also returns how much the heap grew, which includes what the world keeps for snapshots.
fn take_snapshot(app: &mut App) -> (Snapshot, isize) {
    let meter = Meter::start();
    (app.snapshot().unwrap(), meter.bytes_in_use.load(Relaxed))
}

/// The memory that dropping a snapshot gives back.
fn size_of(snapshot: Snapshot) -> isize {
    let meter = Meter::start();
    drop(snapshot);
    -meter.bytes_in_use.load(Relaxed)
}

/// Checks the snapshots of an app against those of one with as many entities and no past.
#[track_caller]
fn assert_small_after(alive: usize, past: impl FnOnce(&mut App, &mut Snapshot)) {
    let allowed = 2 * take_snapshot(&mut app_of(alive)).1;
    let (mut app, mut reused) = (app_of(alive), Snapshot::default());
    past(&mut app, &mut reused);

    let (fresh, growth) = take_snapshot(&mut app);
    assert!(growth <= allowed, "a snapshot took {growth} bytes, of {allowed} allowed");

    app.snapshot_into(&mut reused).unwrap();
    let checksum = app.world().checksum();
    let next = populate(app.world_mut(), 3000);
    for snapshot in [&fresh, &reused] {
        app.restore(snapshot).unwrap();
        app.world_mut().check_invariants();
        assert_eq!(app.world().checksum(), checksum);
        assert_eq!(populate(app.world_mut(), 3000), next);
    }
    let kept = size_of(reused);
    assert!(kept <= allowed, "a reused snapshot kept {kept} bytes, of {allowed} allowed");
}

/// Gives an entity the tags whose bits are set.
fn tag(world: &mut World, entity: Entity, bits: u32) {
    macro_rules! tags {
        ($($bit:literal)*) => {$(
            if bits & 1 << $bit != 0 {
                world.insert(entity, Tag::<$bit>).unwrap();
            }
        )*};
    }
    tags!(0 1 2 3 4 5 6 7 8 9 10 11);
}

#[test]
fn after_a_burst() {
    assert_small_after(100, |app, reused| {
        let mut burst = populate(app.world_mut(), BURST);
        app.snapshot_into(reused).unwrap();
        burst.sort_by_key(|&entity| Random::new(1).of(entity).bits());
        burst.into_iter().for_each(|entity| app.world_mut().despawn(entity).unwrap());
    });
}

#[test]
fn after_a_reserve() {
    assert_small_after(100, |app, _| app.world_mut().reserve::<(Body, Label)>(BURST));
}

#[test]
fn after_a_burst_of_children() {
    assert_small_after(100, |app, reused| {
        let parent = app.world_mut().spawn(());
        app.world_mut().spawn_batch((0..BURST).map(|_| ChildOf(parent)));
        app.snapshot_into(reused).unwrap();
        app.world_mut().despawn(parent).unwrap();
    });
}

#[test]
fn after_a_burst_of_events() {
    assert_small_after(100, |app, reused| {
        (0..BURST).for_each(|_| app.world_mut().send_event(Noise(0)));
        app.snapshot_into(reused).unwrap();
        (0..3).for_each(|_| app.step(crate::FRAME));
    });
}

#[test]
fn after_many_tables_have_been_emptied() {
    assert_small_after(1000, |app, reused| {
        let tagged = populate(app.world_mut(), 1 << 12);
        tagged.iter().zip(0..).for_each(|(&entity, bits)| tag(app.world_mut(), entity, bits));
        app.snapshot_into(reused).unwrap();
        app.world_mut().despawn_batch(tagged);
    });
}

#[test]
fn a_ring_allocates_nothing_after_a_burst() {
    fn churn(mut commands: Commands, mut last: Local<Option<Entity>>) {
        if let Some(last) = last.replace(commands.spawn((Body([0.0; 8]), Label(String::new())))) {
            commands.despawn(last);
        }
    }
    let mut app = app_of(100);
    let burst = populate(app.world_mut(), BURST);
    app.world_mut().despawn_batch(burst);
    // The second takes its ids from the middle of the free list.
    app.add_systems(FixedUpdate, (churn, churn));

    let mut ring: [Snapshot; 4] = Default::default();
    let mut lap = || {
        for snapshot in &mut ring {
            app.snapshot_into(snapshot).unwrap();
            app.tick();
        }
        app.restore(&ring[2]).unwrap();
        app.step(std::time::Duration::ZERO);
    };
    (0..10).for_each(|_| lap());
    assert_eq!(Meter::start().allocations_in(|| (0..20).for_each(|_| lap())), 0);
}

#[test]
fn rolling_back_over_the_first_use_of_a_table_allocates_nothing_once_warm() {
    let mut app = App::new();
    let tagged = populate(app.threads(1).world_mut(), 1000);
    tagged.iter().zip(0..).for_each(|(&entity, bits)| tag(app.world_mut(), entity, bits));
    app.add_systems(FixedUpdate, |bodies: Query<&Body>| assert_eq!(bodies.count(), 1000));
    let (before, mut after) = (app.snapshot().unwrap(), Snapshot::default());

    let mut branch = || {
        tag(app.world_mut(), tagged[7], 1 << 11);
        app.step(crate::FRAME);
        app.snapshot_into(&mut after).unwrap();
        app.restore(&before).unwrap();
    };
    (0..3).for_each(|_| branch());
    assert_eq!(Meter::start().allocations_in(|| (0..3).for_each(|_| branch())), 0);
}

#[test]
fn a_snapshot_knows_about_how_large_it_is() {
    #[derive(Resource, Clone)]
    struct Terrain(Vec<Vec<u8>>, std::collections::HashMap<u32, String>);

    let fillings: [fn(&mut World); 6] = [
        |world| _ = populate(world, BURST),
        |world| _ = world.spawn_batch((0..5000).map(|_| Label("label".repeat(100)))),
        |world| _ = world.spawn_batch((0..20_000).map(|number| Name::new(number.to_string()))),
        |world| world.insert_resource(Terrain(vec![vec![0; 1000]; 1000], Default::default())),
        |world| world.insert_resource(Terrain(Vec::new(), (0..20_000).map(|key| (key, key.to_string())).collect())),
        |world| world.insert_resource(stoa::Cells::<()>::bounded([1000, 1000])),
    ];
    for (index, fill) in fillings.into_iter().enumerate() {
        let mut app = app_of(0);
        fill(app.world_mut());
        let snapshot = app.snapshot().unwrap();
        let ratio = snapshot.memory_bytes() as f64 / size_of(snapshot) as f64;
        assert!((0.66..1.5).contains(&ratio), "filling {index} is estimated at {ratio} times its size");
    }
}
