use legion::systems::CommandBuffer;
use legion::{Entity, IntoQuery, IntoSoa, Resources, Schedule, SystemBuilder, World, component, maybe_changed};
use race::glam::Vec3;
use race::{Contender, Library, Phases, Task, checksum, each_counter};

use crate::components::*;

pub struct Legion;

impl Library for Legion {
    const NAME: &str = "legion";

    type World = World;
    type Id = Entity;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        match task {
            Task::Balls(count) => vec![balls(count)],
            Task::Iterate { tables, rows } => iterate(|| race::on::<Self>(race::fragmented::<Self>(tables, rows))),
            Task::SpawnBatch(count) => vec![
                race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("extend"),
                race::spawn::<Self>(move |world| _ = world.extend(columns(count).into_soa())).by("extend, into_soa"),
            ],
            Task::SpawnSingle(count) => vec![race::spawn_single::<Self>(count).by("push")],
            Task::Despawn(count) => vec![race::despawn_single::<Self>(count).by("remove")],
            Task::AddRemove(count) | Task::AddRemoveSparse(count) => vec![
                race::add_remove::<Self>(
                    populated(count),
                    |world, ids| ids.iter().for_each(|&id| world.entry(id).unwrap().add_component(HEALTH)),
                    |world, ids| ids.iter().for_each(|&id| world.entry(id).unwrap().remove_component::<Health>()),
                )
                .by("add_component, remove_component"),
            ],
            Task::AddRemoveDeferred(count) => {
                let world = populated(count);
                let add = deferred(CommandBuffer::new(&world), |commands, id| commands.add_component(id, HEALTH));
                let remove = deferred(CommandBuffer::new(&world), CommandBuffer::remove_component::<Health>);
                vec![race::add_remove::<Self>(world, add, remove).by("CommandBuffer")]
            }
            // From the last row down, so that no row has to fill a gap.
            Task::TagByQuery(count) => vec![
                race::on::<Self>(populated(count))
                    .timed(|world| {
                        Self::ids(world).into_iter().rev().for_each(|id| world.entry(id).unwrap().add_component(Tag));
                    })
                    .timed(|world| {
                        let ids = Self::ids(world).into_iter().rev();
                        ids.for_each(|id| world.entry(id).unwrap().remove_component::<Tag>());
                    })
                    .by("add_component, remove_component"),
            ],
            Task::RandomGet(count) => {
                let mut positions = <&Position>::query();
                let read = move |world: &mut World, ids: &[Entity]| {
                    ids.iter().map(|&id| u64::from(positions.get(world, id).unwrap().0.x.to_bits())).sum()
                };
                vec![race::random_get::<Self>(populated(count), read).by("Query::get")]
            }
            Task::QuerySparse { count, percent } => {
                let give = |world: &mut World, id| world.entry(id).unwrap().add_component(HEALTH);
                let mut query = <(&mut Position, &Health)>::query();
                let step =
                    move |world: &mut World| query.for_each_mut(world, |(position, health)| position.0.x += health.0);
                vec![
                    race::on::<Self>(race::sprinkled::<Self>(populated(count), percent, give))
                        .timed(step)
                        .by("for_each_mut"),
                ]
            }
            Task::Trigger { .. } | Task::AddRemoveEdges { .. } | Task::WalkEdges { .. } => vec![],
            Task::Changed { count, scattered } => vec![changed(count, scattered)],
            Task::Schedule => vec![schedule(false).by("Schedule, serial"), schedule(true).by("Schedule, threads on")],
            Task::ParallelHeavy(count) => {
                let mut query = <(&mut Matrix, &mut Position)>::query();
                let step = move |world: &mut World| {
                    query.par_for_each_mut(world, |(matrix, position)| heavy(matrix, position));
                };
                vec![race::on::<Self>(populated(count)).timed(step).by("par_for_each_mut")]
            }
        }
    }

    #[inline]
    fn spawn(world: &mut World, index: usize) -> Entity {
        world.push(entity(index))
    }

    fn spawn_batch(world: &mut World, count: usize) {
        world.extend((0..count).map(entity));
    }

    #[inline]
    fn despawn(world: &mut World, id: Entity) {
        world.remove(id);
    }

    fn add_counter(world: &mut World, id: Entity, counter: usize) {
        let adders: [fn(&mut World, Entity); _] =
            each_counter!(C => |world, id| world.entry(id).unwrap().add_component(C::default()));
        adders[counter](world, id);
    }

    fn ids(world: &mut World) -> Vec<Entity> {
        Entity::query().filter(component::<Position>()).iter(world).copied().collect()
    }

    fn checksum(world: &mut World) -> u64 {
        let mut query = <(&Position, Option<&Health>, Option<&Tag>)>::query();
        let rows = query.iter(world);
        checksum(rows.map(|(position, health, tag)| entity_values(position, health.map(|h| h.0), tag.is_some())))
    }
}

fn balls(count: usize) -> Contender {
    let mut world = World::default();
    race::spawn_balls!(world.push, count);
    let mut falling = <&mut Move>::query().filter(component::<Gravity>());
    let mut advancing = <(&mut Body, &Move)>::query();
    let mut fields = <&Field>::query();
    let mut bouncing = <(&mut Body, &mut Move)>::query();
    let mut changing = <&mut Render>::query().filter(component::<ColorChange>());
    Phases::new(world, |world| {
        let mut balls = <(&Body, &Move, &Render)>::query();
        checksum(balls.iter(world).map(|(body, motion, render)| ball_values(body, motion, render)))
    })
    .timed(move |world| {
        for chunk in falling.iter_chunks_mut(world) {
            chunk.into_components().iter_mut().for_each(fall);
        }
        for (bodies, motions) in advancing.iter_chunks_mut(world).map(|chunk| chunk.into_components()) {
            bodies.iter_mut().zip(motions).for_each(|(body, motion)| advance(body, motion));
        }
        let field = *fields.iter(world).next().unwrap();
        for (bodies, motions) in bouncing.iter_chunks_mut(world).map(|chunk| chunk.into_components()) {
            bodies.iter_mut().zip(motions).for_each(|(body, motion)| bounce(body, motion, field));
        }
        for chunk in changing.iter_chunks_mut(world) {
            chunk.into_components().iter_mut().for_each(change_colour);
        }
    })
    .by("iter_chunks_mut")
}

fn iterate(phases: impl Fn() -> Phases<World>) -> Vec<Contender> {
    let [mut by_row, mut by_chunk] = [(); 2].map(|()| <(&mut Position, &Velocity)>::query());
    vec![
        phases()
            .timed(move |world| {
                for (position, velocity) in by_row.iter_mut(world) {
                    position.0 += velocity.0;
                }
            })
            .by("for"),
        phases()
            .timed(move |world| {
                for (positions, velocities) in by_chunk.iter_chunks_mut(world).map(|chunk| chunk.into_components()) {
                    positions.iter_mut().zip(velocities).for_each(|(position, velocity)| position.0 += velocity.0);
                }
            })
            .by("iter_chunks_mut"),
    ]
}

fn deferred(
    mut commands: CommandBuffer,
    record: impl Fn(&mut CommandBuffer, Entity),
) -> impl FnMut(&mut World, &[Entity]) {
    let mut resources = Resources::default();
    move |world, ids| {
        ids.iter().for_each(|&id| record(&mut commands, id));
        commands.flush(world, &mut resources);
    }
}

/// Legion knows only which tables have changed.
fn changed(count: usize, scattered: bool) -> Contender {
    let mut world = World::default();
    let ids = world.extend((0..count).map(|_| (Goal(Vec3::ZERO),))).to_vec();
    let mut query = <&Goal>::query().filter(maybe_changed::<Goal>());
    let write = |world: &mut World, id, goal| world.entry(id).unwrap().get_component_mut::<Goal>().unwrap().0 = goal;
    race::changed((world, ids), scattered, write, move |world, round| {
        let goals = query.iter_chunks(world).flat_map(|chunk| chunk.into_components());
        goals.map(|goal| u64::from(news(goal, round))).sum()
    })
    .by("maybe_changed, whole tables")
}

fn schedule(threaded: bool) -> Phases<World> {
    let (mut world, mut resources, mut builder) = (World::default(), Resources::default(), Schedule::builder());
    each_counter!(C => world.push((C::default(),)));
    for _ in 0..race::SYSTEMS_PER_COUNTER {
        each_counter!(C => {
            let system = SystemBuilder::new("count").with_query(<&mut C>::query());
            let system = system.build(|_, world, (), counters| counters.for_each_mut(world, |counter| counter.0 += 1));
            if threaded { builder.add_system(system) } else { builder.add_thread_local(system) };
        });
    }
    let mut schedule = builder.build();
    Phases::new(world, |world| checksum([each_counter!(C => <&C>::query().iter(world).next().unwrap().0 as f32)]))
        .timed(move |world| schedule.execute(world, &mut resources))
}
