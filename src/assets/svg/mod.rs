//! Turns SVG into pixels.

use glam::{UVec2, Vec2};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use super::{Fault, Image};
use crate::file::as_utf8;

/// With no `size`, the image has the size that the document gives.
pub fn decode(bytes: &[u8], size: Option<[u32; 2]>) -> Result<Image, Fault> {
    // No text is drawn, so nothing is lost with the letters of a legacy encoding.
    let tree = parse(
        String::from_utf8_lossy(&as_utf8(bytes)).trim_start_matches(|c: char| c == '\u{FEFF}' || c.is_whitespace()),
    )?;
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

fn parse(text: &str) -> Result<Tree, Fault> {
    if !text.starts_with('<') {
        return Err(Fault::invalid("it is not PNG, JPEG or SVG"));
    }
    let document = Document::parse_with_options(text, ParsingOptions { allow_dtd: true, ..Default::default() })
        .map_err(|error| Fault::invalid(format!("it is not well-formed SVG: {error}")))?;
    let root = document.root_element().tag_name().name();
    if root != "svg" {
        return Err(Fault::invalid(format!("it is not SVG: it starts with <{root}>")));
    }
    if let Some((node, cure)) = document.descendants().find_map(|node| Some((node, cure_if_unsupported(node)?))) {
        let (tag, line) = (node.tag_name().name(), document.text_pos_at(node.range().start).row);
        return Err(Fault::invalid(format!("the <{tag}> on line {line} cannot be drawn: {cure}")));
    }
    // A drawing may not reach for other files.
    let image_href = ImageHrefResolver { resolve_string: Box::new(|_, _, _| None), ..Default::default() };
    #[allow(clippy::needless_update, reason = "it has more fields if another crate turns on the `text` feature")]
    let resolvers = Resolvers { image_href, ..Default::default() };
    Tree::from_xmltree(&document, &Options::default(), &resolvers).map_err(Fault::invalid)
}

/// These would be left out of the picture without a word.
fn cure_if_unsupported(node: Node<'_, '_>) -> Option<&'static str> {
    let has_letters = |node: Node<'_, '_>| node.is_text() && node.text().is_some_and(|text| !text.trim().is_empty());
    match node.tag_name().name() {
        "text" if node.descendants().any(has_letters) => Some("convert text to paths"),
        "image" => Some("export the drawing as PNG"),
        _ => None,
    }
}
