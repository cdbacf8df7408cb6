use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use stoa_derive::Resource;
use wgpu::util::StagingBelt;

use super::kind::{AnyLayer, Painter, Preparation};
use super::pipeline::Pipelines;
use super::target::Target;
use super::upload::{STAGING_BYTES, Uploader};
use super::view::{CameraBinding, CameraUniform, View};
use super::{Camera, Gpu, GpuMemory, RenderError, Views};
use crate::world::{World, WorldId};

/// What the last frame cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Whether it was drawn. A frame is skipped while the window cannot show it.
    pub drawn: bool,
    /// One for each layer that had entities.
    pub draw_calls: u32,
    /// The instance data that was sent to the GPU.
    pub upload_bytes: u64,
    /// The time spent finding and copying that data.
    pub upload_time: Duration,
    /// The rest of the render system's time, with its waits for the display and for the GPU to
    /// finish the frame before.
    pub draw_time: Duration,
}

/// The GPU and what is on it. A window or a [`RenderPlugin`](crate::RenderPlugin) adds this resource.
#[derive(Resource)]
pub struct Renderer {
    pub(super) gpu: Gpu,
    pub(super) target: Target,
    /// One for each layer so far, or `None` where its mistake has been reported.
    layers: Vec<Option<(Views, Box<dyn Painter>)>>,
    /// The world that `layers` are a copy of.
    world: Option<WorldId>,
    pipelines: Pipelines,
    cameras: [CameraBinding; 3],
    background: wgpu::Color,
    belt: StagingBelt,
    in_flight: Option<wgpu::SubmissionIndex>,
    stats: RenderStats,
}

impl Renderer {
    /// The name of the GPU and of the graphics API.
    pub fn adapter(&self) -> String {
        let info = self.gpu.adapter.get_info();
        format!("{} ({})", info.name, info.backend)
    }

    /// What the last frame cost.
    pub fn stats(&self) -> RenderStats {
        self.stats
    }

    /// What is on the GPU now.
    pub fn memory(&self) -> GpuMemory {
        self.gpu.census.total()
    }

    pub(super) fn new(gpu: Gpu, target: Target) -> Self {
        let pipelines = Pipelines::new(gpu.clone(), target.canvas().format);
        Self {
            cameras: std::array::from_fn(|_| CameraBinding::new(&pipelines)),
            pipelines,
            belt: StagingBelt::new(gpu.device.clone(), STAGING_BYTES as u64),
            gpu,
            target,
            layers: Vec::new(),
            world: None,
            background: Camera::default().background.to_linear(),
            in_flight: None,
            stats: RenderStats::default(),
        }
    }

    /// The target's size in logical pixels.
    pub(crate) fn viewport(&self) -> Vec2 {
        let canvas = self.target.canvas();
        UVec2::from(canvas.size).as_vec2() / canvas.scale_factor
    }

    /// Draws the layers that can be drawn, and returns the first error of the others.
    pub(super) fn render(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        let start = Instant::now();
        self.stats = RenderStats::default();
        let Some(frame) = self.target.next_frame()? else { return self.gpu.check() };
        let built = self.build_new_layers(world, layers);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let uploaded = self.upload(world, layers, &mut encoder);
        self.stats.draw_calls = self.encode_pass(&mut encoder, &frame.view);
        self.belt.finish_and_recall_on_submit(&encoder);
        let submission = self.gpu.queue.submit([encoder.finish()]);
        if let Some(texture) = frame.to_present {
            self.gpu.queue.present(texture);
        }
        // The GPU draws this frame while the next is simulated, and may get no further behind.
        if let previous @ Some(_) = std::mem::replace(&mut self.in_flight, submission) {
            self.gpu.wait_for(previous)?;
        }

        self.stats.drawn = true;
        self.stats.draw_time = start.elapsed() - self.stats.upload_time;
        built.and(uploaded).and(self.gpu.check())
    }

    /// Returns the number of draw calls.
    pub(super) fn encode_pass(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView) -> u32 {
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(self.background), store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        let mut calls = 0;
        for (views, painter) in self.layers.iter().flatten() {
            if let Some(view) = views.on_target() {
                pass.set_bind_group(0, &self.cameras[view as usize].group, &[]);
                calls += painter.draw(&mut pass, view);
            }
        }
        calls
    }

    fn build_new_layers(&mut self, world: &mut World, layers: &[AnyLayer]) -> Result<(), RenderError> {
        if self.world.replace(world.id) != Some(world.id) {
            self.layers.clear();
        }
        let mut outcome = Ok(());
        for layer in &layers[self.layers.len()..] {
            let instances = layer.0.build(world, &self.pipelines).map(|painter| (layer.0.views(), painter));
            self.layers.push(instances.map_err(|reason| keep_first(&mut outcome, layer, reason)).ok());
        }
        outcome
    }

    fn upload(
        &mut self,
        world: &mut World,
        layers: &[AnyLayer],
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), RenderError> {
        let start = Instant::now();
        let camera = world.resource::<Camera>();
        self.background = camera.background.to_linear();
        let (scale_factor, pixels) =
            (self.target.canvas().scale_factor, UVec2::from(self.target.canvas().size).as_vec2());
        let mut uploader = Uploader { queue: &self.gpu.queue, belt: &mut self.belt, encoder, bytes: 0 };
        self.cameras[View::World as usize]
            .write(CameraUniform::new(camera.origin, pixels, camera.zoom * scale_factor, 0.0), &mut uploader);
        self.cameras[View::Screen as usize]
            .write(CameraUniform::new(Vec2::ZERO, pixels, scale_factor, 0.0), &mut uploader);
        uploader.bytes = 0;

        let mut frame = Preparation { gpu: &self.gpu, uploader, version: world.close_version(), scale_factor };
        let mut outcome = Ok(());
        for (layer, built) in layers.iter().zip(&mut self.layers) {
            if let Some((_, painter)) = built
                && let Err(reason) = painter.prepare(world, &mut frame)
            {
                keep_first(&mut outcome, layer, reason);
            }
        }
        (self.stats.upload_bytes, self.stats.upload_time) = (frame.uploader.bytes, start.elapsed());
        outcome
    }
}

fn keep_first(outcome: &mut Result<(), RenderError>, layer: &AnyLayer, reason: String) {
    if outcome.is_ok() {
        *outcome = Err(RenderError::Layer { layer: layer.0.name().to_owned(), reason });
    }
}
