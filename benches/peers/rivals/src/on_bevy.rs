use bevy_ecs::prelude::{
    Changed, Commands, Component, DetectChangesMut, Entity, EntityEvent, Event, Has, On, Query, Ref, ResMut, Resource,
    Schedule, With, World,
};
use bevy_ecs::schedule::{MultiThreadedExecutor, SingleThreadedExecutor, SystemExecutor};
use bevy_ecs::world::CommandQueue;
use race::glam::Vec3;
use race::{Contender, Library, Phases, Task, checksum, each_counter};

use crate::components::*;

pub struct Bevy;

#[derive(Component, Clone, Copy)]
#[component(storage = "SparseSet")]
struct SparseHealth(f32);

#[derive(Component, Clone, Copy)]
#[component(storage = "SparseSet")]
struct SparseTag;

impl Library for Bevy {
    const NAME: &str = "bevy_ecs";

    type World = World;
    type Id = Entity;

    fn contenders(task: Task) -> Vec<Contender> {
        match task {
            Task::Balls(count) => vec![balls(count)],
            Task::Iterate { tables, rows } => vec![iterate(race::fragmented::<Self>(tables, rows))],
            Task::SpawnBatch(count) => {
                vec![race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("spawn_batch")]
            }
            Task::SpawnSingle(count) => vec![race::spawn_single::<Self>(count).by("spawn")],
            Task::Despawn(count) => vec![race::despawn_single::<Self>(count).by("despawn")],
            Task::AddRemove(count) | Task::AddRemoveSparse(count) => {
                let sparse = add_remove(count, SparseHealth(HEALTH.0)).map(Contender::sparse);
                add_remove(count, HEALTH).into_iter().chain(sparse).collect()
            }
            Task::AddRemoveDeferred(count) => {
                let sparse = add_remove_deferred(count, SparseHealth(HEALTH.0)).map(Contender::sparse);
                add_remove_deferred(count, HEALTH).into_iter().chain(sparse).collect()
            }
            Task::QuerySparse { count, percent } => vec![
                query_some(count, percent, HEALTH, |health| health.0),
                query_some(count, percent, SparseHealth(HEALTH.0), |health| health.0).sparse(),
            ],
            Task::Trigger { count, aimed } => vec![if aimed { trigger_aimed(count) } else { trigger_global(count) }],
            Task::AddRemoveEdges { .. } | Task::WalkEdges { .. } => vec![],
            Task::TagByQuery(count) => vec![tag(count, Tag), tag(count, SparseTag).sparse()],
            Task::RandomGet(count) => vec![random_get(count)],
            Task::Changed { count, scattered } => vec![changed(count, scattered), changed_slices(count, scattered)],
            Task::Schedule => vec![
                schedule(SingleThreadedExecutor::new()).by("Schedule, serial"),
                schedule(MultiThreadedExecutor::new()).by("Schedule, threads on"),
            ],
            Task::ParallelHeavy(count) => vec![parallel_heavy(count)],
        }
    }

    #[inline]
    fn spawn(world: &mut World, index: usize) -> Entity {
        world.spawn(entity(index)).id()
    }

    fn spawn_batch(world: &mut World, count: usize) {
        world.spawn_batch((0..count).map(entity));
    }

    #[inline]
    fn despawn(world: &mut World, id: Entity) {
        world.despawn(id);
    }

    fn add_counter(world: &mut World, id: Entity, counter: usize) {
        let adders: [fn(&mut World, Entity); _] =
            each_counter!(C => |world, id| _ = world.entity_mut(id).insert(C::default()));
        adders[counter](world, id);
    }

    fn ids(world: &mut World) -> Vec<Entity> {
        // An app does this each frame. Without it, the log of removals grows for ever.
        world.clear_trackers();
        world.query_filtered::<Entity, With<Position>>().iter(world).collect()
    }

    fn checksum(world: &mut World) -> u64 {
        let mut rows = world.query::<(&Position, Option<&Health>, Option<&SparseHealth>, Has<Tag>, Has<SparseTag>)>();
        checksum(rows.iter(world).map(|(position, health, sparse_health, tag, sparse_tag)| {
            entity_values(position, health.map(|h| h.0).or(sparse_health.map(|h| h.0)), tag || sparse_tag)
        }))
    }
}

/// Bevy at its fastest, as in `iterate`: plain slices, with change detection bypassed.
fn balls(count: usize) -> Contender {
    let mut world = World::new();
    race::spawn_balls!(world.spawn, count);
    let mut falling = world.query_filtered::<&mut Move, With<Gravity>>();
    let mut advancing = world.query::<(&mut Body, &Move)>();
    let mut fields = world.query::<&Field>();
    let mut bouncing = world.query::<(&mut Body, &mut Move)>();
    let mut changing = world.query_filtered::<&mut Render, With<ColorChange>>();
    Phases::new(world, |world| {
        let mut balls = world.query::<(&Body, &Move, &Render)>();
        checksum(balls.iter(world).map(|(body, motion, render)| ball_values(body, motion, render)))
    })
    .timed(move |world| {
        for mut motions in falling.contiguous_iter_mut(world).unwrap() {
            motions.bypass_change_detection().iter_mut().for_each(fall);
        }
        for (mut bodies, motions) in advancing.contiguous_iter_mut(world).unwrap() {
            let balls = bodies.bypass_change_detection().iter_mut().zip(motions);
            balls.for_each(|(body, motion)| advance(body, motion));
        }
        let field = *fields.single(world).unwrap();
        for (mut bodies, mut motions) in bouncing.contiguous_iter_mut(world).unwrap() {
            let balls = bodies.bypass_change_detection().iter_mut().zip(motions.bypass_change_detection());
            balls.for_each(|(body, motion)| bounce(body, motion, field));
        }
        for mut renders in changing.contiguous_iter_mut(world).unwrap() {
            renders.bypass_change_detection().iter_mut().for_each(change_colour);
        }
    })
    .by("contiguous_iter_mut")
}

fn iterate(mut world: World) -> Contender {
    let mut query = world.query::<(&mut Position, &Velocity)>();
    race::on::<Bevy>(world)
        .timed(move |world| {
            for (mut positions, velocities) in query.contiguous_iter_mut(world).unwrap() {
                let rows = positions.bypass_change_detection().iter_mut().zip(velocities);
                rows.for_each(|(position, velocity)| position.0 += velocity.0);
            }
        })
        .by("contiguous_iter_mut")
}

fn add_remove<T: Component + Copy>(count: usize, value: T) -> [Contender; 2] {
    let world = || race::populated::<Bevy>(count);
    let insert = move |world: &mut World, ids: &[Entity]| {
        ids.iter().for_each(|&id| _ = world.entity_mut(id).insert(value));
    };
    let insert_batch = move |world: &mut World, ids: &[Entity]| world.insert_batch(ids.iter().map(|&id| (id, value)));
    let remove = |world: &mut World, ids: &[Entity]| {
        ids.iter().for_each(|&id| _ = world.entity_mut(id).remove::<T>());
        world.clear_trackers();
    };
    [
        race::add_remove::<Bevy>(world(), insert, remove).by("insert, remove"),
        race::add_remove::<Bevy>(world(), insert_batch, remove).by("insert_batch, remove"),
    ]
}

fn add_remove_deferred<T: Component + Copy>(count: usize, value: T) -> [Contender; 2] {
    fn deferred(record: impl Fn(&mut Commands, &[Entity])) -> impl FnMut(&mut World, &[Entity]) {
        let mut queue = CommandQueue::default();
        move |world, ids| {
            record(&mut Commands::new(&mut queue, world), ids);
            queue.apply(world);
            world.clear_trackers();
        }
    }
    let world = || race::populated::<Bevy>(count);
    let insert = deferred(move |commands, ids| ids.iter().for_each(|&id| _ = commands.entity(id).insert(value)));
    let insert_batch =
        deferred(move |commands, ids| commands.insert_batch(ids.iter().map(|&id| (id, value)).collect::<Vec<_>>()));
    let remove = || deferred(|commands, ids| ids.iter().for_each(|&id| _ = commands.entity(id).remove::<T>()));
    [
        race::add_remove::<Bevy>(world(), insert, remove()).by("Commands"),
        race::add_remove::<Bevy>(world(), insert_batch, remove()).by("Commands, insert_batch"),
    ]
}

fn query_some<T: Component + Copy>(
    count: usize,
    percent: usize,
    value: T,
    health: impl Fn(&T) -> f32 + 'static,
) -> Contender {
    let give = |world: &mut World, id: Entity| _ = world.entity_mut(id).insert(value);
    let mut world = race::sprinkled::<Bevy>(race::populated::<Bevy>(count), percent, give);
    let mut query = world.query::<(&mut Position, &T)>();
    race::on::<Bevy>(world)
        .timed(move |world| {
            query.iter_mut(world).for_each(|(mut position, it)| position.bypass_change_detection().0.x += health(it));
        })
        .by("for_each")
}

fn trigger_global(count: usize) -> Contender {
    #[derive(Event)]
    struct Hit(u32);

    #[derive(Resource)]
    struct Sum(u64);

    let mut world = race::populated::<Bevy>(count);
    world.insert_resource(Sum(0));
    world.add_observer(|hit: On<Hit>, mut sum: ResMut<Sum>| sum.0 += u64::from(hit.0));
    race::trigger::<Bevy>(world, |world, _, damage| world.trigger(Hit(damage)), |world| world.resource::<Sum>().0)
        .by("trigger")
}

fn trigger_aimed(count: usize) -> Contender {
    #[derive(EntityEvent)]
    struct Hit {
        entity: Entity,
        damage: u32,
    }

    let mut world = race::populated::<Bevy>(count);
    world.add_observer(|hit: On<Hit>, mut positions: Query<&mut Position>| {
        positions.get_mut(hit.entity).unwrap().0.x += hit.damage as f32;
    });
    race::trigger::<Bevy>(world, |world, entity, damage| world.trigger(Hit { entity, damage }), Bevy::checksum)
        .by("trigger")
}

/// From the last row down, so that no row has to fill a gap.
fn tag<T: Component + Copy>(count: usize, tag: T) -> Contender {
    race::on::<Bevy>(race::populated::<Bevy>(count))
        .timed(move |world| {
            let ids = Bevy::ids(world);
            world.insert_batch(ids.into_iter().rev().map(|id| (id, tag)));
        })
        .timed(|world| Bevy::ids(world).into_iter().rev().for_each(|id| _ = world.entity_mut(id).remove::<T>()))
        .by("insert_batch, remove")
}

fn random_get(count: usize) -> Contender {
    let mut world = race::populated::<Bevy>(count);
    let mut state = world.query::<&Position>();
    race::random_get::<Bevy>(world, move |world, ids| {
        let positions = state.query(world);
        ids.iter().map(|&id| u64::from(positions.get(id).unwrap().0.x.to_bits())).sum()
    })
    .by("Query::get")
}

fn goals(count: usize) -> (World, Vec<Entity>) {
    let mut world = World::new();
    let ids = world.spawn_batch((0..count).map(|_| Goal(Vec3::ZERO))).collect();
    (world, ids)
}

fn set_goal(world: &mut World, id: Entity, goal: Vec3) {
    world.get_mut::<Goal>(id).unwrap().0 = goal;
}

fn changed(count: usize, scattered: bool) -> Contender {
    let mut goals = goals(count);
    let mut query = goals.0.query_filtered::<&Goal, Changed<Goal>>();
    race::changed(goals, scattered, set_goal, move |world, round| {
        let sum = query.iter(world).map(|goal| u64::from(news(goal, round))).sum();
        world.clear_trackers();
        sum
    })
    .by("Changed")
}

/// `summary_tick` would add nothing: it speaks for a whole table, and the one table has changed.
fn changed_slices(count: usize, scattered: bool) -> Contender {
    let mut goals = goals(count);
    let mut query = goals.0.query::<Ref<Goal>>();
    race::changed(goals, scattered, set_goal, move |world, round| {
        let mut sum = 0;
        for goals in query.contiguous_iter(world).unwrap() {
            let (goals, ticks) = bevy_ecs::change_detection::ContiguousRef::split(goals);
            let changed = goals.iter().zip(ticks.is_changed_iter()).filter(|&(_, changed)| changed);
            sum += changed.map(|(goal, _)| u64::from(news(goal, round))).sum::<u64>();
        }
        world.clear_trackers();
        sum
    })
    .by("contiguous_iter, is_changed_iter")
}

fn schedule(executor: impl SystemExecutor + 'static) -> Phases<World> {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    schedule.set_executor(executor);
    each_counter!(C => _ = world.spawn(C::default()));
    for _ in 0..race::SYSTEMS_PER_COUNTER {
        each_counter!(C => {
            schedule.add_systems(|mut counters: Query<&mut C>| counters.iter_mut().for_each(|mut counter| counter.0 += 1));
        });
    }
    Phases::new(world, |world| checksum([each_counter!(C => world.query::<&C>().single(world).unwrap().0 as f32)]))
        .timed(move |world| schedule.run(world))
}

fn parallel_heavy(count: usize) -> Contender {
    let mut world = race::populated::<Bevy>(count);
    let mut query = world.query::<(&mut Matrix, &mut Position)>();
    race::on::<Bevy>(world)
        .timed(move |world| {
            query.par_iter_mut(world).for_each(|(mut matrix, mut position)| heavy(&mut matrix, &mut position));
        })
        .by("par_iter_mut")
}
