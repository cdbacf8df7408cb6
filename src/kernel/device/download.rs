//! Copies rows from the store back to the CPU.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Chunk, LaneKey, Recorder, Store, Unavailable};
use crate::gpu::{Counted, pieces};
use crate::storage::{BLOCK_ROWS, LaneRows, TableId};

/// Some rows of any lane of the store, from the start of a block.
#[derive(Clone)]
pub struct StoredRows {
    pub table: TableId,
    pub key: LaneKey,
    pub rows: Range<usize>,
}

impl From<&LaneRows> for StoredRows {
    fn from(LaneRows { lane, rows }: &LaneRows) -> Self {
        Self { table: lane.table, key: LaneKey::Field(lane.component, lane.field), rows: rows.clone() }
    }
}

impl From<StoredRows> for LaneRows {
    fn from(StoredRows { table, key, rows }: StoredRows) -> Self {
        Self { lane: key.in_table(table).expect("the CPU asks only for components"), rows }
    }
}

/// Rows that are to come back through one buffer.
#[derive(Default)]
pub struct Parcel<'a> {
    /// Each with its chunk, and its bytes in that buffer.
    parts: Vec<(StoredRows, &'a Chunk, Range<u64>)>,
    bytes: u64,
}

/// A [`Parcel`] that is on its way.
pub struct Download {
    buffer: Counted<wgpu::Buffer>,
    parts: Vec<(StoredRows, Range<u64>)>,
    has_arrived: Arc<AtomicBool>,
}

impl Store {
    /// Cuts what is `wanted`, between blocks, into parcels of a moderate size.
    pub fn parcels(&self, recorder: &Recorder, wanted: impl Iterator<Item = StoredRows>) -> Vec<Parcel<'_>> {
        let most_bytes = recorder.download_bytes();
        let mut parcels = Vec::<Parcel<'_>>::new();
        for wanted in wanted {
            for (chunk, rows) in self.by_chunk(wanted.table, wanted.rows.clone()) {
                let stride = chunk.stride(wanted.key);
                for rows in pieces(rows, ((most_bytes / stride) as usize / BLOCK_ROWS).max(1) * BLOCK_ROWS) {
                    let bytes = rows.len() as u64 * stride;
                    let parcel = match parcels.last_mut() {
                        Some(last) if last.bytes + bytes <= most_bytes => last,
                        _ => parcels.push_mut(Parcel::default()),
                    };
                    parcel.parts.push((StoredRows { rows, ..wanted }, chunk, parcel.bytes..parcel.bytes + bytes));
                    parcel.bytes += bytes;
                }
            }
        }
        parcels
    }
}

impl Parcel<'_> {
    /// Records the copies. They start with the next submission.
    pub fn send(self, recorder: &mut Recorder) -> Download {
        // This is the CPU's memory, and must be had even when the device's has run out.
        let buffer = recorder.gpu.buffer("download", self.bytes, wgpu::BufferUsages::MAP_READ);
        recorder.counters.download_bytes.fetch_add(self.bytes, Relaxed);
        let encoder = recorder.encoder();
        for (rows, chunk, bytes) in &self.parts {
            let source = chunk.offset_of(rows.key, rows.rows.start);
            encoder.copy_buffer_to_buffer(&chunk.buffer, source, &buffer, bytes.start, bytes.end - bytes.start);
        }
        let has_arrived = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_arrived);
        // A failure to map shows when the range is asked for.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |_| flag.store(true, Release));
        Download { buffer, parts: self.parts.into_iter().map(|(rows, _, bytes)| (rows, bytes)).collect(), has_arrived }
    }
}

impl Download {
    pub fn has_arrived(&self) -> bool {
        self.has_arrived.load(Acquire)
    }

    /// Shows `deliver` each part. It fails unless they have arrived.
    pub fn open(self, deliver: &mut dyn FnMut(StoredRows, &[u32])) -> Result<(), Unavailable> {
        let mapped = self.buffer.get_mapped_range(..).map_err(|error| Unavailable::Failed(error.to_string()))?;
        for (rows, bytes) in self.parts {
            let bytes = &mapped[bytes.start as usize..bytes.end as usize];
            match bytemuck::try_cast_slice(bytes) {
                Ok(words) => deliver(rows, words),
                // A browser's bytes are copied to wherever the allocator likes.
                Err(_) => deliver(rows, &Vec::from_iter(bytes.chunks(4).map(bytemuck::pod_read_unaligned::<u32>))),
            }
        }
        Ok(())
    }
}
