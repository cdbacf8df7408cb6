//! hecs enters each loop in three ways, whichever way Stoa's is written, and its best counts.

use hecs::{Entity, PreparedQuery, World};
use race::{Contender, Phases, checksum};

use crate::components::{DELTA, declare_components, declare_steer, populate};
use crate::rows::Row;

type State = crate::components::State<World, Entity>;

declare_components!();

macro_rules! loops {
    ($query:ty, |$item:pat_param| $body:expr) => {{
        let mut prepared = PreparedQuery::<$query>::new();
        vec![
            contender("for", |State { world, .. }| {
                for $item in world.query_mut::<$query>() {
                    $body
                }
            }),
            contender("for_each", |State { world, .. }| {
                world.query_mut::<$query>().into_iter().for_each(|$item| $body)
            }),
            contender("PreparedQuery, for", move |State { world, .. }| {
                for $item in prepared.query_mut(world) {
                    $body
                }
            }),
        ]
    }};
}

pub fn contenders(row: Row) -> Vec<Contender> {
    match row {
        Row::Get => vec![contender("View::get", get)],
        Row::GetMut => vec![contender("View::get_mut", get_mut)],
        Row::ForMove => loops!((&mut Position, &Velocity), |(position, velocity)| position.0 += velocity.0 * DELTA),
        Row::ForTwoOfTen | Row::EachTwoOfTen => loops!(&mut Stats, |stats| stats.mana += stats.mana_gain),
        Row::EachHelper => loops!((&Position, &mut Velocity), |(position, velocity)| {
            declare_steer!();
            steer(position, velocity);
        }),
    }
}

fn contender(api: &'static str, step: impl FnMut(&mut State) + 'static) -> Contender {
    let mut world = World::new();
    let ids = populate!(world);
    let phases = Phases::new(State { world, ids, sum: 0 }, |State { world, sum, .. }| {
        let rows = world.query_mut::<(&Position, &Velocity, &Stats)>().into_iter();
        *sum ^ checksum(rows.map(|(position, velocity, stats)| values(position, velocity, stats)))
    });
    phases.timed(step).by(api).of("hecs")
}

fn get(State { world, ids, sum }: &mut State) {
    let positions = world.view_mut::<&Position>();
    let mut total = 0;
    for &id in ids.iter() {
        let position = positions.get(id).unwrap();
        total += u64::from((position.0.x + position.0.y).to_bits());
    }
    *sum = total;
}

fn get_mut(State { world, ids, .. }: &mut State) {
    let mut stats = world.view_mut::<&mut Stats>();
    for &id in ids.iter() {
        stats.get_mut(id).unwrap().health -= 1.0;
    }
}
