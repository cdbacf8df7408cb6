//! Flocking, Schelling and wolves on krABMaga, on one thread and to the same rules as Stoa's examples.
//!
//! `cargo run --release`. Each line has the mean time of a run after its set-up, and statistics to hold against those
//! that `cargo bench --bench crowds` prints.

mod flocking;
mod schelling;
mod wolves;

use std::time::{Duration, Instant};

use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::Rng;
use krabmaga::rand_pcg::Pcg64Mcg;

const SEEDS: u64 = 30;

fn main() {
    flocking::run();
    schelling::run();
    wolves::run();
}

/// Plays a model from each seed. Returns the mean time of a run, and the mean over all ticks of what `measure` gives.
fn play<S: State>(ticks: u32, new: impl Fn(u64) -> S, measure: impl Fn(&S) -> [f64; 2]) -> (Duration, [f64; 2]) {
    let (mut time, mut sums) = (Duration::ZERO, [0.0; 2]);
    for seed in 0..SEEDS {
        let (mut state, mut schedule) = (new(seed), Schedule::new());
        state.init(&mut schedule);
        for _ in 0..ticks {
            if schedule.events.is_empty() {
                break;
            }
            let start = Instant::now();
            schedule.step(&mut state);
            time += start.elapsed();
            sums.iter_mut().zip(measure(&state)).for_each(|(sum, value)| *sum += value);
        }
    }
    (time / SEEDS as u32, sums.map(|sum| sum / (SEEDS as f64 * f64::from(ticks))))
}

/// A new random order of activation, which the schedule has no call for. Negative orderings stay ahead of the others.
fn shuffle(schedule: &mut Schedule, rng: &mut Pcg64Mcg) {
    for (_, priority) in schedule.events.iter_mut() {
        priority.ordering = priority.ordering & i32::MIN | rng.random::<i32>() & i32::MAX;
    }
}

fn model<S: State>(state: &mut dyn State) -> &mut S {
    state.as_any_mut().downcast_mut().expect("an agent is scheduled in its own model")
}

/// The methods of `State` that are the same for every model.
macro_rules! state_methods {
    () => {
        fn as_any(&self) -> &dyn std::any::Any {
            self
        }

        fn as_any_mut(&mut self) -> &mut dyn std::any::Any {
            self
        }

        fn as_state(&self) -> &dyn State {
            self
        }

        fn as_state_mut(&mut self) -> &mut dyn State {
            self
        }

        fn reset(&mut self) {}
    };
}
use state_methods;
