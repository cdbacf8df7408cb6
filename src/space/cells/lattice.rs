//! The shape of a discrete space: its size, whether its edges join, and where each cell is in an array.
//!
//! A cell's *index* counts the cells in row order. Its *place* also counts a margin of cells that are always empty, so
//! that a small square can be read with no test for an edge.

use glam::{IVec2, UVec2};

const MAX_SIDE: u32 = 1 << 16;
pub const MAX_CELLS: u32 = 1 << 26;

/// How far the margin reaches. Each row shares one with the next.
pub const MARGIN: i32 = 3;

/// How many places can be read from the start of any row of a square: its widest, rounded up to a vector.
pub const LANES: usize = 2 * MARGIN as usize + 2;

#[derive(Clone, Copy)]
pub struct Lattice {
    pub size: IVec2,
    pub periodic: bool,
}

impl Lattice {
    pub fn new(size: UVec2, periodic: bool) -> Result<Self, String> {
        let UVec2 { x, y } = size;
        if size.min_element() == 0 || size.max_element() > MAX_SIDE || x.saturating_mul(y) > MAX_CELLS {
            return Err(format!(
                "`Cells` can have 1 to {MAX_SIDE} cells on a side and {MAX_CELLS} in all, not {x}x{y}"
            ));
        }
        Ok(Self { size: size.as_ivec2(), periodic })
    }

    pub fn count(self) -> usize {
        self.size.element_product() as usize
    }

    #[inline]
    pub fn contains(self, cell: IVec2) -> bool {
        (cell.x as u32) < self.size.x as u32 && (cell.y as u32) < self.size.y as u32
    }

    #[inline]
    pub fn wrap(self, cell: IVec2) -> Option<IVec2> {
        if self.contains(cell) { Some(cell) } else { self.periodic.then(|| resolve_outside(self.size, true, cell)) }
    }

    /// [`wrap`](Self::wrap), for a cell that the user has no business naming if it is outside.
    #[inline]
    #[track_caller]
    pub fn resolve(self, cell: IVec2) -> IVec2 {
        if self.contains(cell) { cell } else { resolve_outside(self.size, self.periodic, cell) }
    }

    /// The place of the cell that [`resolve`](Self::resolve) gives.
    #[inline]
    #[track_caller]
    pub fn resolve_place(self, cell: IVec2) -> usize {
        self.place(self.resolve(cell))
    }

    /// The index of a cell that is inside.
    #[inline]
    pub fn index(self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as u32 as usize
    }

    #[inline]
    pub fn cell_of_index(self, index: u32) -> IVec2 {
        let width = self.size.x as u32;
        UVec2::new(index % width, index / width).as_ivec2()
    }

    /// Every cell, in row order.
    pub fn cells(self) -> impl Iterator<Item = IVec2> {
        (0..self.size.y).flat_map(move |y| (0..self.size.x).map(move |x| IVec2::new(x, y)))
    }

    /// The length of an array that has every place.
    pub fn places(self) -> usize {
        self.place(self.size + MARGIN - 1) + LANES
    }

    /// How far apart the places of neighbouring rows are.
    #[inline]
    pub fn stride(self) -> usize {
        (self.size.x + MARGIN) as u32 as usize
    }

    /// The place of a cell that is inside, or in the margin.
    #[inline]
    pub fn place(self, cell: IVec2) -> usize {
        ((cell.y + MARGIN) * (self.size.x + MARGIN) + cell.x + MARGIN) as u32 as usize
    }

    #[inline]
    pub fn cell_of_place(self, place: usize) -> IVec2 {
        // A division that cannot panic costs nothing where its result goes unused.
        let (place, stride) = (place as u32, (self.stride() as u32).max(1));
        UVec2::new(place % stride, place / stride).as_ivec2() - MARGIN
    }
}

/// It is not a method, since its callers would then keep their copy of the lattice in memory.
#[cold]
#[track_caller]
fn resolve_outside(size @ IVec2 { x, y }: IVec2, periodic: bool, cell: IVec2) -> IVec2 {
    assert!(periodic, "the cell {cell} is outside these bounded `Cells` of {x}x{y}: test it with `wrap` first");
    cell.rem_euclid(size)
}
