//! Wolves, sheep and grass for 100 ticks, after the set-up.
//!
//! How many animals live differs from run to run, so each time is scaled to the same number of their steps. Each
//! time is of new seeds, since a CPU would learn the branches of a short run by heart.

mod indexed;
#[path = "../../../examples/wolves/model.rs"]
mod model;
mod plain;

use std::time::Duration;

use model::{Sheep, Wolf, Wolves};
use stoa::prelude::*;

use crate::agreement::assert_agree;
use crate::{compare, median, one_thread, print_each, timed};

const TICKS: usize = 100;

/// The time, and the mean numbers of sheep and of wolves.
type Outcome = (Duration, [f64; 2]);

type Version = fn(Wolves, u64) -> Outcome;

pub fn run() {
    for (size, model, seeds) in [("small", Wolves::SMALL, 20), ("large", Wolves::LARGE, 4)] {
        let total = |version: Version, round: u64| {
            let runs = (0..seeds).map(|seed| version(model, round * seeds + seed));
            runs.fold((Duration::ZERO, 0.0), |sum, (time, [sheep, wolves])| (sum.0 + time, sum.1 + sheep + wolves))
        };
        let (_, usual) = total(plain::run::<false>, 0);
        println!("    steps of an animal in a run: {:.0}", usual * TICKS as f64 / seeds as f64);
        let from_each_seed = |version: Version| {
            let rounds = (0..).map(move |round| total(version, round));
            let mut times = rounds.map(move |(time, animals)| time.mul_f64(usual / animals / seeds as f64));
            move || times.next().unwrap()
        };
        let versions: [(_, _, Version, Version); 4] = [
            ("", 0.67, plain::run::<true>, ours),
            (", against cell by cell", 0.67, plain::run::<false>, ours),
            (" by key", 1.0 / 3.0, plain::run::<false>, indexed::by_key),
            (" by SpatialGrid", 1.0 / 3.0, plain::run::<false>, indexed::by_grid),
        ];
        for (form, target, plain, ours) in versions {
            compare(&format!("wolves{form}, {size}"), target, from_each_seed(plain), from_each_seed(ours));
            assert_agree(["mean sheep", "mean wolves"], |seed| plain(model, seed).1, |seed| ours(model, seed).1);
        }
    }
}

/// The large model, at its density.
pub fn scaling() {
    for side in [100_u32, 316, 1000] {
        let cells = side.pow(2) as usize;
        let model = Wolves { side, sheep: cells / 10, wolves: cells / 20, ..Wolves::LARGE };
        let animals = model.sheep + model.wolves;
        let [by_hand, ours] = [plain::run::<true>, ours].map(|version: Version| {
            let runs = (0..3).map(|seed| version(model, seed));
            let as_if_steady = |(time, [sheep, wolves]): Outcome| time.mul_f64(animals as f64 / (sheep + wolves));
            median(runs.map(as_if_steady).collect()) / TICKS as u32
        });
        print_each(&format!("{animals} wolves and sheep"), animals, by_hand, ours);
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
