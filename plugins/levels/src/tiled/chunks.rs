//! The cells of a tile layer, stored only where there are some.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use stoa::glam::IVec2;

/// How a tile is mirrored: first along its diagonal, then left to right, then top to bottom.
#[derive(Clone, Copy, Debug)]
pub struct Flips(u32);

impl Flips {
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
    /// The top four bits are flags, of which the last is for hexagonal maps.
    const NUMBER: u32 = u32::MAX >> 4;

    pub fn split_gid(gid: u32) -> (u32, Flips) {
        (gid & Self::NUMBER, Flips(gid & !Self::NUMBER))
    }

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

    /// Sets the cells to the right of `at`, with one look-up for each chunk.
    pub fn set_row(&mut self, mut at: IVec2, mut gids: &[u32], mut cell_of: impl FnMut(u32) -> Option<Cell>) {
        while !gids.is_empty() {
            let room = (Self::SIDE - at.x.rem_euclid(Self::SIDE)) as usize;
            let (part, rest) = gids.split_at(room.min(gids.len()));
            if part.iter().any(|&gid| gid != 0) {
                let chunk = Self::containing(at);
                let cells = self.0.entry((chunk.y, chunk.x)).or_insert_with(|| Box::new([None; Self::AREA]));
                cells[Self::index_of(at)..].iter_mut().zip(part).for_each(|(cell, &gid)| *cell = cell_of(gid));
            }
            (at.x, gids) = (at.x + room as i32, rest);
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
