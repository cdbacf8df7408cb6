//! Draws components as they are stored.
//!
//! A [`Layer`] binds fields to the attributes of a shader. Each field has a GPU buffer, into which
//! the blocks of its lane are copied when they have changed. A layer is then one instanced draw.

#![forbid(unsafe_code)]

mod attribute;
mod binding;
mod camera;
mod capture;
mod census;
mod circles;
mod color;
mod error;
mod gpu;
mod instances;
mod kind;
mod layer;
mod pipeline;
mod placement;
mod renderer;
#[cfg(feature = "window")]
mod surface;
mod target;
mod upload;
mod view;

pub use attribute::Attribute;
pub use camera::Camera;
pub use capture::Screenshot;
pub use census::GpuMemory;
pub use circles::Circles;
pub use color::Color;
pub use error::RenderError;
pub use kind::IntoLayer;
pub use layer::Layer;
pub use renderer::{RenderStats, Renderer};
use stoa_derive::Resource;
pub use view::Views;

use crate::app::{App, Draw, Plugin};
use crate::world::World;
use gpu::Gpu;
use target::{Offscreen, Target};

/// Draws each frame without a window. [`Renderer::capture`] gets the picture.
///
/// ```no_run
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(RenderPlugin::offscreen([640, 360])?);
/// app.step(std::time::Duration::ZERO);
/// app.world().resource::<Renderer>().capture()?.save_png("frame.png")?;
/// # Ok::<(), stoa::RenderError>(())
/// ```
pub struct RenderPlugin {
    gpu: Gpu,
    target: Offscreen,
}

impl RenderPlugin {
    /// Opens a GPU, to draw pictures of this many pixels.
    ///
    /// # Errors
    /// If there is no GPU, or it cannot draw that size.
    pub fn offscreen(size: [u32; 2]) -> Result<Self, RenderError> {
        let gpu =
            Gpu::open(wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env()), None)?;
        let target = Offscreen::new(&gpu, size, wgpu::TextureFormat::Rgba8UnormSrgb)?;
        Ok(Self { gpu, target })
    }
}

impl Plugin for RenderPlugin {
    fn build(&self, app: &mut App) {
        app.install_renderer(Renderer::new(self.gpu.clone(), Target::Offscreen(self.target.clone())));
    }
}

/// The layers, in the order that they are drawn.
#[derive(Resource, Default)]
struct Layers(Vec<kind::AnyLayer>);

impl App {
    /// Adds a layer, which is drawn over the earlier ones, and the [`Camera`] if there is none.
    ///
    /// Without a window or a [`RenderPlugin`], nothing is drawn and no GPU is touched. A mistake in
    /// the layer comes back as a [`RenderError`] from the render system.
    pub fn add_layer(&mut self, layer: impl IntoLayer) -> &mut Self {
        self.prepare_to_render();
        let layer = layer.into_layer(self);
        self.world_mut().resource_mut::<Layers>().0.push(layer);
        self
    }

    pub(crate) fn prepare_to_render(&mut self) {
        self.world_mut().init_resource::<Camera>();
        if self.world().get_resource::<Layers>().is_none() {
            self.insert_resource(Layers::default()).add_systems(Draw, render);
        }
    }

    pub(crate) fn install_renderer(&mut self, renderer: Renderer) {
        self.prepare_to_render();
        self.world_mut().resource_mut::<Camera>().viewport = renderer.viewport();
        self.insert_resource(renderer);
    }
}

/// The system that uploads what has changed and draws the frame, in the [`Draw`] stage.
///
/// It is public so that other systems can be ordered around it.
///
/// # Errors
/// If a layer is mistaken or too large, or the GPU fails.
pub fn render(world: &mut World) -> Result<(), RenderError> {
    if world.get_resource::<Renderer>().is_none() {
        return Ok(());
    }
    world.resource_scope(|world, renderer: &mut Renderer| {
        world.resource_scope(|world, layers: &mut Layers| renderer.render(world, &layers.0))
    })
}
