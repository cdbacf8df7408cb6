//! Draws a list of meshes, each with one call.
//!
//! `mesh` is what a game builds. `buffers` holds triangles on the GPU, `cache` keeps those of the list there, and
//! `painter` draws them: on the target, or by way of `srgb_picture`.

mod buffers;
mod cache;
mod mesh;
mod painter;
mod srgb_picture;

use std::sync::Arc;

pub(super) use buffers::TriangleBuffers;
pub use mesh::{Mesh, MeshError, Vertex};

use super::blend::Blend;
use super::inputs::PixelEncoding;
use super::kind::{AnyLayer, IntoLayer, LayerKind, Painter};
use crate::app::App;
use crate::render::view::{Pipelines, Views};
use crate::world::{Resource, World};
use painter::MeshPainter;

type FindMeshes = Arc<dyn Fn(&World) -> &[Mesh] + Send + Sync>;

/// A layer that draws a list of [`Mesh`]es from a resource, with later ones on top.
///
/// Triangles are uploaded when they join the list and freed when they leave it, however the list is rebuilt or
/// reordered meanwhile. Those out of view are not drawn.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Mesh, Meshes};
/// #[derive(Resource)]
/// #[resource(transient)]
/// struct Scenery(Vec<Mesh>);
///
/// let floor = Mesh::rectangle(Rect::from_min_size([0.0, 300.0], [800.0, 20.0]));
/// App::new().insert_resource(Scenery(vec![floor])).add_layer(Meshes::of(|scenery: &Scenery| &scenery.0));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
#[derive(Clone)]
pub struct Meshes {
    find: FindMeshes,
    blend: Blend,
    encoding: PixelEncoding,
    views: Views,
}

opaque_debug!(Meshes);

impl Meshes {
    /// Takes the list from a resource, each frame. Without that resource it draws nothing.
    pub fn of<R: Resource>(find: fn(&R) -> &[Mesh]) -> Self {
        Self {
            find: Arc::new(move |world| world.get_resource().map_or(&[], find)),
            blend: Blend::default(),
            encoding: PixelEncoding::Straight,
            views: Views::default(),
        }
    }

    /// Sets how its colours meet what is under them.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets where it is drawn.
    pub fn views(self, views: Views) -> Self {
        Self { views, ..self }
    }

    /// Filters and blends sRGB values rather than linear light, as egui and browsers do.
    ///
    /// The colours of vertices and of [`Texture::from_pixels`](crate::Texture::from_pixels) are then taken to be
    /// premultiplied. Images and tints keep their straight alpha. The meshes are drawn on a picture of their own, which
    /// takes 4 bytes for each pixel of the view. Only the first view has one: in a second camera or the minimap, the
    /// blending is approximate.
    pub fn premultiplied_srgb(self) -> Self {
        Self { encoding: PixelEncoding::PremultipliedSrgb, ..self }
    }
}

impl IntoLayer for Meshes {
    fn into_layer(self, _: &mut App) -> AnyLayer {
        AnyLayer::new(self)
    }
}

impl LayerKind for Meshes {
    fn name(&self) -> &str {
        "meshes"
    }

    fn views(&self) -> Views {
        self.views
    }

    fn build(&self, _: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String> {
        Ok(Box::new(MeshPainter::new(self, pipelines)?))
    }
}
