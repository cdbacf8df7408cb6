//! What agent-based models are made of: draws, random order and discrete space.

mod draws;
mod keys;
#[path = "../allocations/meter.rs"]
mod meter;
mod model;
mod order;
#[cfg(feature = "serde")]
mod saves;
mod space;

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;

fn rng(seed: u64) -> stoa::Rng {
    Random::new(seed).rng()
}

fn panic_of<R>(action: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(action)).err().expect("it should panic");
    payload.downcast_ref::<&str>().map(|text| text.to_string()).unwrap_or_else(|| *payload.downcast().unwrap())
}

/// Pearson's test of counts against their chances, which a fair source fails about once in a million times.
#[track_caller]
fn assert_fits(counts: &[u32], chances: &[f64]) {
    let total = f64::from(counts.iter().sum::<u32>());
    let misses = counts.iter().zip(chances).map(|(&count, chance)| (f64::from(count) - total * chance, total * chance));
    let statistic: f64 = misses.map(|(miss, expected)| miss * miss / expected).sum();
    let freedom = (counts.len() - 1) as f64;
    assert!(statistic < freedom + 5.0 * (2.0 * freedom).sqrt() + 16.0, "{statistic} for {counts:?}");
}

#[track_caller]
fn assert_uniform(bins: usize, mut draw: impl FnMut() -> usize) {
    let mut counts = vec![0; bins];
    (0..1000 * bins).for_each(|_| counts[draw()] += 1);
    assert_fits(&counts, &vec![1.0 / bins as f64; bins]);
}
