//! The cells of a tile layer, stored only where there are some.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use stoa::glam::IVec2;

/// How a tile is mirrored: first along its diagonal, then left to right, then top to bottom.
#[derive(Clone, Copy, Debug)]
pub struct Flips(u32);

impl Flips {
    pub fn new(x: bool, y: bool, diagonal: bool) -> Self {
        Self(u32::from(x) << 31 | u32::from(y) << 30 | u32::from(diagonal) << 29)
    }

    pub fn x(self) -> bool {
        self.0 & 1 << 31 != 0
    }

    pub fn y(self) -> bool {
        self.0 & 1 << 30 != 0
    }

    pub fn diagonal(self) -> bool {
        self.0 & 1 << 29 != 0
    }
}

/// One of the map's tiles, and its flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell(NonZeroU32);

impl Cell {
    /// The bits that are not flips, here as in a file.
    pub const NUMBER: u32 = u32::MAX >> 3;

    pub fn new(tile: u32, flips: Flips) -> Self {
        Self(NonZeroU32::MIN.saturating_add(tile) | flips.0)
    }

    /// The index among the tiles of all tilesets.
    pub fn tile(self) -> usize {
        (self.0.get() & Self::NUMBER) as usize - 1
    }

    pub fn flips(self) -> Flips {
        Flips(self.0.get())
    }
}

type Chunk = [Option<Cell>; Chunks::AREA];

/// Squares of cells, by their row and column.
#[derive(Default)]
pub struct Chunks(BTreeMap<(i32, i32), Box<Chunk>>);

impl Chunks {
    /// As in Tiled, whose chunks decide the size of an infinite map.
    pub const SIDE: i32 = 16;
    pub const AREA: usize = (Self::SIDE * Self::SIDE) as usize;

    pub fn containing(cell: IVec2) -> IVec2 {
        cell.div_euclid(IVec2::splat(Self::SIDE))
    }

    fn index_of(cell: IVec2) -> usize {
        (cell.y.rem_euclid(Self::SIDE) * Self::SIDE + cell.x.rem_euclid(Self::SIDE)) as usize
    }

    pub fn get(&self, cell: IVec2) -> Option<Cell> {
        let chunk = Self::containing(cell);
        self.0.get(&(chunk.y, chunk.x))?[Self::index_of(cell)]
    }

    /// Adds a chunk unless it is empty. `cell_at` counts from the chunk's top left.
    pub fn insert(&mut self, chunk: IVec2, mut cell_at: impl FnMut(IVec2) -> Option<Cell>) {
        let cells: Chunk =
            std::array::from_fn(|index| cell_at(IVec2::new(index as i32 % Self::SIDE, index as i32 / Self::SIDE)));
        if cells.iter().any(Option::is_some) {
            self.0.insert((chunk.y, chunk.x), Box::new(cells));
        }
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// The places of all chunks, row by row.
    pub fn places(&self) -> impl Iterator<Item = IVec2> {
        self.0.keys().map(|&(y, x)| IVec2::new(x, y))
    }

    /// The places of those from `min` to `max`, both included.
    pub fn places_within(&self, min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
        let rows = self.0.range((min.y, min.x)..).take_while(move |((y, _), _)| *y <= max.y);
        rows.map(|(&(y, x), _)| IVec2::new(x, y)).filter(move |place| (min.x..=max.x).contains(&place.x))
    }

    pub fn all_cells(&self) -> impl Iterator<Item = (IVec2, Cell)> {
        self.places().flat_map(|place| self.cells(place))
    }

    /// The cells of a chunk that have a tile, with their places in the map.
    pub fn cells(&self, chunk: IVec2) -> impl Iterator<Item = (IVec2, Cell)> {
        let cells = self.0.get(&(chunk.y, chunk.x)).into_iter().flat_map(|cells| cells.iter().zip(0..));
        let place = move |index| chunk * Self::SIDE + IVec2::new(index % Self::SIDE, index / Self::SIDE);
        cells.filter_map(move |(cell, index)| Some((place(index), (*cell)?)))
    }
}
