//! All that a frame is drawn from, on the GPU.

use std::collections::VecDeque;

use super::compositor::{Compositor, ViewScale};
use super::painters::Painters;
use crate::gpu::{Gpu, Uploader};
use crate::render::error::RenderError;
use crate::render::layers::{AnyLayer, PrepareContext, Textures};
use crate::render::target::{Canvas, begin_pass};
use crate::render::view::{Pipelines, Screen};
use crate::values::Rect;
use crate::world::{World, WorldId};

pub struct Scene {
    pipelines: Pipelines,
    painters: Painters,
    /// Those that are yet to be reported, since a system returns one error at a time.
    build_errors: VecDeque<RenderError>,
    /// The world that `painters` are a copy of.
    world: Option<WorldId>,
    textures: Textures,
    compositor: Compositor,
    /// What the latest frame was prepared for.
    pub canvas: Option<Canvas>,
}

impl Scene {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let pipelines = Pipelines::new(gpu, format);
        Self {
            painters: Painters::default(),
            build_errors: VecDeque::new(),
            world: None,
            textures: Textures::default(),
            compositor: Compositor::new(&pipelines),
            canvas: None,
            pipelines,
        }
    }

    /// Builds the layers and effects that are new, and returns the oldest error that has not been returned yet.
    pub fn build(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        if self.world.replace(world.id()) != Some(world.id()) {
            self.painters.all.clear();
        }
        for layer in &layers[self.painters.all.len()..] {
            let built = layer.0.build(world, &self.pipelines).map(|painter| (layer.0.views(), painter));
            self.painters.all.push(built.map_err(|reason| self.build_errors.push_back(error_in(layer, reason))).ok());
        }
        self.compositor.effects.build(world, |error| self.build_errors.push_back(error));
        self.build_errors.pop_front().map_or(Ok(()), Err)
    }

    pub fn before_tick(&mut self, world: &mut World) {
        if self.world == Some(world.id()) {
            self.painters.all.iter_mut().flatten().for_each(|(_, painter)| painter.before_tick(world));
        }
    }

    /// Uploads what has changed. Returns the bytes of the layers' data, and their first error.
    pub fn upload(
        &mut self,
        world: &mut World,
        layers: &[AnyLayer],
        canvas: Canvas,
        mut uploader: Uploader<'_>,
    ) -> (u64, Result<(), RenderError>) {
        let screen = Screen::new(canvas, world.get_resource());
        self.canvas = Some(canvas);
        self.compositor.update(world, &screen, &mut self.textures, &mut uploader);
        let mut context = PrepareContext {
            gpu: &self.pipelines.gpu,
            uploader: Uploader { bytes: 0, ..uploader },
            textures: &mut self.textures,
            version: world.close_version(),
            visible: Rect::default(),
            zoom: 1.0,
            scale_factor: screen.canvas.scale_factor,
        };
        let mut outcome = self.compositor.effects.prepare(world, screen.canvas, &mut context);
        #[cfg(feature = "kernels")]
        let mut downloads = super::downloads::DownloadMeter::start(world);
        for (layer, built) in layers.iter().zip(&mut self.painters.all) {
            let changed = built.as_mut().map_or(Ok(false), |(views, painter)| {
                let ViewScale { scale_factor, zoom } = self.compositor.scale_of(*views, world, &screen);
                (context.scale_factor, context.zoom) = (scale_factor, zoom);
                context.visible = self.compositor.visible_in(*views);
                painter.prepare(world, &mut context)
            });
            #[cfg(feature = "kernels")]
            downloads.iter_mut().for_each(|meter| meter.end_layer(layer.0.name(), world));
            let Some((views, _)) = built else { continue };
            if let Some(picture) = self.compositor.minimap.picture().filter(|_| views.has_minimap()) {
                picture.stale |= changed != Ok(false);
            }
            outcome = outcome.and(changed.map(drop).map_err(|reason| error_in(layer, reason)));
        }
        self.painters.find_hud(&self.compositor);
        (context.uploader.bytes, outcome)
    }

    /// Runs the compute shaders of the layers that are drawn so, and returns their number.
    pub fn splat(&mut self, encoder: &mut wgpu::CommandEncoder) -> u32 {
        self.painters.splat(encoder, &self.compositor)
    }

    /// Draws the cameras' targets. Returns the number of draw calls.
    pub fn draw_images(&self, encoder: &mut wgpu::CommandEncoder) -> u32 {
        self.compositor.draw_images(encoder, &self.painters)
    }

    /// Draws the minimap's picture if it is stale, and then returns the number of draw calls.
    pub fn redraw_minimap(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<u32> {
        let minimap = &mut self.compositor.minimap;
        let picture = minimap.picture().filter(|picture| picture.stale)?;
        picture.stale = false;
        let mut pass = begin_pass(encoder, &picture.view, wgpu::LoadOp::Clear(picture.background.to_premultiplied()));
        Some(self.painters.draw_minimap(&mut pass, &minimap.camera))
    }

    /// Draws the frame on a target of the size that it was prepared for. Returns the number of draw calls.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> u32 {
        self.compositor.draw(encoder, &self.painters, target)
    }
}

fn error_in(layer: &AnyLayer, reason: String) -> RenderError {
    RenderError::Layer { layer: layer.0.name().to_owned(), reason }
}
