//! What the renderer asks of every kind of layer: quads bound to fields, a tile map, text.

use super::texture::Textures;
use crate::app::App;
use crate::gpu::{Gpu, Uploader};
use crate::render::view::{Pipelines, View, Views};
use crate::storage::Version;
use crate::values::Rect;
use crate::world::World;

/// Something that [`App::add_layer`] can draw: a [`Layer`](crate::Layer), or one of the built-in kinds.
///
/// This trait cannot be implemented outside of Stoa.
pub trait IntoLayer {
    /// It may add to `app` whatever resources and systems the layer needs, GPU or not.
    #[doc(hidden)]
    fn into_layer(self, app: &mut App) -> AnyLayer;
}

pub struct AnyLayer(pub(crate) Box<dyn LayerKind>);

impl AnyLayer {
    pub(super) fn new(kind: impl LayerKind) -> Self {
        Self(Box::new(kind))
    }
}

/// What a layer is to show. It holds nothing of a GPU, and outlives any renderer.
pub(crate) trait LayerKind: Send + Sync + 'static {
    /// For error messages.
    fn name(&self) -> &str;

    fn views(&self) -> Views;

    /// Called once for each renderer. After an error, the layer is left out.
    fn build(&self, world: &mut World, pipelines: &Pipelines) -> Result<Box<dyn Painter>, String>;
}

/// A layer's copy on one GPU.
pub(crate) trait Painter: Send + Sync {
    /// Called as each tick begins.
    fn before_tick(&mut self, _world: &mut World) {}

    /// Uploads what has changed, and returns whether the picture may differ from the last frame's.
    ///
    /// After an error, it is still asked to draw, and to prepare the next frame.
    fn prepare(&mut self, world: &mut World, context: &mut PrepareContext<'_>) -> Result<bool, String>;

    /// Does any drawing by compute shaders, once it is prepared. Returns whether there was any.
    ///
    /// `camera` is that of the first view that it is drawn in, which has so many `pixels`.
    fn splat(&mut self, _camera: &wgpu::Buffer, _pixels: [u32; 2], _: &mut wgpu::CommandEncoder) -> bool {
        false
    }

    /// Draws in one of its views, whose camera is bind group 0 and which fills the pass. Returns the number of draw calls.
    fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: View) -> u32;
}

/// What a [`Painter`] prepares a frame with.
pub(crate) struct PrepareContext<'a> {
    pub gpu: &'a Gpu,
    pub uploader: Uploader<'a>,
    pub textures: &'a mut Textures,
    /// It covers every write to the world before this frame's uploads began.
    pub version: Version,
    /// The box round all that the layer's views show.
    pub visible: Rect,
    /// Logical pixels to a unit of the layer, in the sharpest of its views.
    pub zoom: f32,
    /// Pixels to a logical pixel, in that view.
    pub scale_factor: f32,
}
