//! The three by three cells round a position in a plane.
//!
//! The usual search reaches about one cell's width. Its slots are quicker to find this way than from its box, and come in
//! the same order.

use std::ops::Range;

use super::coordinates::{Coordinates, Real};
use super::sorted::Sorted;

/// A search that reaches less far, in cells, would test too many candidates.
const LEAST_REACH: f64 = 0.7;

pub struct Adjacent<'a> {
    bounds: &'a [u32],
    /// The cell in the middle.
    column: usize,
    row: usize,
    columns: usize,
    rows: usize,
    is_periodic: bool,
}

impl<'a> Adjacent<'a> {
    /// Those round a wrapped `center`, if they hold every entry within `radius` of it, and not many more.
    #[inline(always)]
    pub fn covering<V: Coordinates>(sorted: &'a Sorted<V>, center: V, radius: V::Scalar) -> Option<Self> {
        let (layout, reach) = (&sorted.layout, radius + sorted.drift);
        let fits = reach <= layout.width && reach > layout.width * V::Scalar::from_f64(LEAST_REACH);
        // If the square overflows, everything passes.
        (V::AXES == 2 && fits && reach * reach < V::Scalar::INFINITY && !sorted.has_strays()).then(|| Self {
            bounds: &sorted.bounds,
            column: layout.cell_along(0, center) as usize,
            row: layout.cell_along(1, center) as usize,
            columns: layout.counts[0] as usize,
            rows: layout.counts[1] as usize,
            is_periodic: layout.is_periodic,
        })
    }

    /// The slots of each row, unless the cells reach beyond an edge.
    #[inline(always)]
    pub fn rows(&self) -> Option<[Range<usize>; 3]> {
        let Self { column, row, columns, rows, .. } = *self;
        let is_inside = (column > 0) & (column + 1 < columns) & (row > 0) & (row + 1 < rows);
        if !is_inside {
            return None;
        }
        let (left, right) = (column - 1, column + 2);
        Some([self.slots(row - 1, left, right), self.slots(row, left, right), self.slots(row + 1, left, right)])
    }

    /// The slots of each row before and after the seam, if the space has one and three cells on each axis.
    #[inline(always)]
    pub fn rows_across_seam(&self) -> Option<[Range<usize>; 6]> {
        let Self { column, row, columns, rows, is_periodic, .. } = *self;
        if !is_periodic || columns.min(rows) < 3 {
            return None;
        }
        let before = |cell: usize, count: usize| cell.wrapping_sub(1).min(count - 1);
        let (left, above, below) =
            (before(column, columns), before(row, rows), if row + 1 < rows { row + 1 } else { 0 });
        let (right, beyond) = (columns.min(left + 3), (left + 3).saturating_sub(columns));
        Some([
            self.slots(above, left, right),
            self.slots(above, 0, beyond),
            self.slots(row, left, right),
            self.slots(row, 0, beyond),
            self.slots(below, left, right),
            self.slots(below, 0, beyond),
        ])
    }

    #[inline(always)]
    fn slots(&self, row: usize, left: usize, right: usize) -> Range<usize> {
        let first = row * self.columns;
        self.bounds[first + left] as usize..self.bounds[first + right] as usize
    }
}
