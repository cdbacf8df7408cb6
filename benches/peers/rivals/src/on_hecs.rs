//! hecs has no scheduler.

use hecs::{ChangeTracker, ColumnBatchType, CommandBuffer, Entity, PreparedQuery, With, World};
use race::glam::Vec3;
use race::{Contender, Library, Phases, Task, checksum, each_counter};
use rayon::prelude::*;

use crate::components::*;

pub struct Hecs;

impl Library for Hecs {
    const NAME: &str = "hecs";

    type World = World;
    type Id = Entity;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        match task {
            Task::Balls(count) => vec![balls(count)],
            Task::Iterate { tables, rows } => iterate(|| race::on::<Self>(race::fragmented::<Self>(tables, rows))),
            Task::SpawnBatch(count) => vec![
                race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("spawn_batch"),
                race::spawn::<Self>(move |world| spawn_columns(world, count)).by("spawn_column_batch"),
            ],
            Task::SpawnSingle(count) => vec![race::spawn_single::<Self>(count).by("spawn")],
            Task::Despawn(count) => vec![race::despawn_single::<Self>(count).by("despawn")],
            Task::AddRemove(count) | Task::AddRemoveSparse(count) => vec![
                race::add_remove::<Self>(
                    populated(count),
                    |world, ids| ids.iter().for_each(|&id| world.insert_one(id, HEALTH).unwrap()),
                    |world, ids| ids.iter().for_each(|&id| _ = world.remove_one::<Health>(id).unwrap()),
                )
                .by("insert_one, remove_one"),
            ],
            Task::AddRemoveDeferred(count) => vec![
                race::add_remove::<Self>(
                    populated(count),
                    deferred(|commands, id| commands.insert_one(id, HEALTH)),
                    deferred(|commands, id| commands.remove_one::<Health>(id)),
                )
                .by("CommandBuffer"),
            ],
            // From the last row down, so that no row has to fill a gap.
            Task::TagByQuery(count) => vec![
                race::on::<Self>(populated(count))
                    .timed(|world| Self::ids(world).into_iter().rev().for_each(|id| world.insert_one(id, Tag).unwrap()))
                    .timed(|world| Self::ids(world).into_iter().rev().for_each(|id| _ = world.remove_one::<Tag>(id)))
                    .by("insert_one, remove_one"),
            ],
            Task::RandomGet(count) => vec![
                race::random_get::<Self>(populated(count), |world, ids| {
                    let positions = world.view_mut::<&Position>();
                    ids.iter().map(|&id| u64::from(positions.get(id).unwrap().0.x.to_bits())).sum()
                })
                .by("View::get"),
            ],
            Task::ParallelHeavy(count) => vec![
                race::on::<Self>(populated(count))
                    .timed(|world| {
                        let batches = world.query_mut::<(&mut Matrix, &mut Position)>().into_iter_batched(512);
                        batches
                            .par_bridge()
                            .for_each(|rows| rows.for_each(|(matrix, position)| heavy(matrix, position)));
                    })
                    .by("into_iter_batched, rayon"),
            ],
            Task::Changed { count, scattered } => vec![changed(count, scattered)],
            Task::QuerySparse { count, percent } => {
                let give = |world: &mut World, id| world.insert_one(id, HEALTH).unwrap();
                let step = |world: &mut World| {
                    let rows = world.query_mut::<(&mut Position, &Health)>().into_iter();
                    rows.for_each(|(position, health)| position.0.x += health.0);
                };
                vec![
                    race::on::<Self>(race::sprinkled::<Self>(populated(count), percent, give))
                        .timed(step)
                        .by("for_each"),
                ]
            }
            Task::Schedule | Task::Trigger { .. } | Task::AddRemoveEdges { .. } | Task::WalkEdges { .. } => vec![],
        }
    }

    #[inline]
    fn spawn(world: &mut World, index: usize) -> Entity {
        world.spawn(entity(index))
    }

    fn spawn_batch(world: &mut World, count: usize) {
        world.spawn_batch((0..count).map(entity));
    }

    #[inline]
    fn despawn(world: &mut World, id: Entity) {
        world.despawn(id).unwrap();
    }

    fn add_counter(world: &mut World, id: Entity, counter: usize) {
        let adders: [fn(&mut World, Entity); _] =
            each_counter!(C => |world, id| world.insert_one(id, C::default()).unwrap());
        adders[counter](world, id);
    }

    fn ids(world: &mut World) -> Vec<Entity> {
        world.query_mut::<With<Entity, &Position>>().into_iter().collect()
    }

    fn checksum(world: &mut World) -> u64 {
        let rows = world.query_mut::<(&Position, Option<&Health>, Option<&Tag>)>().into_iter();
        checksum(rows.map(|(position, health, tag)| entity_values(position, health.map(|h| h.0), tag.is_some())))
    }
}

fn balls(count: usize) -> Contender {
    let mut world = World::new();
    race::spawn_balls!(world.spawn, count);
    Phases::new(world, |world| {
        let balls = world.query_mut::<(&Body, &Move, &Render)>().into_iter();
        checksum(balls.map(|(body, motion, render)| ball_values(body, motion, render)))
    })
    .timed(|world| {
        for motion in world.query_mut::<With<&mut Move, &Gravity>>() {
            fall(motion);
        }
        for (body, motion) in world.query_mut::<(&mut Body, &Move)>() {
            advance(body, motion);
        }
        let field = *world.query_mut::<&Field>().into_iter().next().unwrap();
        for (body, motion) in world.query_mut::<(&mut Body, &mut Move)>() {
            bounce(body, motion, field);
        }
        for render in world.query_mut::<With<&mut Render, &ColorChange>>() {
            change_colour(render);
        }
    })
    .by("for")
}

fn iterate(phases: impl Fn() -> Phases<World>) -> Vec<Contender> {
    let mut prepared = PreparedQuery::<(&mut Position, &Velocity)>::new();
    vec![
        phases()
            .timed(|world| {
                for (position, velocity) in world.query_mut::<(&mut Position, &Velocity)>() {
                    position.0 += velocity.0;
                }
            })
            .by("for"),
        phases()
            .timed(move |world| {
                for (position, velocity) in prepared.query_mut(world) {
                    position.0 += velocity.0;
                }
            })
            .by("PreparedQuery, for"),
    ]
}

fn spawn_columns(world: &mut World, count: usize) {
    let mut layout = ColumnBatchType::new();
    layout.add_bundle::<(Matrix, Position, Rotation, Velocity)>();
    let batch = layout.into_batch(count as u32);
    macro_rules! fill {
        ($($member:tt)*) => {$({
            let mut column = batch.writer().unwrap();
            (0..count).for_each(|index| _ = column.push(entity(index).$member));
        })*};
    }
    fill!(0 1 2 3);
    world.spawn_column_batch(batch.build().unwrap());
}

fn deferred(record: impl Fn(&mut CommandBuffer, Entity)) -> impl FnMut(&mut World, &[Entity]) {
    let mut commands = CommandBuffer::new();
    move |world, ids| {
        ids.iter().for_each(|&id| record(&mut commands, id));
        commands.run_on(world);
    }
}

/// hecs finds changes by comparing each value with a copy.
fn changed(count: usize, scattered: bool) -> Contender {
    let (mut world, mut tracker) = (World::new(), ChangeTracker::<Goal>::new());
    let ids = world.spawn_batch((0..count).map(|_| (Goal(Vec3::ZERO),))).collect();
    tracker.track(&mut world);
    let write = |world: &mut World, id, goal| world.query_one_mut::<&mut Goal>(id).unwrap().0 = goal;
    race::changed((world, ids), scattered, write, move |world, round| {
        tracker.track(world).changed().map(|(_, _, goal)| u64::from(news(goal, round))).sum()
    })
    .by("ChangeTracker")
}
