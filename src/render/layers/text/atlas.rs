//! The pictures of the glyphs that a layer has drawn, packed into one texture.
//!
//! The texture has one channel, since most glyphs are only coverage. A glyph with colours of its own is four pictures in
//! a square: alpha and red above, green and blue below. The colours are sRGB, multiplied by the alpha.

use cosmic_text::skrifa::color::ColorGlyphFormat;
use cosmic_text::skrifa::{FontRef, MetadataProvider};
use cosmic_text::{CacheKey, FontSystem, SwashCache, SwashContent, SwashImage};
use etagere::{BucketedAtlasAllocator, size2};

use super::font::Font;
use crate::gpu::{Counted, Gpu, Uploader};
use crate::storage::HashMap;

/// Where a glyph's picture is.
#[derive(Clone, Copy)]
pub struct AtlasGlyph {
    /// Its left, top, width and height in the atlas.
    pub texels: [u16; 4],
    /// From the glyph's place on the baseline to the picture's top left.
    pub offset: [i32; 2],
    pub has_colors: bool,
}

/// There is no room for another glyph.
pub struct AtlasFull;

/// Glyphs are never taken out one by one. When it is full, it starts again.
pub struct GlyphAtlas {
    texture: Counted<wgpu::Texture>,
    pub group: wgpu::BindGroup,
    space: BucketedAtlasAllocator,
    /// By font and glyph. `None` is a glyph with no pixels, such as a space.
    glyphs: HashMap<(u64, CacheKey), Option<AtlasGlyph>>,
    rasterizer: SwashCache,
}

impl GlyphAtlas {
    pub fn new(gpu: &Gpu, layout: &wgpu::BindGroupLayout, side: u32) -> Self {
        let texture = gpu.texture("glyphs", [side; 2], 1, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::empty());
        let view = texture.create_view(&Default::default());
        let sampler = gpu.sampler(wgpu::FilterMode::Linear, wgpu::MipmapFilterMode::Nearest);
        let resources = [wgpu::BindingResource::TextureView(&view), wgpu::BindingResource::Sampler(&sampler)];
        Self {
            texture,
            group: gpu.group(layout, resources),
            space: BucketedAtlasAllocator::new(size2(side as i32, side as i32)),
            glyphs: HashMap::default(),
            rasterizer: SwashCache::new(),
        }
    }

    pub fn side(&self) -> u32 {
        self.texture.width()
    }

    pub fn picture(
        &mut self,
        uploader: &mut Uploader<'_>,
        font: &Font,
        glyph: CacheKey,
    ) -> Result<Option<AtlasGlyph>, AtlasFull> {
        if let Some(&picture) = self.glyphs.get(&(font.id, glyph)) {
            return Ok(picture);
        }
        let picture = self.rasterize(&mut font.system(), glyph).map(|image| self.add(uploader, image)).transpose()?;
        self.glyphs.insert((font.id, glyph), picture);
        Ok(picture)
    }

    fn rasterize(&mut self, system: &mut FontSystem, glyph: CacheKey) -> Option<SwashImage> {
        let mut image = self.rasterizer.get_image_uncached(system, glyph).filter(|image| !image.data.is_empty())?;
        // The rasteriser multiplies layers of outlines by their alpha, and gives a bitmap as the font has it.
        if image.content == SwashContent::Color && !has_layers(system, glyph) {
            for [color @ .., alpha] in image.data.as_chunks_mut::<4>().0 {
                *color = color.map(|channel| (u16::from(channel) * u16::from(*alpha) / 255) as u8);
            }
        }
        Some(image)
    }

    fn add(&mut self, uploader: &mut Uploader<'_>, image: SwashImage) -> Result<AtlasGlyph, AtlasFull> {
        let SwashImage { placement, content, data, .. } = image;
        // A blank border lets the edges fade out when the picture is scaled, and keeps the neighbours out.
        let (width, height) = (placement.width + 2, placement.height + 2);
        let has_colors = content != SwashContent::Mask;
        let room = size2(width as i32, height as i32) * if has_colors { 2 } else { 1 };
        let corner = self.space.allocate(room).ok_or(AtlasFull)?.rectangle.min;
        let (x, y) = (corner.x as u32, corner.y as u32);

        let mut upload = |[column, row]: [u32; 2], texels: &[u8]| {
            let corner = [x + column * width + 1, y + row * height + 1];
            uploader.texture(&self.texture, 0, corner, [placement.width, placement.height], texels, placement.width);
        };
        if has_colors {
            for (channel, place) in [[1, 0], [0, 1], [1, 1], [0, 0]].into_iter().enumerate() {
                upload(place, &Vec::from_iter(data.chunks(4).map(|rgba| rgba[channel])));
            }
        } else {
            upload([0, 0], &data);
        }
        let texels = [x, y, width, height].map(|texels| texels as u16);
        Ok(AtlasGlyph { texels, offset: [placement.left - 1, -placement.top - 1], has_colors })
    }
}

fn has_layers(system: &mut FontSystem, glyph: CacheKey) -> bool {
    let Some(font) = system.get_font(glyph.font_id, glyph.font_weight) else { return false };
    FontRef::from_index(font.data(), 0).is_ok_and(|font| {
        font.color_glyphs().get_with_format(glyph.glyph_id.into(), ColorGlyphFormat::ColrV0).is_some()
    })
}
