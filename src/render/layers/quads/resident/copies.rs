//! The buffers that a layer keeps for a binding which it cannot read where it lies.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::gpu::Counted;
use crate::kernel::{Recorder, Unavailable};
use crate::render::layers::streams::StreamSlice;
use crate::storage::{BLOCK_ROWS, TableId};

const USAGE: wgpu::BufferUsages =
    wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::VERTEX).union(wgpu::BufferUsages::COPY_SRC);

/// A table's index, and a first row.
type Key = (usize, usize);

/// An array of one field for each of some ranges of rows.
pub struct Copies {
    /// The bytes of a value.
    pub width: usize,
    /// Those that have been asked for since the last sweep, and the others.
    fresh: BTreeMap<Key, RowsCopy>,
    kept: BTreeMap<Key, RowsCopy>,
}

pub struct RowsCopy {
    pub rows: Range<usize>,
    buffer: Counted<wgpu::Buffer>,
}

impl RowsCopy {
    /// `rows` are the table's.
    pub fn slice(&self, rows: Range<usize>, width: usize) -> StreamSlice {
        StreamSlice::new(&self.buffer, rows.start - self.rows.start..rows.end - self.rows.start, width)
    }
}

impl Copies {
    pub fn new(width: usize) -> Self {
        Self { width, fresh: BTreeMap::new(), kept: BTreeMap::new() }
    }

    /// Room for `rows`, and whether it still holds what it was last given.
    pub fn fit(
        &mut self,
        recorder: &mut Recorder,
        table: TableId,
        rows: &Range<usize>,
    ) -> Result<(StreamSlice, bool), Unavailable> {
        let (key, bytes) = ((table.index(), rows.start), |rows: usize| (rows * self.width) as u64);
        let suitable = bytes(rows.len())..=bytes(4 * (rows.len() + BLOCK_ROWS));
        let old = self.kept.remove(&key).filter(|copy| suitable.contains(&copy.buffer.size()));
        let is_kept = old.is_some();
        let buffer = match old {
            Some(copy) => copy.buffer,
            None => {
                let room = bytes((rows.len() + rows.len() / 8).next_multiple_of(BLOCK_ROWS));
                recorder.buffer("layer", room.min(recorder.limits.max_buffer_size), USAGE)?
            }
        };
        let copy = self.fresh.entry(key).or_insert(RowsCopy { rows: rows.clone(), buffer });
        Ok((copy.slice(rows.clone(), self.width), is_kept))
    }

    /// Frees those that were not asked for since the sweep before.
    pub fn sweep(&mut self) {
        self.kept = std::mem::take(&mut self.fresh);
    }

    /// Whether none outlived the last sweep.
    pub fn is_empty(&self) -> bool {
        self.kept.is_empty()
    }

    /// Those of a table that outlived the last sweep.
    pub fn of_table(&self, table: TableId) -> impl Iterator<Item = &RowsCopy> {
        self.kept.range((table.index(), 0)..(table.index() + 1, 0)).map(|(_, copy)| copy)
    }
}
