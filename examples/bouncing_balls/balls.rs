//! What a ball is, and what it does each tick.

use stoa::prelude::*;

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Body {
    pub x: f32,
    pub y: f32,
    /// The radius.
    pub size: f32,
}

/// In pixels a tick.
#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Move {
    pub vx: f32,
    pub vy: f32,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Render {
    pub hue: f32,
}

#[derive(Component, Clone, Copy)]
pub struct Gravity;

#[derive(Component, Clone, Copy)]
pub struct ColorChange;

/// The box that the balls bounce in.
#[derive(Component, Clone, Copy)]
pub struct Field {
    pub width: f32,
    pub height: f32,
}

pub fn fall(mut balls: Query<&mut Move, With<Gravity>>) {
    balls.par_for_each(|mut motion| motion.vy = (motion.vy + 0.1).min(20.0));
}

pub fn advance(mut balls: Query<(&mut Body, &Move)>) {
    balls.par_for_each(|(mut body, motion)| {
        body.x += motion.vx;
        body.y += motion.vy;
    });
}

pub fn bounce(mut balls: Query<(&mut Body, &mut Move)>, field: Query<&Field>) -> Result<(), QueryError> {
    let Field { width, height } = *field.single()?;
    balls.par_for_each(move |(mut body, mut motion)| {
        (body.x, motion.vx) = keep_within(width, body.size, body.x, motion.vx);
        (body.y, motion.vy) = keep_within(height, body.size, body.y, motion.vy);
    });
    Ok(())
}

pub fn change_color(mut balls: Query<&mut Render, With<ColorChange>>) {
    balls.par_for_each(|mut render| {
        // `%` on floats is a library call, which would keep the loop off SIMD.
        render.hue += 1.0;
        if render.hue >= 360.0 {
            render.hue -= 360.0;
        }
    });
}

/// The position and velocity along one axis, after any bounce.
fn keep_within(extent: f32, size: f32, position: f32, velocity: f32) -> (f32, f32) {
    if position < size {
        (size, velocity.abs())
    } else if position > extent - size {
        (extent - size, -velocity.abs())
    } else {
        (position, velocity)
    }
}
