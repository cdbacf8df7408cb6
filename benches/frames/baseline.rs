//! The usual way to draw entities: pack a struct for each, call `write_buffer`, and draw instanced quads.
//!
//! It has Stoa's simulation and Stoa's circle shader, and like Stoa it keeps one frame in flight.

use std::error::Error;
use std::time::Instant;

use stoa::glam::UVec2;
use stoa::prelude::*;

use crate::balls::{Body, Render};
use crate::{Report, SCREEN, common};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;

const SHADER: &str = concat!(
    include_str!("../../src/render/view/prelude.wgsl"),
    include_str!("../../src/render/layers/quads/layer.wgsl"),
    include_str!("../../src/render/layers/shapes/shape.wgsl"),
    include_str!("../../src/render/layers/shapes/circles.wgsl"),
    "struct Instance { @location(0) ball: vec4f }
    fn stoa_is_gap(instance: Instance) -> bool { return false; }
    fn shape_of(instance: Instance) -> Shape {
        var shape: Shape;
        shape.position = instance.ball.xy;
        shape.size = instance.ball.zz;
        shape.scale = vec2f(1.0);
        shape.color = from_hue(instance.ball.w);
        return shape;
    }"
);

/// The position, radius and hue.
type Instance = [f32; 4];

pub struct Gpu {
    pub name: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
}

impl Gpu {
    pub fn open() -> Result<Self, Box<dyn Error>> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))?;
        let info = adapter.get_info();
        Ok(Self { name: format!("{} ({})", info.name, info.backend), device, queue })
    }

    pub fn run(&self, mut app: App, frames: u64) -> Report {
        let bytes = (app.world_mut().query::<&Body>().count() * size_of::<Instance>()) as u64;
        if bytes > self.device.limits().max_buffer_size {
            return Err(format!("the baseline needs a buffer of {bytes} bytes, which this device cannot have").into());
        }
        let buffer = self.buffer(bytes, wgpu::BufferUsages::VERTEX);
        let (pipeline, target) = (self.pipeline(), self.target());
        let camera = self.camera(&pipeline);
        let (mut instances, mut in_flight, mut costs) = (Vec::<Instance>::new(), None, Vec::new());

        for _ in 0..frames {
            let start = Instant::now();
            app.tick();

            let simulated = Instant::now();
            instances.clear();
            let mut balls = app.world_mut().query::<(&Body, &Render)>();
            balls.for_each(|(body, render)| instances.push([body.x, body.y, body.size, render.hue]));
            self.queue.write_buffer(&buffer, 0, stoa::bytemuck::cast_slice(&instances));

            let uploaded = Instant::now();
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store: wgpu::StoreOp::Store };
            let color_attachments = &[Some(wgpu::RenderPassColorAttachment {
                view: &target,
                depth_slice: None,
                resolve_target: None,
                ops,
            })];
            let mut pass =
                encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
            pass.set_pipeline(&pipeline);
            pass.set_bind_group(0, &camera, &[]);
            pass.set_vertex_buffer(0, buffer.slice(..));
            pass.draw(0..4, 0..instances.len() as u32);
            drop(pass);
            if let submission_index @ Some(_) = std::mem::replace(&mut in_flight, self.queue.submit([encoder.finish()]))
            {
                self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
            }

            let mut stats = stoa::RenderStats::default();
            (stats.upload_time, stats.draw_time) = (uploaded - simulated, uploaded.elapsed());
            (stats.upload_bytes, stats.draw_calls) = (bytes, 1);
            costs.push(common::Cost { duration: start.elapsed(), render: stats, ..Default::default() });
        }
        self.device.poll(wgpu::PollType::wait_indefinitely())?;

        app.insert_resource(common::Frames { last_ended: Instant::now(), costs });
        Ok(serde_json::from_str(&common::to_json(app.world()))?)
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let usage = usage | wgpu::BufferUsages::COPY_DST;
        self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    }

    fn camera(&self, pipeline: &wgpu::RenderPipeline) -> wgpu::BindGroup {
        // The prelude's `stoa_Camera`, upright at the origin, with a pixel to a unit.
        let size = UVec2::from(SCREEN).as_vec2();
        let camera = [Vec2::ZERO, size, Vec2::new(1.0, 0.0), Vec2::ZERO, size / 2.0, size, Vec2::X, Vec2::ZERO];
        let buffer = self.buffer(size_of_val(&camera) as u64, wgpu::BufferUsages::UNIFORM);
        self.queue.write_buffer(&buffer, 0, stoa::bytemuck::bytes_of(&camera));
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: buffer.as_entire_binding() }],
        })
    }

    fn target(&self) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SCREEN[0], height: SCREEN[1], depth_or_array_layers: 1 },
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            dimension: wgpu::TextureDimension::D2,
            mip_level_count: 1,
            sample_count: 1,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        texture.create_view(&Default::default())
    }

    fn pipeline(&self) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        let buffers = &[Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Instance>() as u64,
            step_mode: wgpu::VertexStepMode::Instance,
            attributes: &wgpu::vertex_attr_array![0 => Float32x4],
        })];
        let targets =
            &[Some(wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..FORMAT.into() })];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }
}
