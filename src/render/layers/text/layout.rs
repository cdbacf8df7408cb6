//! Turns a string into placed glyphs.

use cosmic_text::{Align, Buffer, LayoutGlyph, LayoutRun, Metrics, Shaping, Wrap};
use glam::Vec2;

use super::bidi;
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
        buffer.set_text(&bidi::normalize(&text.string), &font.attrs, Shaping::Advanced, Some(Align::Left));
        buffer.shape_until_scroll(&mut font.system(), false);
        if let Some(blanks) = &font.blanks {
            blanks.reshape_in_fallback(&mut buffer, &mut font.system());
        }

        let height = buffer.layout_runs().count() as f32 * line_height;
        for line in buffer.layout_runs() {
            let first = layout.glyphs.len();
            let width = layout.push_line(&line, if text.wrap.is_some() { end_of_words(&line) } else { usize::MAX });
            let glyphs = &mut layout.glyphs[first..];
            let left = glyphs.iter().map(|glyph| glyph.x).fold(f32::INFINITY, f32::min);
            let shift = Vec2::new(-left, line.line_y) - text.anchor.of([width, height]);
            glyphs.iter_mut().for_each(|glyph| (glyph.x, glyph.y) = (glyph.x + shift.x, glyph.y + shift.y));
            if let Some((blanks, handle)) = font.blanks.as_ref().zip(text.font.as_ref()) {
                blanks.replace_with_boxes(glyphs, line.text, &mut font.system(), handle.path());
            }
            layout.size = layout.size.max(Vec2::new(width, height));
        }
        if layout.size.is_finite() { layout } else { Self::default() }
    }

    /// Whether two texts in one font have the same layout.
    pub fn is_same_for(a: &Text, b: &Text) -> bool {
        (&a.string, a.size, a.wrap, a.anchor) == (&b.string, b.size, b.wrap, b.anchor)
    }

    /// Adds the glyphs of a line that come before the byte `end` of its paragraph, and returns their width.
    fn push_line(&mut self, line: &LayoutRun<'_>, end: usize) -> f32 {
        // Where directions mix, the end of the text may be in the middle of the line, and leaves a gap to close.
        let (mut width, mut gap) = (0.0, 0.0);
        for glyph in line.glyphs {
            if glyph.start < end {
                width += glyph.w;
                self.glyphs.push(LayoutGlyph { x: if line.rtl { glyph.x + gap } else { glyph.x - gap }, ..*glyph });
            } else {
                gap += glyph.w;
            }
        }
        if gap == 0.0 { line.line_w } else { width }
    }
}

/// The byte of its paragraph at which a line's trailing spaces begin.
fn end_of_words(line: &LayoutRun<'_>) -> usize {
    line.glyphs.iter().filter(|glyph| !is_space(glyph, line.text)).map(|glyph| glyph.end).max().unwrap_or(0)
}

pub fn is_space(glyph: &LayoutGlyph, paragraph: &str) -> bool {
    paragraph.get(glyph.start..glyph.end).is_some_and(|cluster| cluster.trim().is_empty())
}
