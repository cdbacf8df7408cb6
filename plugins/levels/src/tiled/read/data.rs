//! Decodes the cells of a tile layer: XML, CSV or Base64, and gzip, zlib or Zstandard.

use std::borrow::Cow;
use std::io::{self, Read};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::Element;
use super::fault::Result;

#[derive(Clone, Copy)]
pub enum Encoding {
    Listed,
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstandard,
}

impl Encoding {
    pub fn of(data: &Element) -> Result<Self> {
        let compressions = [("gzip", Self::Gzip), ("zlib", Self::Zlib), ("zstd", Self::Zstandard)];
        Ok(match data.choice("encoding", &[("csv", Self::Csv), ("base64", Self::Base64)])? {
            Some(Self::Base64) => data.choice("compression", &compressions)?.unwrap_or(Self::Base64),
            other => other.unwrap_or(Self::Listed),
        })
    }

    /// The `count` cells of a `<data>` or a `<chunk>`, or none if it is empty.
    pub fn decode(self, element: &Element, count: usize) -> Result<Cow<'_, [u32]>> {
        let gids = match self {
            Self::Listed => Cow::Borrowed(&element.gids[..]),
            _ if element.text.trim().is_empty() => Cow::Borrowed(&[][..]),
            Self::Csv => Cow::Owned(csv(element, count)?),
            _ => Cow::Owned(self.binary(element, count)?),
        };
        match gids.len() {
            found if found == count || found == 0 => Ok(gids),
            found if found < count => Err(element.fault(format_args!("has {found} cells, and its size needs {count}"))),
            _ => Err(element.fault(format_args!("has more than the {count} cells of its size"))),
        }
    }

    fn binary(self, element: &Element, count: usize) -> Result<Vec<u32>> {
        let (packed, mut bytes) = (base64(element)?, Vec::new());
        // One cell too many tells that it is too long, whatever more it would unpack to.
        self.reader(&packed)
            .and_then(|reader| reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes))
            .map_err(|error| element.fault(format_args!("cannot be decompressed: {error}")))?;
        match bytes.as_chunks() {
            (cells, []) => Ok(cells.iter().map(|&cell| u32::from_le_bytes(cell)).collect()),
            _ => Err(element.fault("ends in the middle of a cell")),
        }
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

fn csv(element: &Element, count: usize) -> Result<Vec<u32>> {
    let cell = |text: &str| {
        let text = text.trim_ascii();
        text.parse().map_err(|_| element.fault(format_args!("has \"{text:.20}\", which is not the number of a tile")))
    };
    element.text.trim_ascii().split_terminator(',').take(count + 1).map(cell).collect()
}

pub fn base64(element: &Element) -> Result<Vec<u8>> {
    let text: String = element.text.split_ascii_whitespace().collect();
    BASE64_STANDARD.decode(text).map_err(|error| element.fault(format_args!("is not valid Base64: {error}")))
}
