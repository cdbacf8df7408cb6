//! The cells around a cell, and their occupants.

use glam::IVec2;

use super::lattice::Lattice;
use super::lists::{END, Lists};
use crate::storage::Entity;
use crate::values::Rng;

/// Farther than any two cells are apart, in any metric.
const EVERYWHERE: u32 = 1 << 18;

/// The cells around one of some [`Cells`](super::Cells), without that one unless it is
/// [asked for](Self::with_center).
///
/// They come row by row from the top left. A bounded space cuts them off at its edges. A periodic one wraps them, and
/// gives no cell twice however large the radius.
///
/// ```
/// # use stoa::Cells;
/// let (board, torus) = (Cells::<()>::bounded([8, 8]), Cells::<()>::periodic([8, 8]));
/// assert_eq!(board.moore([0, 0], 1).cells().count(), 3);
/// assert_eq!(torus.moore([0, 0], 1).with_center().cells().count(), 9);
/// assert_eq!(torus.von_neumann([0, 0], 1).cells().next(), Some([0, 7].into()));
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct Neighborhood<'a, P: Copy> {
    lists: &'a Lists<P>,
    area: Area,
}

opaque_debug!(Neighborhood<'_, P> where P: Copy);

#[derive(Clone, Copy)]
struct Area {
    lattice: Lattice,
    center: IVec2,
    radius: i32,
    is_diamond: bool,
    has_center: bool,
}

impl<'a, P: Copy> Neighborhood<'a, P> {
    #[inline]
    #[track_caller]
    pub(super) fn new(lists: &'a Lists<P>, center: IVec2, radius: u32, is_diamond: bool) -> Self {
        let (lattice, radius) = (lists.lattice, radius.min(EVERYWHERE) as i32);
        Self { lists, area: Area { lattice, center: lattice.resolve(center), radius, is_diamond, has_center: false } }
    }

    /// The same, with the cell in the middle.
    #[inline]
    pub fn with_center(mut self) -> Self {
        self.area.has_center = true;
        self
    }

    /// Its cells.
    #[inline]
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone + use<P> {
        Walk::new(self.area)
    }

    /// The occupants of its cells, each with its payload. Within a cell, the latest arrival comes first.
    #[inline]
    pub fn occupants(self) -> impl Iterator<Item = (Entity, P)> + Clone + use<'a, P> {
        Occupants { lists: self.lists, area: self.area, walk: None, node: END }
    }

    /// One of its cells, as a step of a random walk, or `None` if it has none.
    ///
    /// It is what [`Rng::choose`] would pick of [`cells`](Self::cells), but for a Moore neighbourhood in constant time.
    #[inline(always)]
    pub fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        let area = self.area;
        // This case is apart so that a constant radius makes for a constant divisor.
        if area.is_whole_square() {
            area.random_offset(IVec2::splat(-area.radius), IVec2::splat(area.radius), rng).map(|by| area.center + by)
        } else {
            area.random_cell(rng)
        }
    }
}

impl Area {
    /// Whether it is a square that crosses no edge.
    #[inline(always)]
    fn is_whole_square(self) -> bool {
        let Self { lattice, center, radius, .. } = self;
        !self.is_diamond && lattice.contains(center - radius) && lattice.contains(center + radius)
    }

    /// The least and the greatest offset on each axis.
    #[inline]
    fn offsets(self) -> (IVec2, IVec2) {
        let Lattice { size, periodic } = self.lattice;
        // On a torus, each cell has the shorter of its two offsets.
        let before = if periodic { (size - 1) / 2 } else { self.center };
        let radius = IVec2::splat(self.radius);
        (-before.min(radius), (size - 1 - before).min(radius))
    }

    #[inline]
    fn cell_at(self, offset: IVec2) -> IVec2 {
        let wrap = |at: i32, side: i32| at + side * (i32::from(at < 0) - i32::from(at >= side));
        let (cell, size) = (self.center + offset, self.lattice.size);
        IVec2::new(wrap(cell.x, size.x), wrap(cell.y, size.y))
    }

    #[inline(always)]
    fn random_offset(self, min: IVec2, max: IVec2, rng: &mut Rng) -> Option<IVec2> {
        let size = (max - min + 1).as_uvec2();
        let count = size.element_product() - u32::from(!self.has_center);
        let center = (-min.y) as u32 * size.x + (-min.x) as u32;
        let drawn = rng.range(0..count);
        let place = drawn + u32::from(!self.has_center & (drawn >= center));
        (count > 0).then(|| min + IVec2::new((place % size.x) as i32, (place / size.x) as i32))
    }

    #[inline(never)]
    fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        if self.is_diamond {
            return rng.choose(Walk::new(self));
        }
        let (min, max) = self.offsets();
        self.random_offset(min, max, rng).map(|offset| self.cell_at(offset))
    }
}

/// Goes over the cells of an area.
#[derive(Clone)]
struct Walk {
    area: Area,
    min: IVec2,
    max: IVec2,
    /// The offset of the last cell that was looked at, and the last `x` of its row.
    offset: IVec2,
    row_end: i32,
}

impl Walk {
    #[inline]
    fn new(area: Area) -> Self {
        let (min, max) = area.offsets();
        Self { area, min, max, offset: IVec2::new(0, min.y - 1), row_end: 0 }
    }
}

impl Iterator for Walk {
    type Item = IVec2;

    #[inline(always)]
    fn next(&mut self) -> Option<IVec2> {
        loop {
            if self.offset.x < self.row_end {
                self.offset.x += 1;
            } else if self.offset.y < self.max.y {
                self.offset.y += 1;
                let reach = self.area.radius - if self.area.is_diamond { self.offset.y.abs() } else { 0 };
                (self.offset.x, self.row_end) = (self.min.x.max(-reach), self.max.x.min(reach));
            } else {
                return None;
            }
            if self.area.has_center || self.offset != IVec2::ZERO {
                return Some(self.area.cell_at(self.offset));
            }
        }
    }
}

#[derive(Clone)]
struct Occupants<'a, P> {
    lists: &'a Lists<P>,
    area: Area,
    /// `None` until the first has been asked for.
    walk: Option<Walk>,
    node: u32,
}

impl<P: Copy> Occupants<'_, P> {
    /// Folds a rectangle that crosses no edge, where no cell is shared. A simple `f` compiles to code without branches.
    #[inline(always)]
    fn fold_rows<A>(
        &self,
        min: IVec2,
        [width, height]: [i32; 2],
        mut folded: A,
        f: &mut impl FnMut(A, (Entity, P)) -> A,
    ) -> A {
        let Lists { heads, payloads, nodes, lattice, .. } = self.lists;
        for y in min.y..min.y + height {
            let first = lattice.index(self.area.center + IVec2::new(min.x, y));
            let cells = first..first + width as usize;
            let row = payloads[cells.clone()].iter().zip(&heads[cells]);
            // This cannot panic, so it goes if `f` has no use for the entity.
            let entity = |node: u32| nodes.get(node as usize).map_or(Entity::LAST, |node| node.entity);
            let mut visit = |folded, (payload, &node): (&Option<P>, &u32)| match *payload {
                Some(payload) => f(folded, (entity(node), payload)),
                None => folded,
            };
            folded = if y != 0 || self.area.has_center {
                row.fold(folded, visit)
            } else {
                let center = -min.x as usize;
                row.enumerate().fold(folded, |folded, (x, cell)| if x == center { folded } else { visit(folded, cell) })
            };
        }
        folded
    }
}

impl<P: Copy> Iterator for Occupants<'_, P> {
    type Item = (Entity, P);

    #[inline(always)]
    fn next(&mut self) -> Option<(Entity, P)> {
        let walk = self.walk.get_or_insert_with(|| Walk::new(self.area));
        while self.node == END {
            self.node = self.lists.heads[self.area.lattice.index(walk.next()?)];
        }
        self.lists.take_step(&mut self.node)
    }

    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, mut folded: A, mut f: F) -> A {
        let area = self.area;
        if self.walk.is_none() && self.lists.sharing == 0 {
            let is_whole = area.is_whole_square();
            // The usual radii get loops of a known length.
            match area.radius {
                1 if is_whole => return self.fold_rows(IVec2::splat(-1), [3; 2], folded, &mut f),
                2 if is_whole => return self.fold_rows(IVec2::splat(-2), [5; 2], folded, &mut f),
                _ if is_whole || !area.is_diamond && !area.lattice.periodic => {
                    let (min, max) = area.offsets();
                    return self.fold_rows(min, (max - min + 1).into(), folded, &mut f);
                }
                _ => {}
            }
        }
        for occupant in self {
            folded = f(folded, occupant);
        }
        folded
    }
}
