//! Lays a picture of the target's size, whose alpha is premultiplied, over the target.

use super::pipeline::{FULL_SCREEN, PipelineDescriptor, Pipelines};
use crate::gpu::Gpu;

pub struct Overlay {
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
}

impl Overlay {
    /// The conversion for a picture that is in linear light already.
    pub const LINEAR: &str = "fn for_linear_target(color: vec4f) -> vec4f { return color; }";

    /// `conversion` is the WGSL of a function like [`LINEAR`](Self::LINEAR), which each pixel goes through.
    pub fn new(pipelines: &Pipelines, conversion: &str) -> Result<Self, String> {
        let layout = pipelines.gpu.group_layout("overlay", &[Gpu::TEXTURE]);
        let pipeline = pipelines.build(PipelineDescriptor {
            name: "overlay",
            wgsl: &[include_str!("overlay.wgsl"), FULL_SCREEN, conversion].concat(),
            buffers: &[],
            group: Some(&layout),
            blend: wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        })?;
        Ok(Self { layout, pipeline })
    }

    pub fn bind(&self, picture: &wgpu::TextureView, gpu: &Gpu) -> wgpu::BindGroup {
        gpu.group(&self.layout, [wgpu::BindingResource::TextureView(picture)])
    }

    /// Draws a picture that has been [bound](Self::bind), in one call.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, picture: &wgpu::BindGroup) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(1, picture, &[]);
        pass.draw(0..4, 0..1);
    }
}
