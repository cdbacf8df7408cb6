//! The figures include the cost of the Rust binding.

use flecs_ecs::prelude::*;
use race::glam::Vec3;
use race::{Contender, EdgeApi, Library, Phases, Task, checksum, each_counter};

// The prelude has a `Field` too.
use crate::components::{Field, *};

pub struct Flecs;

#[derive(Component)]
struct Hit(u32);

#[derive(Component)]
struct Weight(u32);

impl Library for Flecs {
    const NAME: &str = "flecs_ecs";

    type World = World;
    type Id = Entity;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        match task {
            Task::Balls(count) => vec![balls(count)],
            Task::Iterate { tables, rows } => vec![iterate(race::fragmented::<Self>(tables, rows))],
            // Flecs spawns in bulk only from slices. It is spared the time to fill them.
            Task::SpawnBatch(count) => {
                let columns = columns(count);
                vec![race::spawn::<Self>(move |world| spawn_columns(world, &columns)).by("entity_bulk")]
            }
            Task::SpawnSingle(count) => vec![race::spawn_single::<Self>(count).by("entity, set")],
            Task::Despawn(count) => vec![race::despawn_single::<Self>(count).by("destruct")],
            Task::AddRemove(count) | Task::AddRemoveSparse(count) => {
                vec![add_remove(populated(count)), add_remove(sparse::<Health>(count)).sparse()]
            }
            Task::AddRemoveDeferred(count) => vec![
                race::add_remove::<Self>(
                    populated(count),
                    |world, ids| world.defer(|| add_health(world, ids)),
                    |world, ids| world.defer(|| remove_health(world, ids)),
                )
                .by("defer"),
            ],
            Task::QuerySparse { count, percent } => {
                vec![query_some(populated(count), percent), query_some(sparse::<Health>(count), percent).sparse()]
            }
            Task::Trigger { count, aimed } => vec![if aimed { trigger_aimed(count) } else { trigger_global(count) }],
            Task::AddRemoveEdges { count, .. } | Task::WalkEdges { count, .. } => vec![
                edges_by_query(task, populated(count)),
                edges_by_source(task, populated(count)),
                edges_by_query(task, sparse::<Weight>(count)).sparse(),
            ],
            Task::TagByQuery(count) => vec![
                tagging(populated(count)).timed(|world| world.remove_all(Tag::id())).by("add, remove_all"),
                // `remove_all` leaves a sparse tag in place.
                tagging(sparse::<Tag>(count)).timed(untag_each).by("add, remove").sparse(),
            ],
            Task::RandomGet(count) => vec![
                race::random_get::<Self>(populated(count), |world, ids| {
                    ids.iter().map(|&id| u64::from(world.entity_from_id(id).cloned::<&Position>().0.x.to_bits())).sum()
                })
                .by("cloned"),
            ],
            Task::Changed { count, scattered } => vec![changed(count, scattered)],
            Task::Schedule => vec![schedule()],
            Task::ParallelHeavy(count) => {
                let world = populated(count);
                world.set_threads(race::THREADS as i32);
                world.system::<(&mut Matrix, &mut Position)>().par_each(|(matrix, position)| heavy(matrix, position));
                vec![race::on::<Self>(world).timed(|world| _ = world.progress_time(1.0)).by("par_each")]
            }
        }
    }

    #[inline]
    fn spawn(world: &mut World, index: usize) -> Entity {
        let (matrix, position, rotation, velocity) = entity(index);
        world.entity().set(matrix).set(position).set(rotation).set(velocity).id()
    }

    fn spawn_batch(world: &mut World, count: usize) {
        spawn_columns(world, &columns(count));
    }

    #[inline]
    fn despawn(world: &mut World, id: Entity) {
        world.entity_from_id(id).destruct();
    }

    fn add_counter(world: &mut World, id: Entity, counter: usize) {
        let adders: [fn(EntityView); _] = each_counter!(C => |entity| _ = entity.set(C::default()));
        adders[counter](world.entity_from_id(id));
    }

    fn ids(world: &mut World) -> Vec<Entity> {
        let mut ids = Vec::new();
        world.each_entity::<&Position>(|entity, _| ids.push(entity.id()));
        ids
    }

    fn checksum(world: &mut World) -> u64 {
        checksum(Self::ids(world).into_iter().map(|id| {
            let entity = world.entity_from_id(id);
            let health = entity.has(Health::id()).then(|| entity.cloned::<&Health>().0);
            entity_values(&entity.cloned::<&Position>(), health, entity.has(Tag::id()))
        }))
    }
}

fn spawn_columns(world: &World, (matrices, positions, rotations, velocities): &Columns) {
    world.entity_bulk(matrices.len() as u32).set(matrices).set(positions).set(rotations).set(velocities).build();
}

/// A world in which `T` is kept outside of the tables.
fn sparse<T: ComponentId>(count: usize) -> World {
    let world = race::populated::<Flecs>(count);
    world.component::<T>().add_trait::<flecs::DontFragment>();
    world
}

fn balls(count: usize) -> Contender {
    let world = World::new();
    world.entity().set(FIELD);
    for source in race::balls(count) {
        let (body, motion, render) = ball(&source);
        let entity = world.entity().set(body).set(motion).set(render);
        entity.add_if(Gravity::id(), source.gravity).add_if(ColorChange::id(), source.color_change);
    }
    let falling = world.query::<&mut Move>().with(Gravity::id()).set_cached().build();
    let advancing = world.query::<(&mut Body, &Move)>().set_cached().build();
    let fields = world.query::<&Field>().set_cached().build();
    let bouncing = world.query::<(&mut Body, &mut Move)>().set_cached().build();
    let changing = world.query::<&mut Render>().with(ColorChange::id()).set_cached().build();
    Phases::new(world, |world| {
        let mut balls = Vec::new();
        world.each::<(&Body, &Move, &Render)>(|(body, motion, render)| balls.push(ball_values(body, motion, render)));
        checksum(balls)
    })
    .timed(move |_| {
        falling.each(fall);
        advancing.each(|(body, motion)| advance(body, motion));
        let mut field = Field { width: 0.0, height: 0.0 };
        fields.each(|found| field = *found);
        bouncing.each(move |(body, motion)| bounce(body, motion, field));
        changing.each(change_colour);
    })
    .by("cached queries, each")
}

fn iterate(world: World) -> Contender {
    let query = world.query::<(&mut Position, &Velocity)>().set_cached().build();
    race::on::<Flecs>(world)
        .timed(move |_| {
            query.run(|mut table| {
                while table.next() {
                    let (mut positions, velocities) = (table.field_mut::<Position>(0), table.field::<Velocity>(1));
                    let rows = positions.as_mut_slice().iter_mut().zip(velocities.as_slice());
                    rows.for_each(|(position, velocity)| position.0 += velocity.0);
                }
            });
        })
        .by("cached query, slices")
}

fn add_health(world: &World, ids: &[Entity]) {
    ids.iter().for_each(|&id| _ = world.entity_from_id(id).set(HEALTH));
}

fn remove_health(world: &World, ids: &[Entity]) {
    ids.iter().for_each(|&id| _ = world.entity_from_id(id).remove(Health::id()));
}

fn add_remove(world: World) -> Contender {
    race::add_remove::<Flecs>(world, |world, ids| add_health(world, ids), |world, ids| remove_health(world, ids))
        .by("set, remove")
}

fn query_some(world: World, percent: usize) -> Contender {
    let world = race::sprinkled::<Flecs>(world, percent, |world, id| _ = world.entity_from_id(id).set(HEALTH));
    let query = world.query::<(&mut Position, &Health)>().set_cache_kind(QueryCacheKind::Auto).build();
    race::on::<Flecs>(world).timed(move |_| query.each(|(position, health)| position.0.x += health.0)).by("query, each")
}

/// Every event of flecs has an entity, so these all go to one, which holds the sum.
fn trigger_global(count: usize) -> Contender {
    #[derive(Component, Clone)]
    struct Sum(u64);

    let world = race::populated::<Flecs>(count);
    let holder = world.entity().set(Sum(0)).id();
    world.observer::<Hit, &mut Sum>().each_iter(|event, _, sum| sum.0 += u64::from(event.param().0));
    let trigger = move |world: &mut World, _, damage| world.event().add(Sum::id()).entity(holder).emit(&Hit(damage));
    race::trigger::<Flecs>(world, trigger, move |world| world.entity_from_id(holder).cloned::<&Sum>().0).by("emit")
}

fn trigger_aimed(count: usize) -> Contender {
    let world = race::populated::<Flecs>(count);
    world.observer::<Hit, &mut Position>().each_iter(|event, _, position| position.0.x += event.param().0 as f32);
    let trigger = |world: &mut World, id, damage| world.event().add(Position::id()).entity(id).emit(&Hit(damage));
    race::trigger::<Flecs>(world, trigger, Flecs::checksum).by("emit")
}

fn edges(task: Task, world: World, walk: impl Fn(&mut World, &[Entity]) -> u64 + 'static) -> Phases<(World, u64)> {
    let api = EdgeApi {
        add: |world: &mut World, from, to: Entity, weight| _ = world.entity_from_id(from).set_first(Weight(weight), to),
        remove: |world: &mut World, from, to: Entity| _ = world.entity_from_id(from).remove((Weight::id(), to)),
        walk,
    };
    race::edges::<Flecs>(task, world, api)
}

fn edges_by_query(task: Task, world: World) -> Contender {
    let query = world.query::<&(Weight, flecs::Wildcard)>().set_cache_kind(QueryCacheKind::Auto).build();
    let walk = move |_: &mut World, _: &[Entity]| {
        let mut sum = 0;
        query.each(|weight| sum += u64::from(weight.0));
        sum
    };
    edges(task, world, walk).by("pairs, wildcard query")
}

/// With no cached query, which each new table would have to be matched against.
fn edges_by_source(task: Task, world: World) -> Contender {
    let walk = |world: &mut World, ids: &[Entity]| {
        let mut sum = 0;
        for source in ids.iter().map(|&id| world.entity_from_id(id)) {
            source.each_target(Weight::id(), |target| {
                // SAFETY: the entity has this pair, whose data is a `Weight`, and nothing is writing it.
                sum += u64::from(unsafe { &*source.get_first_untyped::<Weight>(target).cast::<Weight>() }.0);
            });
        }
        sum
    };
    edges(task, world, walk).by("pairs, each_target")
}

/// From the last row down, so that no row has to fill a gap.
fn tagging(world: World) -> Phases<World> {
    race::on::<Flecs>(world)
        .timed(|world| Flecs::ids(world).into_iter().rev().for_each(|id| _ = world.entity_from_id(id).add(Tag::id())))
}

fn untag_each(world: &mut World) {
    Flecs::ids(world).into_iter().rev().for_each(|id| _ = world.entity_from_id(id).remove(Tag::id()));
}

/// Flecs knows only which tables have changed.
fn changed(count: usize, scattered: bool) -> Contender {
    let world = World::new();
    let query = world.query::<&Goal>().detect_changes().build();
    let ids = world.entity_bulk(count as u32).set(&vec![Goal(Vec3::ZERO); count]).build();
    let write = |world: &mut World, id: Entity, goal| _ = world.entity_from_id(id).set(Goal(goal));
    race::changed((world, ids), scattered, write, move |_, round| {
        let mut sum = 0;
        query.run(|mut table| {
            while table.next() {
                if table.is_changed() {
                    let goals = table.field::<Goal>(0);
                    sum += goals.as_slice().iter().map(|goal| u64::from(news(goal, round))).sum::<u64>();
                }
            }
        });
        sum
    })
    .by("detect_changes, whole tables")
}

/// Flecs shares out the rows of a system and never the systems, so threads could only slow this down.
fn schedule() -> Contender {
    let world = World::new();
    each_counter!(C => _ = world.entity().set(C::default()));
    for _ in 0..race::SYSTEMS_PER_COUNTER {
        each_counter!(C => _ = world.system::<&mut C>().each(|counter| counter.0 += 1));
    }
    Phases::new(world, |world| {
        checksum([each_counter!(C => {
            let mut count = 0;
            world.each::<&C>(|counter| count = counter.0);
            count as f32
        })])
    })
    .timed(|world| _ = world.progress_time(1.0))
    .by("pipeline, serial")
}
