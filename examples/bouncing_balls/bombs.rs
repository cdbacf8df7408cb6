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

/// Where a bomb goes off in this tick. It is no part of the state, since each tick sets it before reading it.
#[derive(Resource, Default)]
#[resource(transient)]
struct Blast {
    center: Vec2,
    is_due: bool,
}

pub fn add_bombs(app: &mut App, stage: impl Stage) {
    let throw_balls = throw_ball.run_if(|blast: Res<Blast>| blast.is_due);
    app.insert_resource(Blast::default()).add_systems(stage, (burn_fuses, throw_balls).chain());
}

/// One bomb goes off in a tick, as only one can be dropped in a tick. Any other waits its turn.
fn burn_fuses(mut bombs: Query<(Entity, &mut Bomb)>, mut blast: ResMut<Blast>, mut commands: Commands) {
    blast.is_due = false;
    bombs.for_each(|(entity, mut bomb)| {
        bomb.fuse = bomb.fuse.saturating_sub(1);
        bomb.radius += 0.2;
        if bomb.fuse == 0 && !blast.is_due {
            *blast = Blast { center: bomb.at, is_due: true };
            commands.despawn(entity);
        }
    });
}

#[cfg_attr(feature = "kernels", stoa::kernel)]
fn throw_ball(body: &Body, motion: &mut Move, blast: Res<Blast>) {
    let offset = Vec2::new(body.x, body.y) - blast.center;
    let strength = 1.0 - offset.length() / BLAST_RADIUS;
    if strength > 0.0 {
        let push = offset.normalize_or(Vec2::NEG_Y) * strength * BLAST_SPEED;
        motion.vx += push.x;
        motion.vy += push.y;
    }
}
