//! Drawing the cels of a frame on a canvas.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use stoa::glam::{IVec2, UVec2};

use super::layers::{Layer, Step};
use super::pixels::{Brush, CLEAR, ColorMode, Palette, Pixel, inflate_rows};
use super::{Cel, Content, Document, DocumentFrame, MAX_CEL_PIXELS, MAX_PIXELS, TileMasks, Tileset, area, blend};
use crate::aseprite::Fault;

/// Starting to inflate a cel takes about as long as drawing this many pixels.
const CEL_OVERHEAD: u64 = 1024;

/// Draws a document's frames, which it must be given in order.
pub(super) struct Painter<'a> {
    document: &'a Document<'a>,
    /// By id, each with its inflated pixels.
    tilesets: HashMap<u32, (&'a Tileset<'a>, Vec<u8>)>,
    palette: Palette,
    has_background: bool,
}

impl<'a> Painter<'a> {
    /// Checks that the whole document is within the limits, before any pixel is inflated.
    pub fn new(document: &'a Document<'a>) -> Result<Self, Fault> {
        let canvases = document.frames.len() as u64 + document.layers.composed_depth;
        Fault::check_limit("pixels in all its frames", canvases * area(document.canvas), MAX_PIXELS)?;
        let tile_pixels = document.tilesets.iter().map(|tileset| area(tileset.tile_size) * u64::from(tileset.count));
        Fault::check_limit("pixels in its tilesets", tile_pixels.fold(0, u64::saturating_add), MAX_PIXELS)?;

        let tilesets = document.tilesets.iter().map(|tileset| (tileset.id, (tileset, Vec::new()))).collect();
        let has_background = document.layers.has_background();
        let mut painter = Self { document, tilesets, palette: Palette::new(), has_background };
        let mut cost = 0;
        for frame in &document.frames {
            cost += painter.cost(&document.layers.plan(frame))?;
            Fault::check_limit("or more pixels in all its cels", cost, MAX_CEL_PIXELS)?;
        }
        for tileset in document.tilesets.iter().filter(|tileset| tileset.count > 0) {
            let (Some(data), mut pixels) = (tileset.pixels, Vec::new()) else { continue };
            let row_bytes = tileset.tile_size.x as usize * document.color_mode.pixel_bytes();
            let rows = u64::from(tileset.tile_size.y) * u64::from(tileset.count);
            inflate_rows(data, row_bytes, rows, |row| pixels.extend(row)).map_err(|error| {
                Fault::corrupt(format_args!("the pixels of tileset `{}` cannot be read: {error}", tileset.name))
            })?;
            painter.tilesets.insert(tileset.id, (tileset, pixels));
        }
        Ok(painter)
    }

    /// How many pixels the steps inflate or draw.
    fn cost(&self, steps: &[Step]) -> Result<u64, Fault> {
        let canvas = area(self.document.canvas);
        let cost = |step: &Step| match *step {
            Step::Group(_, ref steps) => Ok(canvas + self.cost(steps)?),
            Step::Cel(layer, &Cel { size, content: Content::Tiles(..), .. }) => {
                let tile = area(self.tileset(layer)?.0.tile_size);
                Ok(CEL_OVERHEAD + area(size) + (area(size) * tile).min(canvas))
            }
            Step::Cel(_, cel) => Ok(CEL_OVERHEAD + area(cel.size)),
        };
        steps.iter().map(cost).sum()
    }

    fn tileset(&self, layer: &Layer) -> Result<(&Tileset<'a>, &[u8]), Fault> {
        let name = layer.name;
        match layer.tileset.and_then(|id| self.tilesets.get(&id)) {
            Some((tileset, _)) if tileset.pixels.is_none() && tileset.count > 0 => {
                Err(Fault::unsupported(format_args!("layer `{name}` has its tileset in an external file")))
            }
            Some((tileset, pixels)) => Ok((tileset, pixels)),
            None => Err(Fault::corrupt(format_args!("layer `{name}` has tiles but no tileset"))),
        }
    }

    pub fn paint(&mut self, frame: &DocumentFrame) -> Result<Vec<Pixel>, Fault> {
        if let Some(palette) = &frame.palette {
            self.palette.clone_from(palette);
        }
        let ground = match self.document.color_mode {
            ColorMode::Indexed { .. } if self.palette.get(0).is_none() => {
                return Err(Fault::corrupt("it is indexed, and has no palette"));
            }
            // With a background, the transparent index is a colour like any other.
            ColorMode::Indexed { transparent } if self.has_background => self.palette.get(transparent).unwrap_or(CLEAR),
            _ => CLEAR,
        };
        self.compose(ground, &self.document.layers.plan(frame))
    }

    fn compose(&self, ground: Pixel, steps: &[Step]) -> Result<Vec<Pixel>, Fault> {
        let size = self.document.canvas;
        let mut canvas = Canvas { size: size.as_ivec2(), pixels: vec![ground; area(size) as usize] };
        for step in steps {
            match *step {
                Step::Cel(layer, cel) => self.draw_cel(&mut canvas, layer, cel)?,
                Step::Group(layer, ref steps) => {
                    let (brush, group) = (self.brush(layer, u8::MAX), self.compose(CLEAR, steps)?);
                    canvas.pixels.iter_mut().zip(group).for_each(|(target, source)| brush.draw(target, source));
                }
            }
        }
        Ok(canvas.pixels)
    }

    fn brush(&self, layer: &Layer, cel_opacity: u8) -> Brush<'_> {
        let opacity = blend::multiply(cel_opacity.into(), layer.opacity.into()) as u8;
        Brush { color_mode: self.document.color_mode, palette: &self.palette, blend_mode: layer.blend_mode, opacity }
    }

    fn draw_cel(&self, canvas: &mut Canvas, layer: &Layer, cel: &Cel) -> Result<(), Fault> {
        let brush = self.brush(layer, cel.opacity);
        let (row_bytes, rows) = (cel.size.x as usize * brush.color_mode.pixel_bytes(), cel.size.y.into());
        let mut start = cel.position;
        let mut draw_row = |row: &[u8]| {
            canvas.draw_row(brush, start, row);
            start.y += 1;
        };
        let outcome = match cel.content {
            _ if area(cel.size) == 0 => Ok(()),
            Content::Raw(data) => match data.get(..row_bytes * cel.size.y as usize) {
                Some(data) => {
                    data.chunks(row_bytes).for_each(draw_row);
                    Ok(())
                }
                None => Err(io::ErrorKind::UnexpectedEof.into()),
            },
            Content::Compressed(data) => inflate_rows(data, row_bytes, rows, &mut draw_row),
            Content::Tiles(masks, data) => {
                let (tileset, pixels) = self.tileset(layer)?;
                let tiles = Tiles { size: tileset.tile_size, pixels, masks };
                let mut start = cel.position;
                inflate_rows(data, cel.size.x as usize * size_of::<u32>(), rows, |row| {
                    canvas.draw_tile_row(brush, start, &tiles, row.as_chunks().0);
                    start.y = start.y.saturating_add_unsigned(tiles.size.y);
                })
            }
        };
        outcome.map_err(|error| Fault::corrupt(format_args!("a cel of layer `{}` cannot be read: {error}", layer.name)))
    }
}

/// What a tile map's entries refer to.
struct Tiles<'a> {
    size: UVec2,
    pixels: &'a [u8],
    masks: TileMasks,
}

impl Tiles<'_> {
    /// The stored pixel that an entry shows at `point`. Aseprite draws nothing for an index that is beyond the tileset.
    fn pixel(&self, entry: u32, mut point: UVec2, pixel_bytes: usize) -> Option<&[u8]> {
        let TileMasks { index, flip_x, flip_y, flip_diagonal } = self.masks;
        if entry & flip_x != 0 {
            point.x = self.size.x - 1 - point.x;
        }
        if entry & flip_y != 0 {
            point.y = self.size.y - 1 - point.y;
        }
        if entry & flip_diagonal != 0 {
            point = Some(UVec2::new(point.y, point.x)).filter(|turned| turned.cmplt(self.size).all())?;
        }
        let tile = (entry & index).checked_shr(index.trailing_zeros())?;
        let pixel = u64::from(tile) * area(self.size) + u64::from(point.y * self.size.x + point.x);
        self.pixels.chunks_exact(pixel_bytes).nth(pixel.try_into().ok()?)
    }
}

struct Canvas {
    size: IVec2,
    pixels: Vec<Pixel>,
}

impl Canvas {
    /// The part of a run of pixels that is on the canvas, with its offsets from `start`.
    fn run(&mut self, start: IVec2, length: u32) -> impl Iterator<Item = (&mut Pixel, u32)> {
        let Range { start: left, end: right } = on_canvas(start.x, length, self.size.x);
        let row = usize::try_from(start.y).ok().and_then(|y| self.pixels.chunks_mut(self.size.x as usize).nth(y));
        let run = row.map_or(&mut [][..], |row| &mut row[left as usize..right as usize]);
        run.iter_mut().zip(left.abs_diff(start.x)..)
    }

    fn draw_row(&mut self, brush: Brush, start: IVec2, row: &[u8]) {
        let pixel_bytes = brush.color_mode.pixel_bytes();
        for (target, x) in self.run(start, (row.len() / pixel_bytes) as u32) {
            brush.draw_stored(target, &row[x as usize * pixel_bytes..]);
        }
    }

    fn draw_tile_row(&mut self, brush: Brush, start: IVec2, tiles: &Tiles, entries: &[[u8; 4]]) {
        for y in on_canvas(start.y, tiles.size.y, self.size.y) {
            for (target, x) in self.run(IVec2::new(start.x, y), entries.len() as u32 * tiles.size.x) {
                let entry = u32::from_le_bytes(entries[(x / tiles.size.x) as usize]);
                let point = UVec2::new(x % tiles.size.x, y.abs_diff(start.y));
                if let Some(stored) = tiles.pixel(entry, point, brush.color_mode.pixel_bytes()) {
                    brush.draw_stored(target, stored);
                }
            }
        }
    }
}

fn on_canvas(start: i32, length: u32, side: i32) -> Range<i32> {
    start.clamp(0, side)..start.saturating_add_unsigned(length).clamp(0, side)
}
