//! Cuts a sheet's images into the pieces that go to the GPU.

use std::path::Path;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::quad::FrameBox;
use crate::assets::{Handle, Image};
use crate::render::layers::mipmaps::MipLevel;
use crate::render::layers::sprite::{SpriteFrame, SpriteSheet};
use crate::storage::HashMap;
use crate::warning::report;

/// Frames may overlap, so small images could otherwise ask for any amount of memory.
const MAX_PIXELS: u64 = 1 << 28;

/// A rectangle of an image, which one or more frames show.
pub struct Piece {
    pub handle: Handle<Image>,
    image: Arc<Image>,
    pub min: UVec2,
    /// Upright.
    pub size: UVec2,
    pub is_rotated: bool,
}

impl Piece {
    /// Its pixels, upright, with the last column and row repeated to fill `size`.
    pub fn pixels(&self, size: UVec2) -> MipLevel {
        let (pixels, width, last) = (self.image.pixels(), self.image.size()[0], self.size - 1);
        let pixel = move |x: u32, y: u32| {
            let at = UVec2::new(x, y).min(last);
            let at = self.min + if self.is_rotated { UVec2::new(last.y - at.y, at.x) } else { at };
            pixels[(at.y * width + at.x) as usize]
        };
        MipLevel::premultiplied(size.into(), (0..size.y).flat_map(|y| (0..size.x).map(move |x| pixel(x, y))))
    }
}

#[derive(Default)]
pub struct Cutting {
    pub pieces: Vec<Piece>,
    /// For each frame, which piece it shows and where, if it shows anything.
    pub frames: Vec<Option<(usize, FrameBox)>>,
}

impl Cutting {
    /// Leaves out the frames whose images have not loaded. Those that are at fault are reported too.
    pub fn of(sheet: &SpriteSheet, path: &Path) -> Self {
        let (mut pieces, mut known, mut fault) = (Vec::new(), HashMap::default(), None);
        let cut = |(number, frame): (usize, &SpriteFrame)| {
            let piece = piece_of(frame).map_err(|reason| _ = fault.get_or_insert((number, reason))).ok()??;
            let size = piece.size.as_vec2();
            let (offset, full_size) =
                frame.trim.map_or((Vec2::ZERO, size), |(at, full)| (at.as_vec2(), full.as_vec2()));
            let index =
                *known.entry((piece.handle.id(), piece.min, piece.size, piece.is_rotated)).or_insert_with(|| {
                    pieces.push(piece);
                    pieces.len() - 1
                });
            Some((index, FrameBox { full_size, offset, size, pivot: frame.pivot }))
        };
        let frames = Vec::from_iter(sheet.frames().iter().enumerate().map(cut));
        if let Some((number, reason)) = fault {
            report!(Error, "frame {number} of the sprite sheet {} is not drawn: {reason}", path.display());
        }

        let pixels: u64 = pieces.iter().map(|piece| u64::from(piece.size.element_product())).sum();
        if pixels > MAX_PIXELS {
            let path = path.display();
            report!(
                Error,
                "the sprite sheet {path} is not drawn: it has {pixels} pixels, and the limit is {MAX_PIXELS}"
            );
            return Self { pieces: Vec::new(), frames: vec![None; frames.len()] };
        }
        Self { pieces, frames }
    }
}

fn piece_of(frame: &SpriteFrame) -> Result<Option<Piece>, String> {
    let (handle, is_rotated) = (frame.image(), frame.is_rotated);
    let Some(image) = handle.get() else { return Ok(None) };
    let image_size = UVec2::from(image.size());
    let (min, size) = frame.rect_in(image_size);
    if min.saturating_add(size).cmpgt(image_size).any() {
        let path = handle.path().display();
        return Err(format!("its {size} pixels at {min} reach outside {path}, which has {image_size}"));
    }
    let piece = Piece { handle: handle.clone(), image, min, size: frame.upright(size), is_rotated };
    Ok((size.min_element() > 0).then_some(piece))
}
