//! Collisions by XPBD: each tick is several substeps, each of which moves the balls, pushes apart those that overlap,
//! and takes their velocities from how far they went. Contacts are rigid, so their compliance is zero.

use stoa::NeighborGrid;
use stoa::prelude::*;

use super::balls::{Body, Field, Move};

/// In pixels and ticks.
const GRAVITY: f32 = 0.1;
const MAX_SPEED: f32 = 20.0;

/// How much of their sliding two balls lose in each substep that they touch.
const FRICTION: f32 = 0.2;

/// Roughly the overlap at the bottom of a deep pile, in diameters. It sets the number of substeps, within these limits.
const SQUEEZE: f32 = 0.06;
const SUBSTEPS: [f32; 2] = [12.0, 64.0];

/// A ball during one substep.
#[derive(Clone, Copy)]
pub struct Contact {
    radius: f32,
    shift: Vec2,
    velocity: Vec2,
}

impl Contact {
    /// The direction to the other, their overlap, and this one's share of a correction. A ball is as heavy as it is
    /// wide: by area, the large ones would crush the small.
    #[inline]
    fn against(&self, other: &Self, offset: Vec2) -> (Vec2, f32, f32) {
        let offset = offset + other.shift - self.shift;
        let overlap = self.radius + other.radius - offset.length();
        (offset.normalize_or(Vec2::X), overlap, other.radius / (self.radius + other.radius))
    }
}

/// The grid, and the field and diameter that it was made for.
type Contacts = Option<(NeighborGrid<Vec2, Contact>, (Vec2, f32))>;

pub fn collide(mut balls: Query<(&mut Body, &mut Move)>, field: Single<&Field>, mut contacts: Scratch<Contacts>) {
    let sizes = balls.iter().map(|(body, _)| 2.0 * body.size);
    let (least, most) = sizes.fold((f32::INFINITY, 0.0), |(least, most), size| (size.min(least), size.max(most)));
    if most == 0.0 {
        return;
    }
    let field = Vec2::new(field.width, field.height);
    contacts.take_if(|(_, made_for)| *made_for != (field, most));
    let (grid, _) = contacts.get_or_insert_with(|| (NeighborGrid::bounded(Vec2::ZERO, field, most), (field, most)));

    // A ball sinks into the one below by what all above it fall in one substep.
    let substeps = ((GRAVITY * field.y / SQUEEZE).sqrt() / least).ceil().clamp(SUBSTEPS[0], SUBSTEPS[1]);
    for _ in 0..substeps as u32 {
        substep(&mut balls, grid, field, substeps.recip());
    }
}

fn substep(balls: &mut Query<(&mut Body, &mut Move)>, grid: &mut NeighborGrid<Vec2, Contact>, field: Vec2, step: f32) {
    let inside = |at: Vec2, radius: f32| at.max(Vec2::splat(radius)).min(field - radius);

    grid.rebuild(balls, |(body, motion)| {
        let (from, radius) = (Vec2::new(body.x, body.y), body.size);
        let velocity = Vec2::new(motion.vx, motion.vy + GRAVITY * step).clamp_length_max(MAX_SPEED);
        let free = from + velocity * step;
        let to = inside(free, radius);
        (to, Contact { radius, shift: Vec2::ZERO, velocity: velocity + (to - free) / step })
    });

    let push_apart = |a: &mut Contact, b: &mut Contact, offset| {
        let (normal, overlap, share) = a.against(b, offset);
        for (ball, share) in [(a, -share), (b, 1.0 - share)] {
            let push = normal * (overlap.max(0.0) * share);
            ball.shift += push;
            ball.velocity += push / step;
        }
    };
    grid.par_for_each_pair(balls, |ball| ball.radius, push_apart);

    // Without this, balls would fly apart at the speed that they were pushed apart.
    let lose_energy = |a: &mut Contact, b: &mut Contact, offset| {
        let (normal, _, share) = a.against(b, offset);
        let relative = b.velocity - a.velocity;
        let lost = (normal * normal.dot(relative)).lerp(relative, FRICTION);
        a.velocity += lost * share;
        b.velocity -= lost * (1.0 - share);
    };
    grid.par_for_each_pair(balls, |ball| ball.radius, lose_energy);

    grid.write_back(balls, |(mut body, mut motion), at, ball| {
        let to = inside(at + ball.shift, ball.radius);
        (body.x, body.y) = to.into();
        (motion.vx, motion.vy) = Vec2::select(to.cmpeq(at + ball.shift), ball.velocity, Vec2::ZERO).into();
    });
}
