//! A picture on which sRGB values are blended as they are, which the target cannot do. It is then laid over the target.

use crate::render::target::{Picture, begin_pass};
use crate::render::view::{Overlay, Pipelines};

pub struct SrgbPicture {
    pipelines: Pipelines,
    /// Draws meshes on it.
    meshes: wgpu::RenderPipeline,
    overlay: Overlay,
    picture: Option<Picture>,
}

impl SrgbPicture {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(meshes: wgpu::RenderPipeline, pipelines: &Pipelines) -> Result<Self, String> {
        let overlay = Overlay::new(pipelines, include_str!("srgb.wgsl"))?;
        Ok(Self { pipelines: pipelines.clone(), meshes, overlay, picture: None })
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
        self.overlay.draw(pass, &self.overlay.bind(&picture.view, &self.pipelines.gpu));
        1
    }
}
