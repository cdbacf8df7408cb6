//! Each function of `math::simd` in a split loop, against the same loop with the usual function.
//!
//! `cargo bench --no-default-features --bench math`. `STOA_SIMD` caps the instruction set.

use std::hint::black_box;
use std::time::Instant;

use stoa::SimdLevel;
use stoa::glam::Vec3;
use stoa::math::{self, simd};
use stoa::prelude::*;

const ROWS: usize = 10_000;
const ROUNDS: usize = 301;

/// A vector field is one lane, so a loop must shuffle its coordinates apart. `x`, `y` and `z` have a lane each.
#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Input {
    x: f32,
    y: f32,
    z: f32,
    flat: Vec2,
    solid: Vec3,
}

#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Output {
    x: f32,
    y: f32,
    z: f32,
    flat: Vec2,
    solid: Vec3,
}

/// Prints a row for each place in the output, with the usual way to compute it from the input and the SIMD way.
macro_rules! compare {
    ($world:ident, $input:ident, $output:ident; $($name:literal, $place:expr => $usual:expr, $simd:expr;)*) => {$(
        report($name, &mut $world, [
            |world| world.query::<(&Input, &mut Output)>().for_each(|($input, mut $output)| $place = $usual),
            |world| world.query::<(&Input, &mut Output)>().for_each(|($input, mut $output)| $place = $simd),
        ]);
    )*};
}

fn main() {
    let mut world = World::new();
    let mut rng = Random::new(1).rng();
    world.spawn_batch((0..ROWS).map(|_| {
        let solid = Vec3::new(rng.range(-10.0..10.0), rng.range(-10.0..10.0), rng.range(0.1..10.0));
        (Input { x: solid.x, y: solid.y, z: solid.z, flat: solid.truncate(), solid }, Output::default())
    }));

    println!("ns a row under {}, the median of {ROUNDS} loops over {ROWS} rows", SimdLevel::current());
    println!("{:<24} {:>7} {:>7} {:>7}", "function", "usual", "simd", "ratio");
    compare! { world, it, out;
        "sin", out.x => math::sin(it.x), simd::sin(it.x);
        "cos", out.x => math::cos(it.x), simd::cos(it.x);
        "sin and cos", (out.x, out.y) => math::sin_cos(it.x), (simd::sin(it.x), simd::cos(it.x));
        "atan2", out.x => math::atan2(it.y, it.x), simd::atan2(it.y, it.x);
        "exp", out.x => math::exp(it.x), simd::exp(it.x);
        "ln", out.x => math::ln(it.z), simd::ln(it.z);
        "rem_floor", out.x => it.x.rem_euclid(it.z), simd::rem_floor(it.x, it.z);
        "length, Vec2", out.x => it.flat.length(), simd::length(it.flat);
        "length, Vec3", out.x => it.solid.length(), simd::length(it.solid);
        "normalize, Vec2", out.flat => it.flat.normalize(), simd::normalize(it.flat);
        "normalize, Vec3", out.solid => it.solid.normalize(), simd::normalize(it.solid);
        "normalize, three fields", (out.x, out.y, out.z) =>
            Vec3::new(it.x, it.y, it.z).normalize().into(), simd::normalize(Vec3::new(it.x, it.y, it.z)).into();
        "normalize_or_zero, Vec2", out.flat => it.flat.normalize_or_zero(), simd::normalize_or_zero(it.flat);
        "normalize_or_zero, Vec3", out.solid => it.solid.normalize_or_zero(), simd::normalize_or_zero(it.solid);
    }
    println!("The aim is a ratio of at least 3.");
}

/// The two loops take turns, so that a busy moment of the machine slows both.
fn report(name: &str, world: &mut World, loops: [fn(&mut World); 2]) {
    let mut rounds = [(); ROUNDS].map(|()| {
        loops.map(|run| {
            let start = Instant::now();
            run(black_box(world));
            start.elapsed().as_secs_f64() * 1e9 / ROWS as f64
        })
    });
    let [usual, simd] =
        [0, 1].map(|side| rounds.select_nth_unstable_by(ROUNDS / 2, |a, b| a[side].total_cmp(&b[side])).1[side]);
    println!("{name:<24} {usual:>7.2} {simd:>7.2} {:>7.1}", usual / simd);
}
