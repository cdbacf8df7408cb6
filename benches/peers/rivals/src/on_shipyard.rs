//! All of shipyard's storage is sparse sets, and it has no need of a command buffer.

use race::glam::Vec3;
use race::{Contender, Library, Phases, Task, checksum, each_counter};
use rayon::prelude::*;
use shipyard::{
    AddComponent, EntitiesView, EntitiesViewMut, EntityId, Get, IntoIter, Remove, View, ViewMut, Workload, World,
};

use crate::components::*;

pub struct Shipyard;

type Views<'a> = (ViewMut<'a, Matrix>, ViewMut<'a, Position>, ViewMut<'a, Rotation>, ViewMut<'a, Velocity>);

impl Library for Shipyard {
    const NAME: &str = "shipyard";

    type World = World;
    type Id = EntityId;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        vec![match task {
            Task::Balls(count) => balls(count),
            Task::Iterate { tables, rows } => race::on::<Self>(race::fragmented::<Self>(tables, rows))
                .timed(|world| {
                    world.run(|mut positions: ViewMut<Position>, velocities: View<Velocity>| {
                        (&mut positions, &velocities).iter().for_each(|(position, velocity)| position.0 += velocity.0);
                    });
                })
                .by("views, for_each"),
            Task::SpawnBatch(count) => {
                race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("bulk_add_entity")
            }
            Task::SpawnSingle(count) => race::spawn::<Self>(move |world| {
                world.run(|mut entities: EntitiesViewMut, (mut a, mut b, mut c, mut d): Views| {
                    (0..count)
                        .for_each(|index| _ = entities.add_entity((&mut a, &mut b, &mut c, &mut d), entity(index)));
                });
            })
            .by("views, add_entity"),
            Task::Despawn(count) => race::despawn_single::<Self>(count).by("delete_entity"),
            Task::AddRemove(count) | Task::AddRemoveSparse(count) => race::add_remove::<Self>(
                populated(count),
                |world, ids| {
                    world.run(|entities: EntitiesView, mut healths: ViewMut<Health>| {
                        ids.iter().for_each(|&id| entities.add_component(id, &mut healths, HEALTH));
                    });
                },
                |world, ids| {
                    world.run(|mut healths: ViewMut<Health>| ids.iter().for_each(|&id| _ = healths.remove(id)))
                },
            )
            .by("views, add_component, remove")
            .sparse(),
            Task::QuerySparse { count, percent } => {
                let give = |world: &mut World, id| world.add_component(id, HEALTH);
                race::on::<Self>(race::sprinkled::<Self>(populated(count), percent, give))
                    .timed(|world| {
                        world.run(|mut positions: ViewMut<Position>, healths: View<Health>| {
                            (&mut positions, &healths).iter().for_each(|(position, health)| position.0.x += health.0);
                        });
                    })
                    .by("views, for_each")
                    .sparse()
            }
            Task::AddRemoveDeferred(_)
            | Task::Trigger { .. }
            | Task::AddRemoveEdges { .. }
            | Task::WalkEdges { .. } => {
                return vec![];
            }
            Task::TagByQuery(count) => race::on::<Self>(populated(count))
                .timed(|world| {
                    world.run(|positions: View<Position>, mut tags: ViewMut<Tag>| {
                        positions.iter().with_id().for_each(|(id, _)| tags.add_component_unchecked(id, Tag));
                    });
                })
                .timed(|world| world.run(|mut tags: ViewMut<Tag>| tags.clear()))
                .by("views, add_component_unchecked, clear")
                .sparse(),
            Task::RandomGet(count) => race::random_get::<Self>(populated(count), |world, ids| {
                let positions = world.borrow::<View<Position>>().unwrap();
                ids.iter().map(|&id| u64::from(positions.get(id).unwrap().0.x.to_bits())).sum()
            })
            .by("View::get"),
            Task::Changed { count, scattered } => changed(count, scattered),
            Task::Schedule => {
                return vec![schedule(false).by("Workload, serial"), schedule(true).by("Workload, threads on")];
            }
            Task::ParallelHeavy(count) => race::on::<Self>(populated(count))
                .timed(|world| {
                    world.run(|mut matrices: ViewMut<Matrix>, mut positions: ViewMut<Position>| {
                        (&mut matrices, &mut positions)
                            .par_iter()
                            .for_each(|(matrix, position)| heavy(matrix, position));
                    });
                })
                .by("par_iter"),
        }]
    }

    fn spawn(world: &mut World, index: usize) -> EntityId {
        world.add_entity(entity(index))
    }

    fn spawn_batch(world: &mut World, count: usize) {
        world.bulk_add_entity((0..count).map(entity));
    }

    #[inline]
    fn despawn(world: &mut World, id: EntityId) {
        world.delete_entity(id);
    }

    fn add_counter(world: &mut World, id: EntityId, counter: usize) {
        let adders: [fn(&mut World, EntityId); _] =
            each_counter!(C => |world, id| world.add_component(id, C::default()));
        adders[counter](world, id);
    }

    fn ids(world: &mut World) -> Vec<EntityId> {
        world.run(|positions: View<Position>| positions.iter().with_id().map(|(id, _)| id).collect())
    }

    fn checksum(world: &mut World) -> u64 {
        world.run(|positions: View<Position>, healths: View<Health>, tags: View<Tag>| {
            checksum(positions.iter().with_id().map(|(id, position)| {
                entity_values(position, healths.get(id).ok().map(|health| health.0), tags.contains(id))
            }))
        })
    }
}

fn balls(count: usize) -> Contender {
    type Balls<'a> = (ViewMut<'a, Body>, ViewMut<'a, Move>, ViewMut<'a, Render>);
    fn tick(balls: Balls, gravity: View<Gravity>, changing: View<ColorChange>, fields: View<Field>) {
        let (mut bodies, mut motions, mut renders) = balls;
        (&mut motions, &gravity).iter().for_each(|(motion, _)| fall(motion));
        (&mut bodies, &motions).iter().for_each(|(body, motion)| advance(body, motion));
        let field = *fields.iter().next().unwrap();
        (&mut bodies, &mut motions).iter().for_each(|(body, motion)| bounce(body, motion, field));
        (&mut renders, &changing).iter().for_each(|(render, _)| change_colour(render));
    }

    let mut world = World::new();
    race::spawn_balls!(world.add_entity, count);
    Phases::new(world, |world| {
        world.run(|(bodies, motions, renders): Balls| {
            checksum(
                (&bodies, &motions, &renders).iter().map(|(body, motion, render)| ball_values(body, motion, render)),
            )
        })
    })
    .timed(|world| world.run(tick))
    .by("views, for_each")
}

fn changed(count: usize, scattered: bool) -> Contender {
    let mut world = World::new();
    let ids = world.bulk_add_entity((0..count).map(|_| Goal(Vec3::ZERO))).collect();
    let write = |world: &mut World, id, goal| world.get::<&mut Goal>(id).unwrap().0 = goal;
    race::changed((world, ids), scattered, write, |world, round| {
        world.run(|goals: ViewMut<Goal>| {
            let sum = goals.modified().iter().map(|goal| u64::from(news(goal, round))).sum();
            goals.clear_all_modified();
            sum
        })
    })
    .by("modified")
}

/// With a barrier after each system, no work goes to another thread.
fn schedule(threaded: bool) -> Phases<World> {
    let (mut world, mut workload) = (World::new(), Workload::new("count"));
    each_counter!(C => world.add_entity(C::default()));
    for _ in 0..race::SYSTEMS_PER_COUNTER {
        each_counter!(C => {
            workload = workload.with_system(|mut counters: ViewMut<C>| (&mut counters).iter().for_each(|counter| counter.0 += 1));
            if !threaded {
                workload = workload.with_barrier();
            }
        });
    }
    workload.add_to_world(&world).unwrap();
    Phases::new(world, |world| {
        checksum([each_counter!(C => world.run(|all: View<C>| all.iter().next().unwrap().0 as f32))])
    })
    .timed(|world| world.run_default_workload().unwrap())
}
