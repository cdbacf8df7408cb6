//! Copying sparse columns between a table and its twin.

use std::ptr;

use super::SparseColumn;
use crate::storage::table::{Table, Transfer};
use crate::storage::{BLOCK_ROWS, runs_of_blocks};

impl Table {
    /// The part of [`copy_from`](Self::copy_from) that is for sparse columns. It must come before the ids are copied.
    ///
    /// # Safety
    /// - One of the two must be the other's twin, nothing may be writing `source`, and its rows must be counted here
    ///   before anything reads them or unwinds.
    /// - This table must have the capacity for the rows of `source`, and each sparse column that any of them has.
    /// - `staged` must have the capacity for the rows of either table, and each sparse column that has lanes here and is
    ///   not of a `Copy` type. In those, it must hold a value for just the rows of `source` that have one.
    pub(in crate::storage::table) unsafe fn copy_sparse_from(
        &mut self,
        source: &Self,
        staged: &mut Self,
        transfer: Transfer,
    ) {
        let (had, len) = (self.len(), source.len());
        let moves = if transfer.restores { &self.moves } else { &source.moves };
        let moved = |row: usize| len.min(row + BLOCK_ROWS) > had || moves.of_row(row) > transfer.synced.version;

        let mut has_swapped = false;
        for column in &mut self.sparse {
            let original = source.sparse.iter().find(|other| other.component == column.component);
            let fresh = staged.sparse.iter_mut().find(|other| other.component == column.component);
            if let Some(original) = original {
                // SAFETY: `original` is part of `source`, which has no writer.
                unsafe { column.copy_ticks(original, len, transfer, moved) };
            }
            match (fresh.filter(|_| !column.holder.lanes.is_empty()), original) {
                (Some(fresh), _) if !fresh.present.any() && !column.present.any() => {}
                (Some(fresh), _) => {
                    // SAFETY: both columns are of one component, and have room for the rows of either table.
                    unsafe { column.swap_rows(fresh, had.max(len)) };
                    column.holder.moves.stamp_rows(0..len, transfer.now.version);
                    has_swapped = true;
                }
                (None, Some(original)) => {
                    // SAFETY: the column has no lanes, or is not staged and so is `Copy`. Both have room for `len` rows,
                    // and `source` has no writer.
                    unsafe { column.copy_changed_blocks(original, len, transfer, moved) };
                    column.present.clear(len..had);
                }
                (None, None) if column.present.any() => {
                    column.present.clear(0..had);
                    column.holder.moves.stamp_rows(0..len, transfer.now.version);
                }
                (None, None) => {}
            }
        }
        if has_swapped {
            self.raise_epoch();
        }
    }
}

impl SparseColumn {
    /// # Safety
    /// Nothing may be writing `source`.
    unsafe fn copy_ticks(&mut self, source: &Self, len: usize, transfer: Transfer, moved: impl Fn(usize) -> bool) {
        let Table { side, moves, .. } = &mut self.holder;
        let moves = if transfer.restores { &*moves } else { &source.holder.moves };
        let differs = |row| moved(row) || moves.of_row(row) > transfer.synced.version;
        for (to, from) in side.iter_mut().zip(&source.holder.side) {
            // SAFETY: `from` is part of `source`, which has no writer.
            unsafe { to.copy_from(from, len, transfer, differs) };
        }
    }

    /// Copies the bits and bytes of the blocks that may differ, among the first `len` rows.
    ///
    /// # Safety
    /// - Both must be of one component and have room for `len` rows, and nothing may be writing `source`.
    /// - The component must be `Copy`, unless this column has no lanes.
    unsafe fn copy_changed_blocks(
        &mut self,
        source: &Self,
        len: usize,
        Transfer { restores, synced, now }: Transfer,
        moved: impl Fn(usize) -> bool,
    ) {
        let live = if restores { &self.holder } else { &source.holder };
        let stamps = || live.lanes.iter().map(|lane| &lane.versions).chain([&live.moves]);
        for rows in runs_of_blocks(len, |row| moved(row) || stamps().any(|it| it.of_row(row) > synced.version)) {
            self.present.copy_blocks(&source.present, rows.clone());
            self.holder.moves.stamp_rows(rows.clone(), now.version);
            if source.present.first_among(rows.clone()).is_none() {
                continue;
            }
            for (to, from) in self.holder.lanes.iter().zip(&source.holder.lanes) {
                let bytes = rows.len() * to.item_size();
                // SAFETY: both lanes have room for `len` rows of one `Copy` type, in separate memory, and `from` has no
                // writer. The copy is untyped, so rows that hold no value may be among them.
                unsafe { ptr::copy_nonoverlapping(from.item(rows.start), to.item(rows.start), bytes) };
            }
        }
    }

    /// Swaps the bits and values of the first `len` rows, after which neither may have any. Lanes may move.
    ///
    /// # Safety
    /// Both must be of one component, with its lanes, and have room for `len` rows.
    unsafe fn swap_rows(&mut self, other: &mut Self, len: usize) {
        self.present.swap_blocks(&mut other.present, len);
        for (ours, theirs) in self.holder.lanes.iter_mut().zip(&mut other.holder.lanes) {
            if !ours.try_swap_memory(theirs) {
                // SAFETY: both lanes have room for so many rows of one type, in separate memory. The swap is untyped,
                // so it may move uninitialised bytes.
                unsafe { ptr::swap_nonoverlapping(ours.item(0), theirs.item(0), len * ours.item_size()) };
            }
        }
    }
}
