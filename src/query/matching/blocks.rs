//! Cuts a list of tables into blocks, the unit that threads and fused loops share out.

use std::ops::Range;

use crate::storage::{BLOCK_ROWS, Table, TableId};
use crate::tasks::Workers;
use crate::world::WorldCell;

/// The least part of a block that a thread is given. Two such parts share no cache line of a lane, and no word of bits.
pub const MIN_PIECE_ROWS: usize = 64;

/// The rows of one block, or of a piece of one, that are in use. It is never empty.
#[derive(Clone, Copy)]
pub struct Block<'w> {
    pub id: TableId,
    pub table: &'w Table,
    pub start: usize,
    pub len: usize,
}

/// The blocks of some tables, in order, or a stretch of them.
#[derive(Clone, Copy)]
pub struct Blocks<'w> {
    pub(super) cell: WorldCell<'w>,
    pub(super) tables: &'w [TableId],
    /// Where the next block starts in the first of `tables`. It is 0 or a row in use.
    row: usize,
    /// The most rows to give out at once: a block's, unless these are [`in_pieces`](Self::in_pieces).
    step: usize,
    /// The next block's place among all of the query's, and the place to stop at.
    place: usize,
    end: usize,
    /// Whether the loop over them is to fetch all of each next block, while it computes and memory is idle.
    pub fetches_for_others: bool,
}

impl<'w> Blocks<'w> {
    #[inline]
    pub fn new(cell: WorldCell<'w>, tables: &'w [TableId]) -> Self {
        Self { cell, tables, row: 0, step: BLOCK_ROWS, place: 0, end: usize::MAX, fetches_for_others: false }
    }

    /// Counts the blocks, which `places` and `halves` need, and the rows.
    pub fn counted(mut self) -> (Self, usize) {
        let lens = self.tables.iter().map(|&id| self.cell.tables()[id].len());
        let (blocks, rows) = lens.fold((0, 0), |(blocks, rows), len| (blocks + self.blocks_in(len), rows + len));
        self.end = blocks;
        (self, rows)
    }

    /// The same rows, none of which has been taken, in pieces of at least `rows`. Each then counts as a block.
    ///
    /// A filter that tests rows reads the summaries of a whole block, so it must not be run on pieces.
    pub fn in_pieces(self, rows: usize) -> Self {
        debug_assert_eq!(self.place, 0);
        let step = rows.clamp(MIN_PIECE_ROWS, BLOCK_ROWS).next_power_of_two();
        if step == self.step { self } else { Self { step, ..self }.counted().0 }
    }

    pub fn workers(&self) -> &'w Workers {
        self.cell.workers()
    }

    pub fn places(&self) -> Range<usize> {
        self.place..self.end
    }

    /// The same blocks, with another system's clocks.
    #[inline]
    pub fn seen_from(self, cell: WorldCell<'w>) -> Self {
        Self { cell, ..self }
    }

    /// Takes off the first block, and says which table it is of.
    #[inline]
    pub fn split_first(&mut self) -> Option<(TableId, Self)> {
        let first = Self { end: self.place + 1, ..*self };
        Some((self.next()?.id, first))
    }

    /// Splits after `count` blocks.
    fn split_at(self, count: usize) -> (Self, Self) {
        let middle = self.place + count;
        let mut rest = self;
        while rest.place < middle {
            let left_in_table = rest.left_in_table();
            if left_in_table > middle - rest.place {
                rest.row += (middle - rest.place) * self.step;
                rest.place = middle;
            } else {
                rest.skip_table();
            }
        }
        (Self { end: middle, ..self }, rest)
    }

    pub fn halves(self) -> (Self, Self) {
        self.split_at(self.places().len() / 2)
    }

    #[inline]
    fn left_in_table(&self) -> usize {
        self.blocks_in(self.cell.tables()[self.tables[0]].len().saturating_sub(self.row))
    }

    /// The step is a power of two, which the compiler cannot see.
    #[inline]
    fn blocks_in(&self, rows: usize) -> usize {
        (rows + self.step - 1) >> self.step.trailing_zeros()
    }

    /// Skips whatever is left of the table of the last block.
    #[inline]
    pub(super) fn finish_table(&mut self) {
        if self.row > 0 {
            self.skip_table();
        }
    }

    #[inline]
    fn skip_table(&mut self) {
        self.place += self.left_in_table();
        (self.tables, self.row) = (&self.tables[1..], 0);
    }
}

impl<'w> Iterator for Blocks<'w> {
    type Item = Block<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Block<'w>> {
        while self.place < self.end {
            let (&id, rest) = self.tables.split_first()?;
            let (table, start) = (&self.cell.tables()[id], self.row);
            let left = table.len() - start;
            if left > self.step {
                self.row += self.step;
            } else {
                (self.tables, self.row) = (rest, 0);
            }
            if left > 0 {
                self.place += 1;
                return Some(Block { id, table, start, len: self.step.min(left) });
            }
        }
        None
    }
}
