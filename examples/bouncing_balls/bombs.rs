//! Bombs, which swell as their fuse burns and then throw nearby balls outward.

use stoa::prelude::*;

use super::balls::{Body, Move};

const FUSE_TICKS: u32 = 60;
const BLAST_RADIUS: f32 = 250.0;
/// The push at the centre, in pixels a tick. It fades to nothing at the blast's edge.
const BLAST_SPEED: f32 = 18.0;

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[component(soa)]
pub struct Bomb {
    pub at: Vec2,
    pub radius: f32,
    fuse: u32,
}

impl Bomb {
    pub fn new(at: Vec2) -> Self {
        Self { at, radius: 6.0, fuse: FUSE_TICKS }
    }
}

pub fn burn_fuses(mut bombs: Query<(Entity, &mut Bomb)>, mut balls: Query<(&Body, &mut Move)>, mut commands: Commands) {
    bombs.for_each(|(entity, mut bomb)| {
        bomb.fuse -= 1;
        bomb.radius += 0.2;
        if bomb.fuse == 0 {
            explode(bomb.at, &mut balls);
            commands.despawn(entity);
        }
    });
}

fn explode(center: Vec2, balls: &mut Query<(&Body, &mut Move)>) {
    balls.par_for_each(move |(body, mut motion)| {
        let offset = Vec2::new(body.x, body.y) - center;
        let strength = 1.0 - offset.length() / BLAST_RADIUS;
        if strength > 0.0 {
            let push = offset.normalize_or(Vec2::NEG_Y) * strength * BLAST_SPEED;
            motion.vx += push.x;
            motion.vy += push.y;
        }
    });
}
