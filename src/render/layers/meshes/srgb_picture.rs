//! A picture on which sRGB values are blended as they are, which the target cannot do. It is then laid over the target.

use crate::gpu::{Counted, Gpu};
use crate::render::target::begin_pass;
use crate::render::view::{PipelineDescriptor, Pipelines};

pub struct SrgbPicture {
    pipelines: Pipelines,
    layout: wgpu::BindGroupLayout,
    /// Draws meshes on it.
    meshes: wgpu::RenderPipeline,
    overlay: wgpu::RenderPipeline,
    pixels: Option<BoundPixels>,
}

struct BoundPixels {
    texture: Counted<wgpu::Texture>,
    view: wgpu::TextureView,
    group: wgpu::BindGroup,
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
        Ok(Self { pipelines: pipelines.clone(), layout, meshes, overlay, pixels: None })
    }

    /// Begins to draw meshes on a clear picture of that size, with the pipeline and the camera set.
    pub fn begin_pass<'a>(
        &mut self,
        camera: &wgpu::Buffer,
        size: [u32; 2],
        encoder: &'a mut wgpu::CommandEncoder,
    ) -> wgpu::RenderPass<'a> {
        let gpu = &self.pipelines.gpu;
        self.pixels.take_if(|pixels| [pixels.texture.width(), pixels.texture.height()] != size);
        let pixels = self.pixels.get_or_insert_with(|| {
            let texture = gpu.texture("sRGB picture", size, 1, Self::FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            let view = texture.create_view(&Default::default());
            let group = gpu.group(&self.layout, [wgpu::BindingResource::TextureView(&view)]);
            BoundPixels { texture, view, group }
        });
        let mut pass = begin_pass(encoder, &pixels.view, wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT));
        pass.set_pipeline(&self.meshes);
        pass.set_bind_group(0, &gpu.group(&self.pipelines.camera_layout, [camera.as_entire_binding()]), &[]);
        pass
    }

    pub fn free(&mut self) {
        self.pixels = None;
    }

    /// Lays it over the target, and returns the number of draw calls.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) -> u32 {
        let Some(pixels) = &self.pixels else { return 0 };
        pass.set_pipeline(&self.overlay);
        pass.set_bind_group(1, &pixels.group, &[]);
        pass.draw(0..4, 0..1);
        1
    }
}
