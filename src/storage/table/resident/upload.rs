//! Handing blocks to the device.

use std::ops::Range;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::Relaxed;

use super::{SharedLane, Table, blocks_of};
use crate::storage::{BLOCK_ROWS, Entity, Fetch, LaneId, Newest, Version, runs_of_blocks};

/// The most words that are put into the device's format at a time.
const STAGING_WORDS: usize = 1 << 18;

/// Takes some rows in the device's format.
pub type WriteRows<'a> = &'a mut dyn FnMut(Range<usize>, &[u32]);

impl Table {
    /// Shows `write` the rows of a lane that the device lacks, which it then counts as having. Returns their bytes.
    ///
    /// # Safety
    /// Nothing may be writing the lane, on the CPU or by [`mark_written`](Self::mark_written).
    pub unsafe fn upload(&self, lane: LaneId, write: WriteRows<'_>) -> usize {
        let (lane, len) = (self.resident_lane(lane), self.len());
        let uploaded_rows = lane.state.uploaded_rows.load(Relaxed).min(len);
        let mut rows_sent = 0;
        let mut send = |rows: Range<usize>| {
            rows_sent += rows.len();
            // SAFETY: the rows are in use and have no writer. A fetch writes only uploaded ones, in blocks that are
            // newest on the device.
            unsafe { lane.send(rows, write) };
        };
        let is_all_on_device = lane.state.blocks_on_device.load(Relaxed) == uploaded_rows.div_ceil(BLOCK_ROWS);
        if !is_all_on_device {
            runs_of_blocks(uploaded_rows, |row| lane.newest(row / BLOCK_ROWS) == Newest::Cpu).for_each(&mut send);
        }
        if uploaded_rows < len {
            send(uploaded_rows..len);
        }
        if rows_sent > 0 {
            let stale = blocks_of(0..len).filter(|&block| lane.newest(block) == Newest::Cpu);
            stale.for_each(|block| lane.memory.versions.set_newest(block, Newest::Both));
        }
        lane.state.uploaded_rows.store(len, Relaxed);
        rows_sent * lane.state.format.words() * size_of::<u32>()
    }

    /// The same for the ids, which are two words each.
    pub fn upload_entities(&self, write: WriteRows<'_>) -> usize {
        let runs = runs_of_blocks(self.len(), |row| self.moves.newest(row / BLOCK_ROWS) == Newest::Cpu);
        runs.map(|rows| {
            let ids: &[Entity] = &self.entities[rows.clone()];
            // SAFETY: an `Entity` is a `u64`, and so two initialised words.
            write(rows.clone(), unsafe { std::slice::from_raw_parts(ids.as_ptr().cast(), 2 * ids.len()) });
            blocks_of(rows).for_each(|block| self.moves.set_newest(block, Newest::Both));
            size_of_val(ids)
        })
        .sum()
    }

    /// Records that the device has written every row of a lane at `version`.
    ///
    /// # Safety
    /// The caller must have the right to write the lane, and nothing may refer to any row of it.
    ///
    /// # Panics
    /// If it has not all been uploaded.
    pub unsafe fn mark_written(&self, lane: LaneId, version: Version) {
        const STALE: &str = "the device has written a lane that it had a stale copy of";
        let (lane, blocks) = (self.resident_lane(lane), blocks_of(0..self.len()));
        assert!(lane.state.uploaded_rows.load(Relaxed) == self.len(), "{STALE}");
        if lane.state.blocks_on_device.load(Relaxed) < blocks.len() {
            assert!(blocks.clone().all(|block| lane.newest(block) != Newest::Cpu), "{STALE}");
            blocks.clone().for_each(|block| lane.memory.versions.set_newest(block, Newest::Device));
            lane.state.blocks_on_device.store(blocks.len(), Relaxed);
        }
        lane.state.written_rows.store(self.len(), Relaxed);
        lane.state.written_at.store(version.0, Relaxed);
        lane.state.last_write.store(lane.link.writes.fetch_add(1, Relaxed) + 1, Relaxed);
        self.residency.iter().for_each(|residency| residency.misses.store(0, Relaxed));
    }

    /// Fetches a component, and forgets that the device has one of its lanes.
    ///
    /// # Safety
    /// Nothing may be writing the lane, on the CPU or by [`mark_written`](Self::mark_written).
    pub unsafe fn evict(&self, lane: LaneId) -> Result<(), String> {
        let mut fetch = Fetch::default();
        fetch.add(self, lane.component, 0..self.len());
        fetch.try_finish(&|_| self)?;
        if let Some(lane) = self.shared_lane(lane) {
            blocks_of(0..self.len()).for_each(|block| lane.memory.versions.set_newest(block, Newest::Cpu));
        }
        Ok(())
    }

    pub fn evict_entities(&self) {
        blocks_of(0..self.len()).for_each(|block| self.moves.set_newest(block, Newest::Cpu));
    }

    fn resident_lane(&self, lane: LaneId) -> SharedLane<'_> {
        self.shared_lane(lane).expect("the lane is resident")
    }
}

impl SharedLane<'_> {
    /// # Safety
    /// The rows must be in use, and nothing may write them during the call.
    unsafe fn send(self, rows: Range<usize>, write: WriteRows<'_>) {
        let (format, words) = (&self.state.format, self.state.format.words());
        if format.is_verbatim() {
            // SAFETY: the items are initialised words with no writer, and a lane starts on a cache line.
            let items = unsafe { std::slice::from_raw_parts(self.memory.item(rows.start).cast(), rows.len() * words) };
            return write(rows, items);
        }
        let kept = || self.link.staging.lock().unwrap_or_else(PoisonError::into_inner);
        let (mut staging, step) = (std::mem::take(&mut *kept()), (STAGING_WORDS / words).max(1));
        for start in rows.clone().step_by(step) {
            let piece = start..rows.end.min(start + step);
            staging.clear();
            staging.resize(piece.len() * words, 0);
            // SAFETY: the piece is among `rows`, which are in use and have no writer.
            unsafe { format.pack(self.memory.item(start), &mut staging) };
            write(piece, &staging);
        }
        *kept() = staging;
    }
}
