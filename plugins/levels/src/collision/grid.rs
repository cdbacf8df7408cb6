//! The broad phase: a uniform grid that lists the edges in each cell.

use stoa::glam::{DVec2, UVec2, Vec2};

use super::edge::Edge;
use super::hull::Contact;

/// In pixels. Smaller cells would only have a body look in more of them.
const MIN_CELL_SIZE: f64 = 16.0;
const MAX_CELLS: usize = 1 << 22;
/// The cells grow until the edges, laid end to end, cross no more than this many.
const MAX_CROSSINGS: f64 = (1 << 23) as f64;

/// Points and rays are moved by this, which takes them off the corners and seams that round numbers hit exactly.
const NUDGE: DVec2 = DVec2::new(3.719e-8, 2.287e-8);

#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    origin: DVec2,
    cell_size: f64,
    cells_per_pixel: f64,
    size: UVec2,
    /// Where each cell's part of `entries` starts, row by row, and then where the last ends.
    starts: Vec<u32>,
    /// Each edge, once for each cell that it passes through. Indices would cost a cache miss each.
    entries: Vec<Edge>,
    /// The winding number at the centre of each cell, which is zero outside all solids.
    windings: Vec<i32>,
    /// Whether each cell has no edge and is in no solid. Most moves read only this, which is small enough to stay in the cache.
    is_open: Vec<bool>,
}

/// The first edge along a path.
pub(super) struct Impact<'a> {
    pub edge: &'a Edge,
    pub distance: f64,
    pub normal: DVec2,
}

impl Grid {
    pub fn new(edges: &[Edge]) -> Self {
        if edges.is_empty() {
            return Self::default();
        }
        let (mut min, mut max, mut length) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0.0);
        for (start, end) in edges.iter().map(Edge::ends) {
            (min, max) = (min.min(start).min(end), max.max(start).max(end));
            length += (end - start).abs().element_sum();
        }
        let (extent, cells) = (max - min, (edges.len() * 64).clamp(1 << 14, MAX_CELLS) as f64);
        let cell_size = MIN_CELL_SIZE
            .max((extent.element_product() / cells).sqrt())
            .max(extent.element_sum() / cells)
            .max(length / MAX_CROSSINGS);
        // By no round fraction, so that no edge runs through the centre of a cell.
        let origin = min - DVec2::new(0.413_729_1, 0.371_946_3) * cell_size;
        let size = ((max - origin) / cell_size + 1.25).as_uvec2();
        let mut grid = Self { origin, cell_size, cells_per_pixel: cell_size.recip(), size, ..Self::default() };
        (grid.starts, grid.entries) = grid.list(edges);
        grid.windings = grid.wind(edges);
        let cells = grid.starts.windows(2).zip(&grid.windings);
        grid.is_open = cells.map(|(entries, &winding)| entries[0] == entries[1] && winding == 0).collect();
        grid
    }

    /// A counting sort of the edges by the cells that they pass through.
    fn list(&self, edges: &[Edge]) -> (Vec<u32>, Vec<Edge>) {
        let mut starts = vec![0; self.size.element_product() as usize + 1];
        edges.iter().flat_map(|edge| self.cells_of(edge)).for_each(|cell| starts[cell] += 1);
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut entries = vec![edges[0]; total as usize];
        for edge in edges.iter().rev() {
            for cell in self.cells_of(edge) {
                starts[cell] -= 1;
                entries[starts[cell] as usize] = *edge;
            }
        }
        (starts, entries)
    }

    fn cells_of(&self, edge: &Edge) -> impl Iterator<Item = usize> {
        const MARGIN: f64 = 1e-6;
        let (start, end) = edge.ends();
        let (start, end) = (self.in_cells(start), self.in_cells(end));
        let (min, max) = (start.min(end), start.max(end));
        ((min.y - MARGIN) as u32..=(max.y + MARGIN) as u32).flat_map(move |row| {
            let x_at = |y: f64| start.x + (end.x - start.x) * ((y - start.y) / (end.y - start.y)).clamp(0.0, 1.0);
            let (a, b) = match start.y == end.y {
                true => (min.x, max.x),
                false => (x_at(f64::from(row) - MARGIN), x_at(f64::from(row + 1) + MARGIN)),
            };
            ((a.min(b) - MARGIN) as u32..=(a.max(b) + MARGIN) as u32).map(move |column| self.index(column, row))
        })
    }

    fn wind(&self, edges: &[Edge]) -> Vec<i32> {
        let mut windings = vec![0; self.size.element_product() as usize];
        for edge in edges.iter().filter(|edge| edge.is_solid) {
            let (start, end) = edge.ends();
            for row in self.cell(start.min(end)).y..=self.cell(start.max(end)).y {
                let Some((x, winding)) = edge.crossing_of_row(self.center(UVec2::new(0, row)).y) else { continue };
                let column = ((x - self.origin.x) * self.cells_per_pixel + 0.5) as u32;
                if column < self.size.x {
                    windings[self.index(column, row)] += winding;
                }
            }
        }
        for row in windings.chunks_exact_mut(self.size.x as usize) {
            (1..row.len()).for_each(|column| row[column] += row[column - 1]);
        }
        windings
    }

    #[inline]
    fn in_cells(&self, point: DVec2) -> DVec2 {
        (point - self.origin) * self.cells_per_pixel
    }

    /// The cell of `point`, or the nearest.
    #[inline]
    fn cell(&self, point: DVec2) -> UVec2 {
        self.in_cells(point).as_uvec2().min(self.size - 1)
    }

    fn center(&self, cell: UVec2) -> DVec2 {
        self.origin + (cell.as_dvec2() + 0.5) * self.cell_size
    }

    #[inline]
    fn index(&self, column: u32, row: u32) -> usize {
        (row * self.size.x + column) as usize
    }

    #[inline]
    fn far_corner(&self) -> DVec2 {
        self.origin + self.size.as_dvec2() * self.cell_size
    }

    /// No edge has a larger coordinate.
    #[inline]
    pub fn magnitude(&self) -> f64 {
        self.origin.abs().max(self.far_corner().abs()).max_element()
    }

    #[inline]
    fn meets(&self, min: DVec2, max: DVec2) -> bool {
        !self.entries.is_empty() && (max.cmpge(self.origin) & min.cmplt(self.far_corner())).all()
    }

    /// The entries of the cells from `first` to `last`, which are in one row.
    fn entries(&self, first: usize, last: usize) -> &[Edge] {
        &self.entries[self.starts[first] as usize..self.starts[last + 1] as usize]
    }

    /// Calls `visit` at least once with each edge that passes through a rectangle, and with some others.
    #[inline]
    pub fn visit<'a>(&'a self, min: DVec2, max: DVec2, mut visit: impl FnMut(&'a Edge)) {
        if !self.meets(min, max) {
            return;
        }
        let (first, last) = (self.cell(min), self.cell(max));
        // Rounding keeps the order of these and the edges' own coordinates.
        let (min, max): (Vec2, Vec2) = (min.as_vec2(), max.as_vec2());
        for row in first.y..last.y + 1 {
            for edge in self.entries(self.index(first.x, row), self.index(last.x, row)) {
                if (edge.start.min(edge.end).cmple(max) & edge.start.max(edge.end).cmpge(min)).all() {
                    visit(edge);
                }
            }
        }
    }

    /// Whether it is plain from the cells alone that a rectangle touches nothing.
    #[inline]
    pub fn is_open(&self, min: DVec2, max: DVec2) -> bool {
        if !self.meets(min, max) {
            return true;
        }
        let (first, last) = (self.cell(min), self.cell(max));
        let is_open = |column, row| self.is_open[self.index(column, row)];
        if (last - first).max_element() < 2 {
            // The usual case, without the loops whose lengths no processor can predict.
            return is_open(first.x, first.y)
                & is_open(last.x, first.y)
                & is_open(first.x, last.y)
                & is_open(last.x, last.y);
        }
        (first.y..=last.y).all(|row| (first.x..=last.x).all(|column| is_open(column, row)))
    }

    /// `point`, moved off any edge, if it is inside a solid.
    pub fn inside(&self, point: DVec2) -> Option<DVec2> {
        let point = point + NUDGE;
        if !self.meets(point, point) {
            return None;
        }
        let cell = self.cell(point);
        let (index, center) = (self.index(cell.x, cell.y), self.center(cell));
        let edges = self.entries(index, index).iter().filter(|edge| edge.is_solid);
        let crossings = edges.filter_map(|edge| edge.crossing(center, point - center));
        let change: i32 = crossings.filter(|(at, _)| (0.0..1.0).contains(at)).map(|(_, winding)| winding).sum();
        (self.windings[index] + change != 0).then_some(point)
    }

    /// The nearest contact that `test` finds within `limit`, among the edges within `reach` of a ray.
    #[inline]
    pub fn first(
        &self,
        origin: DVec2,
        direction: DVec2,
        limit: f64,
        reach: DVec2,
        test: impl Fn(&Edge) -> Option<Contact>,
    ) -> Option<Impact<'_>> {
        let stride = self.cell_size.max(reach.max_element());
        let (mut start, mut end, mut steps) = (0.0, limit, 1);
        if limit > stride {
            let [low, high] = [self.origin - reach, self.far_corner() + reach].map(|side| (side - origin) / direction);
            (start, end) = (low.min(high).max_element().max(0.0), low.max(high).min_element().min(limit));
            if !(start <= end && end.is_finite()) {
                return None;
            }
            steps = (((end - start) / stride) as u32).min(self.size.element_sum()) + 1;
        }
        let length = (end - start) / f64::from(steps);
        let mut nearest: Option<Impact> = None;
        for step in 0..steps {
            let (from, to) = (start + length * f64::from(step), start + length * f64::from(step + 1));
            let (a, b) = (origin + direction * from, origin + direction * to);
            self.visit(a.min(b) - reach, a.max(b) + reach, |edge| {
                if let Some((distance, normal)) = test(edge)
                    && nearest.as_ref().map_or(distance <= limit, |nearest| distance < nearest.distance)
                {
                    nearest = Some(Impact { edge, distance, normal });
                }
            });
            if nearest.as_ref().is_some_and(|nearest| nearest.distance <= to) {
                break;
            }
        }
        nearest
    }

    /// The first edge that a ray crosses. If it starts within `leeway` of the surface of a solid, it starts outside.
    pub fn cast(&self, origin: DVec2, direction: DVec2, limit: f64, leeway: f64) -> Option<Impact<'_>> {
        const MARGIN: f64 = 1e-6;
        let origin = origin + NUDGE;
        self.first(origin, direction, limit + MARGIN, DVec2::splat(leeway + MARGIN), |edge| {
            let (distance, winding) = edge.crossing(origin, direction)?;
            let least = if edge.is_solid { leeway * -f64::from(winding) } else { 0.0 };
            (distance >= least).then(|| (distance.max(0.0), edge.normal() * f64::from(winding)))
        })
    }
}
