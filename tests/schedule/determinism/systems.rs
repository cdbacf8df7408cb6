//! The systems that random schedules are made of. Each folds what it sees into what it writes, in a
//! way that does not commute, so that any difference in order ends up in the [`Outcome`].

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use stoa::Systems;
use stoa::prelude::*;

use crate::support::{TICK, dawdle, on_a_worker};

#[derive(Component, Clone, Copy)]
#[component(soa, track)]
pub struct Value<const KIND: u8>(u64);

#[derive(Component)]
struct Tag;

#[derive(Resource)]
struct Digest<const KIND: u8>(u64);

#[derive(Event)]
pub struct Signal(Entity);

#[derive(Resource, Default)]
pub struct RunsOnWorkers(pub AtomicUsize);

pub const SYSTEMS: &[fn() -> Systems] = &[
    || blend::<0, 1, ()>.into_systems(),
    || blend::<1, 0, With<Tag>>.into_systems(),
    || blend::<1, 0, Without<Tag>>.into_systems(),
    || blend::<2, 1, Changed<Value<2>>>.into_systems(),
    || blend::<0, 2, Added<Value<2>>>.into_systems(),
    || blend_row::<0, 1>.into_systems(),
    || (blend_row::<1, 2>, blend_row::<2, 0>).into_systems(),
    || touch_a_few::<0>.into_systems(),
    || touch_a_few::<2>.into_systems(),
    || digest_changes::<0>.into_systems(),
    || digest_changes::<2>.into_systems(),
    || sum_floats::<1>.into_systems(),
    || spawn::<0, 5>.into_systems(),
    || spawn::<1, 40>.into_systems(),
    || spawn::<2, 3000>.run_if(every(TICK * 3)),
    || restructure::<0>.into_systems(),
    || restructure::<2>.into_systems(),
    || split_in_parallel.into_systems(),
    || answer_signals.into_systems(),
    || digest_removals.into_systems(),
    || cull_exclusively.into_systems(),
];

pub const CONDITIONS: &[fn(Systems) -> Systems] = &[
    |systems| systems.run_if(every(TICK * 2)),
    |systems| systems.run_if(on_event::<Signal>),
    |systems| systems.run_if(resource_changed::<Digest<2>>),
    |systems| systems.run_if(|digest: Res<Digest<0>>| !digest.0.is_multiple_of(3)),
];

pub fn populate(app: &mut App) {
    app.insert_resource(Digest::<0>(1)).insert_resource(Digest::<1>(1)).insert_resource(Digest::<2>(1));
    let world = app.insert_resource(RunsOnWorkers::default()).world_mut();
    world.spawn_batch((0..1500).map(|n| (Value::<0>(n), Value::<1>(n), Value::<2>(n))));
    world.spawn_batch((0..600).map(|n| (Value::<0>(n), Value::<1>(n), Tag)));
}

/// All of the simulation's state, in row order.
#[derive(PartialEq)]
pub struct Outcome {
    rows: Vec<(Entity, [Option<u64>; 3], bool)>,
    digests: [u64; 3],
    skipped_commands: u64,
}

impl Outcome {
    pub fn of(world: &mut World) -> Self {
        type Row<'a> = (Entity, Option<&'a Value<0>>, Option<&'a Value<1>>, Option<&'a Value<2>>, Has<Tag>);
        world.check_invariants();
        let rows = world.query_filtered::<Row, Without<Cosmetic>>().into_iter();
        Self {
            rows: rows.map(|(id, a, b, c, tag)| (id, [a.map(|a| a.0), b.map(|b| b.0), c.map(|c| c.0)], tag)).collect(),
            digests: [
                world.resource::<Digest<0>>().0,
                world.resource::<Digest<1>>().0,
                world.resource::<Digest<2>>().0,
            ],
            skipped_commands: world.skipped_commands().count,
        }
    }
}

fn stir(state: &mut u64, input: u64) {
    *state = (state.rotate_left(23) ^ input).wrapping_mul(0x2545_F491_4F6C_DD1D).wrapping_add(1);
}

/// Two of these side by side are always worth the pool.
pub fn witness(runs: Res<RunsOnWorkers>) {
    dawdle();
    runs.0.fetch_add(on_a_worker().into(), Relaxed);
}

fn blend<const FROM: u8, const TO: u8, F: stoa::QueryFilter>(mut rows: Query<(&Value<FROM>, &mut Value<TO>), F>) {
    rows.par_for_each(|(from, mut to)| stir(&mut to.0, from.0));
}

fn blend_row<const FROM: u8, const TO: u8>(from: &Value<FROM>, to: &mut Value<TO>, digest: Res<Digest<TO>>) {
    stir(&mut to.0, from.0 ^ digest.0);
}

fn touch_a_few<const KIND: u8>(mut rows: Query<(Entity, &mut Value<KIND>)>, random: Res<Random>, mut runs: Local<u64>) {
    *runs += 1;
    rows.for_each(|(entity, mut value)| {
        if random.of(entity).chance(0.05) {
            stir(&mut value.0, *runs);
        }
    });
}

fn digest_changes<const KIND: u8>(
    changed: Query<(Entity, &Value<KIND>), Changed<Value<KIND>>>,
    mut digest: ResMut<Digest<KIND>>,
) {
    changed.iter().for_each(|(entity, value)| stir(&mut digest.0, entity.to_bits() ^ value.0));
}

fn sum_floats<const KIND: u8>(mut values: Query<&Value<KIND>>, mut digest: ResMut<Digest<KIND>>) {
    let sum = values.par_reduce(|| 0.0_f32, |sum, value| *sum += (value.0 as i32 as f32).cbrt(), |a, b| a + b);
    stir(&mut digest.0, sum.to_bits().into());
}

/// Stores in each entity the ids that came before it.
fn spawn<const KIND: u8, const MOST: u64>(mut commands: Commands, digest: Res<Digest<KIND>>, mut ids: Local<u64>) {
    for _ in 0..MOST - (digest.0 ^ *ids) % (MOST / 2) {
        let entity = commands.spawn(Value::<KIND>(*ids));
        stir(&mut ids, entity.to_bits());
    }
}

fn restructure<const KIND: u8>(rows: Query<(Entity, &Value<KIND>)>, time: Res<Time>, mut commands: Commands) {
    for (entity, value) in &rows {
        match (value.0 ^ time.fixed().steps()) % 61 {
            0..3 => commands.despawn(entity),
            3 => commands.insert(entity, Tag),
            4 => commands.remove::<Tag>(entity),
            5 => commands.remove::<Value<2>>(entity),
            _ => {}
        }
    }
}

fn split_in_parallel(mut rows: Query<(Entity, &Value<1>)>, mut commands: Commands, mut signals: EventWriter<Signal>) {
    rows.par_for_each_with((&mut commands, &mut signals), |(commands, signals), (entity, value)| match value.0 % 53 {
        0 => commands.despawn(entity),
        1 => commands.spawn((Value::<1>(entity.to_bits()), Value::<2>(value.0))),
        2 => signals.send(Signal(entity)),
        _ => {}
    });
}

fn answer_signals(mut signals: EventReader<Signal>, mut commands: Commands, mut digest: ResMut<Digest<0>>) {
    for &Signal(entity) in signals.read() {
        stir(&mut digest.0, entity.to_bits());
        commands.insert(entity, Value::<2>(digest.0));
    }
}

fn digest_removals(mut removed: RemovedComponents<Value<2>>, mut digest: ResMut<Digest<2>>) {
    removed.read().for_each(|entity| stir(&mut digest.0, entity.to_bits()));
}

fn cull_exclusively(world: &mut World) {
    let culled = world.despawn_where::<&Value<2>, Changed<Value<2>>>(|value| value.0.is_multiple_of(7));
    let newcomer = world.spawn(Value::<0>(culled as u64));
    stir(&mut world.resource_mut::<Digest<1>>().0, newcomer.to_bits());
}
