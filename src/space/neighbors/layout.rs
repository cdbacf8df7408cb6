//! The shape of the space, its division into cells, and distances in it.

use std::marker::PhantomData;
use std::mem::take;
use std::ops::Range;

use super::coordinates::{Coordinates, Real, is_finite, sum_of_squares};

/// Cells are made larger until there are no more than this many for each entry.
const CELLS_PER_ENTRY: usize = 4;
const CELL_BUDGETS: Range<usize> = 1 << 10..1 << 28;

/// Cells are numbered along x first, then y, then z. Those at the edge of a bounded space have no outer wall.
#[derive(Clone, Copy)]
pub struct Layout<V: Coordinates> {
    pub min: V,
    pub max: V,
    pub is_periodic: bool,
    /// As the user gave it.
    pub cell_size: V::Scalar,
    /// Positions no farther apart than this are in the same cell or in adjacent ones.
    pub width: V::Scalar,
    /// The cells along each axis. A periodic axis never has two, which would be adjacent twice.
    pub counts: [u32; 3],
    /// Infinite if the space is bounded.
    pub period: V,
    /// The most that rounding takes off a distance across the seam.
    pub seam_error: V::Scalar,
    pub cells_per_unit: V,
    pub last_cell: V,
    /// A search counts cells from one period below zero, and up to `search_end`.
    pub search_start: V,
    pub search_end: V,
}

impl<V: Coordinates> Layout<V> {
    pub fn checked(min: V, max: V, is_periodic: bool, cell_size: V::Scalar) -> Result<Self, String> {
        let is_length = |length| length >= V::Scalar::TINY && length < V::Scalar::INFINITY;
        if !is_length(cell_size) {
            Err(format!(
                "a `NeighborGrid`'s cell size must be finite and above zero, not {cell_size:?}: try the usual search radius"
            ))
        } else if !(0..V::AXES).all(|axis| is_length(max[axis] - min[axis])) {
            Err(format!("a `NeighborGrid`'s sides must be finite and above zero, but it spans {min:?} to {max:?}"))
        } else if is_periodic && (0..V::AXES).any(|axis| min[axis] != V::Scalar::ZERO) {
            Err(format!("a periodic `NeighborGrid` starts at zero, not at {min:?}"))
        } else {
            Ok(Self::new(min, max, is_periodic, cell_size, 0))
        }
    }

    /// The same space, divided for so many entries.
    pub fn fitted(&self, entries: usize) -> Self {
        Self::new(self.min, self.max, self.is_periodic, self.cell_size, entries)
    }

    fn new(min: V, max: V, is_periodic: bool, cell_size: V::Scalar, entries: usize) -> Self {
        let budget = entries.saturating_mul(CELLS_PER_ENTRY).clamp(CELL_BUDGETS.start, CELL_BUDGETS.end);
        let side = |axis: usize| -> f64 { (max[axis] - min[axis]).into() };
        let longest = (0..V::AXES).map(side).fold(0.0, f64::max);
        let error = longest * V::Scalar::ROUNDING.into() + V::Scalar::TINY.into();
        let (mut width, mut counts): (f64, _) = (cell_size.into(), [1; 3]);
        loop {
            for (axis, count) in counts.iter_mut().enumerate().take(V::AXES) {
                let fitting = (side(axis) / (width + error)) as u32;
                *count = if fitting < 2 + u32::from(is_periodic) { 1 } else { fitting };
            }
            if counts.iter().map(|&count| f64::from(count)).product::<f64>() <= budget as f64 {
                break;
            }
            width *= 1.25;
        }
        let per_axis = |value: &dyn Fn(f64, f64) -> f64| {
            V::from_axes(|axis| V::Scalar::from_f64(value(counts[axis].into(), side(axis))))
        };
        Self {
            min,
            max,
            is_periodic,
            cell_size,
            width: V::Scalar::from_f64(width),
            counts,
            period: per_axis(&|_, side| if is_periodic { side } else { f64::INFINITY }),
            seam_error: V::Scalar::from_f64(if is_periodic { error } else { 0.0 }),
            cells_per_unit: per_axis(&|count, side| count / side),
            last_cell: per_axis(&|count, _| count - 1.0),
            search_start: per_axis(&|count, _| if is_periodic { count - 0.5 } else { -0.5 }),
            search_end: per_axis(&|count, _| if is_periodic { 3.0 * count } else { count - 1.0 }),
        }
    }

    #[inline]
    pub fn cells(&self) -> u32 {
        self.counts[0] * self.counts[1] * self.counts[2]
    }

    #[inline(always)]
    pub fn cell_along(&self, axis: usize, position: V) -> u32 {
        let exact = (position[axis] - self.min[axis]) * self.cells_per_unit[axis] - V::Scalar::HALF;
        exact.at_least(V::Scalar::ZERO).at_most(self.last_cell[axis]).rounded()
    }

    /// One past the last cell, for a position that is not finite.
    #[inline(always)]
    pub fn cell(&self, position: V) -> u32 {
        let cell = (0..V::AXES).rev().fold(0, |cell, axis| cell * self.counts[axis] + self.cell_along(axis, position));
        if is_finite(position) { cell } else { self.cells() }
    }

    #[inline(always)]
    pub fn wrap(&self, position: V) -> V {
        let is_inside = |axis: usize| (position[axis] >= V::Scalar::ZERO) & (position[axis] < self.period[axis]);
        if !self.is_periodic || (0..V::AXES).all(is_inside) {
            position
        } else {
            Self::wrap_outsider(self.period, position)
        }
    }

    #[cold]
    fn wrap_outsider(period: V, position: V) -> V {
        V::from_axes(|axis| {
            let wrapped = V::Scalar::from_f64(f64::rem_euclid(position[axis].into(), period[axis].into()));
            // Just below zero rounds up to the period.
            if wrapped == period[axis] { V::Scalar::ZERO } else { wrapped }
        })
    }

    /// The shortest way between two wrapped positions.
    #[inline(always)]
    pub fn offset(&self, from: V, to: V) -> V {
        V::from_axes(|axis| {
            let (direct, period) = (to[axis] - from[axis], self.period[axis]);
            let up = if -direct > period + direct { period } else { V::Scalar::ZERO };
            let down = if direct > period - direct { period } else { V::Scalar::ZERO };
            direct + (up - down)
        })
    }

    /// The magnitude of the [`offset`](Self::offset) along one axis.
    #[inline(always)]
    pub fn distance_along(&self, axis: usize, from: V, to: V) -> V::Scalar {
        let direct = (to[axis] - from[axis]).magnitude();
        (self.period[axis] - direct).at_most(direct)
    }

    #[inline(always)]
    pub fn distance_squared(&self, from: V, to: V) -> V::Scalar {
        sum_of_squares::<V>(|axis| self.distance_along(axis, from, to))
    }

    /// A length that no true distance exceeds if it is computed as `length`.
    #[inline(always)]
    pub fn padded(&self, length: V::Scalar) -> V::Scalar {
        length + length * V::Scalar::ROUNDING + (self.seam_error + V::Scalar::TINY)
    }

    /// The cells that touch that of `position`, row by row. It is only roughly right at the edges.
    #[inline(always)]
    pub fn rows_round(&self, position: V) -> impl Iterator<Item = Range<u32>> {
        let ([columns, rows, _], cell, cells) = (self.counts, self.cell(position), self.cells());
        let planes = if V::AXES == 2 { 0 } else { 1 };
        (0..3 + 6 * planes).map(move |row| {
            let first = (cell + (row % 3 + row / 3 * rows) * columns).saturating_sub((1 + planes * rows) * columns + 1);
            first.min(cells)..cells.min(first + 3)
        })
    }

    /// The cells of the box that extends by `reach` on each side of a wrapped `center`.
    #[inline(always)]
    pub fn runs(&self, center: V, reach: V) -> Runs<V> {
        let (mut first, mut lengths, mut crosses_seam) = ([0; 3], [1; 3], false);
        for axis in 0..V::AXES {
            let cell = |coordinate: V::Scalar| {
                let exact = (coordinate - self.min[axis]) * self.cells_per_unit[axis] + self.search_start[axis];
                exact.at_least(V::Scalar::ZERO).at_most(self.search_end[axis]).rounded()
            };
            let (low, high) = (cell(center[axis] - reach[axis]), cell(center[axis] + reach[axis]));
            crosses_seam |= self.is_periodic & ((low < self.counts[axis]) | (high >= 2 * self.counts[axis]));
            (first[axis], lengths[axis]) = (below(self.counts[axis], low), (high + 1 - low).min(self.counts[axis]));
        }
        Runs { crosses_seam, counts: self.counts, first, lengths, y: 0, z: 0, wrapped: 0..0, axes: PhantomData }
    }
}

/// `cell % count`, for a cell below twice the count.
#[inline(always)]
fn below(count: u32, cell: u32) -> u32 {
    cell.min(cell.wrapping_sub(count))
}

/// The runs of consecutive cells that make up a box: one for each row, or two if that crosses the seam.
pub struct Runs<V> {
    /// If not, the direct way to anything in the box is the shortest.
    pub crosses_seam: bool,
    counts: [u32; 3],
    first: [u32; 3],
    lengths: [u32; 3],
    y: u32,
    z: u32,
    wrapped: Range<u32>,
    axes: PhantomData<V>,
}

impl<V: Coordinates> Runs<V> {
    #[inline(always)]
    pub fn none() -> Self {
        Self {
            crosses_seam: false,
            counts: [1; 3],
            first: [0; 3],
            lengths: [0; 3],
            y: 0,
            z: 0,
            wrapped: 0..0,
            axes: PhantomData,
        }
    }

    /// A shorter `next`, for a box that does not cross the seam.
    #[inline(always)]
    pub fn next_row(&mut self) -> Option<Range<u32>> {
        let [y, z] = self.next_place()?;
        let start = (y + self.counts[1] * z) * self.counts[0] + self.first[0];
        Some(start..start + self.lengths[0])
    }

    /// The row and the plane, not yet wrapped.
    #[inline(always)]
    fn next_place(&mut self) -> Option<[u32; 2]> {
        if self.y == self.lengths[1] {
            if V::AXES == 2 || self.z + 1 >= self.lengths[2] {
                return None;
            }
            (self.y, self.z) = (0, self.z + 1);
        }
        self.y += 1;
        Some([self.first[1] + self.y - 1, if V::AXES == 2 { 0 } else { self.first[2] + self.z }])
    }

    pub fn covers_all(&self) -> bool {
        self.lengths == self.counts
    }
}

impl<V: Coordinates> Iterator for Runs<V> {
    type Item = Range<u32>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<u32>> {
        if self.wrapped.start < self.wrapped.end {
            return Some(take(&mut self.wrapped));
        }
        let ([y, z], [columns, rows, planes]) = (self.next_place()?, self.counts);
        let row = (below(rows, y) + rows * below(planes, z)) * columns;
        let end = self.first[0] + self.lengths[0];
        self.wrapped = row..row + end.saturating_sub(columns);
        Some(row + self.first[0]..row + end.min(columns))
    }
}
