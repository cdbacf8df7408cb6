//! Draws a layer of circles by compute shaders, which is faster than rasterising millions of tiny triangles.
//!
//! Each circle marks the pixels that it touches with its id, reading the same streams as the quads would.
//! Each pixel then blends the few circles that show in it, and the picture is laid over the target in
//! the layer's turn.

mod shader;

use std::ops::Range;

use shader::{GROUP, PLANES, ROW_GROUPS, TEAM_GROUPS, TEAMS};
use wgpu::{BindingResource, BindingType, BufferUsages};

use super::streams::Streams;
use crate::gpu::{Counted, Gpu};
use crate::render::fields::FieldBinding;
use crate::render::view::{PipelineDescriptor, Pipelines};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
const WORD: u64 = size_of::<u32>() as u64;

pub struct Splat {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    passes: [wgpu::ComputePipeline; 3],
    overlay_layout: wgpu::BindGroupLayout,
    overlay: wgpu::RenderPipeline,
    /// `None` unless the latest frame was splatted.
    buffers: Option<SplatBuffers>,
}

/// The memory that a picture is made in.
struct SplatBuffers {
    /// The range that is drawn.
    instances: Counted<wgpu::Buffer>,
    pixels: Counted<wgpu::Buffer>,
    /// A count, and room for the id of every instance.
    large: Counted<wgpu::Buffer>,
    picture: Counted<wgpu::Texture>,
    view: wgpu::TextureView,
    overlay_group: wgpu::BindGroup,
}

impl Splat {
    /// Takes the bindings, shader and vertex buffers of a layer's quads. `None` if the device can draw only the quads.
    pub fn new(
        bindings: &[FieldBinding],
        quads: &str,
        streams: &[Option<wgpu::VertexBufferLayout<'_>>],
        pipelines: &Pipelines,
    ) -> Option<Self> {
        let gpu = pipelines.gpu.clone();
        if !can_compute(&gpu, streams.len() + 2) {
            return None;
        }
        let storage = |read_only| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only },
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let picture = BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: FORMAT,
            view_dimension: wgpu::TextureViewDimension::D2,
        };
        let mut types = vec![Gpu::UNIFORM, Gpu::UNIFORM, picture, storage(false), storage(false)];
        types.extend(streams.iter().map(|_| storage(true)));
        let layout = gpu.group_layout_for(wgpu::ShaderStages::COMPUTE, "splat", &types);
        let passes = compute_passes(&gpu.device, &layout, shader::complete(bindings, quads, streams));

        let overlay_layout = gpu.group_layout("splat", &[Gpu::TEXTURE]);
        let (wgsl, blend) = (include_str!("overlay.wgsl"), wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let overlay = pipelines.build(PipelineDescriptor {
            name: "splat",
            wgsl,
            buffers: &[],
            group: Some(&overlay_layout),
            blend,
        });
        let overlay = overlay.expect("the built-in shader is correct");
        Some(Self { gpu, layout, passes, overlay_layout, overlay, buffers: None })
    }

    /// Makes a picture of `size`, unless there is nothing to draw or too much for the device. Returns whether it did.
    pub fn run(
        &mut self,
        streams: &Streams,
        instances: Range<usize>,
        camera: &wgpu::Buffer,
        size @ [width, height]: [u32; 2],
        encoder: &mut wgpu::CommandEncoder,
    ) -> bool {
        let (old_buffers, limits) = (self.buffers.take(), self.gpu.device.limits());
        let Some(streams) = streams.first(instances.end) else { return false };
        let (start, end) = (instances.start as u32, instances.end as u32);
        let groups = [
            [ROW_GROUPS, (end - start).div_ceil(ROW_GROUPS * GROUP)],
            [TEAM_GROUPS, TEAMS],
            [width.div_ceil(GROUP), height],
        ];
        let pixel_bytes = u64::from(width) * u64::from(height) * u64::from(PLANES) * WORD;
        let queue_bytes = (1 + u64::from(end - start)) * WORD;

        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) / WORD * WORD;
        let stream_bytes = streams.clone().filter_map(|stream| stream.size).map(u64::from);
        if stream_bytes.chain([pixel_bytes, queue_bytes]).any(|bytes| bytes > most_bytes)
            || groups.as_flattened().iter().any(|&count| count > limits.max_compute_workgroups_per_dimension)
        {
            return false;
        }

        let buffers = old_buffers.filter(|buffers| buffers.suits(size, queue_bytes)).unwrap_or_else(|| {
            self.new_buffers(
                size,
                pixel_bytes,
                queue_bytes.next_power_of_two().max(SplatBuffers::LEAST_QUEUE).min(most_bytes),
            )
        });
        self.gpu.queue.write_buffer(&buffers.instances, 0, bytemuck::bytes_of(&[start, end]));
        encoder.clear_buffer(&buffers.pixels, 0, None);
        encoder.clear_buffer(&buffers.large, 0, Some(WORD));
        let resources = [
            camera.as_entire_binding(),
            buffers.instances.as_entire_binding(),
            BindingResource::TextureView(&buffers.view),
            buffers.pixels.as_entire_binding(),
            buffers.large.as_entire_binding(),
        ];
        let streams: Vec<_> = streams.map(BindingResource::Buffer).collect();
        let group = self.gpu.group(&self.layout, resources.into_iter().chain(streams));

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_bind_group(0, &group, &[]);
        for (pipeline, [across, down]) in self.passes.iter().zip(groups) {
            pass.set_pipeline(pipeline);
            pass.dispatch_workgroups(across, down, 1);
        }
        self.buffers = Some(buffers);
        true
    }

    /// Lays the picture over the target, and returns whether there is one.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Some(buffers) = &self.buffers else { return false };
        pass.set_pipeline(&self.overlay);
        pass.set_bind_group(1, &buffers.overlay_group, &[]);
        pass.draw(0..4, 0..1);
        true
    }

    fn new_buffers(&self, size: [u32; 2], pixel_bytes: u64, queue_bytes: u64) -> SplatBuffers {
        let picture = self.gpu.texture("splat", size, 1, FORMAT, wgpu::TextureUsages::STORAGE_BINDING);
        let view = picture.create_view(&Default::default());
        SplatBuffers {
            instances: self.gpu.buffer("splat", 4 * WORD, BufferUsages::UNIFORM),
            pixels: self.gpu.buffer("splat", pixel_bytes, BufferUsages::STORAGE),
            large: self.gpu.buffer("splat", queue_bytes, BufferUsages::STORAGE),
            overlay_group: self.gpu.group(&self.overlay_layout, [BindingResource::TextureView(&view)]),
            picture,
            view,
        }
    }
}

impl SplatBuffers {
    /// Enough that a small count which swings widely makes no new buffers.
    const LEAST_QUEUE: u64 = 1 << 16;

    fn suits(&self, size: [u32; 2], queue_bytes: u64) -> bool {
        [self.picture.width(), self.picture.height()] == size
            && (queue_bytes..=(queue_bytes + Self::LEAST_QUEUE) * 4).contains(&self.large.size())
    }
}

fn can_compute(gpu: &Gpu, storage_buffers: usize) -> bool {
    let limits = gpu.device.limits();
    gpu.adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS)
        && limits.max_compute_invocations_per_workgroup.min(limits.max_compute_workgroup_size_x) >= GROUP
        && limits.max_storage_buffers_per_shader_stage as usize >= storage_buffers
        && limits.max_storage_textures_per_shader_stage > 0
}

fn compute_passes(device: &wgpu::Device, group: &wgpu::BindGroupLayout, wgsl: String) -> [wgpu::ComputePipeline; 3] {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some("splat"), source });
    let layout = &device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(group)],
        ..Default::default()
    });
    ["mark_small", "mark_large", "resolve"].map(|name| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(name),
            layout: Some(layout),
            module,
            entry_point: Some(name),
            compilation_options: Default::default(),
            cache: None,
        })
    })
}
