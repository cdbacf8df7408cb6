//! The walk through a file's frames and their chunks.

use std::collections::BTreeSet;

use aseprite_loader::binary::chunks::cel::{CelContent, parse_cel_chunk};
use aseprite_loader::binary::chunks::color_profile::{ColorProfile, parse_color_profile};
use aseprite_loader::binary::chunks::layer::parse_layer_chunk;
use aseprite_loader::binary::chunks::old_palette::parse_old_palette_chunk;
use aseprite_loader::binary::chunks::palette::parse_palette_entry;
use aseprite_loader::binary::chunks::slice::parse_slice_chunk;
use aseprite_loader::binary::chunks::tags::{AnimationDirection, parse_tags_chunk};
use aseprite_loader::binary::chunks::tileset::parse_tileset_chunk;
use aseprite_loader::binary::header::parse_header;
use aseprite_loader::binary::scalars::{dword, parse_string};
use stoa::glam::{IVec2, UVec2, Vec2};
use stoa::{Image, Rect};

use super::layers::Layers;
use super::pixels::{ColorMode, Palette};
use super::{Cel, Content, Document, DocumentFrame, TileMasks, Tileset};
use crate::aseprite::export::Tag;
use crate::aseprite::{Fault, Slice, SliceKey};

const FILE_MAGIC: [u8; 2] = 0xA5E0_u16.to_le_bytes();
const FRAME_MAGIC: [u8; 2] = 0xF1FA_u16.to_le_bytes();

const OLD_PALETTE: u16 = 0x0004;
const SIX_BIT_PALETTES: [u16; 2] = [0x000B, 0x0011];
const LAYER: u16 = 0x2004;
const CEL: u16 = 0x2005;
const COLOR_PROFILE: u16 = 0x2007;
const TAGS: u16 = 0x2018;
const PALETTE: u16 = 0x2019;
const USER_DATA: u16 = 0x2020;
const SLICE: u16 = 0x2022;
const TILESET: u16 = 0x2023;
/// The exact bounds of references, the list of external files, masks and paths, none of which shows in an export.
const IGNORED: [u16; 4] = [0x2006, 0x2008, 0x2016, 0x2017];

const MAX_TILESETS: u64 = 4096;

pub(super) fn parse(bytes: &[u8]) -> Result<Document<'_>, Fault> {
    if bytes.get(4..6) != Some(&FILE_MAGIC) {
        return Err("it is not an Aseprite file".into());
    }
    let (mut rest, header) = parse_header(bytes).map_err(|_| Fault::corrupt("its header is malformed"))?;
    if header.file_size as usize > bytes.len() {
        return Err(format!("it is cut short: it has {} of its {} bytes", bytes.len(), header.file_size).into());
    }
    let canvas = size(header.width, header.height);
    if canvas.min_element() == 0 || header.frames == 0 {
        return Err(Fault::corrupt("it has no pixels or no frames"));
    }
    Fault::check_limit("pixels on a side", canvas.max_element().into(), Image::MAX_SIDE.into())?;
    let color_mode = match header.color_depth.bpp() {
        32 => ColorMode::Rgba,
        16 => ColorMode::Grayscale,
        8 => ColorMode::Indexed { transparent: header.transparent_index },
        bits => return Err(Fault::unsupported(format_args!("it has {bits} bits to a pixel"))),
    };
    let document = Document {
        canvas,
        color_mode,
        layers: Layers::new(header.flags),
        frames: Vec::new(),
        tilesets: Vec::new(),
        tags: Vec::new(),
        slices: Vec::new(),
        warnings: BTreeSet::new(),
    };
    let mut parser = Parser { document, palette: Palette::new(), has_new_palette: false, previous_chunk: 0 };
    if let (width @ 1.., height @ 1..) = (header.pixel_width, header.pixel_height)
        && width != height
    {
        parser.warn(format!("the pixel ratio of {width}:{height} is not applied"));
    }
    #[expect(deprecated, reason = "old files have no other duration")]
    let default_milliseconds = header.speed;
    for number in 1..=header.frames {
        let frame =
            split_block(&mut rest).ok_or_else(|| Fault::corrupt(format_args!("frame {number} is cut short")))?;
        parser.frame(frame, default_milliseconds)?;
    }
    let mut document = parser.document;
    if let ColorMode::Indexed { .. } = color_mode
        && let Some(name) = document.layers.first_blended(&document.frames)
    {
        let warning = format!("the opacity and blend mode of layer `{name}` are ignored, as in any indexed export");
        document.warnings.insert(warning);
    }
    Ok(document)
}

/// Takes a frame or a chunk off the front. Each begins with its own size.
fn split_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let size = u32::from_le_bytes(*bytes.first_chunk()?);
    bytes.split_off(..size as usize)?.get(4..)
}

fn size(width: u16, height: u16) -> UVec2 {
    UVec2::new(width.into(), height.into())
}

struct Parser<'a> {
    document: Document<'a>,
    palette: Palette,
    /// A file may repeat its palette in an old form, without alpha.
    has_new_palette: bool,
    /// User data belong to the chunk before them.
    previous_chunk: u16,
}

impl<'a> Parser<'a> {
    fn warn(&mut self, warning: String) {
        const MAX_WARNINGS: usize = 16;
        if self.document.warnings.len() < MAX_WARNINGS {
            self.document.warnings.insert(warning);
        }
    }

    /// An error in the frame that is being read, numbered as in the editor.
    fn malformed(&self, part: &str) -> Fault {
        Fault::corrupt(format_args!("{part} in frame {} is malformed", self.document.frames.len() + 1))
    }

    fn take<T, E>(&self, part: &str, parsed: Result<(&'a [u8], T), E>) -> Result<T, Fault> {
        parsed.map(|(_, value)| value).map_err(|_| self.malformed(part))
    }

    fn frame(&mut self, bytes: &'a [u8], default_milliseconds: u16) -> Result<(), Fault> {
        let Some((header, mut rest)) = bytes.split_first_chunk::<12>().filter(|_| bytes.starts_with(&FRAME_MAGIC))
        else {
            return Err(self.malformed("the header"));
        };
        let word = |at: usize| u16::from_le_bytes([header[at], header[at + 1]]);
        let long_count = u32::from(word(8)) | u32::from(word(10)) << 16;
        let count = if long_count == 0 { word(2).into() } else { long_count };
        let milliseconds = if word(4) == 0 { default_milliseconds } else { word(4) };

        let (old_palette, mut cels) = (self.palette.clone(), Vec::new());
        for _ in 0..count {
            let (kind, data) =
                split_block(&mut rest).and_then(<[u8]>::split_first_chunk).ok_or_else(|| self.malformed("a chunk"))?;
            let kind = u16::from_le_bytes(*kind);
            match kind {
                CEL => cels.push(self.cel(data)?),
                LAYER => self.document.layers.push(self.take("a layer", parse_layer_chunk(data))?)?,
                PALETTE => self.palette(data).ok_or_else(|| self.malformed("the palette"))?,
                OLD_PALETTE => self.old_palette(data, |level| level)?,
                _ if SIX_BIT_PALETTES.contains(&kind) => self.old_palette(data, |level| level << 2 | level >> 4)?,
                COLOR_PROFILE => self.color_profile(data)?,
                TAGS => self.tags(data)?,
                SLICE => self.slice(data)?,
                USER_DATA => self.user_data(data)?,
                TILESET => self.tileset(data)?,
                _ if IGNORED.contains(&kind) => {}
                _ => self.warn(format!("chunks of the unknown type {kind:#06x} are skipped")),
            }
            self.previous_chunk = kind;
        }
        cels.sort_by_key(|cel: &Cel| cel.layer);
        if cels.windows(2).any(|pair| pair[0].layer == pair[1].layer) {
            return Err(self.malformed("the list of cels"));
        }
        let palette = (self.palette != old_palette).then(|| self.palette.clone());
        self.document.frames.push(DocumentFrame { milliseconds, palette, cels });
        Ok(())
    }

    fn cel(&self, data: &'a [u8]) -> Result<Cel<'a>, Fault> {
        let cel = self.take("a cel", parse_cel_chunk(data))?;
        let layer = usize::from(cel.layer_index);
        let name = self.document.layers.get(layer).ok_or_else(|| self.malformed("the layer of a cel"))?.name;
        let (size, content) = match cel.content {
            CelContent::Image(image) => {
                let content = if image.compressed { Content::Compressed } else { Content::Raw };
                (size(image.width, image.height), content(image.data))
            }
            CelContent::LinkedCel { frame_position } => {
                let frame = self.document.frames.get(usize::from(frame_position));
                let original = frame.and_then(|frame| frame.cel(layer)).ok_or_else(|| self.malformed("a link"))?;
                (original.size, original.content)
            }
            CelContent::CompressedTilemap { bits_per_tile: bits, .. } if bits != 32 => {
                return Err(Fault::unsupported(format_args!("layer `{name}` has {bits} bits to a tile")));
            }
            CelContent::CompressedTilemap {
                width,
                height,
                bitmask_tile_id: index,
                bitmask_x_flip: a,
                bitmask_y_flip: b,
                bitmask_diagonal_flip: flip_diagonal,
                data,
                ..
            } => {
                // The crate has these two the wrong way round. Aseprite gives x the higher bit.
                let masks = TileMasks { index, flip_x: a.max(b), flip_y: a.min(b), flip_diagonal };
                (size(width, height), Content::Tiles(masks, data))
            }
            CelContent::Unknown { .. } => {
                return Err(Fault::unsupported(format_args!("layer `{name}` has an unknown kind of cel")));
            }
        };
        let position = IVec2::new(cel.x.into(), cel.y.into());
        Ok(Cel { layer, position, opacity: cel.opacity, z_index: cel.z_index, size, content })
    }

    fn palette(&mut self, data: &[u8]) -> Option<()> {
        let (rest, count) = dword(data).ok()?;
        let (rest, first) = dword(rest).ok()?;
        let (rest, last) = dword(rest).ok()?;
        let mut rest = rest.get(8..)?;
        self.has_new_palette = true;
        self.palette.resize(count as usize);
        for index in first..=last {
            let (after, entry) = parse_palette_entry(rest).ok()?;
            self.palette.set(index as usize, [entry.color.red, entry.color.green, entry.color.blue, entry.color.alpha]);
            rest = after;
        }
        Some(())
    }

    fn old_palette(&mut self, data: &'a [u8], widen: fn(u8) -> u8) -> Result<(), Fault> {
        if self.has_new_palette {
            return Ok(());
        }
        let mut index = 0;
        for packet in self.take("the palette", parse_old_palette_chunk(data))?.packets {
            index += usize::from(packet.entries_to_skip);
            for color in packet.colors {
                self.palette.set(index, [widen(color.red), widen(color.green), widen(color.blue), u8::MAX]);
                index += 1;
            }
        }
        Ok(())
    }

    fn color_profile(&mut self, data: &'a [u8]) -> Result<(), Fault> {
        let chunk = self.take("the colour profile", parse_color_profile(data))?;
        let is_srgb = match chunk.profile {
            ColorProfile::NoColorProfile | ColorProfile::Srgb => chunk.fixed_gamma.is_none(),
            ColorProfile::EmbeddedICC(profile) => {
                let names: [&[u8]; 2] = [b"sRGB", b"s\0R\0G\0B"];
                names.iter().any(|name| profile.windows(name.len()).any(|window| window == *name))
            }
            ColorProfile::Unknown(_) => false,
        };
        if !is_srgb {
            self.warn("the colour profile is not applied: the colours are taken as sRGB".to_owned());
        }
        Ok(())
    }

    fn tags(&mut self, data: &'a [u8]) -> Result<(), Fault> {
        for tag in self.take("a tag", parse_tags_chunk(data))?.tags {
            let name = tag.name.to_owned();
            let (is_reversed, is_ping_pong) = match tag.animation_direction {
                AnimationDirection::Forward => (false, false),
                AnimationDirection::Reverse => (true, false),
                AnimationDirection::PingPong => (false, true),
                AnimationDirection::PingPongReverse => (true, true),
                AnimationDirection::Unknown(_) => {
                    return Err(Fault::unsupported(format_args!("the tag `{name}` has an unknown direction")));
                }
            };
            let (first, last) = (u32::from(*tag.frames.start()), u32::from(*tag.frames.end()));
            let repeats = tag.animation_repeat.into();
            self.document.tags.push(Tag { name, first, last, is_reversed, is_ping_pong, repeats });
        }
        Ok(())
    }

    fn slice(&mut self, data: &'a [u8]) -> Result<(), Fault> {
        let slice = self.take("a slice", parse_slice_chunk(data))?;
        let point = |x: i32, y: i32| Vec2::new(x as f32, y as f32);
        let rect = |corner: Vec2, width: u32, height: u32| Rect::from_min_size(corner, [width as f32, height as f32]);
        let keys = slice.slice_keys.iter().map(|key| {
            let bounds = rect(point(key.x, key.y), key.width, key.height);
            let center = key.nine_patch.map(|center| rect(point(center.x, center.y), center.width, center.height));
            // Aseprite marks a key that lacks a pivot, in a slice that has some, by the least integer.
            let pivot = key.pivot.filter(|pivot| pivot.x != i32::MIN).map(|pivot| point(pivot.x, pivot.y));
            SliceKey::from_relative(key.frame_number, bounds, center, pivot)
        });
        self.document.slices.push(Slice::new(slice.name.to_owned(), keys.collect()));
        Ok(())
    }

    fn user_data(&mut self, data: &'a [u8]) -> Result<(), Fault> {
        const HAS_TEXT: u32 = 1;
        if self.previous_chunk == SLICE && self.take("user data", dword(data))? & HAS_TEXT != 0 {
            let text = self.take("user data", parse_string(&data[4..]))?;
            self.document.slices.last_mut().expect("a slice came before").set_text(text.to_owned());
        }
        Ok(())
    }

    fn tileset(&mut self, data: &'a [u8]) -> Result<(), Fault> {
        let tileset = self.take("a tileset", parse_tileset_chunk(data))?;
        let tile_size = size(tileset.width, tileset.height);
        if tile_size.min_element() == 0 {
            return Err(self.malformed("a tileset"));
        }
        let pixels = tileset.tiles.map(|tiles| tiles.data);
        let (id, name, count) = (tileset.id, tileset.name, tileset.number_of_tiles);
        self.document.tilesets.push(Tileset { id, name, tile_size, count, pixels });
        Fault::check_limit("tilesets", self.document.tilesets.len() as u64, MAX_TILESETS)
    }
}
