//! Work on so many systems.

use std::time::Duration;

use stoa::Systems;
use stoa::prelude::*;

use super::{Digit, Flag, Heat, Workload, app, time, time_tick, warm};

pub const WORKLOADS: &[Workload] = &[
    ("build readers", |size| time_build(|| pairs(size, || (read, read)))),
    ("build readers and writers", |size| time_build(|| pairs(size, || (read, warm)))),
    ("build disjoint writers", |size| time_build(|| pairs(size, || (write::<With<Flag>>, write::<Without<Flag>>)))),
    ("build commands, conditions", |size| time_build(|| pairs(size, || (spawn, (read, read).chain().run_if(|| true))))),
    ("build flushes", |size| time_build(|| pairs(size, || (spawn, read).chain()))),
    ("build one chain", |size| time_build(|| pairs(size, || (read, read).chain()).chain())),
    ("build two chained groups", |size| time_build(|| [(); 2].map(|()| vec![read; size / 2]).to_vec().chain())),
    ("build one group after another", |size| {
        time_build(|| (vec![read; size / 2], vec![spawn; size / 2].after(vec![read; size / 2])))
    }),
    ("tick", |size| time_tick(app(), pairs(size, || (warm, spawn)))),
];

/// There are only as many as have been compiled.
pub const DISTINCT: &[Workload] = &[("build writers", |size| {
    let writers = [tens::<0>, tens::<1>, tens::<2>, tens::<3>].into_iter().flat_map(|hundred| hundred());
    time_build(|| Vec::from_iter(writers.take(size)))
})];

fn read(_: Query<&Heat>, _: Res<Time>) {}

fn write<F: stoa::QueryFilter>(_: Query<&mut Heat, F>) {}

fn spawn(_: Commands) {}

fn pairs<S>(size: usize, pair: fn() -> S) -> Vec<S> {
    (0..size / 2).map(|_| pair()).collect()
}

/// Adding the systems, and the first tick, which orders them and plans who waits for whom.
fn time_build<S: IntoSystems<M>, M>(systems: impl FnOnce() -> S) -> Duration {
    let (mut app, systems) = (app(), systems());
    time(|| app.add_systems(FixedUpdate, systems).tick())
}

macro_rules! for_each_digit {
    ($digit:ident => $each:expr) => {
        for_each_digit!($digit => $each, 0 1 2 3 4 5 6 7 8 9)
    };
    ($digit:ident => $each:expr, $($value:literal)*) => {
        [$({
            const $digit: usize = $value;
            $each
        }),*]
    };
}

fn tens<const HUNDRED: usize>() -> Vec<Systems> {
    for_each_digit!(TEN => ones::<HUNDRED, TEN>()).into_iter().flatten().collect()
}

fn ones<const HUNDRED: usize, const TEN: usize>() -> [Systems; 10] {
    type Number<const A: usize, const B: usize, const C: usize> =
        (With<Digit<2, A>>, With<Digit<1, B>>, With<Digit<0, C>>);
    for_each_digit!(ONE => write::<Number<HUNDRED, TEN, ONE>>.into_systems())
}
