//! Collisions by XPBD: each tick is several substeps, each of which moves the balls, pushes apart those that overlap,
//! and takes their velocities from how far they went.

use stoa::NeighborGrid;
use stoa::prelude::*;

use super::balls::{Body, Field, Move};

/// In pixels and ticks.
const GRAVITY: f32 = 0.1;
const MAX_SPEED: f32 = 20.0;

/// The part of an overlap that one substep removes: a compliance as large as the pair's inverse mass. Stiffer contacts
/// would overshoot, since a ball has up to six.
const STIFFNESS: f32 = 0.5;

/// Dry friction on a ball that touches anything, as a part of its weight. Unlike damping it stops a ball dead, and
/// being less than the weight it holds none in the air.
const FRICTION: f32 = 0.75;

/// Roughly the overlap at the bottom of a deep pile, in diameters. It sets the number of substeps, within these limits.
const SQUEEZE: f32 = 0.03;
const SUBSTEPS: [f32; 2] = [12.0, 256.0];

/// A ball during one substep.
#[derive(Clone, Copy)]
pub struct Ball {
    at: Vec2,
    radius: f32,
    /// Its velocity, in pixels a substep.
    travel: Vec2,
    is_touching: bool,
}

impl Ball {
    /// Shares a change of the other's travel, relative to this one's. A ball is as heavy as it is wide: by area, the
    /// large ones would crush the small.
    #[inline]
    fn repel(&mut self, other: &mut Self, change: Vec2) {
        let change = change / (self.radius + other.radius);
        self.travel -= change * other.radius;
        other.travel += change * self.radius;
        (self.is_touching, other.is_touching) = (true, true);
    }

    #[inline]
    fn stopped_by_walls(self, field: Vec2) -> Self {
        let travel = self.travel.max(self.radius - self.at).min(field - self.radius - self.at);
        Self { travel, is_touching: self.is_touching || travel != self.travel, ..self }
    }
}

/// The grid, and the field and diameter that it was made for.
type Contacts = Option<(NeighborGrid<Vec2, Ball>, (Vec2, f32))>;

pub fn collide(mut balls: Query<(&mut Body, &mut Move)>, field: Single<&Field>, mut contacts: Scratch<Contacts>) {
    let sizes = balls.iter().map(|(body, _)| 2.0 * body.size);
    let (least, most) = sizes.fold((f32::INFINITY, 0.0), |(least, most), size| (size.min(least), size.max(most)));
    if most == 0.0 {
        return;
    }
    // Less the last bit, so that rounding leaves no ball over a wall.
    let field = Vec2::new(field.width, field.height).map(f32::next_down);
    contacts.take_if(|(_, made_for)| *made_for != (field, most));
    let (grid, _) = contacts.get_or_insert_with(|| (NeighborGrid::bounded(Vec2::ZERO, field, most), (field, most)));

    // A ball sinks into the one below by what all above it fall in one substep.
    let substeps = ((GRAVITY * field.y / SQUEEZE).sqrt() / least).ceil().clamp(SUBSTEPS[0], SUBSTEPS[1]);
    for _ in 0..substeps as u32 {
        substep(&mut balls, grid, field, substeps.recip());
    }
}

fn substep(balls: &mut Query<(&mut Body, &mut Move)>, grid: &mut NeighborGrid<Vec2, Ball>, field: Vec2, step: f32) {
    grid.rebuild(balls, |(body, motion)| {
        let travel = Vec2::new(motion.vx, motion.vy + GRAVITY * step).clamp_length_max(MAX_SPEED) * step;
        let ball = Ball { at: Vec2::new(body.x, body.y), radius: body.size, travel, is_touching: false };
        let ball = ball.stopped_by_walls(field);
        (ball.at + ball.travel, ball)
    });

    // No push looks at the earlier ones. Their order changes when a ball crosses into another cell, and a pile whose
    // forces depended on that would never settle.
    let push_apart = |a: &mut Ball, b: &mut Ball, offset: Vec2| {
        a.repel(b, offset.normalize_or(Vec2::X) * (a.radius + b.radius - offset.length()) * STIFFNESS);
    };
    grid.par_for_each_pair(balls, |ball| ball.radius, push_apart);

    grid.par_update(balls, |entry, _| {
        let mut ball = entry.payload.stopped_by_walls(field);
        if ball.is_touching {
            ball.travel -= ball.travel.clamp_length_max(FRICTION * GRAVITY * step * step);
        }
        ball.at = (ball.at + ball.travel).max(Vec2::splat(ball.radius)).min(field - ball.radius);
        ball
    });

    // Without this, balls would fly apart at the speed that they were pushed apart.
    let lose_energy = |a: &mut Ball, b: &mut Ball, offset: Vec2| {
        a.repel(b, (a.travel - b.travel).project_onto_normalized(offset.normalize_or(Vec2::X)));
    };
    grid.par_for_each_pair(balls, |ball| ball.radius, lose_energy);

    grid.write_back(balls, |(mut body, mut motion), _, ball| {
        (body.x, body.y) = ball.at.into();
        (motion.vx, motion.vy) = (ball.travel / step).into();
    });
}
