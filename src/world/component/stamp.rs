//! Recording which lanes of a block have been written, for uploads and snapshots.

use std::marker::PhantomData;

use super::{Layout, PerLane};
use crate::storage::{BLOCK_ROWS, Lane, RawVersions, Version};

/// Where each lane of a column keeps its versions.
pub type LaneVersions<T, L> = <L as Layout<T>>::PerLane<RawVersions>;

/// The means to record a write to one block of a column.
pub struct Stamp<'a, T: 'static, L: Layout<T>> {
    lanes: LaneVersions<T, L>,
    block: usize,
    version: Version,
    /// A bit for each of the first 64 lanes that is known to bear `version` already.
    stamped: u64,
    borrow: PhantomData<&'a Lane>,
}

copy_without_bounds!(Stamp<'_, T, L> where T: 'static, L: Layout<T>);

impl<T: 'static, L: Layout<T>> Stamp<'_, T, L> {
    /// # Safety
    /// `lanes` must be those of a column of `T` that has room for `row`, and whose capacity stays as it is while the
    /// result lives.
    #[inline(always)]
    pub unsafe fn new(lanes: LaneVersions<T, L>, row: usize, version: Version) -> Self {
        Self { lanes, block: row / BLOCK_ROWS, version, stamped: 0, borrow: PhantomData }
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) {
        assert!(lane < const { L::FIELDS.len() });
        // SAFETY: the lane is one of the column's, which `new` took with room for this block.
        unsafe { self.lanes.items()[lane].stamp(self.block, self.version) };
    }

    #[inline(always)]
    pub fn every_lane(&self) {
        for lane in 0..L::FIELDS.len() {
            self.lane(lane);
        }
    }

    /// Finds out which lanes have been stamped so far, by anyone.
    #[inline(always)]
    pub fn note_stamped(&mut self) {
        for lane in 0..L::FIELDS.len().min(64) {
            // SAFETY: the lane is one of the column's, which `new` took with room for this block.
            let version = unsafe { self.lanes.items()[lane].of_block(self.block) };
            self.stamped |= u64::from(version == self.version) << lane;
        }
    }

    /// Whether [`note_stamped`](Self::note_stamped) found that the lane needs no further stamp.
    #[inline(always)]
    pub fn is_stamped(&self, lane: usize) -> bool {
        lane < 64 && self.stamped & 1 << lane != 0
    }
}
