//! `#[component(soa)]` stores each field in an array of its own, so that a plain loop compiles to SIMD.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Split {
    height: f32,
    speed: f32,
}

#[derive(Component, Clone, Copy)]
struct Ordinary {
    height: f32,
    speed: f32,
}

pub fn main() {
    let mut world = World::new();
    let speeds = (0..3000).map(|n| n as f32 / 7.0);
    world.spawn_batch(speeds.map(|speed| (Split { height: 0.0, speed }, Ordinary { height: 0.0, speed })));

    // The code is the same for both. `for_each` is the loop that runs on SIMD; a `for` loop does not.
    world.query::<&mut Split>().for_each(|mut body| body.height = (body.height + body.speed).min(300.0));
    world.query::<&mut Ordinary>().for_each(|mut body| body.height = (body.height + body.speed).min(300.0));

    // So is the result.
    let both = world.query::<(&Split, &Ordinary)>();
    assert!(both.iter().all(|(split, ordinary)| split.height == ordinary.height));

    // The arrays, or lanes, can also be borrowed as slices.
    let mut highest = 0.0;
    world.query::<&Split>().for_each_lanes(|lanes| {
        println!("{} heights in one slice, starting with {:?}", lanes.height.len(), &lanes.height[..2]);
        highest = lanes.height.iter().copied().fold(highest, f32::max);
    });
    assert_eq!(highest, 300.0);
}
