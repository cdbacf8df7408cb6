//! `Neighbors`: on the CPU against brute force, and on the GPU against the CPU.

mod clumps;
mod crowds;
mod pasture;

use stoa::prelude::*;
use stoa::{KernelTarget, Kernels};

fn app_on(target: KernelTarget) -> App {
    let mut app = App::new();
    app.run_kernels_on(target);
    app
}

/// Without this, a fall back to the CPU would pass every comparison.
#[track_caller]
fn assert_ran_on_gpu(app: &App, kernels: usize) {
    assert_eq!(app.world().resource::<Kernels>().stats().gpu_systems as usize, kernels);
}
