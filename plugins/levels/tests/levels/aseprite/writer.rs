//! Writes Aseprite files, by the format's specification.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

pub const VISIBLE: u16 = 1;
pub const BACKGROUND: u16 = 8;
pub const REFERENCE: u16 = 64;

/// Numbers in little-endian order, and after a semicolon slices of bytes.
macro_rules! bytes {
    ($($field:expr),* $(; $($tail:expr),*)?) => {
        [$(&$field.to_le_bytes()[..],)* $($(&$tail[..]),*)?].concat()
    };
}

#[derive(Clone)]
pub struct File {
    pub size: [u16; 2],
    pub bits: u16,
    pub flags: u32,
    pub transparent: u8,
    /// Each frame's duration and chunks.
    frames: Vec<(u16, Vec<Vec<u8>>)>,
}

#[derive(Clone, Copy)]
pub struct Layer {
    pub flags: u16,
    pub kind: u16,
    pub depth: u16,
    pub blend_mode: u16,
    pub opacity: u8,
}

pub const LAYER: Layer = Layer { flags: VISIBLE, kind: 0, depth: 0, blend_mode: 0, opacity: 255 };
pub const GROUP: Layer = Layer { kind: 1, ..LAYER };
pub const TILE_LAYER: Layer = Layer { kind: 2, ..LAYER };

#[derive(Clone, Copy)]
pub struct Cel {
    pub layer: u16,
    pub at: [i16; 2],
    pub opacity: u8,
    pub z_index: i16,
}

pub fn on(layer: u16) -> Cel {
    Cel { layer, at: [0, 0], opacity: 255, z_index: 0 }
}

fn string(text: &str) -> Vec<u8> {
    bytes![text.len() as u16; text.as_bytes()]
}

fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl File {
    /// In RGBA, with one frame of 100 ms.
    pub fn new(size: [u16; 2]) -> Self {
        Self { size, bits: 32, flags: 1, transparent: 0, frames: vec![(100, Vec::new())] }
    }

    pub fn with(mut self, change: impl FnOnce(&mut Self)) -> Self {
        change(&mut self);
        self
    }

    /// Starts another frame.
    pub fn frame(self, milliseconds: u16) -> Self {
        self.with(|file| file.frames.push((milliseconds, Vec::new())))
    }

    pub fn chunk(self, kind: u16, data: Vec<u8>) -> Self {
        self.with(|file| file.frames.last_mut().unwrap().1.push(bytes![data.len() as u32 + 6, kind; data]))
    }

    /// A tile layer has tileset 0.
    pub fn layer(self, Layer { flags, kind, depth, blend_mode, opacity }: Layer) -> Self {
        let tileset = vec![0; if kind == 2 { 4 } else { 0 }];
        self.chunk(0x2004, bytes![flags, kind, depth, 0_u32, blend_mode, opacity; [0; 3], string("ink"), tileset])
    }

    pub fn any_cel(self, Cel { layer, at: [x, y], opacity, z_index }: Cel, kind: u16, content: Vec<u8>) -> Self {
        self.chunk(0x2005, bytes![layer, x, y, opacity, kind, z_index; [0; 5], content])
    }

    pub fn cel(self, cel: Cel, [width, height]: [u16; 2], pixels: &[u8]) -> Self {
        self.any_cel(cel, 2, bytes![width, height; deflate(pixels)])
    }

    pub fn raw_cel(self, cel: Cel, [width, height]: [u16; 2], pixels: &[u8]) -> Self {
        self.any_cel(cel, 0, bytes![width, height; pixels])
    }

    pub fn link(self, cel: Cel, frame: u16) -> Self {
        self.any_cel(cel, 1, bytes![frame])
    }

    pub fn tiles(self, cel: Cel, [width, height]: [u16; 2], entries: &[u32]) -> Self {
        let entries: Vec<u8> = entries.iter().flat_map(|entry| entry.to_le_bytes()).collect();
        let masks = bytes![0x1FFF_FFFF_u32, 1_u32 << 31, 1_u32 << 30, 1_u32 << 29];
        self.any_cel(cel, 3, bytes![width, height, 32_u16; masks, [0; 10], deflate(&entries)])
    }

    /// With no pixels, it is external.
    pub fn tileset(self, [width, height]: [u16; 2], count: u32, pixels: Option<&[u8]>) -> Self {
        let (flags, content) = match pixels.map(deflate) {
            Some(data) => (6_u32, bytes![data.len() as u32; data]),
            None => (5, vec![0; 8]),
        };
        self.chunk(0x2023, bytes![0_u32, flags, count, width, height, 1_u16; [0; 14], string("tiles"), content])
    }

    /// Changes the last colours of a palette of `count`.
    pub fn palette(self, count: u32, colors: &[[u8; 4]]) -> Self {
        let entries: Vec<u8> = colors.iter().flat_map(|color| bytes![0_u16; color]).collect();
        self.chunk(0x2019, bytes![count, count - colors.len() as u32, count - 1, 0_u64; entries])
    }

    pub fn old_palette(self, colors: &[[u8; 3]]) -> Self {
        self.chunk(0x0004, bytes![1_u16, 0_u8, colors.len() as u8; colors.as_flattened()])
    }

    pub fn tag(self, name: &str, [from, to]: [u16; 2], direction: u8, repeats: u16) -> Self {
        self.chunk(0x2018, bytes![1_u16, 0_u64, from, to, direction, repeats; [0; 10], string(name)])
    }

    /// Each key is its frame and bounds, then a centre if `flags` has 1, and a pivot if it has 2.
    pub fn slice(self, name: &str, flags: u32, keys: &[&[i32]]) -> Self {
        let numbers: Vec<u8> = keys.concat().iter().flat_map(|number| number.to_le_bytes()).collect();
        self.chunk(0x2022, bytes![keys.len() as u32, flags, 0_u32; string(name), numbers])
    }

    pub fn user_text(self, text: &str) -> Self {
        self.chunk(0x2020, bytes![1_u32; string(text)])
    }

    pub fn bytes(&self) -> Vec<u8> {
        let frames = self.frames.iter().flat_map(|(milliseconds, chunks)| {
            let (count, chunks) = (chunks.len(), chunks.concat());
            bytes![chunks.len() as u32 + 16, 0xF1FA_u16, count as u16, milliseconds, 0_u16, count as u32; chunks]
        });
        let frames: Vec<u8> = frames.collect();
        let (total, count, [width, height]) = (frames.len() as u32 + 128, self.frames.len() as u16, self.size);
        bytes![total, 0xA5E0_u16, count, width, height, self.bits, self.flags, 70_u16, 0_u64, self.transparent; [0; 99], frames]
    }
}
