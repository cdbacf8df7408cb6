//! Work on so many tables of one entity each.

use std::hint::black_box;

use stoa::prelude::*;

use super::{Digit, Heat, Workload, app, time, time_rollback, time_tick, warm};

pub const WORKLOADS: &[Workload] = &[
    ("make", |size| time(|| tables(size))),
    ("match a new query", |size| {
        let mut app = tables(size);
        time(|| app.world_mut().query::<&Heat>().count())
    }),
    ("iterate", |size| time_tick(tables(size), warm)),
    ("reduce", |size| {
        time_tick(tables(size), |mut heats: Query<&Heat>| {
            black_box(heats.par_reduce(|| 0.0, |sum, heat| *sum += heat.0, |a, b| a + b));
        })
    }),
    ("fused rows", |size| time_tick(tables(size), (|heat: &mut Heat| heat.0 += 1.0, |heat: &mut Heat| heat.0 *= 0.5))),
    ("restore, snapshot", |size| time_rollback(tables(size))),
];

/// Each entity's tags spell its number, so that a table is as wide however many there are.
fn tables(size: usize) -> App {
    let mut app = app();
    let world = app.world_mut();
    for number in 0..size {
        let entity = world.spawn(Heat(0.0));
        [tag::<4>, tag::<3>, tag::<2>, tag::<1>, tag::<0>].iter().for_each(|tag| tag(world, entity, number));
    }
    app
}

fn tag<const PLACE: usize>(world: &mut World, entity: Entity, number: usize) {
    macro_rules! insert_one_of {
        ($($value:literal)*) => {
            match number / 10_usize.pow(PLACE as u32) % 10 {
                $($value => world.insert(entity, Digit::<PLACE, $value>).unwrap(),)*
                _ => unreachable!(),
            }
        };
    }
    insert_one_of!(0 1 2 3 4 5 6 7 8 9);
}
