//! Reading the entries of an area out of the spatial hash.

use std::mem::take;
use std::ops::Range;
use std::slice;

use glam::Vec2;

use super::hash::{CellLayout, GridEntry, SpatialHash};

/// An iterator over the entries that pass a test. The test must fail outside the rectangle given to `new`.
pub struct Search<'a, P, T> {
    hash: &'a SpatialHash<P>,
    test: T,
    first_column: i32,
    columns: usize,
    /// The rows of cells still to be read. In 64 bits, since the last may be `i32::MAX`.
    rows: Range<i64>,
    /// Whether two rows may share buckets. An entry must come up only in its own row.
    rows_overlap: bool,
    run: slice::Iter<'a, GridEntry<P>>,
    /// The rest of the row, if it wraps round to the first bucket.
    wrapped: &'a [GridEntry<P>],
}

impl<'a, P, T: Fn(Vec2) -> bool> Search<'a, P, T> {
    #[inline]
    pub fn new(hash: &'a SpatialHash<P>, min: Vec2, max: Vec2, test: T) -> Self {
        let nothing = Self {
            hash,
            test,
            first_column: 0,
            columns: 0,
            rows: 0..0,
            rows_overlap: false,
            run: [].iter(),
            wrapped: &[],
        };
        if !min.cmple(max).all() {
            return nothing;
        }
        let (first, last) = (hash.layout.cell(min), hash.layout.cell(max));
        let span = |from, to| i64::from(from)..i64::from(to) + 1;
        let (columns, rows) = (span(first.x, last.x), span(first.y, last.y));
        let width = columns.end - columns.start;
        if width.saturating_mul(rows.end - rows.start) > hash.layout.buckets() as i64 {
            Self { run: hash.entries.iter(), ..nothing }
        } else {
            let rows_overlap = hash.layout.may_overlap(width as usize, (rows.end - rows.start) as usize);
            Self { first_column: columns.start as i32, columns: width as usize, rows, rows_overlap, ..nothing }
        }
    }

    #[inline]
    fn enter_next_row(&mut self) -> Option<()> {
        let row = self.rows.next()? as i32;
        let (run, wrapped) = self.hash.run(self.hash.layout.bucket(self.first_column, row) as usize, self.columns);
        (self.run, self.wrapped) = (run.iter(), wrapped);
        Some(())
    }
}

impl<P: Copy, T: Fn(Vec2) -> bool> Iterator for Search<'_, P, T> {
    type Item = (Vec2, P);

    #[inline(always)]
    fn next(&mut self) -> Option<(Vec2, P)> {
        loop {
            let in_row = |position| !self.rows_overlap || is_in_row(self.hash.layout, position, self.rows.start - 1);
            if let Some(entry) = self.run.find(|entry| (self.test)(entry.position) && in_row(entry.position)) {
                return Some((entry.position, entry.payload));
            } else if self.wrapped.is_empty() {
                self.enter_next_row()?;
            } else {
                self.run = take(&mut self.wrapped).iter();
            }
        }
    }
}

#[cold]
fn is_in_row(layout: CellLayout, position: Vec2, row: i64) -> bool {
    i64::from(layout.cell(position).y) == row
}

#[inline]
pub fn circle<P>(hash: &SpatialHash<P>, center: Vec2, radius: f32) -> Search<'_, P, impl Fn(Vec2) -> bool> {
    let limit = radius * radius;
    // Rounding and underflow let the test pass points just outside the circle.
    let padded = (limit + f32::MIN_POSITIVE).sqrt() * (1.0 + 4.0 * f32::EPSILON);
    let half_extent = if radius >= 0.0 && center.is_finite() { padded } else { f32::NAN };
    Search::new(hash, center - half_extent, center + half_extent, move |position| {
        position.distance_squared(center) <= limit
    })
}

/// Searches ever wider circles. Each has four times the area of the last, so that the last sets the cost.
pub fn nearest<P: Copy>(
    hash: &SpatialHash<P>,
    center: Vec2,
    max_distance: f32,
    mut accept: impl FnMut(Vec2, P) -> bool,
) -> Option<(Vec2, P)> {
    // Past this a circle covers more cells than there are buckets, and any radius costs the same.
    let widest = hash.layout.size * (hash.layout.buckets() as f32).sqrt() / 2.0;
    let (mut radius, mut searched) = (hash.layout.size, f32::NEG_INFINITY);
    loop {
        let is_last = radius >= widest || radius >= max_distance || max_distance.is_nan();
        let (mut best, mut best_rank) = (None, [f32::INFINITY; 3]);
        for (position, payload) in circle(hash, center, if is_last { max_distance } else { radius }) {
            let distance = position.distance_squared(center);
            let rank = [distance, position.y, position.x];
            if distance > searched && rank < best_rank && accept(position, payload) {
                (best, best_rank) = (Some((position, payload)), rank);
            }
        }
        if is_last || best.is_some() {
            return best;
        }
        (radius, searched) = (radius * 2.0, radius * radius);
    }
}
