//! The geometry of a neighbourhood.

use std::ops::Range;

use glam::IVec2;

use super::lattice::Lattice;
use crate::values::Rng;

/// Farther than any two cells are apart, in any metric.
const EVERYWHERE: u32 = 1 << 18;

#[derive(Clone, Copy)]
pub struct Area {
    lattice: Lattice,
    center: IVec2,
    pub radius: i32,
    is_diamond: bool,
    pub has_center: bool,
}

impl Area {
    #[inline]
    #[track_caller]
    pub fn new(lattice: Lattice, center: IVec2, radius: u32, is_diamond: bool) -> Self {
        let (center, radius) = (lattice.resolve(center), radius.min(EVERYWHERE) as i32);
        Self { lattice, center, radius, is_diamond, has_center: false }
    }

    /// The index of its top left cell, if it is a square that crosses no edge.
    #[inline(always)]
    pub fn whole_square(self) -> Option<usize> {
        let Self { lattice, center, radius, .. } = self;
        let is_whole = !self.is_diamond && lattice.contains(center - radius) && lattice.contains(center + radius);
        is_whole.then(|| lattice.index(center - radius))
    }

    /// The index of the center if that is left out, or else of no cell.
    #[inline]
    pub fn hole(self) -> usize {
        if self.has_center { usize::MAX } else { self.lattice.index(self.center) }
    }

    #[inline(always)]
    pub fn runs(self) -> Runs {
        let side = 2 * self.radius as usize + 1;
        match self.whole_square() {
            Some(corner) => Runs { area: self, ready: corner..corner + side, repeats: side, next_row: self.radius + 1 },
            None => Runs { area: self, ready: 0..0, repeats: 0, next_row: self.offsets().0.y },
        }
    }

    #[inline]
    pub fn cells(self) -> impl Iterator<Item = IVec2> + Clone {
        let indexes = self.runs().flatten().filter(move |&index| index != self.hole());
        indexes.map(move |index| self.lattice.cell(index as u32))
    }

    #[inline(always)]
    pub fn random_cell(self, rng: &mut Rng) -> Option<IVec2> {
        // This case is apart so that a constant radius makes for a constant divisor.
        match self.whole_square() {
            Some(_) => self.random_in(IVec2::splat(-self.radius), IVec2::splat(self.radius), rng),
            None => self.random_cell_of_any_shape(rng),
        }
    }

    #[inline(never)]
    fn random_cell_of_any_shape(self, rng: &mut Rng) -> Option<IVec2> {
        if self.is_diamond {
            return rng.choose(self.cells());
        }
        let (min, max) = self.offsets();
        self.lattice.wrap(self.random_in(min, max, rng)?)
    }

    /// A cell between two offsets, as yet unwrapped.
    #[inline(always)]
    fn random_in(self, min: IVec2, max: IVec2, rng: &mut Rng) -> Option<IVec2> {
        let size = (max - min + 1).as_uvec2();
        let count = size.element_product() - u32::from(!self.has_center);
        let center = (-min.y) as u32 * size.x + (-min.x) as u32;
        let drawn = rng.range(0..count);
        let place = drawn + u32::from(!self.has_center & (drawn >= center));
        (count > 0).then(|| self.center + min + IVec2::new((place % size.x) as i32, (place / size.x) as i32))
    }

    /// The cells of the row at an offset, before and after it crosses an edge, or `None` if it is beyond the last.
    fn runs_of_row(self, row: i32) -> Option<[Range<usize>; 2]> {
        let (Self { lattice: Lattice { size, .. }, center, radius, .. }, (min, max)) = (self, self.offsets());
        let reach = if self.is_diamond { radius - row.abs() } else { radius };
        let (left, right) = (center.x + min.x.max(-reach), center.x + max.x.min(reach) + 1);
        let (left, right) = if left < 0 { (left + size.x, right + size.x) } else { (left, right) };
        let y = center.y + row;
        let y = y + size.y * (i32::from(y < 0) - i32::from(y >= size.y));
        let run = |left: i32, right: i32| (y * size.x + left) as usize..(y * size.x + right) as usize;
        (row <= max.y).then(|| [run(left, right.min(size.x)), run(0, (right - size.x).max(0))])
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
}

/// The indexes of an area's cells, the center among them: a run for each row, or two if that crosses an edge.
#[derive(Clone)]
pub struct Runs {
    area: Area,
    /// A run that has been worked out, and on how many rows it comes.
    ready: Range<usize>,
    repeats: usize,
    /// The offset of the first row that has not been worked out.
    next_row: i32,
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if self.repeats > 0 {
            let (Range { start, end }, width) = (self.ready.clone(), self.area.lattice.size.x as usize);
            (self.ready, self.repeats) = (start + width..end + width, self.repeats - 1);
            return Some(start..end);
        }
        if self.next_row > self.area.radius {
            return None;
        }
        let [first, second] = self.area.runs_of_row(self.next_row)?;
        (self.repeats, self.ready, self.next_row) = (usize::from(!second.is_empty()), second, self.next_row + 1);
        Some(first)
    }
}
