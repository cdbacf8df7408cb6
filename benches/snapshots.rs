//! What snapshots of a million entities cost, beside a `memcpy` of the same bytes.
//!
//! `cargo bench --no-default-features --bench snapshots`. It fails if a row misses its target.
//!
//! Each round changes the world, and then times the copy and the operation one after the other, so that
//! a busy machine slows both. The copy is of all the components, and of the ids too if all of those are at stake.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use stoa::prelude::*;

const ENTITIES: usize = 1_000_000;
const ROUNDS: usize = 15;

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Body {
    x: f32,
    y: f32,
    size: f32,
    hue: f32,
}

#[derive(Component, Clone, Copy, Default)]
struct Motion([f32; 4]);

const VALUES: usize = ENTITIES * (size_of::<Body>() + size_of::<Motion>());
const WITH_IDS: usize = VALUES + ENTITIES * size_of::<Entity>();

/// What happens to the entities between two operations.
type Change = fn(&mut World, &[Entity]);

struct Case {
    name: &'static str,
    change: Change,
    /// What the `memcpy` copies.
    bytes: usize,
    /// The most that an operation may take, in copies.
    target: f64,
    /// How many entities came and went earlier, and left their ids on the free list.
    freed: usize,
}

const fn small(name: &'static str, change: Change) -> Case {
    Case { name, change, bytes: VALUES, target: 0.1, freed: 0 }
}

const fn large(name: &'static str, change: Change, bytes: usize) -> Case {
    Case { name, change, bytes, target: 1.5, freed: 0 }
}

const CASES: &[Case] = &[
    small("nothing", |_, _| {}),
    small("a clustered 1%", |world, all| write(world, cluster(all))),
    Case { freed: ENTITIES, ..small("the same, with 1M free ids", |world, all| write(world, cluster(all))) },
    small("a clustered 1% respawned", |world, all| respawn(world, cluster(all))),
    large("a scattered 1%", |world, all| write(world, all.iter().step_by(100)), VALUES),
    large("every value", write_all, VALUES),
    large("every value, 1% respawned", churn::<100>, WITH_IDS),
    // Just too many to follow one by one, which comes out only at the last rows.
    large("every value, 3% respawned", churn::<31>, WITH_IDS),
    large("every entity respawned", |world, all| respawn(world, all), WITH_IDS),
    large("every row shifted", shift_rows, WITH_IDS),
    large("every row shuffled", shuffle_rows, WITH_IDS),
];

fn touch((mut body, mut motion): (Mut<Body>, Mut<Motion>)) {
    *body = Body { x: body.x + 1.0, y: body.y + 1.0, size: body.size + 1.0, hue: body.hue + 1.0 };
    motion.0[0] += 1.0;
}

fn write<'a>(world: &mut World, entities: impl IntoIterator<Item = &'a Entity>) {
    let mut query = world.query::<(&mut Body, &mut Motion)>();
    entities.into_iter().for_each(|&entity| touch(query.get_mut(entity).unwrap()));
}

fn respawn<'a>(world: &mut World, entities: impl IntoIterator<Item = &'a Entity>) {
    let count = entities.into_iter().map(|&entity| world.despawn(entity).unwrap()).count();
    world.spawn_batch((0..count).map(|_| (Body::default(), Motion::default())));
}

fn cluster(entities: &[Entity]) -> &[Entity] {
    &entities[ENTITIES / 2..][..ENTITIES / 100]
}

fn write_all(world: &mut World, _: &[Entity]) {
    world.query::<(&mut Body, &mut Motion)>().for_each(touch);
}

fn churn<const ONE_IN: usize>(world: &mut World, entities: &[Entity]) {
    write_all(world, entities);
    respawn(world, entities.iter().step_by(ONE_IN));
}

fn shift_rows(world: &mut World, entities: &[Entity]) {
    world.despawn_batch([entities[0]]);
    world.spawn((Body::default(), Motion::default()));
}

fn shuffle_rows(world: &mut World, entities: &[Entity]) {
    let random = Random::new(entities[0].to_bits());
    world.sort_by_key::<Entity, _>(|entity| random.of(entity).bits());
}

fn millis(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn crowd(freed: usize) -> App {
    let mut app = App::new();
    let world = app.threads(1).world_mut();
    world.spawn_batch((0..ENTITIES).map(|_| (Body::default(), Motion::default())));
    world.spawn_batch((0..freed).map(|_| ()));
    world.despawn_all::<Without<Body>>();
    app
}

fn main() -> ExitCode {
    let (source, mut target) = (vec![1_u8; WITH_IDS], vec![2_u8; WITH_IDS]);
    let mut memcpy = |bytes| millis(|| black_box(&mut target[..bytes]).copy_from_slice(black_box(&source[..bytes])));
    let mut missed = false;
    println!("{ENTITIES} entities, {} MB of components, medians of {ROUNDS}\n", VALUES / 1_000_000);
    println!("| changed                    | operation |      ms | memcpy |  ratio | target |");
    println!("|----------------------------|-----------|--------:|-------:|-------:|-------:|");
    let mut report = |name: &str, operation: &str, target: Option<f64>, rounds: &[[f64; 2]]| {
        let [copy, own] = [0, 1].map(|column| median(rounds.iter().map(|round| round[column])));
        let ratio = median(rounds.iter().map(|[copy, own]| own / copy));
        missed |= target.is_some_and(|target| ratio > target);
        let target = target.map_or(String::new(), |target| target.to_string());
        println!("| {name:<26} | {operation:<9} | {own:>7.3} | {copy:>6.2} | {ratio:>6.3} | {target:>6} |");
    };

    for &Case { name, change, bytes, target, freed } in CASES {
        let mut app = crowd(freed);
        let mut snapshot = app.snapshot().unwrap();
        for operation in ["snapshot", "restore"] {
            let rounds = [(); ROUNDS].map(|()| {
                let entities = Vec::from_iter(&app.world_mut().query::<Entity>());
                change(app.world_mut(), &entities);
                let operate = || match operation {
                    "snapshot" => app.snapshot_into(&mut snapshot).unwrap(),
                    _ => app.restore(&snapshot).unwrap(),
                };
                [memcpy(bytes), millis(operate)]
            });
            assert_eq!(app.world().checksum(), snapshot.checksum());
            report(name, operation, Some(target), &rounds);
        }
    }

    let mut app = crowd(0);
    // This one depends on the allocator, which here has the last snapshot's pages to hand.
    let rounds = [(); ROUNDS].map(|()| [memcpy(WITH_IDS), millis(|| drop(black_box(app.snapshot().unwrap())))]);
    report("all, into a new snapshot", "snapshot", None, &rounds);
    let rounds = [(); ROUNDS].map(|()| [memcpy(WITH_IDS), millis(|| _ = black_box(app.world().checksum()))]);
    report("", "checksum", None, &rounds);
    if missed { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}
