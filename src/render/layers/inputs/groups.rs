//! A bind group for each texture that a layer draws with.

use super::sampled::{PixelEncoding, SampledTexture};
use super::texture::Texture;
use crate::gpu::Gpu;
use crate::render::layers::kind::PrepareContext;
use crate::values::Color;

/// Each group has the texture as binding 0, and its sampler as binding 1.
pub struct TextureGroups {
    pub layout: wgpu::BindGroupLayout,
    encoding: PixelEncoding,
    white: Texture,
    entries: Vec<GroupEntry>,
}

struct GroupEntry {
    sampled: SampledTexture,
    group: Option<wgpu::BindGroup>,
    /// The frames that have ended since it was last asked for.
    idle_frames: u32,
}

impl TextureGroups {
    pub fn new(encoding: PixelEncoding, gpu: &Gpu) -> Self {
        let layout = gpu.group_layout("texture", &[Gpu::TEXTURE, Gpu::SAMPLER]);
        let white = Texture::from_pixels([1, 1], [Color::WHITE]).expect("one pixel is a valid texture");
        Self { layout, encoding, white, entries: Vec::new() }
    }

    /// The group of a texture, or of white. It is `None` while the image is loading.
    pub fn get(
        &mut self,
        texture: Option<&Texture>,
        context: &mut PrepareContext<'_>,
    ) -> Result<Option<wgpu::BindGroup>, String> {
        let texture = texture.unwrap_or(&self.white);
        let index = self.entries.iter().position(|entry| entry.sampled.texture == *texture).unwrap_or_else(|| {
            let sampled = SampledTexture::new(texture.clone(), self.encoding, context.gpu);
            self.entries.push(GroupEntry { sampled, group: None, idle_frames: 1 });
            self.entries.len() - 1
        });
        let GroupEntry { sampled, group, idle_frames } = &mut self.entries[index];
        if std::mem::take(idle_frames) > 0 && sampled.update(context)? {
            *group = sampled.view_and_sampler().map(|(view, sampler)| {
                let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(sampler)];
                context.gpu.group(&self.layout, resources)
            });
        }
        Ok(group.clone())
    }

    /// Frees the textures that have not been asked for in more than `grace` frames.
    pub fn end_frame(&mut self, grace: u32) {
        self.entries.retain(|entry| entry.idle_frames <= grace);
        self.entries.iter_mut().for_each(|entry| entry.idle_frames += 1);
    }
}
