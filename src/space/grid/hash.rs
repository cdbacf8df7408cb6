//! The spatial hash, which maps an unbounded plane of cells to a fixed number of buckets.
//!
//! A row of cells takes consecutive buckets, from a start that is a hash of the row, and wraps after the
//! last bucket. So neighbours in a row are neighbours in memory, and the shape of the world does not
//! matter. With no fewer buckets than entries, a cell shares its bucket with few other cells.

use glam::{IVec2, Vec2};

use crate::space::cell::cell_of;

/// So that a grid of few entries still answers all ordinary searches in cell order.
const MIN_BUCKETS: usize = 1024;

/// 2³² divided by the golden ratio. Its multiples spread a run of rows evenly, so that the rows of a
/// compact world overlap less than they would under a random hash.
const ROW_SPREAD: u32 = 0x9E37_79B9;

/// For many more rows than this, 32 bits of the ratio are too few.
const MAX_SPREAD_ROWS: usize = 4096;

#[derive(Clone, Copy)]
pub struct GridEntry<P> {
    pub position: Vec2,
    pub bucket: u32,
    pub payload: P,
}

/// Maps a position to its cell, and a cell to its bucket.
#[derive(Clone, Copy)]
pub struct CellLayout {
    pub size: f32,
    bucket_bits: u32,
}

impl CellLayout {
    pub fn new(size: f32, entries: usize) -> Self {
        Self { size, bucket_bits: entries.clamp(MIN_BUCKETS, 1 << 31).next_power_of_two().ilog2() }
    }

    /// A power of two.
    #[inline]
    pub fn buckets(self) -> usize {
        1 << self.bucket_bits
    }

    /// The column and the row. Neither ever falls as its coordinate rises.
    #[inline]
    pub fn cell(self, position: Vec2) -> IVec2 {
        cell_of(position, self.size)
    }

    #[inline]
    pub fn bucket(self, column: i32, row: i32) -> u32 {
        let row_start = row.cast_unsigned().wrapping_mul(ROW_SPREAD) >> (u32::BITS - self.bucket_bits);
        row_start.wrapping_add_signed(column) & (self.buckets() as u32 - 1)
    }

    /// Whether two cells of a rectangle of this size may share a bucket.
    ///
    /// The golden ratio keeps the starts of `n` consecutive rows more than `1 / 3n` of all buckets apart.
    #[inline]
    pub fn may_overlap(self, columns: usize, rows: usize) -> bool {
        rows > MAX_SPREAD_ROWS || 3 * rows as u64 * (columns as u64 + 1) > self.buckets() as u64
    }

    /// `None` for a position that is in no cell.
    #[inline]
    pub fn entry<P>(self, position: Vec2, payload: P) -> Option<GridEntry<P>> {
        let cell = self.cell(position);
        let bucket = self.bucket(cell.x, cell.y);
        position.is_finite().then_some(GridEntry { position, bucket, payload })
    }
}

/// The entries of a grid, grouped by bucket.
pub struct SpatialHash<P> {
    pub layout: CellLayout,
    /// By bucket, and within one in the order of the query.
    pub entries: Vec<GridEntry<P>>,
    /// Bucket `b` holds the entries from `bounds[b]` up to `bounds[b + 1]`.
    pub bounds: Vec<u32>,
}

impl<P> SpatialHash<P> {
    pub fn new(cell_size: f32) -> Self {
        let layout = CellLayout::new(cell_size, 0);
        Self { layout, entries: Vec::new(), bounds: vec![0; layout.buckets() + 1] }
    }

    /// The entries of `count` buckets from `first` on: those up to the last bucket, and those that wrap round.
    #[inline]
    pub fn run(&self, first: usize, count: usize) -> (&[GridEntry<P>], &[GridEntry<P>]) {
        let between = |from: usize, to: usize| &self.entries[self.bounds[from] as usize..self.bounds[to] as usize];
        let (end, buckets) = (first + count, self.layout.buckets());
        if end <= buckets { (between(first, end), &[]) } else { (between(first, buckets), between(0, end - buckets)) }
    }
}

#[cfg(test)]
mod tests {
    use super::{CellLayout, MAX_SPREAD_ROWS, ROW_SPREAD};

    #[test]
    fn nearby_rows_start_far_apart() {
        for apart in 1..MAX_SPREAD_ROWS as u32 {
            let gap = apart.wrapping_mul(ROW_SPREAD).cast_signed().unsigned_abs();
            assert!(3 * u64::from(apart + 1) * u64::from(gap) > 1 << 32, "of rows that are {apart} apart");
        }
    }

    /// The work of a search is the length of the buckets that it reads.
    #[test]
    fn buckets_stay_short_whatever_the_size_and_shape_of_the_world() {
        type CellOf = fn(i32, i32) -> (i32, i32);
        let shapes: [(&str, CellOf); 6] = [
            ("square", |i, side| (i % side, i / side)),
            ("row", |i, _| (i, 0)),
            ("column", |i, _| (0, -i)),
            ("diagonal", |i, _| (i, i)),
            ("lattice", |i, side| (i % side * 64, i / side * 64)),
            ("two towns", |i, side| (i / 2 % side + ((i % 2) << 30), i / 2 / side)),
        ];
        for (name, cell_of) in shapes {
            for count in [1_000, 10_000, 100_000, 1_000_000_i32] {
                let layout = CellLayout::new(1.0, count as usize);
                let mut lengths = vec![0_u64; layout.buckets()];
                for (column, row) in (0..count).map(|i| cell_of(i, count.isqrt())) {
                    lengths[layout.bucket(column, row) as usize] += 1;
                }
                let read = lengths.iter().map(|length| length * length).sum::<u64>() as f64 / f64::from(count);
                assert!(read < 5.0, "a cell in a {name} of {count} shares a bucket of {read} on average");
            }
        }
    }
}
