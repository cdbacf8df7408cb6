//! Schelling's model for 20 ticks, after its set-up.
//!
//! Each run has a new seed. One run is so short that a CPU would learn its branches by heart if it were repeated.

mod keyed;
#[path = "../../../examples/schelling/model.rs"]
mod model;
mod plain;

use std::time::Duration;

use model::{Schelling, Unhappy};
use stoa::prelude::*;

use crate::agreement::assert_agree;
use crate::{compare, median, one_thread, print_each, timed};

const TICKS: usize = 20;

/// The time, and how many were unhappy after the first tick and after each on average.
type Outcome = (Duration, [f64; 2]);

pub fn run() {
    for (size, model) in [("small", Schelling::SMALL), ("large", Schelling::LARGE)] {
        let versions: [(_, _, Version, Version); 3] = [
            ("", 0.77, plain::run::<true>, ours),
            (", against cell by cell", 0.77, plain::run::<false>, ours),
            (" by key", 1.0 / 3.0, keyed::by_hand, keyed::ours),
        ];
        for (form, target, plain, ours) in versions {
            let from_each_seed = |version: Version| {
                let mut times = (0..).map(move |seed| version(model, seed).0);
                move || times.next().unwrap()
            };
            compare(&format!("schelling{form}, {size}"), target, from_each_seed(plain), from_each_seed(ours));
            let names = ["unhappy after a tick", "mean unhappy"];
            assert_agree(names, |seed| plain(model, seed).1, |seed| ours(model, seed).1);
        }
    }
}

/// The large model, at its density.
pub fn scaling() {
    for side in [100, 316, 1000] {
        let model = Schelling { side, agents: side.pow(2) as usize * 4 / 5, ..Schelling::LARGE };
        let runs = |version: Version| Vec::from_iter((0..5).map(|seed| version(model, seed)));
        let [by_hand, ours] = [plain::run::<true>, ours].map(|version| {
            // Those who are unhappy after one tick take a step in the next.
            let steps = |mean_unhappy: f64| 1.0 + mean_unhappy * TICKS as f64 / model.agents as f64;
            median(runs(version).into_iter().map(|(time, [_, mean])| time.div_f64(steps(mean))).collect())
        });
        print_each(&format!("{} of Schelling's agents", model.agents), model.agents, by_hand, ours);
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
