//! The shape of a discrete space: its size, and whether its edges join.

use glam::{IVec2, UVec2};

const MAX_SIDE: u32 = 1 << 16;
const MAX_CELLS: u64 = 1 << 26;

#[derive(Clone, Copy)]
pub struct Lattice {
    pub size: IVec2,
    pub periodic: bool,
}

impl Lattice {
    pub fn new(size: UVec2, periodic: bool) -> Result<Self, String> {
        let UVec2 { x, y } = size;
        if size.min_element() == 0 || size.max_element() > MAX_SIDE || u64::from(x) * u64::from(y) > MAX_CELLS {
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
        if self.contains(cell) { Some(cell) } else { self.periodic.then(|| cell.rem_euclid(self.size)) }
    }

    /// [`wrap`](Self::wrap), for a cell that the user has no business naming if it is outside.
    #[inline]
    #[track_caller]
    pub fn resolve(self, cell: IVec2) -> IVec2 {
        if self.contains(cell) { cell } else { self.resolve_outside(cell) }
    }

    #[cold]
    #[track_caller]
    fn resolve_outside(self, cell: IVec2) -> IVec2 {
        let IVec2 { x, y } = self.size;
        let Some(cell) = self.wrap(cell) else {
            panic!("the cell {cell} is outside these bounded `Cells` of {x}x{y}: test it with `wrap` first")
        };
        cell
    }

    /// The place in row order of a cell that is inside.
    #[inline]
    pub fn index(self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as u32 as usize
    }

    #[inline]
    pub fn cell(self, index: u32) -> IVec2 {
        let width = self.size.x as u32;
        UVec2::new(index % width, index / width).as_ivec2()
    }
}
