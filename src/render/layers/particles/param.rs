use glam::Vec2;
use stoa_derive::SystemParam;

use super::burst::Request;
use super::emitter::Emitter;
use super::pool::ParticlePool;
use crate::schedule::Res;

/// A system parameter that emits cosmetic particles, which a [`ParticleLayer`](crate::ParticleLayer) shows.
///
/// They are no entities, take nothing from [`Random`](crate::Random), and are in no checksum or snapshot. It conflicts
/// with no other parameter, and a parallel loop can share it. Without a renderer it does nothing.
///
/// A tick that is run again within a second, as after a rollback, emits only what it did not emit before.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Emitter, ParticleLayer, Particles};
/// #[derive(Component)]
/// struct Enemy { at: Vec2, health: f32 }
///
/// fn bury(enemies: Query<(Entity, &Enemy)>, particles: Particles, mut commands: Commands) {
///     let dust = Emitter::new().drag(4.0).sizes([8.0, 0.0]);
///     for (entity, enemy) in enemies.iter().filter(|(_, enemy)| enemy.health <= 0.0) {
///         particles.burst(&dust, enemy.at, 20);
///         commands.despawn(entity);
///     }
/// }
///
/// App::new().add_layer(ParticleLayer::new()).add_systems(FixedUpdate, bury);
/// ```
#[derive(SystemParam)]
pub struct Particles<'w> {
    pool: Option<Res<'w, ParticlePool>>,
}

opaque_debug!(Particles<'_>);

impl Particles<'_> {
    /// The most that are alive at once. Further ones are not emitted, and a warning says so once.
    pub const MAX: usize = 1 << 16;

    /// Emits `count` at once.
    pub fn burst(&self, emitter: &Emitter, at: impl Into<Vec2>, count: u32) {
        self.emit(emitter, at.into(), |_| (count, 0.0));
    }

    /// Emits the share of `per_second` that falls to this tick or frame. Call it in each, for as long as the stream flows.
    pub fn stream(&self, emitter: &Emitter, at: impl Into<Vec2>, per_second: f32) {
        self.emit(emitter, at.into(), |pool| pool.pass.share_of(per_second));
    }

    /// `amount` gives their number, and the seconds over which they were born.
    fn emit(&self, emitter: &Emitter, at: Vec2, amount: impl FnOnce(&ParticlePool) -> (u32, f32)) {
        if let Some(pool) = self.pool.as_deref().filter(|pool| pool.has_renderer)
            && let (count @ 1.., period) = amount(pool)
        {
            pool.request(Request { emitter: emitter.clone(), look: emitter.look(), at, count, period });
        }
    }
}
