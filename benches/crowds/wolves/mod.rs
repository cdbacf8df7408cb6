//! Wolves, sheep and grass for 100 ticks, after the set-up.
//!
//! How many animals live differs from run to run, so each time is scaled to the same number of their steps.

mod indexed;
#[path = "../../../examples/wolves/model.rs"]
mod model;
mod plain;

use std::time::Duration;

use model::{Sheep, Wolf, Wolves};
use stoa::prelude::*;

use crate::agreement::assert_agree;
use crate::{compare, one_thread, timed};

const TICKS: usize = 100;

/// The time, and the mean numbers of sheep and of wolves.
type Outcome = (Duration, [f64; 2]);

type Version = fn(Wolves, u64) -> Outcome;

pub fn run() {
    for (size, model, seeds) in [("small", Wolves::SMALL, 20), ("large", Wolves::LARGE, 4)] {
        let total = |version: Version| {
            let runs = (0..seeds).map(|seed| version(model, seed));
            runs.fold((Duration::ZERO, 0.0), |sum, (time, [sheep, wolves])| (sum.0 + time, sum.1 + sheep + wolves))
        };
        let (_, usual) = total(plain::run);
        let time = |version: Version| {
            let (time, animals) = total(version);
            time.mul_f64(usual / animals / seeds as f64)
        };
        let versions: [(_, _, Version); 3] = [
            ("", 0.67, ours),
            (" by key", 1.0 / 3.0, indexed::by_key),
            (" by SpatialGrid", 1.0 / 3.0, indexed::by_grid),
        ];
        for (form, target, ours) in versions {
            compare(&format!("wolves{form}, {size}"), target, || time(plain::run), || time(ours));
            assert_agree(["mean sheep", "mean wolves"], |seed| plain::run(model, seed).1, |seed| ours(model, seed).1);
        }
    }
}

/// `count` says how many sheep and wolves live.
fn play<S>(state: &mut S, mut tick: impl FnMut(&mut S), count: impl Fn(&mut S) -> [usize; 2]) -> Outcome {
    let (mut time, mut means) = (Duration::ZERO, [0.0; 2]);
    for _ in 0..TICKS {
        time += timed(|| tick(state));
        means.iter_mut().zip(count(state)).for_each(|(mean, count)| *mean += count as f64 / TICKS as f64);
    }
    (time, means)
}

fn play_app<Sheep: Component, Wolf: Component>(app: &mut App) -> Outcome {
    app.step(Duration::ZERO);
    play(app, App::tick, |app| {
        let world = app.world_mut();
        [world.query_filtered::<(), With<Sheep>>().count(), world.query_filtered::<(), With<Wolf>>().count()]
    })
}

fn ours(model: Wolves, seed: u64) -> Outcome {
    play_app::<Sheep, Wolf>(one_thread().insert_resource(Random::new(seed)).add_plugin(model))
}
