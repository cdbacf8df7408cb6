//! Stands in for the glyphs of a COLRv1 or OpenType-SVG font, which the rasteriser leaves blank.
//!
//! Such a character is shaped again in the built-in font, which has the digits that an emoji font claims for its
//! keycaps. If that lacks it, it is drawn as a box.

use std::path::Path;
use std::sync::{Mutex, Once, PoisonError};

use cosmic_text::skrifa::FontRef;
use cosmic_text::skrifa::raw::TableProvider;
use cosmic_text::{Attrs, Buffer, FontSystem, LayoutGlyph, SwashCache, fontdb};

use super::layout::is_space;
use crate::warning::report;

/// The size in pixels at which a glyph is tried for ink.
const TRIAL_SIZE: f32 = 16.0;

/// The glyph that every font has for the characters that it lacks.
const NOTDEF: u16 = 0;

pub struct BlankGlyphs {
    format: &'static str,
    fallback: fontdb::ID,
    fallback_attrs: Attrs<'static>,
    trials: Mutex<SwashCache>,
    warning: Once,
}

/// The name of the font's format for colour glyphs, if it is one that cannot be drawn.
pub fn unsupported_format(font: &FontRef<'_>) -> Option<&'static str> {
    let is_colr_v1 = font.colr().is_ok_and(|table| table.version() > 0);
    is_colr_v1.then_some("COLRv1").or(font.svg().is_ok().then_some("OpenType-SVG"))
}

impl BlankGlyphs {
    pub fn new(format: &'static str, fallback: fontdb::ID, fallback_attrs: Attrs<'static>) -> Self {
        Self { format, fallback, fallback_attrs, trials: Mutex::new(SwashCache::new()), warning: Once::new() }
    }

    pub fn reshape_in_fallback(&self, buffer: &mut Buffer, system: &mut FontSystem) {
        for line in &mut buffer.lines {
            let mut attrs = line.attrs_list().clone();
            for glyph in line.layout_opt().into_iter().flatten().flat_map(|row| &row.glyphs) {
                if glyph.start < glyph.end && self.is_blank(glyph, line.text(), system) {
                    attrs.add_span(glyph.start..glyph.end, &self.fallback_attrs);
                }
            }
            line.set_attrs_list(attrs);
        }
        buffer.shape_until_scroll(system, false);
    }

    pub fn replace_with_boxes(&self, glyphs: &mut [LayoutGlyph], line: &str, system: &mut FontSystem, path: &Path) {
        for glyph in glyphs.iter_mut().filter(|glyph| self.is_blank(glyph, line, system)) {
            (glyph.font_id, glyph.glyph_id) = (self.fallback, NOTDEF);
            self.warning.call_once(|| {
                let (path, format) = (path.display(), self.format);
                report!(Warn, "the {format} glyphs of {path} are drawn as boxes: use a COLRv0, CBDT or sbix font");
            });
        }
    }

    /// Whether a glyph that ought to have ink has none.
    fn is_blank(&self, glyph: &LayoutGlyph, line: &str, system: &mut FontSystem) -> bool {
        if glyph.font_id == self.fallback || glyph.w <= 0.0 || is_space(glyph, line) {
            return false;
        }
        let trial = LayoutGlyph { x: 0.0, y: 0.0, font_size: TRIAL_SIZE, ..*glyph }.physical((0.0, 0.0), 1.0);
        let mut trials = self.trials.lock().unwrap_or_else(PoisonError::into_inner);
        trials.get_image(system, trial.cache_key).as_ref().is_none_or(|image| image.data.iter().all(|&ink| ink == 0))
    }
}
