//! A bind group for each texture that a layer draws with.

use std::collections::HashMap;

use super::sampled::{PixelEncoding, SampledTexture};
use super::texture::{Texture, TextureKey};
use crate::gpu::Gpu;
use crate::render::layers::kind::PrepareContext;
use crate::values::Color;

/// Each group has the texture as binding 0, and its sampler as binding 1.
pub struct TextureGroups {
    pub layout: wgpu::BindGroupLayout,
    encoding: PixelEncoding,
    white: Texture,
    entries: HashMap<TextureKey, GroupEntry>,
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
        Self { layout, encoding, white, entries: HashMap::new() }
    }

    /// The group of a texture, or of white. It is `None` while the image is loading.
    pub fn get(
        &mut self,
        texture: Option<&Texture>,
        context: &mut PrepareContext<'_>,
    ) -> Result<Option<wgpu::BindGroup>, String> {
        let texture = texture.unwrap_or(&self.white);
        let GroupEntry { sampled, group, idle_frames } = self.entries.entry(texture.key()).or_insert_with(|| {
            let sampled = SampledTexture::new(texture.clone(), self.encoding, context.gpu);
            GroupEntry { sampled, group: None, idle_frames: 1 }
        });
        // Only the first use in a frame looks for changes.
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
        self.entries.retain(|_, entry| entry.idle_frames <= grace);
        self.entries.values_mut().for_each(|entry| entry.idle_frames += 1);
    }
}
