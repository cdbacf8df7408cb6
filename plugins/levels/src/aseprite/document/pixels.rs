//! Stored pixels: their colour modes, palettes and compression.

use std::io::{self, Read};

use aseprite_loader::binary::blend_mode::BlendMode;
use flate2::bufread::ZlibDecoder;

use super::blend::blend;

/// sRGB with straight alpha.
pub(super) type Pixel = [u8; 4];

pub(super) const CLEAR: Pixel = [0; 4];

#[derive(Clone, Copy)]
pub(super) enum ColorMode {
    Rgba,
    Grayscale,
    Indexed { transparent: u8 },
}

impl ColorMode {
    pub fn pixel_bytes(self) -> usize {
        match self {
            Self::Rgba => 4,
            Self::Grayscale => 2,
            Self::Indexed { .. } => 1,
        }
    }
}

/// The colours that an index can reach.
#[derive(Clone, PartialEq)]
pub(super) struct Palette(Vec<Pixel>);

impl Palette {
    const MAX_COLORS: usize = 256;

    pub fn new() -> Self {
        Self(Vec::new())
    }

    pub fn get(&self, index: u8) -> Option<Pixel> {
        self.0.get(usize::from(index)).copied()
    }

    pub fn resize(&mut self, count: usize) {
        self.0.resize(count.min(Self::MAX_COLORS), [0, 0, 0, u8::MAX]);
    }

    pub fn set(&mut self, index: usize, color: Pixel) {
        if index < Self::MAX_COLORS {
            self.resize(self.0.len().max(index + 1));
            self.0[index] = color;
        }
    }
}

/// How one cel's stored pixels go on the canvas.
#[derive(Clone, Copy)]
pub(super) struct Brush<'a> {
    pub color_mode: ColorMode,
    pub palette: &'a Palette,
    pub blend_mode: BlendMode,
    pub opacity: u8,
}

impl Brush<'_> {
    /// Draws the pixel at the front of `stored`.
    pub fn draw_stored(self, target: &mut Pixel, stored: &[u8]) {
        match self.color_mode {
            ColorMode::Rgba => self.draw(target, [stored[0], stored[1], stored[2], stored[3]]),
            ColorMode::Grayscale => self.draw(target, [stored[0], stored[0], stored[0], stored[1]]),
            ColorMode::Indexed { transparent } => {
                *target = self.palette.get(stored[0]).filter(|_| stored[0] != transparent).unwrap_or(*target);
            }
        }
    }

    pub fn draw(self, target: &mut Pixel, source: Pixel) {
        use BlendMode::{Addition, Color, Exclusion, Hue, Luminosity, Normal, Saturation};
        *target = match (self.color_mode, self.blend_mode) {
            (_, _) if source[3] == 0 => return,
            (ColorMode::Indexed { .. }, _) => source,
            // Aseprite makes both of these substitutions.
            (ColorMode::Grayscale, Hue | Saturation | Color | Luminosity) => {
                blend(Normal, *target, source, self.opacity)
            }
            (ColorMode::Grayscale, Addition) => blend(Exclusion, *target, source, self.opacity),
            (_, mode) => blend(mode, *target, source, self.opacity),
        };
    }
}

/// Inflates one row at a time, so that memory follows the data that are there and not the size that is claimed.
pub(super) fn inflate_rows(data: &[u8], row_bytes: usize, rows: u64, mut take: impl FnMut(&[u8])) -> io::Result<()> {
    let (mut decoder, mut row) = (io::BufReader::new(ZlibDecoder::new(data)), vec![0; row_bytes]);
    for _ in 0..rows {
        decoder.read_exact(&mut row)?;
        take(&row);
    }
    // Reading to the end also checks the checksum.
    match decoder.read(&mut [0])? {
        0 => Ok(()),
        _ => Err(io::Error::other("there are more than its size allows")),
    }
}
