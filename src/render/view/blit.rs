//! Copies one picture onto another, which may differ in size and format.

use glam::UVec2;

use super::pipeline::{FULL_SCREEN, PipelineDescriptor, Pipelines};
use super::uniform::CameraBinding;
use crate::gpu::Gpu;
use crate::render::target::begin_pass;
use crate::values::Rect;

pub struct Blit {
    gpu: Gpu,
    layout: wgpu::BindGroupLayout,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
}

impl Blit {
    pub fn new(pipelines: &Pipelines, blend: wgpu::BlendState, filter: wgpu::FilterMode) -> Self {
        let gpu = pipelines.gpu.clone();
        let layout = gpu.group_layout("blit", &[Gpu::TEXTURE, Gpu::SAMPLER]);
        let wgsl = &[include_str!("blit.wgsl"), FULL_SCREEN].concat();
        let pipeline =
            pipelines.build(PipelineDescriptor { name: "blit", wgsl, buffers: &[], group: Some(&layout), blend });
        let sampler = gpu.sampler(filter, wgpu::MipmapFilterMode::Nearest);
        Self { gpu, layout, pipeline: pipeline.expect("the built-in shader is correct"), sampler }
    }

    /// Fills `place` of a pass that draws `view`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, view: &CameraBinding, source: &wgpu::TextureView, place: Rect) {
        pass.set_viewport(place.min.x, place.min.y, place.size().x, place.size().y, 0.0, 1.0);
        self.fill(pass, view, source);
        let whole = UVec2::from(view.projection.pixels).as_vec2();
        pass.set_viewport(0.0, 0.0, whole.x, whole.y, 0.0, 1.0);
    }

    /// Fills each mip level of a texture from the one before. Returns the number of draw calls.
    pub fn fill_levels(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        view: &CameraBinding,
        source: &wgpu::TextureView,
        texture: &wgpu::Texture,
    ) -> u32 {
        let mut source = source.clone();
        for base_mip_level in 0..texture.mip_level_count() {
            let level = wgpu::TextureViewDescriptor { base_mip_level, mip_level_count: Some(1), ..Default::default() };
            let level = texture.create_view(&level);
            self.fill(&mut begin_pass(encoder, &level, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT)), view, &source);
            source = level;
        }
        texture.mip_level_count()
    }

    fn fill(&self, pass: &mut wgpu::RenderPass<'_>, view: &CameraBinding, source: &wgpu::TextureView) {
        let resources = [wgpu::BindingResource::TextureView(source), wgpu::BindingResource::Sampler(&self.sampler)];
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &view.group, &[]);
        pass.set_bind_group(1, &self.gpu.group(&self.layout, resources), &[]);
        pass.draw(0..4, 0..1);
    }
}
