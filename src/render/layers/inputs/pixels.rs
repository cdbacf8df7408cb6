//! The pixels of a texture that can be patched, and a log of the latest patches.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::texture::TextureError;
use crate::values::Color;

/// How many patches are remembered. A copy that has missed more is uploaded whole.
const REMEMBERED_PATCHES: usize = 256;

/// Equal only to its clones.
#[derive(Clone)]
pub struct SharedPixels(Arc<Mutex<Pixels>>);

opaque_debug!(SharedPixels);

pub struct Pixels {
    pub size: [u32; 2],
    colors: Vec<Color>,
    /// The number of patches so far.
    pub version: u64,
    latest_patches: VecDeque<PixelRect>,
}

#[derive(Clone, Copy)]
pub struct PixelRect {
    pub at: [u32; 2],
    pub size: [u32; 2],
}

impl SharedPixels {
    pub fn new(size: [u32; 2], colors: Vec<Color>) -> Self {
        Self(Arc::new(Mutex::new(Pixels { size, colors, version: 0, latest_patches: VecDeque::new() })))
    }

    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn lock(&self) -> MutexGuard<'_, Pixels> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for SharedPixels {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for SharedPixels {}

impl Pixels {
    /// What a copy lacks that was made at `version`, or that is new.
    pub fn changes_since(&self, version: Option<u64>) -> Vec<PixelRect> {
        let missed = version.and_then(|version| usize::try_from(self.version - version).ok());
        match missed.and_then(|missed| self.latest_patches.len().checked_sub(missed)) {
            Some(seen) => self.latest_patches.range(seen..).copied().collect(),
            None => vec![PixelRect { at: [0, 0], size: self.size }],
        }
    }

    pub fn read(&self, rect: PixelRect) -> impl Iterator<Item = Color> {
        rect.rows(self.size[0]).flat_map(|row| &self.colors[row]).copied()
    }

    pub fn patch(&mut self, rect @ PixelRect { at, size }: PixelRect, colors: &[Color]) -> Result<(), TextureError> {
        if (0..2).any(|axis| at[axis].saturating_add(size[axis]) > self.size[axis]) {
            return Err(TextureError::OutOfBounds { at, size, texture_size: self.size });
        }
        if colors.is_empty() {
            return Ok(());
        }
        for (row, colors) in rect.rows(self.size[0]).zip(colors.chunks(size[0] as usize)) {
            self.colors[row].copy_from_slice(colors);
        }
        if self.latest_patches.len() == REMEMBERED_PATCHES {
            self.latest_patches.pop_front();
        }
        self.latest_patches.push_back(rect);
        self.version += 1;
        Ok(())
    }
}

impl PixelRect {
    /// Where each of its rows lies among the pixels of a texture that is `stride` wide.
    fn rows(self, stride: u32) -> impl Iterator<Item = std::ops::Range<usize>> {
        let Self { at: [left, top], size: [width, height] } = self;
        (top..top + height).map(move |y| (y * stride + left) as usize..(y * stride + left + width) as usize)
    }
}
