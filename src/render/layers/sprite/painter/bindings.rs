//! The bind groups of `sprite.wgsl`: the pages, and one texture that is not on them.

use super::pages::Pages;
use crate::gpu::{Counted, Gpu};

const PAGES: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2Array,
    multisampled: false,
};

pub struct Bindings {
    pub layout: wgpu::BindGroupLayout,
    sampler: wgpu::Sampler,
    placeholder: Counted<wgpu::Texture>,
}

impl Bindings {
    pub fn new(gpu: &Gpu) -> Self {
        let sampler = gpu.sampler(wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Linear);
        let placeholder =
            gpu.texture("sprites", [1, 1], 1, wgpu::TextureFormat::Rgba8UnormSrgb, wgpu::TextureUsages::empty());
        Self { layout: gpu.group_layout("sprites", &[PAGES, Gpu::TEXTURE, Gpu::SAMPLER]), sampler, placeholder }
    }

    pub fn group(&self, pages: &Pages, own_texture: Option<&wgpu::Texture>, gpu: &Gpu) -> wgpu::BindGroup {
        let as_array =
            wgpu::TextureViewDescriptor { dimension: Some(wgpu::TextureViewDimension::D2Array), ..Default::default() };
        let own_texture = own_texture.unwrap_or(&self.placeholder);
        let views = [pages.texture.create_view(&as_array), own_texture.create_view(&Default::default())];
        let views = views.iter().map(wgpu::BindingResource::TextureView);
        gpu.group(&self.layout, views.chain([wgpu::BindingResource::Sampler(&self.sampler)]))
    }
}
