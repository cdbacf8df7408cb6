use std::time::{Duration, Instant};

use glam::{UVec2, Vec2};
use stoa_derive::Resource;
use wgpu::util::StagingBelt;

use super::instances::Instances;
use super::target::Target;
use super::upload::{STAGING_BYTES, Uploader};
use super::{Camera, Gpu, Layer, RenderError, pipeline};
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
    layers: Vec<Option<Instances>>,
    /// The world that `layers` are a copy of.
    world: Option<WorldId>,
    layout: wgpu::PipelineLayout,
    camera_buffer: wgpu::Buffer,
    camera_group: wgpu::BindGroup,
    background: wgpu::Color,
    belt: StagingBelt,
    in_flight: Option<wgpu::SubmissionIndex>,
    stats: RenderStats,
}

/// The shader's `Camera`, padded to a multiple of 16 bytes.
type CameraUniform = [f32; 8];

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

    pub(super) fn new(gpu: Gpu, target: Target) -> Self {
        let camera_layout = gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: Some("camera"),
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: wgpu::BindingType::Buffer {
                    ty: wgpu::BufferBindingType::Uniform,
                    has_dynamic_offset: false,
                    min_binding_size: None,
                },
                count: None,
            }],
        });
        let camera_buffer = gpu.buffer("camera", size_of::<CameraUniform>() as u64, wgpu::BufferUsages::UNIFORM);
        Self {
            layout: gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                bind_group_layouts: &[Some(&camera_layout)],
                ..Default::default()
            }),
            camera_group: gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: Some("camera"),
                layout: &camera_layout,
                entries: &[wgpu::BindGroupEntry { binding: 0, resource: camera_buffer.as_entire_binding() }],
            }),
            camera_buffer,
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
    pub(super) fn render(&mut self, world: &mut World, layers: &[Layer]) -> Result<(), RenderError> {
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
        pass.set_bind_group(0, &self.camera_group, &[]);
        self.layers.iter().flatten().map(|instances| u32::from(instances.draw(&mut pass))).sum()
    }

    fn build_new_layers(&mut self, world: &mut World, layers: &[Layer]) -> Result<(), RenderError> {
        if self.world.replace(world.id) != Some(world.id) {
            self.layers.clear();
        }
        let mut outcome = Ok(());
        for layer in &layers[self.layers.len()..] {
            let pipeline = pipeline::build(&self.gpu, layer, &self.layout, self.target.canvas().format);
            let instances = pipeline.map(|pipeline| Instances::new(pipeline, (layer.filter)(world)));
            self.layers.push(instances.map_err(|reason| keep_first(&mut outcome, layer, reason)).ok());
        }
        outcome
    }

    fn upload(
        &mut self,
        world: &mut World,
        layers: &[Layer],
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<(), RenderError> {
        let start = Instant::now();
        let camera = world.resource::<Camera>();
        self.background = camera.background.to_linear();
        let scale = Vec2::new(2.0, -2.0) * camera.zoom / self.viewport();
        let pixels_per_unit = camera.zoom * self.target.canvas().scale_factor;
        let uniform: CameraUniform =
            [camera.origin.x, camera.origin.y, scale.x, scale.y, pixels_per_unit, 0.0, 0.0, 0.0];
        let mut uploader = Uploader { belt: &mut self.belt, encoder, bytes: 0 };
        uploader.copy(&self.camera_buffer, 0, &uniform);
        uploader.bytes = 0;

        let version = world.close_version();
        let mut outcome = Ok(());
        for (layer, instances) in layers.iter().zip(&mut self.layers) {
            if let Some(instances) = instances
                && let Err(reason) = instances.upload(layer, world, version, &self.gpu, &mut uploader)
            {
                keep_first(&mut outcome, layer, reason);
            }
        }
        (self.stats.upload_bytes, self.stats.upload_time) = (uploader.bytes, start.elapsed());
        outcome
    }
}

fn keep_first(outcome: &mut Result<(), RenderError>, layer: &Layer, reason: String) {
    if outcome.is_ok() {
        *outcome = Err(RenderError::Layer { layer: layer.name.clone(), reason });
    }
}
