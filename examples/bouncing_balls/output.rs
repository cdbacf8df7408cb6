//! The state of the balls, for `--dump`.

use std::fmt::Write;

use stoa::prelude::*;

use super::balls::{Body, ColorChange, Gravity, Move, Render};

pub fn csv(world: &mut World) -> String {
    let mut rows: Vec<_> = rows(world).collect();
    rows.sort_by_key(|&(ball, _)| ball);
    let mut csv = String::from("id,x,y,size,vx,vy,hue,gravity,color_change\n");
    for (ball, [x, y, size, vx, vy, hue, gravity, color_change]) in rows {
        _ = writeln!(csv, "{},{x},{y},{size},{vx},{vy},{hue},{gravity},{color_change}", ball.to_bits());
    }
    csv
}

fn rows(world: &mut World) -> impl Iterator<Item = (Entity, [f32; 8])> {
    let balls = world.query::<(Entity, &Body, &Move, &Render, Has<Gravity>, Has<ColorChange>)>();
    balls.into_iter().map(|(ball, body, motion, render, gravity, color_change)| {
        (ball, [body.x, body.y, body.size, motion.vx, motion.vy, render.hue, gravity.into(), color_change.into()])
    })
}
