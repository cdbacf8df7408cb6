//! The pictures of the glyphs that a layer has drawn, packed into one texture.

use cosmic_text::{CacheKey, SwashCache, SwashContent, SwashImage};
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
        let (view, filter) = (texture.create_view(&Default::default()), wgpu::FilterMode::Linear);
        let sampler = wgpu::SamplerDescriptor { mag_filter: filter, min_filter: filter, ..Default::default() };
        let sampler = gpu.device.create_sampler(&sampler);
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
        let image = self.rasterizer.get_image_uncached(&mut font.system(), glyph);
        let picture =
            image.filter(|image| !image.data.is_empty()).map(|image| self.add(uploader, image)).transpose()?;
        self.glyphs.insert((font.id, glyph), picture);
        Ok(picture)
    }

    fn add(&mut self, uploader: &mut Uploader<'_>, image: SwashImage) -> Result<AtlasGlyph, AtlasFull> {
        let SwashImage { placement, content, data, .. } = image;
        // A blank border lets the edges fade out when the picture is scaled, and keeps the neighbours out.
        let (width, height) = (placement.width + 2, placement.height + 2);
        let corner = self.space.allocate(size2(width as i32, height as i32)).ok_or(AtlasFull)?.rectangle.min;
        let (x, y) = (corner.x as u32, corner.y as u32);
        let coverage = match content {
            SwashContent::Mask => data,
            SwashContent::Color | SwashContent::SubpixelMask => data.chunks(4).map(|rgba| rgba[3]).collect(),
        };
        uploader.texture(
            &self.texture,
            0,
            [x + 1, y + 1],
            [placement.width, placement.height],
            &coverage,
            placement.width,
        );
        let texels = [x, y, width, height].map(|texels| texels as u16);
        Ok(AtlasGlyph { texels, offset: [placement.left - 1, -placement.top - 1] })
    }
}
