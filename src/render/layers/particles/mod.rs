//! Particles that are only for show, and so live outside the world's tables.
//!
//! A system describes them with an `emitter`, and asks for some through its `param`. The `pool` makes a `burst` of each
//! request, unless its `history` shows that this tick has made it before. The `painter` draws a quad for each particle.

mod burst;
mod emitter;
mod history;
mod painter;
mod param;
mod pool;

pub use emitter::Emitter;
pub use param::Particles;
pub use pool::ParticlePool;

use super::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use crate::app::App;
use crate::render::view::{Pipelines, Views};
use crate::world::World;
use painter::ParticlePainter;

/// The layer that shows all [`Particles`], in one call for each texture and way of blending.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::ParticleLayer;
/// App::new().add_layer(ParticleLayer::new());
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone, Debug, Default)]
pub struct ParticleLayer {
    views: Views,
}

impl ParticleLayer {
    /// Shows them in the world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where it is drawn.
    pub fn views(self, views: Views) -> Self {
        Self { views }
    }
}

impl IntoLayer for ParticleLayer {
    fn into_layer(self, app: &mut App) -> AnyLayer {
        ParticlePool::of(app).is_accounted_for = true;
        AnyLayer::new(self)
    }
}

impl LayerKind for ParticleLayer {
    fn name(&self) -> &str {
        "particles"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, _: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(ParticlePainter::new(pipelines)?))
    }
}
