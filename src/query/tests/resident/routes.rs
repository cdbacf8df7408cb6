//! Every way for the CPU to reach a row: what it sees, what it fetches, and what it leaves if the device is lost.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;
use crate::schedule::panic_message;
use crate::{DynamicQuery, Inherited, Up};

struct Route {
    name: &'static str,
    /// How many blocks of lanes it fetches from a world that has just taken a step, and in how many round trips.
    fetches: (usize, usize),
    /// It is given some living balls, and returns what it saw.
    run: fn(&mut App, &[Entity]) -> u64,
}

/// The lanes of a ball that a step writes.
const LANES: usize = 4;

macro_rules! routes {
    ($($name:literal, $fetches:expr, |$app:ident, $world:ident, $balls:ident| $run:expr;)*) => {
        #[allow(unused_variables)]
        const ROUTES: &[Route] = &[$(Route {
            name: $name,
            fetches: $fetches,
            run: |$app, $balls| {
                let $world = $app.world_mut();
                crate::Digest::of(&$run)
            },
        }),*];
    };
}

fn sum(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().fold(0, u32::wrapping_add)
}

/// Runs a system once, with its commands.
fn once<M>(world: &mut World, system: impl crate::SystemFunction<(), (), M>) {
    world.run_system_once(system).unwrap();
}

routes! {
    "count", (0, 0), |app, world, balls| {
        let query = world.query::<(&mut Body, &Health)>();
        (query.count(), query.is_empty(), query.contains(balls[1]), query.iter().count())
    };
    "ids", (0, 0), |app, world, balls| world.query::<(Entity, Has<Body>)>().iter().count();
    "changed ids", (0, 0), |app, world, balls| world.query_filtered::<Entity, Changed<Body>>().iter().count();
    "an idle query", (0, 0), |app, world, balls| once(world, |mut idle: Query<(&Body, &mut Health)>| _ = idle.iter_mut());
    "for_each", (BLOCKS, 1), |app, world, balls| world.query::<&mut Body>().for_each(|mut body| body.size ^= body.x);
    "lanes", (BLOCKS, 1), |app, world, balls| world.query::<&mut Age>().for_each_lanes(|ages| ages[0].0 += 1);
    "par_for_each", (2 * BLOCKS, 1), |app, world, balls| {
        world.query::<(&mut Body, &Age)>().par_for_each(|(mut body, age)| body.x ^= age.0)
    };
    "par_reduce", (BLOCKS, 1), |app, world, balls| {
        world.query::<&Age>().par_reduce(|| 0, |all, age| *all ^= age.0, |a, b| a ^ b)
    };
    "iter", (BLOCKS, 2), |app, world, balls| sum(world.query::<Option<&Health>>().iter().flatten().map(|it| it.points));
    "iter_mut", (BLOCKS, 2), |app, world, balls| world.query::<&mut Body>().into_iter().for_each(|mut it| it.x /= 2);
    "the first few items", (1, 1), |app, world, balls| sum(world.query::<&Age>().iter().take(9).map(|age| age.0));
    "counting the other items", (1, 1), |app, world, balls| world.query::<&Age>().iter().skip(9).count();
    "iter_staggered", (BLOCKS, 1), |app, world, balls| {
        let turn = world.resource::<Time>().stagger(3);
        world.query::<&mut Age>().iter_staggered(turn).for_each(|mut age| age.0 += 1)
    };
    "a sparse filter", (1, 1), |app, world, balls| {
        world.insert(balls[1], Picked).unwrap();
        world.query_filtered::<&mut Body, With<Picked>>().for_each(|mut body| body.x /= 3);
        sum(world.query_filtered::<&Body, With<Picked>>().iter_combinations().map(|[body]| body.x))
    };
    "an ancestor", (1, 1), |app, world, balls| {
        world.spawn(ChildOf(balls[1]));
        sum(world.query_filtered::<Up<Age>, Without<Age>>().iter().map(|age| age.0))
    };
    "inherited", (BLOCKS, 2), |app, world, balls| sum(world.query::<Inherited<Age>>().iter().map(|age| age.0));
    "get", (1, 1), |app, world, balls| world.query::<&Body>().get(balls[1]).ok().map(|body| body.x);
    "get_mut", (1, 1), |app, world, balls| world.query::<&mut Age>().get_mut(balls[1]).ok().map(|mut age| age.0 += 1);
    "get_many_mut", (2, 2), |app, world, balls| {
        let mut ages = world.query::<&mut Age>();
        ages.get_many_mut([balls[0], balls[2]]).ok().map(|[mut a, mut b]| std::mem::swap(&mut a.0, &mut b.0))
    };
    "iter_many", (3, 3), |app, world, balls| sum(world.query::<&Age>().iter_many(balls).flatten().map(|age| age.0));
    "single", (1, 1), |app, world, balls| {
        world.insert(balls[1], Picked).unwrap();
        world.query_filtered::<&Age, With<Picked>>().single().ok().map(|age| age.0)
    };
    "World::get", (1, 1), |app, world, balls| world.get::<Health>(balls[1]).map(|it| (it.points, it.is_odd));
    "World::get_mut", (1, 1), |app, world, balls| world.get_mut::<Body>(balls[1]).map(|mut body| body.size = body.x);
    "EntityMut", (1, 1), |app, world, balls| {
        world.entity_mut(balls[1]).unwrap().get::<&mut Age>().ok().map(|mut age| age.0 += 1)
    };
    "reflect", (1, 1), |app, world, balls| {
        let ty = world.register_type::<Body>();
        format!("{:?}", world.reflect(balls[1], ty))
    };
    "set_field", (1, 1), |app, world, balls| {
        let ty = world.register_type::<Body>();
        world.set_field(balls[1], ty, "size", 3).is_ok()
    };
    "a dynamic query", (0, 0), |app, world, balls| {
        let ty = world.register_type::<Body>();
        DynamicQuery::new().with(ty).iter(world).count()
    };
    "a layer's lane", (BLOCKS, 1), |app, world, balls| {
        let column = crate::field!(Body, x).in_table(world, world.locate(balls[1]).unwrap().table);
        column.map(|column| sum(column.as_slice().unwrap().iter().copied()))
    };
    "a layer's unwritten lane", (0, 0), |app, world, balls| {
        let column = crate::field!(Body, size).in_table(world, world.locate(balls[1]).unwrap().table);
        column.map(|column| sum(column.as_slice().unwrap().iter().copied()))
    };
    "a layer's values", (BLOCKS, 1), |app, world, balls| {
        let at = world.locate(balls[1]).unwrap();
        crate::field!(Health, points).in_table(world, at.table).map(|column| sum(column.values(0..at.row())))
    };
    "spawn", (0, 0), |app, world, balls| world.spawn(ball(9));
    "spawn by an edit", (0, 0), |app, world, balls| world.spawn((ball(9), Picked));
    "growth", (0, 0), |app, world, balls| world.spawn_batch((0..BLOCK_ROWS + 3).map(ball)).len();
    "shrink_to_fit", (0, 0), |app, world, balls| world.shrink_to_fit();
    "despawn", (2 * LANES, 1), |app, world, balls| world.despawn(balls[1]).is_ok();
    "despawn_batch", ((BLOCKS - 1) * LANES, 1), |app, world, balls| world.despawn_batch(balls[1..].to_vec());
    "despawning the last rows", (0, 0), |app, world, balls| {
        let table = world.locate(balls[1]).unwrap().table;
        let last = Vec::from_iter(world.tables()[table].entities().iter().rev().take(200).copied());
        world.despawn_batch(last)
    };
    "replace", (1, 1), |app, world, balls| world.insert(balls[1], Age(1)).is_ok();
    "replace by an edit", (1, 1), |app, world, balls| world.insert(balls[1], (Age(1), Picked)).is_ok();
    "insert", (2 * LANES, 1), |app, world, balls| world.insert(balls[1], (Tag, Age(2))).is_ok();
    "remove", (2 * LANES, 2), |app, world, balls| world.remove::<Age>(balls[1]).ok().map(|age| age.0);
    "take", (2 * LANES, 1), |app, world, balls| world.take::<(Age, Body)>(balls[1]).ok().map(|(a, b)| (a.0, b.x));
    "a run of commands", (2 * LANES, 1), |app, world, balls| {
        let run = Vec::from_iter(world.query_filtered::<Entity, Without<Tag>>().iter().take(20));
        once(world, move |mut commands: Commands| run.iter().for_each(|&ball| commands.insert(ball, Tag)))
    };
    "insert_all", (BLOCKS * LANES, 1), |app, world, balls| world.insert_all::<With<Body>>(Tag).is_ok();
    "remove_all of a tag", (0, 0), |app, world, balls| world.remove_all::<Tag, ()>();
    "remove_all", (BLOCKS * (LANES - 1), 1), |app, world, balls| world.remove_all::<Glow, Without<Tag>>();
    "sort", (BLOCKS * LANES, 2), |app, world, balls| world.sort_by_key::<&Age, _>(|age| age.0 / 1000 % 2);
    "clone", (LANES, LANES), |app, world, balls| world.clone_entity(balls[1]).ok();
    "checksum", (BLOCKS * (LANES - 1), 1), |app, world, balls| world.checksum();
    "snapshot", (BLOCKS * (LANES - 1), 1), |app, world, balls| app.snapshot().unwrap().checksum();
}

impl Side {
    /// Three balls, which are in the first three blocks at the start.
    fn some_balls(&self) -> [Entity; 3] {
        [5, BLOCK_ROWS + 5, 2 * BLOCK_ROWS + 5].map(|row| self.balls[row])
    }

    fn take(&mut self, route: &Route) -> u64 {
        let balls = self.some_balls();
        (route.run)(&mut self.app, &balls)
    }
}

#[test]
fn each_route_sees_the_newest_values_and_fetches_only_what_it_needs() {
    let mut wrong = Vec::new();
    for route in ROUTES {
        let [mut resident, mut plain] = sides(ROWS);
        assert_eq!(resident.take(route), plain.take(route), "{}", route.name);
        let traffic = resident.device().take_traffic();
        if (traffic.blocks_down, traffic.round_trips) != route.fetches {
            wrong.push((route.name, traffic));
        }
        [&mut resident, &mut plain].into_iter().for_each(Side::step);
        assert!(resident.rows() == plain.rows(), "after {}", route.name);
    }
    assert_eq!(wrong, []);
}

#[test]
fn on_a_lost_device_each_route_panics_with_the_cause_and_harms_no_row() {
    let [_, mut plain] = sides(ROWS);
    let expected = plain.rows();
    for route in ROUTES {
        let mut resident = Side::new(ROWS, true);
        resident.step();
        resident.device().state().is_lost = true;
        let outcome = catch_unwind(AssertUnwindSafe(|| resident.take(route)));
        assert_eq!(outcome.is_err(), route.fetches != (0, 0), "{}", route.name);
        if let Err(payload) = outcome {
            assert!(panic_message(&*payload).contains("cannot be fetched: the device is lost"), "{}", route.name);
            resident.device().state().is_lost = false;
            let mut rows = resident.rows();
            // These are not what failed: a child that was spawned first, and commands that came later.
            rows.retain(|row| row.1.is_some());
            rows.sort_by_key(|row| row.0);
            assert!(rows == expected, "after {}", route.name);
        }
    }
}

#[test]
fn random_routes_steps_and_restores_agree_with_the_cpu() {
    for seed in 0..4 {
        let mut rng = crate::Random::new(seed).keyed(0);
        let mut sides = sides(2 * BLOCK_ROWS + 20);
        let mut snapshots = sides.each_mut().map(|side| side.app.snapshot().unwrap());
        for _ in 0..120 {
            let (choice, route) = (rng.range(0..20_u32), &ROUTES[rng.range(0..ROUTES.len())]);
            let all = Vec::from_iter(sides[1].world().query_filtered::<Entity, With<Body>>());
            let balls = [(); 3].map(|()| all[rng.range(0..all.len())]);
            let seen = Vec::from_iter(sides.iter_mut().zip(&mut snapshots).map(|(side, snapshot)| {
                match choice {
                    0..8 => side.step(),
                    8 => side.app.snapshot_into(snapshot).unwrap(),
                    9 => side.app.restore(snapshot).unwrap(),
                    _ if all.len() < 400 => _ = side.world().spawn_batch((0..BLOCK_ROWS).map(ball)),
                    _ => return (route.run)(&mut side.app, &balls),
                }
                0
            }));
            assert_eq!(seen[0], seen[1], "seed {seed}: {}", route.name);
        }
        let [resident, plain] = &mut sides;
        assert!(resident.rows() == plain.rows(), "seed {seed}");
    }
}
