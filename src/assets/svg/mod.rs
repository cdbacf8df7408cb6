//! Turns SVG into pixels.

mod omissions;
mod style;

use std::sync::{Arc, Mutex, PoisonError};

use glam::{UVec2, Vec2};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::{Document, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Tree};

use super::{Fault, Image, format};
use crate::file::as_utf8;

/// With no `size`, the image has the size that the document gives.
pub fn decode(bytes: &[u8], size: Option<[u32; 2]>, warnings: &mut Vec<String>) -> Result<Image, Fault> {
    let tree = parse(bytes, Nesting::Outermost, warnings)?;
    let drawing = Vec2::new(tree.size().width(), tree.size().height());
    let size @ [width, height] = size.unwrap_or(drawing.round().max(Vec2::ONE).as_uvec2().into());
    Image::check_size(size)?;

    let canvas = UVec2::from(size).as_vec2();
    let scale = (canvas / drawing).min_element();
    let margin = (canvas - drawing * scale) / 2.0;
    let mut pixmap = Pixmap::new(width, height).expect("the size has been checked");
    resvg::render(&tree, Transform::from_row(scale, 0.0, 0.0, scale, margin.x, margin.y), &mut pixmap.as_mut());
    Ok(Image { size, rgba: pixmap.take_demultiplied().into() })
}

#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    Outermost,
    /// In an `<image>` of another drawing. It may not hold a third, so that recursion ends.
    Embedded,
}

fn parse(bytes: &[u8], nesting: Nesting, warnings: &mut Vec<String>) -> Result<Tree, Fault> {
    let utf8 = as_utf8(bytes);
    // No text is drawn, so nothing is lost with the letters of a legacy encoding.
    let text = String::from_utf8_lossy(&utf8);
    let text = text.trim_start_matches(|c: char| c == '\u{FEFF}' || c.is_whitespace());
    if !text.starts_with('<') {
        return Err(Fault::invalid("it is not PNG, JPEG or SVG"));
    }
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| Fault::invalid(format!("it is not well-formed SVG: {error}")))?;
    let root = document.root_element().tag_name().name();
    if root != "svg" {
        return Err(Fault::invalid(format!("it is not SVG: it starts with <{root}>")));
    }
    for omission in omissions::find(&document) {
        if omission.is_fatal {
            return Err(Fault::invalid(omission.message));
        }
        warnings.push(omission.message);
    }

    let warnings = Mutex::new(warnings);
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, bytes, _, _| {
            let mut warnings = warnings.lock().unwrap_or_else(PoisonError::into_inner);
            let picture = embedded_picture(bytes, nesting, &mut warnings);
            picture.map_err(|fault| warnings.push(format!("an embedded picture is left out: {}", fault.reason))).ok()
        }),
        // A drawing may not reach for other files.
        resolve_string: Box::new(|_, _, _| None),
    };
    #[allow(clippy::needless_update, reason = "it has more fields if another crate turns on the `text` feature")]
    let resolvers = Resolvers { image_href, ..Default::default() };
    Tree::from_xmltree(&document, &Options::default(), &resolvers).map_err(Fault::invalid)
}

fn embedded_picture(bytes: Arc<Vec<u8>>, nesting: Nesting, warnings: &mut Vec<String>) -> Result<ImageKind, Fault> {
    // resvg would skip a picture that is corrupt, and decode one of any size.
    match format::decode_raster(&bytes) {
        Some(decoded) if bytes.starts_with(format::PNG_SIGNATURE) => decoded.map(|_| ImageKind::PNG(bytes)),
        Some(decoded) => decoded.map(|_| ImageKind::JPEG(bytes)),
        None if nesting == Nesting::Outermost => parse(&bytes, Nesting::Embedded, warnings).map(ImageKind::SVG),
        None => Err(Fault::invalid("it lies in a drawing that is itself embedded")),
    }
}
