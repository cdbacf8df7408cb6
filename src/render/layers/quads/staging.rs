//! Copies fields into mapped memory, on all of the world's threads when there is much to copy.

use std::ops::Range;

use wgpu::{BufferViewMut, WriteOnly};

use crate::gpu::pieces;
use crate::render::fields::FieldBinding;
use crate::storage::{BLOCK_ROWS, TableId};
use crate::tasks::Forks;
use crate::world::World;

/// The rows that a thread copies at a time, which also bounds its scratch memory.
const JOB_ROWS: usize = 16 * BLOCK_ROWS;
/// One thread copies about this much in the time that it takes to wake the others.
const BYTES_WORTH_SHARING: usize = 1 << 20;

/// Mapped memory, and the values that belong in it.
pub struct StagedRows<'a, Memory = BufferViewMut> {
    pub binding: &'a FieldBinding,
    pub table: TableId,
    pub rows: Range<usize>,
    pub staging: Memory,
}

type CopyJob<'a> = StagedRows<'a, WriteOnly<'a, [u8]>>;

impl StagedRows<'_> {
    fn jobs(&mut self) -> impl Iterator<Item = CopyJob<'_>> {
        let (binding, table, mut rest) = (self.binding, self.table, self.staging.slice(..));
        pieces(self.rows.clone(), JOB_ROWS).map(move |rows| {
            let staging = rest.split_off(..rows.len() * binding.width()).expect("there is memory for every row");
            CopyJob { binding, table, rows, staging }
        })
    }
}

/// Collects a layer's copies, so that the threads are woken once for all of them.
pub struct RowCopier<'a> {
    world: &'a World,
    /// One for each thread, for values that are not stored as the GPU takes them.
    scratch: &'a Forks<Vec<u8>>,
    waiting: Vec<StagedRows<'a>>,
}

impl<'a> RowCopier<'a> {
    pub fn new(world: &'a World, scratch: &'a mut Forks<Vec<u8>>) -> Self {
        *scratch = std::mem::take(scratch).grown_to(world.workers().count());
        Self { world, scratch, waiting: Vec::new() }
    }

    pub fn add(&mut self, mut staged: StagedRows<'a>) {
        // wgpu compares each new view with all that are open, so the short ones, which may be many, are not kept.
        if staged.rows.len() < JOB_ROWS {
            staged.jobs().for_each(|job| self.copy(job, 0));
        } else {
            self.waiting.push(staged);
        }
    }

    pub fn finish(mut self) {
        let mut waiting = std::mem::take(&mut self.waiting);
        let bytes: usize = waiting.iter().map(|staged| staged.staging.len()).sum();
        let (jobs, workers) = (waiting.iter_mut().flat_map(StagedRows::jobs), self.world.workers());
        if bytes < BYTES_WORTH_SHARING || workers.count() == 1 {
            jobs.for_each(|job| self.copy(job, 0));
        } else {
            workers.share(jobs, |job| self.copy(job, rayon_core::current_thread_index().expect("this is in the pool")));
        }
    }

    fn copy(&self, CopyJob { binding, table, rows, mut staging }: CopyJob<'_>, thread: usize) {
        staging.copy_from_slice(binding.source.bytes(self.world, table, rows, &mut self.scratch.lock(thread)));
    }
}
