//! Runs one program on the CPU and on the GPU, side by side.

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::prelude::*;
use stoa::{KernelStats, KernelTarget, Kernels};

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
pub struct Body {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(soa)]
pub struct Move {
    pub vx: f32,
    pub vy: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Gravity;

#[derive(Component, Clone, Copy)]
pub struct Floor(pub f32);

#[kernel]
pub fn fall(motion: &mut Move, _: With<Gravity>) {
    motion.vy += 0.1;
}

#[kernel]
pub fn advance(body: &mut Body, motion: &Move, time: Res<Time>) {
    body.x += motion.vx * time.delta_secs();
    body.y += motion.vy * time.delta_secs();
}

#[kernel]
pub fn bounce(body: &Body, motion: &mut Move, floor: Single<&Floor>) {
    if body.y > floor.0 {
        motion.vy = -motion.vy.abs() / 1.3;
    }
}

pub fn ball(number: usize) -> (Body, Move) {
    let number = number as f32;
    (Body { x: number, y: number % 7.0 }, Move { vx: 1.0 / (number + 3.0), vy: number % 5.0 })
}

/// Adds the three kernels, a floor, and two tables of `count` balls each.
pub fn balls(app: &mut App, count: usize) {
    app.world_mut().spawn(Floor(4.0));
    app.world_mut().spawn_batch((0..count).map(ball));
    app.world_mut().spawn_batch((0..count).map(|number| (ball(number), Gravity)));
    app.add_systems(FixedUpdate, (fall, advance, bounce).chain());
}

/// How many rows of operands to compare. A real GPU is worth more than the default.
pub fn row_count() -> usize {
    std::env::var("STOA_OP_ROWS").map_or(2048, |count| count.parse().expect("a number of rows"))
}

pub fn stats(app: &App) -> KernelStats {
    app.world().resource::<Kernels>().stats()
}

pub fn target(app: &App) -> KernelTarget {
    app.world().resource::<Kernels>().target()
}

pub fn panic_of<T>(work: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(|| drop(work()))).expect_err("it should panic");
    payload.downcast_ref::<String>().expect("the panic has a message").clone()
}

pub struct Twins {
    pub cpu: App,
    pub gpu: App,
}

impl Twins {
    pub fn new(build: impl Fn(&mut App)) -> Self {
        crate::shaders::listen();
        let mut twins = Self { cpu: App::new(), gpu: App::new() };
        twins.gpu.run_kernels_on(KernelTarget::Gpu);
        twins.each(build);
        twins
    }

    pub fn each<T>(&mut self, mut work: impl FnMut(&mut App) -> T) -> [T; 2] {
        [work(&mut self.cpu), work(&mut self.gpu)]
    }

    pub fn tick(&mut self, count: usize) {
        self.each(|app| (0..count).for_each(|_| app.tick()));
    }

    /// Also checks that `systems` of them did run on the GPU.
    #[track_caller]
    pub fn assert_agree(&self, systems: u32) {
        assert_eq!(stats(&self.gpu).gpu_systems, systems, "so many systems should have run on the GPU");
        assert_eq!(self.gpu.world().checksum(), self.cpu.world().checksum());
    }
}
