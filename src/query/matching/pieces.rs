//! Counts and splits a query's rows, so that threads and fused loops can share them out.

use std::ops::Range;

use super::Blocks;
use crate::storage::{BLOCK_ROWS, TableId};
use crate::tasks::Workers;
use crate::world::WorldCell;

/// The least part of a block that a thread is given. Two such parts share no cache line of a lane, and no word of bits.
pub const MIN_PIECE_ROWS: usize = 64;

/// Rows as a list of pieces: whole blocks, unless they have been [`cut`](Self::cut) smaller.
#[derive(Clone, Copy)]
pub struct Pieces<'w> {
    /// Its limit is exactly the rows of these pieces.
    blocks: Blocks<'w>,
    /// The rows of a piece that does not end its table. It is a power of two.
    step: usize,
    /// The first piece's number among all of the query's, and the number after the last.
    number: usize,
    end: usize,
}

impl<'w> Pieces<'w> {
    pub fn new(cell: WorldCell<'w>, tables: &'w [TableId]) -> Self {
        Self::counted(cell, tables, BLOCK_ROWS)
    }

    fn counted(cell: WorldCell<'w>, tables: &'w [TableId], step: usize) -> Self {
        let mut pieces = Self { blocks: Blocks::new(cell, tables), step, number: 0, end: 0 };
        let lens = tables.iter().map(|&id| cell.tables()[id].len());
        (pieces.end, pieces.blocks.limit) =
            lens.fold((0, 0), |(count, rows), len| (count + pieces.count_in(len), rows + len));
        pieces
    }

    /// The same rows, none of which has been split off, in pieces of at least `rows`.
    ///
    /// A filter that tests rows reads the summaries of a whole block, so it must not be run on less. Threads must not
    /// be given less than [`MIN_PIECE_ROWS`].
    pub fn cut(self, rows: usize) -> Self {
        debug_assert_eq!(self.number, 0);
        let step = rows.clamp(1, BLOCK_ROWS).next_power_of_two();
        if step == self.step { self } else { Self::counted(self.blocks.cell, self.blocks.tables, step) }
    }

    #[inline]
    pub fn blocks(&self) -> Blocks<'w> {
        self.blocks
    }

    pub fn rows(&self) -> usize {
        self.blocks.limit
    }

    pub fn numbers(&self) -> Range<usize> {
        self.number..self.end
    }

    pub fn workers(&self) -> &'w Workers {
        self.blocks.cell.workers()
    }

    pub fn halves(self) -> (Self, Self) {
        let middle = self.number + self.numbers().len() / 2;
        let mut rest = self;
        while rest.number < middle {
            let skipped = rest.blocks.advance((middle - rest.number) * self.step);
            rest.number += self.count_in(skipped);
        }
        let blocks = Blocks { limit: self.rows() - rest.rows(), ..self.blocks };
        (Self { blocks, end: middle, ..self }, rest)
    }

    /// The step is a power of two, which the compiler cannot see.
    #[inline]
    fn count_in(&self, rows: usize) -> usize {
        (rows + self.step - 1) >> self.step.trailing_zeros()
    }
}

/// One of some [`Pieces`].
pub struct Piece<'w> {
    pub number: usize,
    pub table: TableId,
    pub blocks: Blocks<'w>,
}

impl<'w> Iterator for Pieces<'w> {
    type Item = Piece<'w>;

    #[inline]
    fn next(&mut self) -> Option<Piece<'w>> {
        while self.number < self.end {
            let mut blocks = self.blocks;
            blocks.limit = self.blocks.advance(self.step);
            if blocks.limit > 0 {
                self.number += 1;
                return Some(Piece { number: self.number - 1, table: blocks.tables[0], blocks });
            }
        }
        None
    }
}
