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

    #[inline]
    pub fn runs(self) -> Runs {
        let (min, max) = self.offsets();
        Runs { area: self, min, max, wrapped: 0..0 }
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
    /// The offsets of the rows that are left.
    min: IVec2,
    max: IVec2,
    /// The second run of the last row.
    wrapped: Range<usize>,
}

impl Iterator for Runs {
    type Item = Range<usize>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<usize>> {
        if !self.wrapped.is_empty() {
            return Some(std::mem::take(&mut self.wrapped));
        }
        if self.min.y > self.max.y {
            return None;
        }
        let Area { lattice: Lattice { size, .. }, center, radius, is_diamond, .. } = self.area;
        let reach = if is_diamond { radius - self.min.y.abs() } else { radius };
        let (left, right) = (center.x + self.min.x.max(-reach), center.x + self.max.x.min(reach) + 1);
        let mut y = center.y + self.min.y;
        self.min.y += 1;
        if y as u32 >= size.y as u32 {
            std::hint::cold_path();
            y -= size.y * y.signum();
        }
        let run = |left: i32, right: i32| (y * size.x + left) as usize..(y * size.x + right) as usize;
        if left >= 0 && right <= size.x {
            return Some(run(left, right));
        }
        std::hint::cold_path();
        let (left, right) = if left < 0 { (left + size.x, right) } else { (left, right - size.x) };
        self.wrapped = run(0, right);
        Some(run(left, size.x))
    }
}
