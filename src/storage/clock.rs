//! The two clocks that say when a change was made. Both have 64 bits, and so cannot run out.

use std::ops::Range;
#[cfg(feature = "kernels")]
use std::sync::atomic::Ordering;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::BLOCK_ROWS;

/// A place in the serial order of systems. It serves `Added` and `Changed`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Tick(pub u64);

impl Tick {
    /// Before every change.
    pub const NEVER: Self = Self(0);

    #[inline]
    pub fn plus(self, steps: usize) -> Self {
        Self(self.0 + steps as u64)
    }
}

/// Rises whenever someone has taken a copy of the world's bytes. It serves uploads and snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u64);

/// What a write is stamped with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Now {
    pub tick: Tick,
    pub version: Version,
}

/// Which side has the newest copy of a block. It takes the top bits of the block's stamp, which any new stamp clears.
#[cfg(feature = "kernels")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u64)]
pub enum Newest {
    Cpu = 0,
    Both = 1 << 62,
    Device = ON_DEVICE,
}

const ON_DEVICE: u64 = if cfg!(feature = "kernels") { 1 << 63 } else { 0 };
const VERSION_BITS: u64 = if cfg!(feature = "kernels") { u64::MAX >> 2 } else { u64::MAX };

/// For each block, the version at which it was last written. Several threads may stamp one block.
#[derive(Default)]
pub struct BlockVersions(Vec<AtomicU64>);

impl BlockVersions {
    pub fn set_capacity(&mut self, rows: usize) {
        self.0.resize_with(rows.div_ceil(BLOCK_ROWS), AtomicU64::default);
        self.0.shrink_to_fit();
    }

    #[inline]
    pub fn of_row(&self, row: usize) -> Version {
        Version(self.0[row / BLOCK_ROWS].load(Relaxed) & VERSION_BITS)
    }

    #[inline]
    pub fn stamp_row(&self, row: usize, version: Version) {
        stamp(&self.0[row / BLOCK_ROWS], version);
    }

    /// Stamps a row that may have just been added to a block which is newest on a device. That block stays so.
    #[inline]
    pub fn stamp_any_row(&self, row: usize, version: Version) {
        let block = &self.0[row / BLOCK_ROWS];
        let stamped = block.load(Relaxed);
        if stamped != version.0 {
            std::hint::cold_path();
            block.store(version.0 | stamped & ON_DEVICE, Relaxed);
        }
    }

    #[inline]
    pub fn raw(&self) -> RawVersions {
        RawVersions(self.0.as_ptr())
    }

    pub fn stamp_rows(&self, rows: Range<usize>, version: Version) {
        for block in &self.0[rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS)] {
            block.store(version.0, Relaxed);
        }
    }
}

#[cfg(feature = "kernels")]
impl BlockVersions {
    /// Unless it is the device, whatever a fetch wrote to the block can be seen.
    #[inline]
    pub fn newest(&self, block: usize) -> Newest {
        match self.0[block].load(Ordering::Acquire) & !VERSION_BITS {
            0 => Newest::Cpu,
            ON_DEVICE => Newest::Device,
            _ => Newest::Both,
        }
    }

    /// Nothing may be stamping or fetching the block.
    pub fn set_newest(&self, block: usize, newest: Newest) {
        self.0[block].store(self.0[block].load(Ordering::Acquire) & VERSION_BITS | newest as u64, Ordering::Release);
    }

    /// Records that the CPU now has what the device wrote to a block at `version`.
    pub fn mark_fetched(&self, block: usize, version: Version) {
        let stamped = self.0[block].load(Relaxed) & VERSION_BITS;
        self.0[block].store(stamped.max(version.0) | Newest::Both as u64, Ordering::Release);
    }
}

/// The address of a [`BlockVersions`]' items. It is good until that is dropped or its capacity is set.
#[derive(Clone, Copy, PartialEq)]
pub struct RawVersions(*const AtomicU64);

impl RawVersions {
    /// Has no block.
    pub const DANGLING: Self = Self(std::ptr::dangling());

    /// # Safety
    /// The address must still be good, and have such a block.
    #[inline(always)]
    pub unsafe fn of_block(self, block: usize) -> Version {
        // SAFETY: the block is within the list, whose items are only ever borrowed as shared.
        Version(unsafe { &*self.0.add(block) }.load(Relaxed))
    }

    /// # Safety
    /// The address must still be good, and have such a block.
    #[inline(always)]
    pub unsafe fn stamp(self, block: usize, version: Version) {
        // SAFETY: the block is within the list, whose items are only ever borrowed as shared.
        stamp(unsafe { &*self.0.add(block) }, version);
    }
}

#[inline(always)]
fn stamp(block: &AtomicU64, version: Version) {
    // It has mostly been done, and later loads may have to wait for a store until its address is known.
    if block.load(Relaxed) != version.0 {
        std::hint::cold_path();
        #[cfg(feature = "kernels")]
        debug_assert!(block.load(Relaxed) & ON_DEVICE == 0, "a block is written without having been fetched");
        block.store(version.0, Relaxed);
    }
}

/// The rows of each run of neighbouring blocks that `wanted` picks by their first row.
pub fn runs_of_blocks(len: usize, wanted: impl Fn(usize) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut blocks = (0..len).step_by(BLOCK_ROWS);
    std::iter::from_fn(move || {
        let start = blocks.find(|&row| wanted(row))?;
        Some(start..blocks.find(|&row| !wanted(row)).unwrap_or(len))
    })
}
