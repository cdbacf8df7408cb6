//! A picture on which sRGB values are blended as they are, which the target cannot do. It is then laid over the target.

use crate::gpu::Gpu;
use crate::render::target::{Picture, begin_pass};
use crate::render::view::{PipelineDescriptor, Pipelines};

pub struct SrgbPicture {
    pipelines: Pipelines,
    layout: wgpu::BindGroupLayout,
    /// Draws meshes on it.
    meshes: wgpu::RenderPipeline,
    overlay: wgpu::RenderPipeline,
    picture: Option<Picture>,
}

impl SrgbPicture {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(meshes: wgpu::RenderPipeline, pipelines: &Pipelines) -> Result<Self, String> {
        let layout = pipelines.gpu.group_layout("sRGB picture", &[Gpu::TEXTURE]);
        let overlay = pipelines.build(PipelineDescriptor {
            name: "sRGB picture",
            wgsl: concat!(include_str!("srgb_picture.wgsl"), include_str!("srgb.wgsl")),
            buffers: &[],
            group: Some(&layout),
            blend: wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
        })?;
        Ok(Self { pipelines: pipelines.clone(), layout, meshes, overlay, picture: None })
    }

    /// Begins to draw meshes on a clear picture of that size, with the pipeline and the camera set.
    pub fn begin_pass<'a>(
        &mut self,
        camera: &wgpu::Buffer,
        size: [u32; 2],
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'a> {
        let gpu = &self.pipelines.gpu;
        let picture = Picture::reuse(self.picture.take(), gpu, size, Self::FORMAT);
        let view = &self.picture.insert(picture).view;
        let mut pass = begin_pass(encoder, view, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        pass.set_pipeline(&self.meshes);
        pass.set_bind_group(0, &gpu.group(&self.pipelines.camera_layout, [camera.as_entire_binding()]), &[]);
        pass
    }

    pub fn free(&mut self) {
        self.picture = None;
    }

    /// Lays it over the target, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> u32 {
        let Some(picture) = &self.picture else { return 0 };
        let group = self.pipelines.gpu.group(&self.layout, [wgpu::BindingResource::TextureView(&picture.view)]);
        pass.set_pipeline(&self.overlay);
        pass.set_bind_group(1, &group, &[]);
        pass.draw(0..4, 0..1);
        1
    }
}
