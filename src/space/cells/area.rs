//! The geometry of a neighbourhood.

use std::ops::Range;

use glam::IVec2;

use super::lattice::Lattice;
use crate::values::Rng;

/// Farther than any two cells are apart, in any metric.
const EVERYWHERE: u32 = 1 << 18;

/// From a cell to each of the eight round it.
const STEPS: [[i8; 2]; 8] = [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

/// Which cells are meant round a center. It is small enough to be passed in a register.
#[derive(Clone, Copy)]
pub struct Shape {
    pub radius: u32,
    pub is_diamond: bool,
    pub has_center: bool,
}

#[derive(Clone, Copy)]
pub struct Area {
    lattice: Lattice,
    center: IVec2,
    radius: i32,
    is_diamond: bool,
    has_center: bool,
}

impl Area {
    /// The center must be inside.
    #[inline(always)]
    pub fn new(lattice: Lattice, center: IVec2, Shape { radius, is_diamond, has_center }: Shape) -> Self {
        Self { lattice, center, radius: radius.min(EVERYWHERE) as i32, is_diamond, has_center }
    }

    /// Whether it crosses no edge.
    #[inline(always)]
    pub fn is_inside(self) -> bool {
        self.lattice.contains(self.center - self.radius) && self.lattice.contains(self.center + self.radius)
    }

    #[inline(always)]
    pub fn runs(self) -> Runs {
        Runs { area: self, wrapped: 0..0, next_row: self.offsets().0.y }
    }

    #[inline(always)]
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone {
        let cells = self.runs().flatten().map(move |place| self.lattice.cell_of_place(place));
        cells.filter(move |&cell| self.has_center || cell != self.center)
    }

    #[inline(always)]
    pub fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        if self.is_diamond {
            return rng.choose(self.cells());
        }
        // The step of a random walk. On a narrower torus, two of the steps would lead to one cell.
        if self.radius == 1 && !self.has_center && self.lattice.size.min_element() > 2 {
            loop {
                let step = IVec2::from(STEPS[rng.range(0..STEPS.len())].map(i32::from));
                if let Some(cell) = self.lattice.wrap(self.center + step) {
                    return Some(cell);
                }
            }
        }
        let (min, max) = self.offsets();
        let size = (max - min + 1).as_uvec2();
        let count = size.element_product() - u32::from(!self.has_center);
        let center = (-min.y) as u32 * size.x + (-min.x) as u32;
        let drawn = rng.range(0..count);
        let nth = drawn + u32::from(!self.has_center & (drawn >= center));
        let offset = min + IVec2::new((nth % size.x) as i32, (nth / size.x) as i32);
        (count > 0).then(|| self.lattice.resolve(self.center + offset))
    }

    /// The cells of the row at an offset, before and after it crosses an edge, or `None` if it is beyond the last.
    #[inline(always)]
    fn runs_of_row(self, row: i32) -> Option<[Range<usize>; 2]> {
        let (Self { lattice: Lattice { size, .. }, center, radius, .. }, (min, max)) = (self, self.offsets());
        let reach = if self.is_diamond { radius - row.abs() } else { radius };
        let (left, right) = (center.x + min.x.max(-reach), center.x + max.x.min(reach) + 1);
        let (left, right) = if left < 0 { (left + size.x, right + size.x) } else { (left, right) };
        let y = center.y + row;
        let y = y + size.y * (i32::from(y < 0) - i32::from(y >= size.y));
        let run = |left, right| self.lattice.place(IVec2::new(left, y))..self.lattice.place(IVec2::new(right, y));
        (row <= max.y).then(|| [run(left, right.min(size.x)), run(0, (right - size.x).max(0))])
    }

    /// The least and the greatest offset on each axis.
    #[inline(always)]
    fn offsets(self) -> (IVec2, IVec2) {
        let Lattice { size, periodic } = self.lattice;
        // On a torus, each cell has the shorter of its two offsets.
        let before = if periodic { (size - 1) / 2 } else { self.center };
        let radius = IVec2::splat(self.radius);
        (-before.min(radius), (size - 1 - before).min(radius))
    }
}

/// The places of an area's cells, the center among them: a run for each row, or two if that crosses an edge.
#[derive(Clone)]
pub struct Runs {
    area: Area,
    /// The second run of the last row, if it is still to come.
    wrapped: Range<usize>,
    /// The offset of the next row.
    next_row: i32,
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if !self.wrapped.is_empty() {
            return Some(std::mem::take(&mut self.wrapped));
        }
        let [first, wrapped] = self.area.runs_of_row(self.next_row)?;
        (self.wrapped, self.next_row) = (wrapped, self.next_row + 1);
        Some(first)
    }
}
