//! Images on the GPU, each there once however many layers use it.

use std::sync::{Arc, LazyLock, Weak};

use crate::assets::{Handle, Image};
use crate::gpu::{Counted, Gpu, Uploader};
use crate::render::target::{linear_to_srgb, srgb_to_linear};
use crate::values::Color;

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

pub struct MipLevel {
    pub size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl MipLevel {
    pub fn premultiplied(size: [u32; 2], pixels: impl Iterator<Item = Color>) -> Self {
        let light = &*SRGB_TABLES;
        let premultiply = |Color { red, green, blue, alpha }| match alpha {
            0 => [0; 4],
            255 => [red, green, blue, alpha],
            _ => {
                let dim = |channel| light.encode(light.decode(channel) * u32::from(alpha) / 255);
                [dim(red), dim(green), dim(blue), alpha]
            }
        };
        Self { size, pixels: pixels.map(premultiply).collect() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// This level, and without end those after it.
    pub fn and_smaller(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |level| Some(level.halved()))
    }

    fn longest_side(&self) -> u32 {
        self.size[0].max(self.size[1])
    }

    /// Averages in linear light. Along a side of odd length, one pixel of the result covers three.
    fn halved(&self) -> Self {
        let (light, size) = (&*SRGB_TABLES, self.size.map(|side| (side / 2).max(1)));
        let covered = |axis: usize, at| at * self.size[axis] / size[axis]..(at + 1) * self.size[axis] / size[axis];
        let average = |x, y| {
            let (mut sum, mut count) = ([0; 4], 0);
            for y in covered(1, y) {
                for x in covered(0, x) {
                    let [red, green, blue, alpha] = self.pixels[(y * self.size[0] + x) as usize];
                    let [r, g, b, a] = sum;
                    sum =
                        [r + light.decode(red), g + light.decode(green), b + light.decode(blue), a + u32::from(alpha)];
                    count += 1;
                }
            }
            let [red, green, blue, alpha] = sum.map(|sum| (sum + count / 2) / count);
            [light.encode(red), light.encode(green), light.encode(blue), alpha as u8]
        };
        Self { size, pixels: (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| average(x, y))).collect() }
    }
}

/// Tables between sRGB and linear light, which is counted finely enough to tell the darkest shades apart.
struct SrgbTables {
    decoded: [u16; 256],
    encoded: Vec<u8>,
}

static SRGB_TABLES: LazyLock<SrgbTables> = LazyLock::new(|| {
    const FULL: u16 = 8191;
    SrgbTables {
        decoded: std::array::from_fn(|srgb| (srgb_to_linear(srgb as u8) * f64::from(FULL)).round() as u16),
        encoded: (0..=FULL).map(|light| linear_to_srgb(f64::from(light) / f64::from(FULL))).collect(),
    }
});

impl SrgbTables {
    fn decode(&self, srgb: u8) -> u32 {
        self.decoded[usize::from(srgb)].into()
    }

    fn encode(&self, light: u32) -> u8 {
        self.encoded[light as usize]
    }
}
