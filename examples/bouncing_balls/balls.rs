//! What a ball is, and what it does each tick.
//!
//! Each rule is a function of one row. The scheduler fuses the four into one pass, on SIMD and all threads.
//! They are kernels, so with `--gpu` that pass is a compute shader.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Body {
    pub x: f32,
    pub y: f32,
    /// The radius.
    pub size: f32,
}

/// In pixels a tick.
#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Move {
    pub vx: f32,
    pub vy: f32,
}

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Render {
    pub hue: f32,
}

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Gravity;

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ColorChange;

/// The box that the balls bounce in.
#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Field {
    pub width: f32,
    pub height: f32,
}

#[cfg_attr(feature = "kernels", stoa::kernel)]
pub fn fall(motion: &mut Move, _: With<Gravity>) {
    motion.vy = (motion.vy + 0.1).min(20.0);
}

#[cfg_attr(feature = "kernels", stoa::kernel)]
pub fn advance(body: &mut Body, motion: &Move) {
    body.x += motion.vx;
    body.y += motion.vy;
}

#[cfg_attr(feature = "kernels", stoa::kernel)]
pub fn bounce(body: &mut Body, motion: &mut Move, field: Single<&Field>) {
    (body.x, motion.vx) = keep_within(field.width, body.size, body.x, motion.vx);
    (body.y, motion.vy) = keep_within(field.height, body.size, body.y, motion.vy);
}

#[cfg_attr(feature = "kernels", stoa::kernel)]
pub fn change_color(render: &mut Render, _: With<ColorChange>) {
    // `%` on floats is a library call, which would keep the loop off SIMD.
    render.hue += 1.0;
    if render.hue >= 360.0 {
        render.hue -= 360.0;
    }
}

/// The position and velocity along one axis, after any bounce.
#[cfg_attr(feature = "kernels", stoa::kernel)]
fn keep_within(extent: f32, size: f32, position: f32, velocity: f32) -> (f32, f32) {
    if position < size {
        (size, velocity.abs())
    } else if position > extent - size {
        (extent - size, -velocity.abs())
    } else {
        (position, velocity)
    }
}
