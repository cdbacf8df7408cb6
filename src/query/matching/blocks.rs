//! Cuts a list of tables into blocks, the most rows that a loop takes at once.

use crate::storage::{BLOCK_ROWS, Table, TableId};
use crate::world::WorldCell;

/// The rows of one block, or of a part of one, that are in use. It is never empty.
#[derive(Clone, Copy)]
pub struct Block<'w> {
    pub id: TableId,
    pub table: &'w Table,
    pub start: usize,
    pub len: usize,
}

/// The rows of some tables, or a stretch of them, in order and block by block.
#[derive(Clone, Copy)]
pub struct Blocks<'w> {
    pub(super) cell: WorldCell<'w>,
    pub(super) tables: &'w [TableId],
    /// Where the next block starts in the first of `tables`. It is 0 or a row in use.
    pub(super) row: usize,
    /// The most rows still to give out.
    pub(super) limit: usize,
    /// Whether the loop over them is to fetch all of each next block, while it computes and memory is idle.
    pub fetches_for_others: bool,
}

impl<'w> Blocks<'w> {
    #[inline]
    pub fn new(cell: WorldCell<'w>, tables: &'w [TableId]) -> Self {
        Self { cell, tables, row: 0, limit: usize::MAX, fetches_for_others: false }
    }

    /// The same blocks, with another system's clocks.
    #[inline]
    pub fn seen_from(self, cell: WorldCell<'w>) -> Self {
        Self { cell, ..self }
    }

    /// Skips whatever is left of the table of the last block.
    #[inline]
    pub(super) fn finish_table(&mut self) {
        if self.row > 0 {
            self.advance(self.left_in_table());
        }
    }

    /// There must be a table left.
    #[inline]
    pub(super) fn left_in_table(&self) -> usize {
        self.cell.tables()[self.tables[0]].len() - self.row
    }

    /// Skips so many rows of the first table, or all that it has left. Returns how many that was.
    #[inline]
    pub(super) fn advance(&mut self, rows: usize) -> usize {
        let left = self.left_in_table();
        (self.tables, self.row) = if rows < left { (self.tables, self.row + rows) } else { (&self.tables[1..], 0) };
        self.limit = self.limit.saturating_sub(rows.min(left));
        rows.min(left)
    }
}

impl<'w> Iterator for Blocks<'w> {
    type Item = Block<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Block<'w>> {
        loop {
            let (&id, rest) = self.tables.split_first()?;
            let (table, start) = (&self.cell.tables()[id], self.row);
            let left = table.len() - start;
            let room = (BLOCK_ROWS - start % BLOCK_ROWS).min(self.limit);
            let len = if left <= room {
                (self.tables, self.row) = (rest, 0);
                left
            } else if room > 0 {
                self.row += room;
                room
            } else {
                return None;
            };
            if len > 0 {
                self.limit -= len;
                return Some(Block { id, table, start, len });
            }
        }
    }
}
