//! One text's quads, kept from frame to frame so that it is shaped only when it changes.

use bytemuck::{Pod, Zeroable};
use cosmic_text::LayoutGlyph;
use glam::{IVec2, Mat2, Vec2};

use super::atlas::{AtlasFull, GlyphAtlas};
use super::component::Text;
use super::font::Font;
use super::layout::TextLayout;
use crate::gpu::Uploader;
use crate::space::GlobalTransform;
use crate::values::Color;

/// A larger em is drawn at this many pixels and magnified.
const MAX_EM_PIXELS: f32 = 256.0;

/// A glyph or a panel: the shader's `Quad`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// The text's position.
    origin: Vec2,
    /// From texels to the layer's units.
    axes: [f32; 4],
    /// In texels, from the origin to the top left.
    corner: Vec2,
    size: Vec2,
    /// The top left in the atlas.
    texel: [u16; 2],
    color: Color,
    /// 1 if the glyph is drawn in its own colours, and takes only the alpha of `color`.
    has_colors: u32,
    /// From `origin` to where it is drawn between two ticks. Far from (0, 0), their sum would be rounded.
    lag: Vec2,
}

impl Quad {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x4, 2 => Float32x2, 3 => Float32x2, 4 => Uint16x2, 5 => Unorm8x4,
        6 => Uint32, 7 => Float32x2
    ];

    /// The `texel` of a quad that is filled all over.
    const SOLID: [u16; 2] = [u16::MAX; 2];
}

pub struct CachedText {
    text: Text,
    font_id: u64,
    layout: TextLayout,
    /// Texels to a unit of the text, or `None` if `quads` is stale.
    density: Option<f32>,
    /// All but their `origin`, `axes` and `lag`.
    quads: Vec<Quad>,
}

impl CachedText {
    pub fn new(text: &Text) -> Self {
        let font = &*text.loaded_font();
        Self {
            text: text.clone(),
            font_id: font.id,
            layout: TextLayout::of(text, font),
            density: None,
            quads: Vec::new(),
        }
    }

    /// The length of the string.
    pub fn bytes(&self) -> usize {
        self.text.string.len()
    }

    pub fn forget_atlas(&mut self) {
        self.density = None;
    }

    /// Brings the quads up to date with the text, for a view with so many pixels to a unit of it.
    pub fn update(
        &mut self,
        text: &Text,
        density: f32,
        atlas: &mut GlyphAtlas,
        uploader: &mut Uploader<'_>,
    ) -> Result<(), AtlasFull> {
        let font = &*text.loaded_font();
        if self.font_id != font.id || !TextLayout::is_same_for(&self.text, text) {
            (self.font_id, self.layout, self.density) = (font.id, TextLayout::of(text, font), None);
        }
        if self.text != *text {
            // The string's buffer is kept, so that a fading text allocates nothing.
            let mut string = std::mem::take(&mut self.text.string);
            string.clone_from(&text.string);
            (self.text, self.density) = (Text { string, font: text.font.clone(), ..*text }, None);
        }
        let density = density.max(1.0 / text.size).min(MAX_EM_PIXELS / text.size);
        if self.density != Some(density) {
            self.density = None;
            self.lay_out(font, density, atlas, uploader)?;
            self.density = Some(density);
        }
        Ok(())
    }

    pub fn quads(&self, at: GlobalTransform, lag: Vec2) -> impl Iterator<Item = Quad> {
        let axes = Mat2::from_scale_angle(at.scale / self.density.unwrap_or(1.0), at.rotation).to_cols_array();
        self.quads.iter().map(move |&quad| Quad { origin: at.translation, axes, lag, ..quad })
    }

    fn lay_out(
        &mut self,
        font: &Font,
        density: f32,
        atlas: &mut GlyphAtlas,
        uploader: &mut Uploader<'_>,
    ) -> Result<(), AtlasFull> {
        let Self { text, layout, quads, .. } = self;
        quads.clear();
        if layout.glyphs.is_empty() {
            return Ok(());
        }
        if let Some(color) = text.background {
            let padding = text.size / 4.0;
            let corner = ((-text.anchor.of(layout.size) - padding) * density).round();
            let size = ((layout.size + 2.0 * padding) * density).round();
            quads.push(Quad { corner, size, texel: Quad::SOLID, color, ..Quad::zeroed() });
        }
        let drop = Vec2::splat((text.size * density / 16.0).round().max(1.0));
        let shadow = text.shadow.map(|color| (Color { alpha: color.alpha.min(text.color.alpha), ..color }, drop));
        for (color, shift) in shadow.into_iter().chain([(text.color, Vec2::ZERO)]) {
            let is_shadow = shift != Vec2::ZERO;
            for glyph in &layout.glyphs {
                // Rounded here, because the shaper truncates, and so treats lines above the anchor differently.
                let baseline = (glyph.y * density).round();
                let glyph = LayoutGlyph { y: 0.0, ..*glyph }.physical((0.0, baseline), density);
                let Some(picture) = atlas.picture(uploader, font, glyph.cache_key)? else { continue };
                let [x, y, width, height] = picture.texels;
                let corner = IVec2::new(glyph.x, glyph.y).as_vec2() + IVec2::from(picture.offset).as_vec2() + shift;
                let size = Vec2::new(width.into(), height.into());
                let has_colors = u32::from(picture.has_colors && !is_shadow);
                quads.push(Quad { corner, size, texel: [x, y], color, has_colors, ..Quad::zeroed() });
            }
        }
        Ok(())
    }
}
