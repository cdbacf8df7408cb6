//! All that a frame is drawn from, on the GPU.

use std::collections::VecDeque;

use glam::{UVec2, Vec2};

use crate::app::Time;
use crate::gpu::{Gpu, Uploader};
use crate::render::error::RenderError;
use crate::render::layers::{AnyLayer, Painter, PrepareContext, Textures};
use crate::render::target::{Canvas, begin_pass};
use crate::render::view::{Camera, CameraBinding, CameraUniform, GpuMinimap, Pipelines, View, Views};
use crate::values::Color;
use crate::world::{World, WorldId};

pub struct Scene {
    pipelines: Pipelines,
    /// One for each layer so far, or `None` for one that failed to build.
    layers: Vec<Option<(Views, Box<dyn Painter>)>>,
    /// Those that are yet to be reported, since a system returns one error at a time.
    build_errors: VecDeque<RenderError>,
    /// The world that `layers` are a copy of.
    world: Option<WorldId>,
    textures: Textures,
    world_camera: CameraBinding,
    screen_camera: CameraBinding,
    minimap: GpuMinimap,
    background: Color,
}

impl Scene {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat) -> Self {
        let pipelines = Pipelines::new(gpu, format);
        Self {
            layers: Vec::new(),
            build_errors: VecDeque::new(),
            world: None,
            textures: Textures::default(),
            world_camera: CameraBinding::new(&pipelines),
            screen_camera: CameraBinding::new(&pipelines),
            minimap: GpuMinimap::new(&pipelines),
            background: Camera::default().background,
            pipelines,
        }
    }

    /// Builds the layers that are new, and returns the oldest error that has not been returned yet.
    pub fn build(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        if self.world.replace(world.id()) != Some(world.id()) {
            self.layers.clear();
        }
        for layer in &layers[self.layers.len()..] {
            let built = layer.0.build(world, &self.pipelines).map(|painter| (layer.0.views(), painter));
            self.layers.push(built.map_err(|reason| self.build_errors.push_back(error_in(layer, reason))).ok());
        }
        self.build_errors.pop_front().map_or(Ok(()), Err)
    }

    pub fn before_tick(&mut self, world: &mut World) {
        if self.world == Some(world.id()) {
            self.layers.iter_mut().flatten().for_each(|(_, painter)| painter.before_tick(world));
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
        self.update_cameras(world, canvas, &mut uploader);
        let mut context = PrepareContext {
            gpu: &self.pipelines.gpu,
            uploader: Uploader { bytes: 0, ..uploader },
            textures: &mut self.textures,
            version: world.close_version(),
            scale_factor: canvas.scale_factor,
        };
        let mut outcome = Ok(());
        #[cfg(feature = "kernels")]
        let mut downloads = super::downloads::DownloadMeter::start(world);
        for (layer, built) in layers.iter().zip(&mut self.layers) {
            let changed = built.as_mut().map_or(Ok(false), |(_, painter)| painter.prepare(world, &mut context));
            #[cfg(feature = "kernels")]
            downloads.iter_mut().for_each(|meter| meter.end_layer(layer.0.name(), world));
            let Some((views, _)) = built else { continue };
            if let Some(picture) = self.minimap.picture().filter(|_| views.has_minimap()) {
                picture.stale |= changed != Ok(false);
            }
            outcome = outcome.and(changed.map(drop).map_err(|reason| error_in(layer, reason)));
        }
        (context.uploader.bytes, outcome)
    }

    /// Runs the compute shaders of the layers that are drawn so, and returns their number.
    pub fn splat(&mut self, encoder: &mut wgpu::CommandEncoder, canvas: Canvas) -> u32 {
        let mut splatted = 0;
        for (views, painter) in self.layers.iter_mut().flatten() {
            let Some(view) = views.on_target() else { continue };
            let camera = if view == View::Screen { &self.screen_camera } else { &self.world_camera };
            splatted += u32::from(painter.splat(&camera.buffer, canvas.size, encoder));
        }
        splatted
    }

    /// Draws the minimap's picture if it is stale, and then returns the number of draw calls.
    pub fn redraw_minimap(&mut self, encoder: &mut wgpu::CommandEncoder) -> Option<u32> {
        let picture = self.minimap.picture().filter(|picture| picture.stale)?;
        picture.stale = false;
        let wgpu::Color { r, g, b, a } = picture.background.to_linear();
        let mut pass =
            begin_pass(encoder, &picture.view, wgpu::LoadOp::Clear(wgpu::Color { r: r * a, g: g * a, b: b * a, a }));
        pass.set_bind_group(0, &self.minimap.camera.group, &[]);
        let shown = self.layers.iter().flatten().filter(|(views, _)| views.has_minimap());
        Some(shown.map(|(_, painter)| painter.draw(&mut pass, View::Minimap)).sum())
    }

    /// Returns the number of draw calls.
    pub fn draw(&self, encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> u32 {
        let mut pass = begin_pass(encoder, target, wgpu::LoadOp::Clear(self.background.to_linear()));
        let in_world = |layer: &Option<(Views, _)>| {
            layer.as_ref().is_some_and(|(views, _)| views.on_target() == Some(View::World))
        };
        let (under, over) = self.layers.split_at(self.layers.iter().rposition(in_world).map_or(0, |last| last + 1));
        self.draw_layers(&mut pass, under)
            + self.minimap.draw(&mut pass, &self.screen_camera)
            + self.draw_layers(&mut pass, over)
    }

    fn draw_layers(&self, pass: &mut wgpu::RenderPass<'_>, layers: &[Option<(Views, Box<dyn Painter>)>]) -> u32 {
        let mut calls = 0;
        for (views, painter) in layers.iter().flatten() {
            let Some(view) = views.on_target() else { continue };
            let camera = if view == View::Screen { &self.screen_camera } else { &self.world_camera };
            pass.set_bind_group(0, &camera.group, &[]);
            calls += painter.draw(pass, view);
        }
        calls
    }

    fn update_cameras(&mut self, world: &mut World, canvas: Canvas, uploader: &mut Uploader<'_>) {
        let Camera { origin, background, .. } = *world.resource();
        let camera = world.resource::<Camera>();
        let (shown_origin, pixels_per_unit) = (camera.view().min, camera.usable_zoom() * canvas.scale_factor);
        if shown_origin != origin {
            // Or panning against the bounds would have to be undone before the view moved again.
            world.resource_mut::<Camera>().origin = shown_origin;
        }
        self.background = background;

        let (pixels, time) = (UVec2::from(canvas.size).as_vec2(), world.resource::<Time>());
        let uniform =
            |origin, scale| CameraUniform::new(origin, pixels, scale, time.overstep()).at_time(time.elapsed());
        self.world_camera.write(uniform(shown_origin, pixels_per_unit), uploader);
        self.screen_camera.write(uniform(Vec2::ZERO, canvas.scale_factor), uploader);
        self.minimap.update(world, canvas, &self.pipelines.gpu, uploader);
    }
}

fn error_in(layer: &AnyLayer, reason: String) -> RenderError {
    RenderError::Layer { layer: layer.0.name().to_owned(), reason }
}
