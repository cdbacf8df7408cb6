//! The cells of a tile map, which are simulation data and know nothing of the GPU.

#[cfg(feature = "serde")]
pub(crate) mod saved;

use std::fmt;
use std::mem::take;

use glam::{IVec2, UVec2, Vec2};
use stoa_derive::Resource;

use super::cell::cell_of;
use crate::storage::prefetch;
use crate::values::math::simd;
use crate::values::{Rect, finalize_hash};
use crate::world::{Checksum, Digest};

/// How many cells, in row order, share a fingerprint.
pub(crate) const BLOCK_CELLS: usize = 256;

/// A grid of tile numbers, all allocated at the start. A layer of `Tiles` draws it.
///
/// Cell (0, 0) is at the top left. Cells off the map have no tile, and painting them does nothing.
///
/// ```
/// # use stoa::prelude::*;
/// let mut map = TileMap::new([2000, 2000], 16.0);
/// let cell = map.cell_at([100.0, 40.0]);
/// map.batch(|map| {
///     map.set(cell, 1);
///     map.fill([10, 10], [3, 3], 2);
/// });
/// assert_eq!(map.get([6, 2]), Some(1));
/// assert_eq!((map.count(2), map.revision()), (9, 1));
/// ```
#[derive(Resource)]
pub struct TileMap {
    size: UVec2,
    origin: Vec2,
    cell_size: f32,
    cells: Vec<u16>,
    /// How many cells have each tile, up to the highest so far.
    counts: Vec<u32>,
    revision: u64,
    /// A hash of each block's cells. Unlike a dirty flag or a counter it depends on nothing but the
    /// content, so it still tells what to upload after the map has been swapped for an older clone.
    pub(crate) fingerprints: Vec<u64>,
    /// The same hash, of the whole map.
    pub(crate) fingerprint: u64,
}

/// Not derived, so that a snapshot reuses its memory.
impl Clone for TileMap {
    fn clone(&self) -> Self {
        Self {
            cells: self.cells.clone(),
            counts: self.counts.clone(),
            fingerprints: self.fingerprints.clone(),
            ..*self
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.cells.clone_from(&source.cells);
        self.counts.clone_from(&source.counts);
        self.fingerprints.clone_from(&source.fingerprints);
        let (cells, counts, fingerprints) =
            (take(&mut self.cells), take(&mut self.counts), take(&mut self.fingerprints));
        *self = Self { cells, counts, fingerprints, ..*source };
    }
}

impl Checksum for TileMap {
    fn feed(&self, digest: &mut Digest) {
        (self.size, self.origin, self.cell_size, self.revision, self.fingerprint).feed(digest);
        digest.note_heap(size_of_val(&*self.cells));
    }
}

impl TileMap {
    /// The tile that every cell has at first.
    pub const UNPAINTED: u16 = 0;

    /// The most cells that a map can have on a side.
    pub const MAX_SIDE: u32 = 8192;

    /// An unpainted map of so many columns and rows, of square cells that are `cell_size` world units wide.
    ///
    /// # Panics
    /// Unless each side is from 1 to [`MAX_SIDE`](Self::MAX_SIDE), and `cell_size` is finite and above 0.
    #[track_caller]
    pub fn new(size: impl Into<UVec2>, cell_size: f32) -> Self {
        let size = size.into();
        if let Err(problem) = Self::check_dimensions(size, cell_size) {
            panic!("{problem}");
        }
        let cells = size.element_product();
        Self {
            size,
            origin: Vec2::ZERO,
            cell_size,
            cells: vec![Self::UNPAINTED; cells as usize],
            counts: vec![cells],
            revision: 0,
            fingerprints: vec![0; (cells as usize).div_ceil(BLOCK_CELLS)],
            fingerprint: 0,
        }
    }

    fn check_dimensions(size: UVec2, cell_size: f32) -> Result<(), String> {
        if size.min_element() == 0 || size.max_element() > Self::MAX_SIDE {
            let UVec2 { x: columns, y: rows } = size;
            Err(format!(
                "a tile map cannot have {columns}x{rows} cells: each side must be from 1 to {}",
                Self::MAX_SIDE
            ))
        } else if cell_size > 0.0 && cell_size.is_finite() {
            Ok(())
        } else {
            Err(format!("a tile map's cell size must be above 0, not {cell_size}"))
        }
    }

    /// Puts the map's top left corner at this point of the world, rather than at (0, 0).
    #[must_use]
    pub fn with_origin(self, origin: impl Into<Vec2>) -> Self {
        Self { origin: origin.into(), ..self }
    }

    /// The number of columns and of rows.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Where in the world the top left corner is.
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The side of a cell, in world units.
    pub fn cell_size(&self) -> f32 {
        self.cell_size
    }

    /// The width and height, in world units.
    pub fn extent(&self) -> Vec2 {
        self.size.as_vec2() * self.cell_size
    }

    /// The part of the world that it covers.
    pub fn bounds(&self) -> Rect {
        Rect::from_min_size(self.origin, self.extent())
    }

    /// The cell that this point of the world is in. It may be off the map.
    #[inline]
    pub fn cell_at(&self, point: impl Into<Vec2>) -> IVec2 {
        cell_of(point.into() - self.origin, self.cell_size)
    }

    /// Where in the world the middle of a cell is.
    #[inline]
    pub fn center_of(&self, cell: impl Into<IVec2>) -> Vec2 {
        self.origin + (cell.into().as_vec2() + 0.5) * self.cell_size
    }

    /// A cell's tile, unless it is off the map.
    #[inline]
    pub fn get(&self, cell: impl Into<IVec2>) -> Option<u16> {
        Some(self.cells[self.index_of(cell.into())?])
    }

    /// Every cell's tile, row by row.
    pub fn cells(&self) -> &[u16] {
        &self.cells
    }

    /// How many cells have this tile. It is kept up to date, not counted.
    pub fn count(&self, tile: u16) -> usize {
        self.counts.get(usize::from(tile)).map_or(0, |&count| count as usize)
    }

    /// Rises by one with each [`set`](Self::set), fill or [`batch`](Self::batch) that changes a cell.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Paints a cell, and returns whether that changed it.
    #[inline]
    pub fn set(&mut self, cell: impl Into<IVec2>, tile: u16) -> bool {
        self.index_of(cell.into()).is_some_and(|index| self.replace(index, tile))
    }

    /// Does the same work whether or not the cell changes. A branch on that would often be mispredicted, and then
    /// the cache misses of a run of calls could not overlap.
    #[inline]
    fn replace(&mut self, index: usize, tile: u16) -> bool {
        let old = std::mem::replace(&mut self.cells[index], tile);
        if usize::from(tile) >= self.counts.len() {
            self.counts.resize(usize::from(tile) + 1, 0);
        }
        self.counts[usize::from(old)] -= 1;
        self.counts[usize::from(tile)] += 1;
        let difference = hash(index, old) ^ hash(index, tile);
        self.fingerprints[index / BLOCK_CELLS] ^= difference;
        self.fingerprint ^= difference;
        self.revision = self.revision.wrapping_add(u64::from(old != tile));
        old != tile
    }

    /// Paints a rectangle of `size` cells whose top left is `corner`, as one batch.
    pub fn fill(&mut self, corner: impl Into<IVec2>, size: impl Into<UVec2>, tile: u16) {
        let corner = corner.into();
        let start = corner.max(IVec2::ZERO);
        let end = corner.saturating_add_unsigned(size.into()).min(self.size.as_ivec2());
        self.batch(|map| {
            for y in start.y..end.y {
                for x in start.x..end.x {
                    map.set([x, y], tile);
                }
            }
        });
    }

    /// Paints the cells whose middles are within `radius` of a point of the world, as one batch.
    pub fn fill_circle(&mut self, center: impl Into<Vec2>, radius: f32, tile: u16) {
        let center = center.into();
        let first = self.cell_at(center - radius).max(IVec2::ZERO);
        let last = self.cell_at(center + radius).min(self.size.as_ivec2() - 1);
        // Each row is in another cache line. Asking for all of them first lets the misses overlap.
        for index in (first.y..last.y + 1).filter_map(|y| self.index_of(IVec2::new(first.x, y))) {
            prefetch(&self.cells[index]);
        }
        self.batch(|map| {
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    if map.get([x, y]) != Some(tile) && simd::length(map.center_of([x, y]) - center) <= radius {
                        map.set([x, y], tile);
                    }
                }
            }
        });
    }

    /// Makes all that `paint` changes count as one revision.
    pub fn batch<T>(&mut self, paint: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.revision;
        let result = paint(self);
        self.revision = before.wrapping_add(u64::from(self.revision != before));
        result
    }

    #[inline]
    fn index_of(&self, cell: IVec2) -> Option<usize> {
        // A negative coordinate wraps round to far past the edge.
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

/// Paints each cell with its tile, in order and as one batch. For scattered cells of a large map this is faster than
/// calls of [`set`](TileMap::set), since it asks for many of them from memory at once.
impl<C: Into<IVec2>> Extend<(C, u16)> for TileMap {
    fn extend<I: IntoIterator<Item = (C, u16)>>(&mut self, cells: I) {
        const AHEAD: usize = 16;
        self.batch(|map| {
            let mut waiting = [None; AHEAD];
            let mut oldest = 0;
            for (cell, tile) in cells {
                let Some(index) = map.index_of(cell.into()) else { continue };
                prefetch(&map.cells[index]);
                prefetch(&map.fingerprints[index / BLOCK_CELLS]);
                if let Some((index, tile)) = waiting[oldest].replace((index, tile)) {
                    map.replace(index, tile);
                }
                oldest = (oldest + 1) % AHEAD;
            }
            waiting.rotate_left(oldest);
            waiting.into_iter().flatten().for_each(|(index, tile)| _ = map.replace(index, tile));
        });
    }
}

/// An unpainted cell gives 0.
#[inline]
fn hash(index: usize, tile: u16) -> u64 {
    finalize_hash(if tile == TileMap::UNPAINTED { 0 } else { (index as u64) << 16 | u64::from(tile) })
}

impl AsRef<Self> for TileMap {
    fn as_ref(&self) -> &Self {
        self
    }
}

impl fmt::Debug for TileMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TileMap").field("size", &self.size).field("revision", &self.revision).finish_non_exhaustive()
    }
}
