//! Turns a string into placed glyphs.

use cosmic_text::{Align, Buffer, LayoutGlyph, Metrics, Shaping, Wrap};
use glam::Vec2;

use super::component::Text;
use super::font::Font;

/// A text's glyphs, at no resolution in particular.
#[derive(Default)]
pub struct TextLayout {
    pub size: Vec2,
    /// Each with `x` and `y` counted from the anchor to its place on the baseline.
    pub glyphs: Vec<LayoutGlyph>,
}

impl TextLayout {
    pub fn of(text: &Text, font: &Font) -> Self {
        let mut layout = Self::default();
        let line_height = text.size * Text::LINE_HEIGHT;
        let is_visible = text.size > 0.0 && line_height.is_normal();
        if !is_visible || !(1..=Text::MAX_BYTES).contains(&text.string.len()) {
            return layout;
        }
        let mut buffer = Buffer::new_empty(Metrics::new(text.size, line_height));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_size(text.wrap, None);
        buffer.set_text(&text.string, &font.attrs, Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(&mut font.system(), false);

        let height = buffer.layout_runs().count() as f32 * line_height;
        for line in buffer.layout_runs() {
            let left = line.glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let shift = Vec2::new(-left, line.line_y) - text.anchor.of([line.line_w, height]);
            let placed = |glyph: &LayoutGlyph| LayoutGlyph { x: glyph.x + shift.x, y: glyph.y + shift.y, ..*glyph };
            layout.glyphs.extend(line.glyphs.iter().map(placed));
            layout.size = layout.size.max(Vec2::new(line.line_w, height));
        }
        layout
    }

    /// Whether two texts in one font have the same layout.
    pub fn is_same_for(a: &Text, b: &Text) -> bool {
        (&a.string, a.size, a.wrap, a.anchor) == (&b.string, b.size, b.wrap, b.anchor)
    }
}
