//! Images on the GPU, each there once however many layers use it.

use std::sync::{Arc, Weak};

use super::mipmaps::MipLevel;
use crate::assets::{Handle, Image};
use crate::gpu::{Counted, Gpu, Uploader};

/// An image with its mip levels. Alpha is premultiplied, so that filtering takes no colour from clear pixels.
pub struct ImageTexture {
    pub pixels: Counted<wgpu::Texture>,
    /// How often the image was halved to fit the device.
    pub halvings: u32,
    /// `None` for the stand-in, and for one that [`Textures`] does not know.
    source: Option<Handle<Image>>,
    version: u64,
}

#[derive(Default)]
pub struct Textures {
    known: Vec<Weak<ImageTexture>>,
    /// The cameras' targets.
    drawn_on: Vec<Arc<ImageTexture>>,
}

impl Textures {
    /// The texture of an image that has loaded, or else the stand-in. It is freed with its last user.
    pub fn get(&mut self, source: Option<&Handle<Image>>, gpu: &Gpu, uploader: &mut Uploader<'_>) -> Arc<ImageTexture> {
        self.known.retain(|texture| texture.strong_count() > 0);
        let wanted = (source, source.map_or(0, Handle::version));
        let mut textures = self.known.iter().filter_map(Weak::upgrade);
        let known = textures.find(|texture| (texture.source.as_ref(), texture.version) == wanted);
        known.unwrap_or_else(|| {
            let texture = Arc::new(ImageTexture::upload(source, gpu, uploader));
            self.known.push(Arc::downgrade(&texture));
            texture
        })
    }

    /// The texture of an image that is a camera's target. It is there that the camera's picture goes.
    pub fn drawn_on(&self, image: &Handle<Image>) -> Option<&Arc<ImageTexture>> {
        self.drawn_on.iter().find(|texture| texture.source.as_ref() == Some(image))
    }

    /// Takes the cameras' targets that have loaded.
    pub fn set_drawn_on<'a>(
        &mut self,
        images: impl Iterator<Item = &'a Handle<Image>>,
        gpu: &Gpu,
        uploader: &mut Uploader<'_>,
    ) {
        self.drawn_on = images.map(|image| self.get(Some(image), gpu, uploader)).collect();
    }
}

impl ImageTexture {
    /// One that belongs to no image.
    pub fn new(mut level: MipLevel, gpu: &Gpu, uploader: &mut Uploader<'_>) -> Self {
        let mut halvings = 0;
        while level.longest_side() > gpu.longest_side() {
            (level, halvings) = (level.halved(), halvings + 1);
        }
        let (count, format) = (level.longest_side().ilog2() + 1, wgpu::TextureFormat::Rgba8UnormSrgb);
        let pixels = gpu.texture("image", level.size, count, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
        for (index, level) in (0..count).zip(level.and_smaller()) {
            uploader.texture(&pixels, index, [0, 0], level.size, level.bytes(), level.size[0] * 4);
        }
        Self { pixels, halvings, source: None, version: 0 }
    }

    fn upload(source: Option<&Handle<Image>>, gpu: &Gpu, uploader: &mut Uploader<'_>) -> Self {
        let (version, image) = (source.map_or(0, Handle::version), source.and_then(Handle::get));
        let stand_in = Image::STAND_IN;
        let image = image.as_deref().unwrap_or(&stand_in);
        let level = MipLevel::premultiplied(image.size(), image.pixels().iter().copied());
        Self { source: source.cloned(), version, ..Self::new(level, gpu, uploader) }
    }
}
