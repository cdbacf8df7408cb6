//! Draws a layer of circles by compute shaders, which is faster than rasterising millions of tiny triangles.
//!
//! Each circle marks the pixels that it touches with its id, reading the same streams as the quads would.
//! Each pixel then blends the few circles that show in it, and the picture is laid over the target in
//! the layer's turn. A crowd is marked in rounds from the top down, and a circle that earlier rounds hide
//! is dropped after one look at its tile.

mod buffers;
mod rounds;
mod shader;

use buffers::{FORMAT, Needs, SPAN_STRIDE, SplatBuffers};
use rounds::{Round, Span};
use shader::{GROUP, ROW_GROUPS, TEAM_GROUPS, TEAMS};
use wgpu::{BindingResource, BindingType};

use super::streams::{Batch, StreamSlice};
use crate::gpu::Gpu;
use crate::render::fields::FieldBinding;
use crate::render::view::{Overlay, Pipelines};

const SPAN_BYTES: Option<wgpu::BufferSize> = wgpu::BufferSize::new(size_of::<Span>() as u64);

pub struct Splat {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    passes: Passes,
    overlay: Overlay,
    /// `None` unless the latest frame was splatted.
    buffers: Option<SplatBuffers>,
}

/// The entry points of `splat.wgsl`.
struct Passes {
    raise_floors: wgpu::ComputePipeline,
    mark_small: wgpu::ComputePipeline,
    mark_large: wgpu::ComputePipeline,
    resolve: wgpu::ComputePipeline,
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
        if !gpu.can_compute(GROUP, streams.len() + 2) || gpu.device.limits().max_storage_textures_per_shader_stage == 0
        {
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
        let span = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: true,
            min_binding_size: SPAN_BYTES,
        };
        let mut types = vec![Gpu::UNIFORM, span, picture, storage(false), storage(false)];
        types.extend(streams.iter().map(|_| storage(true)));
        let layout = gpu.group_layout_for(wgpu::ShaderStages::COMPUTE, "splat", &types);
        let passes = Passes::new(&gpu, &layout, &shader::complete(bindings, quads, streams));
        let overlay = Overlay::new(pipelines, Overlay::LINEAR).expect("the built-in shader is correct");
        Some(Self { gpu, layout, passes, overlay, buffers: None })
    }

    /// Makes a picture of `size`, unless there is nothing to draw or too much for the device. Returns whether it did.
    ///
    /// Later `batches` are on top.
    pub fn run(
        &mut self,
        batches: &[Batch],
        camera: &wgpu::Buffer,
        size @ [width, height]: [u32; 2],
        encoder: &mut wgpu::CommandEncoder,
    ) -> bool {
        let (old_buffers, limits) = (self.buffers.take(), self.gpu.device.limits());
        let Some(whole) = Span::of_batches(batches) else { return false };
        let rounds = rounds::plan(&whole, width.saturating_mul(height));
        let Some(longest_round) = rounds.iter().map(|round| round.span.len()).max() else { return false };
        let needs = Needs { size, batches: batches.len(), spans: rounds.len() + whole.len(), longest_round };

        let most_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !3;
        let mut stream_bytes = batches.iter().flat_map(|batch| &batch.streams).map(StreamSlice::size);
        if stream_bytes.any(|bytes| bytes > most_bytes)
            || needs.largest_buffer() > most_bytes
            || height > limits.max_compute_workgroups_per_dimension
        {
            return false;
        }
        let buffers = old_buffers
            .filter(|buffers| buffers.suits(needs))
            .unwrap_or_else(|| SplatBuffers::new(&self.gpu, &self.overlay, needs, most_bytes));

        let mut spans = vec![0; needs.spans * SPAN_STRIDE];
        for (slot, span) in spans.chunks_mut(SPAN_STRIDE).zip(whole.iter().chain(rounds.iter().map(|it| &it.span))) {
            slot[..size_of::<Span>()].copy_from_slice(bytemuck::bytes_of(span));
        }
        self.gpu.queue.write_buffer(&buffers.spans, 0, &spans);

        let groups = Vec::from_iter(batches.iter().map(|batch| self.bind(batch, camera, &buffers)));
        encoder.clear_buffer(&buffers.pixels, 0, None);
        encoder.clear_buffer(&buffers.scratch, 0, Some(needs.header_bytes()));
        for (slot, round) in (whole.len()..).zip(&rounds) {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_bind_group(0, &groups[round.batch], &[(slot * SPAN_STRIDE) as u32]);
            self.passes.mark(&mut pass, round, needs.tiles());
            drop(pass);
            // Empties the queue.
            encoder.clear_buffer(&buffers.scratch, 0, Some(size_of::<u32>() as u64));
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.passes.resolve);
        for (slot, group) in groups.iter().enumerate().rev() {
            pass.set_bind_group(0, group, &[(slot * SPAN_STRIDE) as u32]);
            pass.dispatch_workgroups(width.div_ceil(GROUP), height, 1);
        }
        self.buffers = Some(buffers);
        true
    }

    /// Lays the picture over the target, and returns whether there is one.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> bool {
        let Some(buffers) = &self.buffers else { return false };
        self.overlay.draw(pass, &buffers.overlay_group);
        true
    }

    fn bind(&self, batch: &Batch, camera: &wgpu::Buffer, buffers: &SplatBuffers) -> wgpu::BindGroup {
        let own = [
            camera.as_entire_binding(),
            BindingResource::Buffer(wgpu::BufferBinding {
                size: SPAN_BYTES,
                ..buffers.spans.as_entire_buffer_binding()
            }),
            BindingResource::TextureView(&buffers.view),
            buffers.pixels.as_entire_binding(),
            buffers.scratch.as_entire_binding(),
        ];
        self.gpu.group(&self.layout, own.into_iter().chain(batch.streams.iter().map(StreamSlice::binding)))
    }
}

impl Passes {
    fn new(gpu: &Gpu, group: &wgpu::BindGroupLayout, wgsl: &str) -> Self {
        let (module, layout) = (gpu.shader("splat", wgsl), gpu.pipeline_layout(&[Some(group)]));
        let pass = |name| gpu.compute_pipeline(name, &module, Some(&layout), name);
        Self {
            raise_floors: pass("raise_floors"),
            mark_small: pass("mark_small"),
            mark_large: pass("mark_large"),
            resolve: pass("resolve"),
        }
    }

    fn mark(&self, pass: &mut wgpu::ComputePass<'_>, round: &Round, [tiles_across, tiles_down]: [u32; 2]) {
        if round.raises_floors {
            pass.set_pipeline(&self.raise_floors);
            pass.dispatch_workgroups(tiles_across.div_ceil(GROUP), tiles_down, 1);
        }
        pass.set_pipeline(&self.mark_small);
        pass.dispatch_workgroups(ROW_GROUPS, round.span.len().div_ceil(ROW_GROUPS * GROUP), 1);
        pass.set_pipeline(&self.mark_large);
        pass.dispatch_workgroups(TEAM_GROUPS, TEAMS, 1);
    }
}
