//! Reading the entries of an area out of the spatial hash.

use std::mem::take;
use std::ops::Range;

use glam::Vec2;

use super::hash::{CellLayout, GridEntry, SpatialHash};
use crate::storage::prefetch;

/// How many rows of a search are asked of memory at once, so that their cache misses overlap.
const PREFETCHED_ROWS: usize = 3;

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
    /// What is being read, and a bit for each of its first entries that has passed and is still to be given out.
    run: &'a [GridEntry<P>],
    passed: u64,
    untested: &'a [GridEntry<P>],
    /// The rest of the row, if it wraps round to the first bucket.
    wrapped: &'a [GridEntry<P>],
}

impl<'a, P, T: Fn(Vec2) -> bool> Search<'a, P, T> {
    #[inline(always)]
    pub fn new(hash: &'a SpatialHash<P>, min: Vec2, max: Vec2, test: T) -> Self {
        let nothing = Self {
            hash,
            test,
            first_column: 0,
            columns: 0,
            rows: 0..0,
            rows_overlap: false,
            run: &[],
            passed: 0,
            untested: &[],
            wrapped: &[],
        };
        if hash.entries.is_empty() || !min.cmple(max).all() {
            return nothing;
        }
        let (first, last) = (hash.layout.cell(min), hash.layout.cell(max));
        let span = |from, to| i64::from(from)..i64::from(to) + 1;
        let (columns, rows) = (span(first.x, last.x), span(first.y, last.y));
        let width = columns.end - columns.start;
        if width.saturating_mul(rows.end - rows.start) > hash.layout.buckets() as i64 {
            Self { untested: &hash.entries, ..nothing }
        } else {
            for row in rows.clone().take(PREFETCHED_ROWS) {
                let start = hash.bounds[hash.layout.bucket(first.x, row as i32) as usize];
                let entry = hash.entries.as_ptr().wrapping_add(start as usize);
                prefetch(entry);
                prefetch(entry.wrapping_byte_add(64));
            }
            let rows_overlap = hash.layout.may_overlap(width as usize, (rows.end - rows.start) as usize);
            Self { first_column: columns.start as i32, columns: width as usize, rows, rows_overlap, ..nothing }
        }
    }

    #[inline]
    fn enter_next_row(&mut self) -> Option<()> {
        let row = self.rows.next()? as i32;
        (self.untested, self.wrapped) =
            self.hash.run(self.hash.layout.bucket(self.first_column, row) as usize, self.columns);
        Some(())
    }
}

impl<P: Copy, T: Fn(Vec2) -> bool> Iterator for Search<'_, P, T> {
    type Item = (Vec2, P);

    #[inline(always)]
    fn next(&mut self) -> Option<(Vec2, P)> {
        loop {
            while self.passed == 0 {
                if self.untested.is_empty() {
                    self.untested = take(&mut self.wrapped);
                    if self.untested.is_empty() {
                        self.enter_next_row()?;
                    }
                }
                // Which entries pass is random, so they are tested without a branch.
                (self.run, self.untested) = self.untested.split_at(self.untested.len().min(u64::BITS as usize));
                for entry in self.run.iter().rev() {
                    self.passed = 2 * self.passed + u64::from((self.test)(entry.position));
                }
            }
            let entry = &self.run[self.passed.trailing_zeros() as usize];
            self.passed &= self.passed - 1;
            if !self.rows_overlap || is_in_row(self.hash.layout, entry.position, self.rows.start - 1) {
                return Some((entry.position, entry.payload));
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
