//! Aseprite's own files, flattened as Aseprite exports them.
//!
//! `aseprite-loader` parses the header and most kinds of chunk. Walking the chunks is done here, because its own walk
//! refuses palettes of over 256 colours and recurses without limit into user data. So is drawing, where it knows
//! nothing of tile maps, groups or z-indices.

mod blend;
mod chunks;
mod layers;
mod paint;
mod pixels;

use std::collections::BTreeSet;

use layers::Layers;
use paint::Painter;
use pixels::{ColorMode, Palette, Pixel};
use stoa::glam::{IVec2, UVec2};
use stoa::{Image, LoadContext};

use super::export::{Export, Frame, Region, Tag};
use super::{Fault, Slice};

/// Of all the frames, and apart from that of all the tilesets: 256 MiB each.
const MAX_PIXELS: u64 = 1 << 26;
/// Of all the cels that are drawn. They are streamed, so this bounds time and not memory.
const MAX_CEL_PIXELS: u64 = 1 << 29;

/// A file that has been parsed, with its pixels still compressed.
struct Document<'a> {
    canvas: UVec2,
    color_mode: ColorMode,
    layers: Layers<'a>,
    frames: Vec<DocumentFrame<'a>>,
    tilesets: Vec<Tileset<'a>>,
    tags: Vec<Tag>,
    slices: Vec<Slice>,
    warnings: BTreeSet<String>,
}

struct DocumentFrame<'a> {
    milliseconds: u16,
    /// The palette, if this frame changes it.
    palette: Option<Palette>,
    /// Sorted by layer.
    cels: Vec<Cel<'a>>,
}

/// What one layer holds in one frame.
#[derive(Clone, Copy)]
struct Cel<'a> {
    layer: usize,
    position: IVec2,
    opacity: u8,
    z_index: i16,
    /// In pixels, or in tiles.
    size: UVec2,
    content: Content<'a>,
}

#[derive(Clone, Copy)]
enum Content<'a> {
    Raw(&'a [u8]),
    Compressed(&'a [u8]),
    Tiles(TileMasks, &'a [u8]),
}

/// The bits of each part of a tile map's entries.
#[derive(Clone, Copy)]
struct TileMasks {
    index: u32,
    flip_x: u32,
    flip_y: u32,
    flip_diagonal: u32,
}

struct Tileset<'a> {
    id: u32,
    name: &'a str,
    tile_size: UVec2,
    count: u32,
    /// The tiles one below another, compressed. `None` if they are in another file.
    pixels: Option<&'a [u8]>,
}

impl<'a> DocumentFrame<'a> {
    fn cel(&self, layer: usize) -> Option<&Cel<'a>> {
        self.cels.binary_search_by_key(&layer, |cel| cel.layer).ok().map(|index| &self.cels[index])
    }
}

pub(super) fn read(context: &mut LoadContext, label: &str) -> Result<Export, Fault> {
    let bytes = context.file().bytes()?;
    let document = chunks::parse(&bytes)?;
    let mut painter = Painter::new(&document)?;
    let canvas = document.canvas;
    let mut frames = Vec::with_capacity(document.frames.len());
    for (index, frame) in document.frames.iter().enumerate() {
        let pixels = painter.paint(frame)?;
        let stored = visible_region(&pixels, canvas.x);
        let image = context.add(&format!("{label}/{index}"), Image::from_rgba(canvas.into(), pixels.into_flattened()));
        let milliseconds = frame.milliseconds.into();
        frames.push(Frame {
            name: None,
            milliseconds,
            canvas,
            stored,
            image,
            position: stored.min,
            is_rotated: false,
            pivot: None,
        });
    }
    document.warnings.iter().for_each(|warning| context.warn(warning));
    Ok(Export { frames, tags: document.tags, slices: document.slices })
}

/// The bounds of what is not transparent, which is all that need go to the GPU.
fn visible_region(pixels: &[Pixel], width: u32) -> Region {
    let (mut min, mut max) = (UVec2::MAX, UVec2::ZERO);
    for (row, y) in pixels.chunks(width as usize).zip(0..) {
        let is_visible = |&[.., alpha]: &Pixel| alpha > 0;
        if let Some((first, last)) = row.iter().position(is_visible).zip(row.iter().rposition(is_visible)) {
            (min, max) = (min.min(UVec2::new(first as u32, y)), max.max(UVec2::new(last as u32, y) + 1));
        }
    }
    Region { min: min.min(max), size: max.saturating_sub(min) }
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}
