//! Checks that a tile layer has as many cells as it says, and hands them on as CSV or plain Base64.
//!
//! The crate reads no cells that are listed as elements, and would unpack compressed ones without limit.

use std::io::{self, Read};
use std::mem;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use stoa::glam::{IVec2, UVec2};

use super::Pass;
use super::element::Element;
use crate::tiled::read::fault::{Fault, MAX_COORDINATE, Result};
use crate::tiled::{Chunks, Grid};

#[derive(Clone, Copy, PartialEq)]
enum Encoding {
    Listed,
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstandard,
}

impl Pass<'_, '_> {
    pub fn mend_cells(&mut self, layer: &mut Element) -> Result<()> {
        layer.supply("width", self.size.x);
        layer.supply("height", self.size.y);
        let size = UVec2::new(layer.required("width")?, layer.required("height")?);
        layer.children.retain(|child| child.tag != "data" || has_cells(child) || child.child("chunk").is_some());
        layer.children.iter_mut().filter(|child| child.tag == "data").try_for_each(|data| self.mend_data(data, size))
    }

    fn mend_data(&mut self, data: &mut Element, size: UVec2) -> Result<()> {
        let encoding = Encoding::of(data)?;
        data.attributes.clear();
        data.set("encoding", if encoding == Encoding::Csv { "csv" } else { "base64" });
        data.children.retain(|child| child.tag == "chunk");
        if data.children.is_empty() {
            self.mend_block(data, encoding, IVec2::ZERO, size)?;
            if self.is_infinite {
                let mut chunk = Element { text: mem::take(&mut data.text), ..Element::new("chunk") };
                [("x", 0), ("y", 0), ("width", size.x), ("height", size.y)]
                    .iter()
                    .for_each(|(name, value)| chunk.set(name, value));
                data.children.push(chunk);
            }
            return Ok(());
        }
        if !self.is_infinite {
            return Err(data.fault("has chunks, but the map is not infinite"));
        }
        data.children.iter_mut().try_for_each(|chunk| {
            let min = IVec2::new(chunk.required("x")?, chunk.required("y")?);
            let size = UVec2::new(chunk.required("width")?, chunk.required("height")?);
            self.mend_block(chunk, encoding, min, size)
        })
    }

    fn mend_block(&mut self, block: &mut Element, encoding: Encoding, min: IVec2, size: UVec2) -> Result<()> {
        check_reach(self.prepared.grid, min, size)?;
        if size.min_element() == 0 {
            return Err(block.fault("has a width or a height of 0"));
        }
        // A whole chunk is stored for as little as one cell.
        let spanned = Chunks::containing(min + size.as_ivec2() - 1) - Chunks::containing(min) + 1;
        self.cells.spend(spanned.x as u64 * spanned.y as u64 * Chunks::AREA as u64)?;

        let count = size.element_product() as usize;
        let (text, found) = if encoding == Encoding::Csv {
            let text = block.text.trim_ascii().trim_end_matches(',');
            (text.to_owned(), text.split_terminator(',').count())
        } else {
            let bytes = encoding.unpack(block, count)?;
            (BASE64_STANDARD.encode(&bytes), bytes.len() / 4)
        };
        if found < count {
            return Err(block.fault(format_args!("has {found} cells, and its size needs {count}")));
        } else if found > count {
            return Err(block.fault(format_args!("has more than the {count} cells of its size")));
        }
        (block.text, block.children) = (text, Vec::new());
        Ok(())
    }
}

impl Encoding {
    fn of(data: &Element) -> Result<Self> {
        let compressions = [("gzip", Self::Gzip), ("zlib", Self::Zlib), ("zstd", Self::Zstandard)];
        Ok(match data.choice("encoding", &[("csv", Self::Csv), ("base64", Self::Base64)])? {
            Some(Self::Base64) => data.choice("compression", &compressions)?.unwrap_or(Self::Base64),
            other => other.unwrap_or(Self::Listed),
        })
    }

    /// Stops at one cell more than `count`, whatever the rest would unpack to.
    fn unpack(self, block: &Element, count: usize) -> Result<Vec<u8>> {
        if self == Self::Listed {
            return Ok(block.gids.iter().flat_map(|gid| gid.to_le_bytes()).collect());
        }
        let (packed, mut bytes) = (base64(block)?, Vec::new());
        self.reader(&packed)
            .and_then(|reader| reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes))
            .map_err(|error| block.fault(format_args!("cannot be decompressed: {error}")))?;
        Ok(bytes)
    }

    fn reader(self, packed: &[u8]) -> io::Result<Box<dyn Read + '_>> {
        Ok(match self {
            Self::Gzip => Box::new(GzDecoder::new(packed)),
            Self::Zlib => Box::new(ZlibDecoder::new(packed)),
            Self::Zstandard => Box::new(StreamingDecoder::new(packed).map_err(io::Error::other)?),
            Self::Listed | Self::Csv | Self::Base64 => Box::new(packed),
        })
    }
}

fn has_cells(data: &Element) -> bool {
    !data.gids.is_empty() || !data.text.trim_ascii().is_empty()
}

pub fn base64(element: &Element) -> Result<Vec<u8>> {
    let text: String = element.text.split_ascii_whitespace().collect();
    BASE64_STANDARD.decode(text).map_err(|error| element.fault(format_args!("is not valid Base64: {error}")))
}

pub fn check_reach(grid: Grid, min: IVec2, size: UVec2) -> Result<()> {
    let area = grid.area_of(min.as_vec2(), size.as_vec2());
    if area.min.abs().max(area.max.abs()).max_element() > MAX_COORDINATE {
        let cells = format!("the {}x{} cells at ({}, {})", size.x, size.y, min.x, min.y);
        return Err(Fault::too_large(format!("{cells} pass the limit of {MAX_COORDINATE} pixels from the origin")));
    }
    Ok(())
}
