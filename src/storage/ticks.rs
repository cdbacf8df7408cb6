//! When each row of a tracked column was added and changed.
//!
//! Above the rows stand three levels of summary: groups, blocks and the whole column. Each is at
//! least as late as every row under it, so a search for changes skips whatever is quiet.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut, Range};
use std::ptr::NonNull;
use std::slice::{from_raw_parts, from_raw_parts_mut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{BLOCK_ROWS, Tick, Transfer, prefetch};

/// Rows in a group. The groups of a block fit the bits of a `u64`.
pub const GROUP_ROWS: usize = BLOCK_ROWS / 64;

#[derive(Default)]
pub struct ChangeTicks {
    pub added: TickLane,
    pub changed: TickLane,
}

impl ChangeTicks {
    pub(super) fn lanes_mut(&mut self) -> [&mut TickLane; 2] {
        [&mut self.added, &mut self.changed]
    }

    #[inline]
    pub(super) fn swap_remove(&mut self, row: usize, last: usize) {
        if row != last {
            for lane in self.lanes_mut() {
                let tick = lane.get(last);
                lane.set(row, tick);
            }
        }
    }

    /// Copies the ticks of `rows` to those of `target` from `first` on.
    #[inline]
    pub(super) fn copy_rows(&mut self, rows: Range<usize>, target: &mut Self, first: usize) {
        for (to, from) in (first..).zip(rows) {
            target.added.set(to, self.added.get(from));
            target.changed.set(to, self.changed.get(from));
        }
    }
}

/// The ticks of a group's rows, on two cache lines. Whoever may write a row's component may write its tick.
#[derive(Default)]
#[repr(C, align(128))]
struct TickGroup([UnsafeCell<Tick>; GROUP_ROWS]);

/// Groups, seen as one array of ticks.
#[derive(Default)]
struct TickRows(Vec<TickGroup>);

impl Deref for TickRows {
    type Target = [UnsafeCell<Tick>];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        const { assert!(size_of::<TickGroup>() == GROUP_ROWS * size_of::<Tick>()) };
        // SAFETY: a group is its ticks and no padding.
        unsafe { from_raw_parts(self.0.as_ptr().cast(), self.0.len() * GROUP_ROWS) }
    }
}

impl DerefMut for TickRows {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        // SAFETY: a group is its ticks and no padding, and the groups are borrowed exclusively.
        unsafe { from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.0.len() * GROUP_ROWS) }
    }
}

#[derive(Default)]
pub struct TickLane {
    rows: TickRows,
    groups: Vec<AtomicU64>,
    blocks: Vec<AtomicU64>,
    column: AtomicU64,
}

// SAFETY: through `&self`, rows are only reached by unsafe methods and raw pointers.
unsafe impl Sync for TickLane {}

impl TickLane {
    pub(super) fn set_capacity(&mut self, rows: usize) {
        fn resize<T: Default>(items: &mut Vec<T>, len: usize) {
            items.reserve_exact(len.saturating_sub(items.len()));
            items.resize_with(len, T::default);
            items.shrink_to_fit();
        }
        resize(&mut self.rows.0, rows.div_ceil(GROUP_ROWS));
        resize(&mut self.groups, rows.div_ceil(GROUP_ROWS));
        resize(&mut self.blocks, rows.div_ceil(BLOCK_ROWS));
    }

    #[inline]
    pub(super) fn get(&mut self, row: usize) -> Tick {
        *self.rows[row].get_mut()
    }

    #[inline]
    pub(super) fn set(&mut self, row: usize, tick: Tick) {
        *self.rows[row].get_mut() = tick;
        for summary in [&mut self.groups[row / GROUP_ROWS], &mut self.blocks[row / BLOCK_ROWS], &mut self.column] {
            *summary.get_mut() = tick.0.max(*summary.get_mut());
        }
    }

    /// Gives each row from `first` on the tick that row `order[row]` had.
    pub(super) fn reorder(&mut self, order: &[u32], first: usize, scratch: &mut Vec<Tick>) {
        scratch.clear();
        scratch.extend(order[first..].iter().map(|&from| self.get(from as usize)));
        (first..).zip(&*scratch).for_each(|(row, &tick)| self.set(row, tick));
    }

    /// The ticks from `row` on. A write through this must be [announced](Self::announce).
    #[inline]
    pub fn rows_from(&self, row: usize) -> NonNull<Tick> {
        NonNull::from(&self.rows[row..]).cast()
    }

    /// Tells the summaries that `row` was set to `now`.
    ///
    /// # Safety
    /// No tick in the row's block may be later than `now`, or its group's summary would hide that change.
    #[inline]
    pub unsafe fn announce(&self, row: usize, now: Tick) {
        self.groups[row / GROUP_ROWS].store(now.0, Relaxed);
        // Reading first keeps threads that mark neighbouring blocks from fighting over a line.
        for summary in [&self.blocks[row / BLOCK_ROWS], &self.column] {
            if summary.load(Relaxed) < now.0 {
                summary.fetch_max(now.0, Relaxed);
            }
        }
    }

    /// Announces those of `rows` that were set to `now`.
    ///
    /// # Safety
    /// Nobody may be writing `rows`, and no tick in their blocks may be later than `now`.
    pub unsafe fn announce_among(&self, rows: Range<usize>, now: Tick) {
        for group in rows.start / GROUP_ROWS..rows.end.div_ceil(GROUP_ROWS) {
            let part = rows.start.max(group * GROUP_ROWS)..rows.end.min((group + 1) * GROUP_ROWS);
            // SAFETY: the part is among `rows`, which have no writer.
            if self.rows[part.clone()].iter().any(|tick| unsafe { *tick.get() } == now) {
                // SAFETY: no tick in the blocks of `rows` is later than `now`.
                unsafe { self.announce(part.start, now) };
            }
        }
    }

    /// Sets each of `rows` to `now`, and announces them.
    ///
    /// # Safety
    /// Nobody else may be using `rows`, and no tick in their blocks may be later than `now`.
    #[cfg(feature = "kernels")]
    pub unsafe fn set_shared(&self, rows: Range<usize>, now: Tick) {
        // SAFETY: the rows have no other user, and no tick in their blocks is later than `now`.
        unsafe {
            self.rows[rows.clone()].iter().for_each(|tick| *tick.get() = now);
            self.announce_among(rows, now);
        }
    }

    #[inline]
    pub fn any_since(&self, since: Tick) -> bool {
        self.column.load(Relaxed) > since.0
    }

    /// A bit for each group of `block` that may have a row later than `since`. It asks for their rows' ticks, so
    /// that the cache misses overlap.
    ///
    /// # Safety
    /// Nobody may be writing the block.
    #[inline(always)]
    pub unsafe fn groups_since(&self, block: usize, since: Tick) -> u64 {
        if self.blocks[block].load(Relaxed) <= since.0 {
            return 0;
        }
        let groups = &self.groups[block * 64..self.groups.len().min(block * 64 + 64)];
        // SAFETY: only a writer of the block stores to its groups, and an atomic is laid out as its number.
        let found = later::<64>(unsafe { from_raw_parts(groups.as_ptr().cast(), groups.len()) }, since);
        let mut left = found;
        while left != 0 {
            let group = self.rows.0.as_ptr().wrapping_add(block * 64 + left.trailing_zeros() as usize);
            prefetch(group);
            prefetch(group.wrapping_byte_add(size_of::<TickGroup>() / 2));
            left &= left - 1;
        }
        found
    }

    /// A bit for each of `rows`, at most 64, that is later than `since`.
    ///
    /// # Safety
    /// Nobody may be writing `rows`.
    #[inline(always)]
    pub unsafe fn rows_since(&self, rows: Range<usize>, since: Tick) -> u64 {
        let ticks = &self.rows[rows];
        // SAFETY: the rows have no writer, and a cell is laid out as what it holds.
        later::<GROUP_ROWS>(unsafe { from_raw_parts(ticks.as_ptr().cast(), ticks.len()) }, since)
    }

    /// Copies the blocks of the first `len` rows that have `moved`, or have had a tick set since the two were equal.
    ///
    /// # Safety
    /// Nobody may be writing `source`.
    pub(super) unsafe fn copy_from(
        &mut self,
        source: &Self,
        len: usize,
        transfer: Transfer,
        moved: impl Fn(usize) -> bool,
    ) {
        for (block, start) in (0..len).step_by(BLOCK_ROWS).enumerate() {
            let live = if transfer.restores { &*self } else { source };
            if !moved(start) && live.blocks[block].load(Relaxed) <= transfer.synced.tick.0 {
                continue;
            }
            let end = len.min(start + BLOCK_ROWS);
            for (to, from) in self.rows[start..end].iter_mut().zip(&source.rows[start..end]) {
                // SAFETY: the cell is part of `source`, which has no writer.
                *to.get_mut() = unsafe { *from.get() };
            }
            for group in start / GROUP_ROWS..end.div_ceil(GROUP_ROWS) {
                *self.groups[group].get_mut() = source.groups[group].load(Relaxed);
            }
            // Later than need be, which tells other snapshots that the block has changed.
            (*self.blocks[block].get_mut(), *self.column.get_mut()) = (transfer.now.tick.0, transfer.now.tick.0);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.rows.len() + self.groups.len() + self.blocks.len()) * size_of::<Tick>()
    }

    pub(super) fn check_invariants(&mut self, rows: impl Iterator<Item = usize>) {
        for row in rows {
            let tick = self.get(row);
            let summaries = [&self.groups[row / GROUP_ROWS], &self.blocks[row / BLOCK_ROWS], &self.column];
            assert!(tick > Tick::NEVER, "row {row} has no tick");
            assert!(summaries.iter().all(|summary| summary.load(Relaxed) >= tick.0), "row {row} is unannounced");
        }
    }
}

/// A bit for each tick that is later than `since`. For the `USUAL` number of them, that is a few vector instructions.
#[inline(always)]
fn later<const USUAL: usize>(ticks: &[Tick], since: Tick) -> u64 {
    #[inline(always)]
    fn bits(ticks: &[Tick], since: Tick) -> u64 {
        let mut mask = 0;
        for (bit, tick) in ticks.iter().enumerate() {
            mask |= u64::from(tick.0 > since.0) << bit;
        }
        mask
    }
    match ticks.as_array::<USUAL>() {
        Some(usual) => bits(usual, since),
        None => bits(ticks, since),
    }
}
