//! A [`Texture`] on the GPU, with its sampler.

use std::sync::Arc;

use super::pixels::Pixels;
use super::texture::{Texture, TextureSource, Wrap};
use crate::gpu::{Counted, Gpu, Uploader};
use crate::render::layers::kind::PrepareContext;
use crate::render::layers::mipmaps::MipLevel;
use crate::render::layers::texture::ImageTexture;

/// What the colours of [`Texture::from_pixels`] mean. An image is always sampled as premultiplied linear light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PixelEncoding {
    /// They are what a [`Color`](crate::Color) always is, and are sampled as an image is.
    Straight,
    /// Their sRGB values are premultiplied, and are sampled as they are.
    PremultipliedSrgb,
}

pub struct SampledTexture {
    pub texture: Texture,
    encoding: PixelEncoding,
    /// `None` until the image has loaded.
    copy: Option<GpuCopy>,
    sampler: wgpu::Sampler,
}

enum GpuCopy {
    Image { texture: Arc<ImageTexture>, version: u64 },
    Pixels { pixels: Counted<wgpu::Texture>, version: Option<u64> },
}

impl SampledTexture {
    pub fn new(texture: Texture, encoding: PixelEncoding, gpu: &Gpu) -> Self {
        let filter = if texture.smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        let [address_mode_u, address_mode_v] = texture.wrap.map(|wrap| match wrap {
            Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
            Wrap::Repeat => wgpu::AddressMode::Repeat,
            Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        });
        let sampler = gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            lod_max_clamp: if texture.smooth { 32.0 } else { 0.0 },
            ..Default::default()
        });
        Self { texture, encoding, copy: None, sampler }
    }

    /// Follows loading, reloading and patches. Returns whether a bind group of it has to be made again.
    pub fn update(&mut self, context: &mut PrepareContext<'_>) -> Result<bool, String> {
        match &self.texture.source {
            TextureSource::Image(image) => {
                let known = if let Some(GpuCopy::Image { version, .. }) = self.copy { version } else { 0 };
                let version = image.version();
                if version != known {
                    let texture = context.textures.get(Some(image), context.gpu, &mut context.uploader);
                    self.copy = Some(GpuCopy::Image { texture, version });
                }
                Ok(version != known)
            }
            TextureSource::Pixels(shared) => {
                let (source, is_new) = (shared.lock(), self.copy.is_none());
                if is_new {
                    let pixels = self.encoding.allocate(source.size, context.gpu)?;
                    self.copy = Some(GpuCopy::Pixels { pixels, version: None });
                }
                if let Some(GpuCopy::Pixels { pixels, version }) = &mut self.copy {
                    self.encoding.upload(&source, version.replace(source.version), pixels, &mut context.uploader);
                }
                Ok(is_new)
            }
        }
    }

    /// What to bind, once it has loaded.
    pub fn view_and_sampler(&self) -> Option<(wgpu::TextureView, &wgpu::Sampler)> {
        let pixels = match self.copy.as_ref()? {
            GpuCopy::Image { texture, .. } => &texture.pixels,
            GpuCopy::Pixels { pixels, .. } => pixels,
        };
        Some((pixels.create_view(&Default::default()), &self.sampler))
    }
}

impl PixelEncoding {
    fn allocate(self, size @ [width, height]: [u32; 2], gpu: &Gpu) -> Result<Counted<wgpu::Texture>, String> {
        let most = gpu.longest_side();
        if width.max(height) > most {
            return Err(format!(
                "a texture is {width}x{height} pixels, and this device takes at most {most} on a side"
            ));
        }
        let format = match self {
            Self::Straight => wgpu::TextureFormat::Rgba8UnormSrgb,
            Self::PremultipliedSrgb => wgpu::TextureFormat::Rgba8Unorm,
        };
        Ok(gpu.texture("pixels", size, 1, format, wgpu::TextureUsages::empty()))
    }

    fn upload(self, source: &Pixels, since: Option<u64>, to: &wgpu::Texture, uploader: &mut Uploader<'_>) {
        for rect in source.changes_since(since) {
            let mut write = |bytes: &[u8]| uploader.texture(to, 0, rect.at, rect.size, bytes, rect.size[0] * 4);
            match self {
                Self::Straight => write(MipLevel::premultiplied(rect.size, source.read(rect)).bytes()),
                Self::PremultipliedSrgb => write(bytemuck::cast_slice(&Vec::from_iter(source.read(rect)))),
            }
        }
    }
}
