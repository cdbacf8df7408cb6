//! The device's copies of lanes, which kernels and layers share.
//!
//! A table's rows are cut into *chunks* that one binding and one dispatch can cover. A chunk is one buffer with all the
//! lanes that have been asked for, one after another, so a kernel needs one storage buffer however much it touches.

use std::ops::Range;
use std::sync::Arc;

use super::{GROUP_ROWS, Recorder, Unavailable};
use crate::gpu::Counted;
use crate::query::DeviceAccess;
use crate::storage::{BLOCK_ROWS, ComponentId, LaneId, TableId};

/// One array of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LaneKey {
    Entities,
    /// A field of a split component, or with 0 the whole of another.
    Field(ComponentId, usize),
    /// Whether the last kernel to take a component as a `Mut` changed it. The CPU has no such lane.
    Changes(ComponentId),
    /// What each row gave to the last kernel's `Reduce` at this position among those. The CPU has no such lane either.
    Subtotals {
        index: u8,
        words: u8,
    },
}

impl LaneKey {
    pub fn in_table(self, table: TableId) -> Option<LaneId> {
        match self {
            Self::Entities | Self::Changes(_) | Self::Subtotals { .. } => None,
            Self::Field(component, field) => Some(LaneId { table, component, field }),
        }
    }
}

/// Some neighbouring rows of a table, and where their lanes are.
#[derive(Clone)]
pub struct Chunk {
    pub buffer: Arc<Counted<wgpu::Buffer>>,
    /// Those that are in use.
    pub rows: Range<usize>,
    capacity: usize,
    /// Each with the words that a row has in it.
    lanes: Arc<[(LaneKey, usize)]>,
}

impl Chunk {
    /// Where a lane starts in the buffer, in bytes. That is a multiple of 4,096.
    pub fn offset(&self, key: LaneKey) -> u64 {
        let earlier = &self.lanes[..self.position(key)];
        4 * self.capacity as u64 * earlier.iter().map(|&(_, words)| words as u64).sum::<u64>()
    }

    /// The bytes that a row has in a lane.
    pub fn stride(&self, key: LaneKey) -> u64 {
        4 * self.lanes[self.position(key)].1 as u64
    }

    /// Where one of the table's rows is in the buffer, in bytes.
    pub(super) fn offset_of(&self, key: LaneKey, row: usize) -> u64 {
        self.offset(key) + (row - self.rows.start) as u64 * self.stride(key)
    }

    fn position(&self, key: LaneKey) -> usize {
        self.lanes.iter().position(|&(known, _)| known == key).expect("the lane is mirrored")
    }
}

#[derive(Default)]
pub struct Store {
    /// By the table's index.
    tables: Vec<Option<Mirror>>,
}

struct Mirror {
    table: TableId,
    len: usize,
    /// There is at least one. All but the last have the same capacity.
    chunks: Vec<Chunk>,
}

impl Store {
    /// The rows that a table had when it was last [fitted](Self::fit).
    pub fn len(&self, table: TableId) -> usize {
        self.mirror(table).map_or(0, |mirror| mirror.len)
    }

    /// Those that have rows.
    pub fn chunks(&self, table: TableId) -> impl Iterator<Item = &Chunk> {
        self.mirror(table).into_iter().flat_map(|mirror| &mirror.chunks).take_while(|chunk| !chunk.rows.is_empty())
    }

    /// Every lane that there is a copy of.
    pub fn lanes(&self) -> impl Iterator<Item = (TableId, LaneKey)> {
        self.tables.iter().flatten().flat_map(|mirror| mirror.lanes().iter().map(|&(key, _)| (mirror.table, key)))
    }

    /// Makes room for `len` rows of `keys`, and of the lanes that the table has here already, whose contents stay.
    /// If it fails, nothing has changed.
    pub fn fit(
        &mut self,
        recorder: &mut Recorder,
        access: &DeviceAccess<'_>,
        table: TableId,
        len: usize,
        keys: &[LaneKey],
    ) -> Result<(), Unavailable> {
        self.tables.resize_with(self.tables.len().max(table.index() + 1), || None);
        let slot = &mut self.tables[table.index()];
        let known = slot.as_ref().map_or(&[][..], Mirror::lanes);
        let is_in = |lanes: &[(LaneKey, usize)], key: &LaneKey| lanes.iter().any(|(known, _)| known == key);
        if !keys.iter().all(|key| is_in(known, key)) || slot.as_ref().is_some_and(|mirror| !mirror.suits(len)) {
            let mut lanes = known.to_vec();
            for key in keys {
                if !is_in(&lanes, key) {
                    let words = match key.in_table(table) {
                        Some(lane) => access.format(lane).expect("the lane is resident").words(),
                        None if *key == LaneKey::Entities => 2,
                        None if let LaneKey::Subtotals { words, .. } = *key => words.into(),
                        None => 1,
                    };
                    lanes.push((*key, words));
                }
            }
            *slot = Some(Mirror::new(recorder, table, lanes.into(), len, slot.as_ref())?);
        }
        slot.iter_mut().for_each(|mirror| mirror.set_len(len));
        Ok(())
    }

    /// Gives back the memory of the tables that `is_empty` is true of, which no query visits.
    pub fn shrink_empty(&mut self, recorder: &mut Recorder, is_empty: impl Fn(TableId) -> bool) {
        for mirror in self.tables.iter_mut().flatten().filter(|mirror| !mirror.suits(0) && is_empty(mirror.table)) {
            if let Ok(small) = Mirror::new(recorder, mirror.table, mirror.lanes().into(), 0, None) {
                *mirror = small;
            }
        }
    }

    /// Overwrites some rows of a lane.
    pub fn write(&self, recorder: &mut Recorder, table: TableId, key: LaneKey, rows: Range<usize>, mut words: &[u32]) {
        for (chunk, rows) in self.by_chunk(table, rows) {
            let part;
            (part, words) = words.split_at(rows.len() * chunk.stride(key) as usize / 4);
            recorder.upload(&chunk.buffer, (chunk.offset_of(key, rows.start) / 4) as usize, part);
        }
    }

    /// Cuts `rows` where one chunk ends and the next begins.
    pub(super) fn by_chunk(&self, table: TableId, rows: Range<usize>) -> impl Iterator<Item = (&Chunk, Range<usize>)> {
        self.mirror(table).expect("the table is mirrored").by_chunk(rows)
    }

    fn mirror(&self, table: TableId) -> Option<&Mirror> {
        self.tables.get(table.index())?.as_ref()
    }
}

impl Mirror {
    /// Has room for a few more than `len` rows, and holds what `old` did.
    fn new(
        recorder: &mut Recorder,
        table: TableId,
        lanes: Arc<[(LaneKey, usize)]>,
        len: usize,
        old: Option<&Self>,
    ) -> Result<Self, Unavailable> {
        const USAGE: wgpu::BufferUsages =
            wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::VERTEX).union(wgpu::BufferUsages::COPY_SRC);
        let row_bytes = 4 * lanes.iter().map(|&(_, words)| words as u64).sum::<u64>();
        let chunk_rows = most_rows(&recorder.limits, row_bytes)?;
        let capacity = (len + len / 8 + 1).next_multiple_of(BLOCK_ROWS);

        let mut chunks = Vec::new();
        for start in (0..capacity).step_by(chunk_rows) {
            let capacity = chunk_rows.min(capacity - start);
            let same = old.and_then(|old| old.chunks.get(chunks.len()));
            let buffer = match same.filter(|same| same.capacity == capacity && same.lanes == lanes) {
                Some(same) => Arc::clone(&same.buffer),
                None => Arc::new(recorder.buffer("lanes", capacity as u64 * row_bytes, USAGE)?),
            };
            chunks.push(Chunk { buffer, rows: start..start, capacity, lanes: Arc::clone(&lanes) });
        }
        let new = Self { table, len: 0, chunks };
        if let Some(old) = old {
            new.copy_from(recorder, old, len.min(old.len));
        }
        Ok(new)
    }

    fn copy_from(&self, recorder: &mut Recorder, old: &Self, len: usize) {
        for (from, rows) in old.by_chunk(0..len) {
            for (to, rows) in self.by_chunk(rows).filter(|(to, _)| !Arc::ptr_eq(&to.buffer, &from.buffer)) {
                for &(key, _) in old.lanes() {
                    let [source, target] = [from, to].map(|chunk| chunk.offset_of(key, rows.start));
                    let bytes = rows.len() as u64 * from.stride(key);
                    recorder.encoder().copy_buffer_to_buffer(&from.buffer, source, &to.buffer, target, bytes);
                }
            }
        }
    }

    fn lanes(&self) -> &[(LaneKey, usize)] {
        &self.chunks[0].lanes
    }

    /// Whether it has room for so many rows, and not for far more.
    fn suits(&self, len: usize) -> bool {
        let capacity = self.chunks.last().map_or(0, |last| last.rows.start + last.capacity);
        (len..=4 * (len + 4 * BLOCK_ROWS)).contains(&capacity)
    }

    fn set_len(&mut self, len: usize) {
        self.len = len;
        for Chunk { rows, capacity, .. } in &mut self.chunks {
            rows.end = len.clamp(rows.start, rows.start + *capacity);
        }
    }

    fn by_chunk(&self, rows: Range<usize>) -> impl Iterator<Item = (&Chunk, Range<usize>)> {
        let parts = self.chunks.iter().map(move |chunk| {
            (chunk, rows.start.max(chunk.rows.start)..rows.end.min(chunk.rows.start + chunk.capacity))
        });
        parts.filter(|(_, rows)| !rows.is_empty())
    }
}

/// The most rows that a chunk can have. It is a whole number of blocks.
fn most_rows(limits: &wgpu::Limits, row_bytes: u64) -> Result<usize, Unavailable> {
    // Shaders count bytes in 32 bits.
    let bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(i32::MAX as u64);
    let dispatched = u64::from(limits.max_compute_workgroups_per_dimension.min(65_535) * GROUP_ROWS);
    match (bytes / row_bytes).min(dispatched) as usize / BLOCK_ROWS {
        0 => Err(Unavailable::Unsupported(format!("rows of {row_bytes} bytes"))),
        blocks => Ok(blocks * BLOCK_ROWS),
    }
}
