use race::{Contender, EdgeApi, Library, Phases, Task, checksum, each_counter};
use stoa::prelude::{
    App, Changed, Commands, Component, Entity, EntityEvent, Event, FixedUpdate, Has, IntoSystems, Local, On, Query,
    ResMut, Resource, Single, With, World,
};

race::components!(all: #[derive(Component)], balls: [#[component(soa)]], tracked: [#[component(track)]]);

pub struct Stoa;

#[derive(Component, Clone, Copy)]
#[component(sparse)]
struct SparseHealth(f32);

impl Library for Stoa {
    const NAME: &str = "stoa";

    type World = World;
    type Id = Entity;

    fn contenders(task: Task) -> Vec<Contender> {
        let populated = race::populated::<Self>;
        vec![match task {
            Task::Balls(count) => return vec![fused_balls(count, 1), balls(count, 1)],
            Task::Iterate { tables, rows } => return vec![iterate(tables, rows), iterate_split(tables, rows)],
            Task::SpawnBatch(count) => {
                race::spawn::<Self>(move |world| Self::spawn_batch(world, count)).by("spawn_batch")
            }
            Task::SpawnSingle(count) => race::spawn_single::<Self>(count).by("spawn"),
            Task::Despawn(count) => race::despawn_single::<Self>(count).by("despawn"),
            Task::AddRemove(count) => race::add_remove::<Self>(
                populated(count),
                |world, ids| ids.iter().for_each(|&id| world.insert(id, HEALTH).unwrap()),
                |world, ids| ids.iter().for_each(|&id| _ = world.remove::<Health>(id).unwrap()),
            )
            .by("insert, remove"),
            Task::AddRemoveDeferred(count) => add_remove_deferred(count),
            Task::AddRemoveSparse(count) => race::add_remove::<Self>(
                populated(count),
                |world, ids| ids.iter().for_each(|&id| world.insert(id, SparseHealth(HEALTH.0)).unwrap()),
                |world, ids| ids.iter().for_each(|&id| _ = world.remove::<SparseHealth>(id).unwrap()),
            )
            .by("insert, remove"),
            Task::QuerySparse { count, percent } => query_sparse(count, percent),
            Task::Trigger { count, aimed: false } => trigger_global(count),
            Task::Trigger { count, aimed: true } => trigger_aimed(count),
            Task::AddRemoveEdges { count, .. } | Task::WalkEdges { count, .. } => return edges(task, count),
            Task::TagByQuery(count) => race::on::<Self>(populated(count))
                .timed(|world| world.insert_all::<With<Position>>(Tag).unwrap())
                .timed(|world| world.remove_all::<Tag, ()>())
                .by("insert_all, remove_all"),
            Task::RandomGet(count) => race::random_get::<Self>(populated(count), |world, ids| {
                let positions = world.query::<&Position>();
                ids.iter().map(|&id| u64::from(positions.get(id).unwrap().0.x.to_bits())).sum()
            })
            .by("Query::get"),
            Task::Changed { count, scattered } => changed(count, scattered),
            Task::Schedule => schedule(),
            Task::ParallelHeavy(count) => parallel_heavy(count),
        }]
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
            each_counter!(C => |world, id| world.insert(id, C::default()).unwrap());
        adders[counter](world, id);
    }

    fn ids(world: &mut World) -> Vec<Entity> {
        world.query_filtered::<Entity, With<Position>>().iter().collect()
    }

    fn checksum(world: &mut World) -> u64 {
        let rows = world.query::<(&Position, Option<&Health>, Option<&SparseHealth>, Has<Tag>)>().into_iter();
        checksum(rows.map(|(position, health, sparse_health, tagged)| {
            entity_values(position, health.map(|it| it.0).or(sparse_health.map(|it| it.0)), tagged)
        }))
    }
}

fn app(threads: usize) -> App {
    let mut app = App::new();
    app.threads(threads);
    app
}

/// Stoa pays for its scheduler here, which the peers go without.
pub fn balls(count: usize, threads: usize) -> Contender {
    let systems = (
        |mut balls: Query<&mut Move, With<Gravity>>| balls.for_each(|mut motion| fall(&mut motion)),
        |mut balls: Query<(&mut Body, &Move)>| balls.for_each(|(mut body, motion)| advance(&mut body, &motion)),
        |mut balls: Query<(&mut Body, &mut Move)>, field: Query<&Field>| {
            let field = *field.single().unwrap();
            balls.for_each(move |(mut body, mut motion)| bounce(&mut body, &mut motion, field));
        },
        |mut balls: Query<&mut Render, With<ColorChange>>| balls.for_each(|mut render| change_colour(&mut render)),
    );
    ball_ticks(count, threads, systems.chain()).by("systems, for_each, split")
}

/// The same tick as row systems, which the scheduler fuses, and spreads over the threads if there are several.
pub fn fused_balls(count: usize, threads: usize) -> Contender {
    let systems = (
        |motion: &mut Move, _: With<Gravity>| fall(motion),
        advance,
        |body: &mut Body, motion: &mut Move, field: Single<&Field>| bounce(body, motion, **field),
        |render: &mut Render, _: With<ColorChange>| change_colour(render),
    );
    ball_ticks(count, threads, systems).by("row systems, split")
}

pub fn ball_ticks<M>(count: usize, threads: usize, systems: impl IntoSystems<M>) -> Phases<App> {
    let mut app = app(threads);
    let world = app.add_systems(FixedUpdate, systems).world_mut();
    race::spawn_balls!(world.spawn, count);
    Phases::new(app, |app| {
        let balls = app.world_mut().query::<(&Body, &Move, &Render)>().into_iter();
        checksum(balls.map(|(body, motion, render)| ball_values(&body, &motion, &render)))
    })
    .timed(App::tick)
}

fn iterate(tables: usize, rows: usize) -> Contender {
    race::on::<Stoa>(race::fragmented::<Stoa>(tables, rows))
        .timed(|world| {
            world.query::<(&mut Position, &Velocity)>().for_each(|(mut position, velocity)| position.0 += velocity.0);
        })
        .by("for_each, unsplit")
}

fn iterate_split(tables: usize, rows: usize) -> Contender {
    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Place(f32, f32, f32);

    #[derive(Component, Clone, Copy)]
    #[component(soa)]
    struct Speed(f32, f32, f32);

    let mut world = World::new();
    let split = |(matrix, Position(p), rotation, Velocity(v)): (_, _, _, _)| {
        (matrix, Place(p.x, p.y, p.z), rotation, Speed(v.x, v.y, v.z))
    };
    let ids = world.spawn_batch((0..tables * rows).map(entity).map(split)).to_vec();
    race::fragment::<Stoa>(&mut world, &ids, rows);
    Phases::new(world, |world| {
        let places = world.query::<&Place>().into_iter();
        checksum(places.map(|place| entity_values(&Position(Vec3::new(place.0, place.1, place.2)), None, false)))
    })
    .timed(|world| {
        world.query::<(&mut Place, &Speed)>().for_each(|(mut place, speed)| {
            *place = Place(place.0 + speed.0, place.1 + speed.1, place.2 + speed.2);
        });
    })
    .by("for_each, split")
}

fn add_remove_deferred(count: usize) -> Contender {
    let mut app = app(1);
    let ids = app.world_mut().spawn_batch((0..count).map(entity)).to_vec();
    app.add_systems(FixedUpdate, move |mut commands: Commands, mut added: Local<bool>| {
        if *added {
            ids.iter().for_each(|&id| commands.remove::<Health>(id));
        } else {
            ids.iter().for_each(|&id| commands.insert(id, HEALTH));
        }
        *added = !*added;
    });
    Phases::new(app, |app| Stoa::checksum(app.world_mut())).timed(App::tick).timed(App::tick).by("Commands")
}

fn query_sparse(count: usize, percent: usize) -> Contender {
    let give = |world: &mut World, id| world.insert(id, SparseHealth(HEALTH.0)).unwrap();
    race::on::<Stoa>(race::sprinkled::<Stoa>(race::populated::<Stoa>(count), percent, give))
        .timed(|world| {
            world.query::<(&mut Position, &SparseHealth)>().for_each(|(mut position, health)| position.0.x += health.0);
        })
        .by("for_each")
}

fn trigger_global(count: usize) -> Contender {
    #[derive(Event, Clone)]
    struct Hit(u32);

    #[derive(Resource)]
    struct Sum(u64);

    let mut world = race::populated::<Stoa>(count);
    world.insert_resource(Sum(0));
    world.add_observer(|hit: On<Hit>, mut sum: ResMut<Sum>| sum.0 += u64::from(hit.0));
    race::trigger::<Stoa>(world, |world, _, damage| world.trigger(Hit(damage)), |world| world.resource::<Sum>().0)
        .by("trigger")
}

fn trigger_aimed(count: usize) -> Contender {
    #[derive(EntityEvent, Clone)]
    struct Hit {
        entity: Entity,
        damage: u32,
    }

    let mut world = race::populated::<Stoa>(count);
    world.add_observer(|hit: On<Hit>, mut positions: Query<&mut Position>| {
        positions.get_mut(hit.entity).unwrap().0.x += hit.damage as f32;
    });
    race::trigger::<Stoa>(world, |world, entity, damage| world.trigger(Hit { entity, damage }), Stoa::checksum)
        .by("trigger")
}

fn edges(task: Task, count: usize) -> Vec<Contender> {
    #[derive(stoa::Edge, Clone, Copy)]
    struct Weight(u32);

    let walked_by = |walk: fn(&mut World, &[Entity]) -> u64| {
        let api = EdgeApi {
            add: |world: &mut World, from, to, weight| world.insert_edge(from, to, Weight(weight)).unwrap(),
            remove: |world: &mut World, from, to| _ = world.remove_edge::<Weight>(from, to).unwrap(),
            walk,
        };
        race::edges::<Stoa>(task, race::populated::<Stoa>(count), api)
    };
    let all = walked_by(|world, _| world.edges::<Weight>().iter().map(|(.., weight)| u64::from(weight.0)).sum());
    let by_source = walked_by(|world, ids| {
        let edges = world.edges::<Weight>();
        ids.iter().flat_map(|&id| edges.targets(id)).map(|(_, weight)| u64::from(weight.0)).sum()
    });
    vec![all.by("edges, iter"), by_source.by("edges, targets")]
}

fn changed(count: usize, scattered: bool) -> Contender {
    let mut world = World::new();
    let ids = world.spawn_batch((0..count).map(|_| Goal(Vec3::ZERO))).to_vec();
    let write = |world: &mut World, id, goal| world.get_mut::<Goal>(id).unwrap().0 = goal;
    race::changed((world, ids), scattered, write, |world, round| {
        let mut sum = 0;
        world.query_filtered::<&Goal, Changed<Goal>>().for_each(|goal| sum += u64::from(news(goal, round)));
        sum
    })
    .by("Changed, for_each")
}

fn schedule() -> Contender {
    let mut app = app(race::THREADS);
    each_counter!(C => app.world_mut().spawn(C::default()));
    for _ in 0..race::SYSTEMS_PER_COUNTER {
        each_counter!(C => {
            app.add_systems(FixedUpdate, |mut counters: Query<&mut C>| counters.for_each(|mut counter| counter.0 += 1));
        });
    }
    Phases::new(app, |app| checksum([each_counter!(C => app.world_mut().query::<&C>().single().unwrap().0 as f32)]))
        .timed(App::tick)
        .by("App::tick, threads on")
}

fn parallel_heavy(count: usize) -> Contender {
    let mut app = app(race::THREADS);
    Stoa::spawn_batch(app.world_mut(), count);
    app.add_systems(FixedUpdate, |mut rows: Query<(&mut Matrix, &mut Position)>| {
        rows.par_for_each(|(mut matrix, mut position)| heavy(&mut matrix, &mut position));
    });
    Phases::new(app, |app| Stoa::checksum(app.world_mut())).timed(App::tick).by("par_for_each")
}
