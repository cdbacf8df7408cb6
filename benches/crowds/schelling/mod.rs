//! Schelling's model for 20 ticks, after its set-up.

mod keyed;
#[path = "../../../examples/schelling/model.rs"]
mod model;
mod plain;

use std::time::Duration;

use model::{Schelling, Unhappy};
use stoa::prelude::*;

use crate::agreement::assert_agree;
use crate::{compare, one_thread, timed};

const TICKS: usize = 20;

/// The time, and how many were unhappy after the first tick and after each on average.
type Outcome = (Duration, [f64; 2]);

pub fn run() {
    for (size, model) in [("small", Schelling::SMALL), ("large", Schelling::LARGE)] {
        let versions: [(_, _, Version, Version); 2] =
            [("", 0.77, plain::run, ours), (" by key", 1.0 / 3.0, keyed::by_hand, keyed::ours)];
        for (form, target, plain, ours) in versions {
            compare(&format!("schelling{form}, {size}"), target, || plain(model, 0).0, || ours(model, 0).0);
            let names = ["unhappy after a tick", "mean unhappy"];
            assert_agree(names, |seed| plain(model, seed).1, |seed| ours(model, seed).1);
        }
    }
}

type Version = fn(Schelling, u64) -> Outcome;

/// `tick` returns how many are unhappy after it.
fn play(mut tick: impl FnMut() -> usize) -> Outcome {
    let mut unhappy = [0; TICKS];
    let time = timed(|| unhappy.fill_with(&mut tick));
    (time, [unhappy[0] as f64, unhappy.iter().sum::<usize>() as f64 / TICKS as f64])
}

fn play_app(app: &mut App) -> Outcome {
    app.step(Duration::ZERO);
    play(|| {
        app.tick();
        app.world().resource::<Unhappy>().0.len()
    })
}

fn ours(model: Schelling, seed: u64) -> Outcome {
    play_app(one_thread().insert_resource(Random::new(seed)).add_plugin(model))
}
