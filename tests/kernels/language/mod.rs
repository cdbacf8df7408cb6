//! The subset of Rust that kernels have. Each test is a kernel, whose results on the GPU must be those on the CPU.

mod calls;
mod control;
mod data;
mod faults;
mod late_refusals;
mod operators;
mod refusals;
mod rustc;

use std::panic::{AssertUnwindSafe, catch_unwind};

use stoa::KernelTarget;
use stoa::prelude::*;

use crate::ops::words;
use crate::rig::{Twins, stats};

#[derive(Resource, Clone, Copy)]
pub struct Gain(pub f32);

/// An index, or -1 for none.
#[derive(Resource, Clone, Copy)]
pub struct Choice(pub i32);

/// What a kernel is given. `i` and `u` are small, so that they can bound loops.
#[derive(Component, Clone, Copy, Debug)]
#[component(soa)]
pub struct Input {
    pub x: f32,
    pub y: f32,
    pub i: i32,
    pub u: u32,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
pub struct Output {
    pub x: f32,
    pub y: f32,
    pub i: i32,
    pub u: u32,
}

#[kernel]
impl Output {
    /// Adds to a hash that depends on the order of the steps.
    pub fn trace(&mut self, step: u32) {
        self.u = self.u.wrapping_mul(31).wrapping_add(step + 1);
    }
}

/// Small integers in all combinations. The floats are pairs of chosen ones, and then those that operations are given.
fn inputs() -> impl Iterator<Item = Input> {
    let floats = [0.0, -0.0, 0.3, -1.5, 1.0, 2.7, -7.1, 4.0, 1e-39, -3e-42, 1e30, f32::INFINITY, 123.456];
    let chosen = (0..17 * 19 * 3).map(move |row| [floats[row % 13], floats[row / 13 % 13]]);
    let drawn = (0..17 * 19 * 3).map(words::row).map(|row| [row[0][0], row[1][0]].map(f32::from_bits));
    chosen.chain(drawn).zip(0..).map(|([x, y], row)| Input { x, y, i: row as i32 % 19 - 8, u: row % 17 })
}

#[track_caller]
pub fn compare<Marker>(kernel: impl IntoSystems<Marker> + Copy) {
    compare_with(kernel, |_| ());
}

/// Runs two ticks, and compares the bits of each row. Only the bits of a NaN may differ.
#[track_caller]
pub fn compare_with<Marker>(kernel: impl IntoSystems<Marker> + Copy, set_up: impl Fn(&mut App)) {
    let mut twins = Twins::new(|app| {
        app.world_mut().spawn_batch(inputs().map(|input| (input, Output::default())));
        set_up(app.add_systems(FixedUpdate, kernel));
    });
    twins.tick(2);
    assert_eq!(stats(&twins.gpu).gpu_systems, 1, "the kernel should have run on the GPU");

    let bits = |value: f32| if value.is_nan() { u32::MAX } else { value.to_bits() };
    let [cpu, gpu] = twins.each(|app| {
        Vec::from_iter(app.world_mut().query::<&Output>().iter().map(|out| (bits(out.x), bits(out.y), out.i, out.u)))
    });
    assert!(cpu.iter().any(|row| *row != cpu[0]), "the rows should differ, or the kernel shows little");
    let mut inputs = inputs();
    for (cpu, gpu) in cpu.into_iter().zip(gpu) {
        let input = inputs.next();
        assert_eq!(gpu, cpu, "for {input:?}");
    }
}

/// What a row with these integers makes a kernel panic with on the GPU, if anything.
pub fn failure<Marker>(kernel: impl IntoSystems<Marker>, i: i32, u: u32) -> Option<String> {
    crate::shaders::listen();
    let mut app = App::new();
    let row = app.world_mut().spawn((Input { x: 1.0, y: 2.0, i, u }, Output::default()));
    app.insert_resource(Gain(2.0)).insert_resource(Choice(-1));
    app.run_kernels_on(KernelTarget::Gpu).add_systems(FixedUpdate, kernel);
    let payload = catch_unwind(AssertUnwindSafe(|| (app.tick(), app.world().get::<Output>(row).map(drop)))).err()?;
    Some(payload.downcast_ref::<String>().expect("the panic has a message").clone())
}
