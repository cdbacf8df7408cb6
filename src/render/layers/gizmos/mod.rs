//! Lines, arcs and polygons that last one frame.
//!
//! A system records `shape`s through its `param`, which hands them to the `queue` when the system ends. Only the
//! `painter` has `tessellation` turn them into triangles, so those of a tick that is never shown cost little.

mod painter;
mod param;
mod queue;
mod shape;
mod tessellation;

pub use param::Gizmos;
pub use queue::GizmoQueue;

use super::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use crate::app::App;
use crate::render::view::{Pipelines, Views};
use crate::world::World;
use painter::GizmoPainter;

/// The layer that shows what systems draw with [`Gizmos`], in one call.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::GizmoLayer;
/// App::new().add_layer(GizmoLayer::new()).add_layer(GizmoLayer::new().views(Views::Screen));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone, Debug, Default)]
pub struct GizmoLayer {
    views: Views,
}

impl GizmoLayer {
    /// Shows what is drawn in the world.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets where it is drawn. Outside the world, it shows what is drawn [on the screen](Gizmos::set_on_screen).
    pub fn views(self, views: Views) -> Self {
        Self { views }
    }

    fn is_on_screen(&self) -> bool {
        !(self.views.has_world() || self.views.has_minimap())
    }
}

impl IntoLayer for GizmoLayer {
    fn into_layer(self, app: &mut App) -> AnyLayer {
        GizmoQueue::of(app).expect_layer(self.is_on_screen());
        AnyLayer::new(self)
    }
}

impl LayerKind for GizmoLayer {
    fn name(&self) -> &str {
        "gizmos"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, _: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(GizmoPainter::new(self.is_on_screen(), pipelines)?))
    }
}
