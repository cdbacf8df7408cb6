//! Cuts a query's tables into the runs of rows that every kind of iteration works on.

use std::ops::Range;

use crate::query::terms::{QueryData, QueryFilter, RowTest};
use crate::storage::{BLOCK_ROWS, GROUP_ROWS, Now, Table, TableId};
use crate::tasks::Workers;
use crate::world::WorldCell;

/// Neighbouring rows within one block. It is never empty.
#[derive(Clone, Copy)]
pub struct Span<'w> {
    pub table: &'w Table,
    pub start: usize,
    pub len: usize,
}

impl<'w> Span<'w> {
    /// # Safety
    /// As for [`QueryData::fetch`], and `D` must match the table.
    #[inline(always)]
    pub unsafe fn fetch<D: QueryData>(self, ids: D::Ids, now: Now) -> D::Fetch<'w> {
        // SAFETY: the caller's promise.
        unsafe { D::fetch(ids, self.table, self.start, now).unwrap_unchecked() }
    }
}

/// The blocks of some tables, in order, or a stretch of them.
#[derive(Clone, Copy)]
pub struct Blocks<'w> {
    cell: WorldCell<'w>,
    tables: &'w [TableId],
    /// Where the next block starts in the first of `tables`.
    row: usize,
    /// The next block's place among all of the query's, and the place to stop at.
    place: usize,
    end: usize,
    /// Whether the loop over them is to fetch all of each next block, while it computes and memory is idle.
    pub fetches_for_others: bool,
}

impl<'w> Blocks<'w> {
    #[inline]
    pub fn new(cell: WorldCell<'w>, tables: &'w [TableId]) -> Self {
        Self { cell, tables, row: 0, place: 0, end: usize::MAX, fetches_for_others: false }
    }

    /// Counts the blocks, which `places` and `halves` need, and the rows.
    pub fn counted(mut self) -> (Self, usize) {
        let lens = self.tables.iter().map(|&id| self.cell.tables()[id].len());
        let (blocks, rows) = lens.fold((0, 0), |(blocks, rows), len| (blocks + len.div_ceil(BLOCK_ROWS), rows + len));
        self.end = blocks;
        (self, rows)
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
        let row = self.next()?.start;
        Some((self.tables[0], Self { row, place: self.place - 1, end: self.place, ..*self }))
    }

    /// Splits after `count` blocks.
    fn split_at(self, count: usize) -> (Self, Self) {
        let middle = self.place + count;
        let mut rest = self;
        while rest.place < middle {
            let left_in_table = rest.left_in_table();
            if left_in_table > middle - rest.place {
                rest.row += (middle - rest.place) * BLOCK_ROWS;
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

    fn left_in_table(&self) -> usize {
        self.cell.tables()[self.tables[0]].len().saturating_sub(self.row).div_ceil(BLOCK_ROWS)
    }

    fn skip_table(&mut self) {
        self.place += self.left_in_table();
        (self.tables, self.row) = (&self.tables[1..], 0);
    }
}

impl<'w> Iterator for Blocks<'w> {
    type Item = Span<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Span<'w>> {
        while self.place < self.end {
            let (&id, rest) = self.tables.split_first()?;
            let (table, start) = (&self.cell.tables()[id], self.row);
            if start < table.len() {
                self.row += BLOCK_ROWS;
                self.place += 1;
                return Some(Span { table, start, len: BLOCK_ROWS.min(table.len() - start) });
            }
            (self.tables, self.row) = (rest, 0);
        }
        None
    }
}

/// The runs of rows that pass a filter.
pub struct Spans<'w, F: QueryFilter> {
    blocks: Blocks<'w>,
    test: RowTest<F>,
    block: Option<Span<'w>>,
    /// The groups of `block` that are still to be tested.
    groups: u64,
    /// The rows that have passed and are still to be given out, counted from `first_row`.
    rows: u64,
    first_row: usize,
    /// The block after `block` that may have rows that pass, with its groups. Their ticks are on their way from memory.
    upcoming: Option<(Span<'w>, u64)>,
}

impl<'w, F: QueryFilter> Spans<'w, F> {
    /// # Safety
    /// The caller must hold the rights that the filter declared. Rows may be lent out only once
    /// they have come out of this iterator.
    #[inline(always)]
    pub unsafe fn new(blocks: Blocks<'w>, ids: F::Ids) -> Self {
        let test = RowTest { ids, since: blocks.cell.since() };
        Self { blocks, test, block: None, groups: 0, rows: 0, first_row: 0, upcoming: None }
    }

    #[inline(always)]
    pub fn tables_left(&self) -> usize {
        self.blocks.tables.len()
    }

    #[inline(always)]
    pub fn fetches_for_others(&self) -> bool {
        self.blocks.fetches_for_others
    }

    /// Those after the table of the last span. There must be so many.
    #[inline(always)]
    pub fn tables_ahead<const N: usize>(&self) -> [&'w Table; N] {
        std::array::from_fn(|ahead| &self.blocks.cell.tables()[self.blocks.tables[1 + ahead]])
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<Span<'w>> {
        while self.rows == 0 {
            while self.groups == 0 {
                self.enter_next_block()?;
            }
            self.test_next_group(self.block?);
        }
        let block = self.block?;
        let mut run = Span { table: block.table, start: self.first_row + self.rows.trailing_zeros() as usize, len: 0 };
        // A run goes on into the next group, so that a changed cluster is one long loop.
        while self.first_row + self.rows.trailing_zeros() as usize == run.start + run.len && self.rows != 0 {
            let lowest = self.rows.trailing_zeros();
            let len = (self.rows >> lowest).trailing_ones();
            run.len += len as usize;
            self.rows &= u64::MAX << (lowest + len);
            if (lowest + len) as usize == GROUP_ROWS && self.groups != 0 {
                self.test_next_group(block);
            }
        }
        Some(run)
    }

    #[inline(always)]
    fn enter_next_block(&mut self) -> Option<()> {
        let found = self.find_block();
        match std::mem::replace(&mut self.upcoming, found) {
            Some((block, groups)) => (self.block, self.groups) = (Some(block), groups),
            None => _ = found?,
        }
        Some(())
    }

    #[inline(always)]
    fn find_block(&mut self) -> Option<(Span<'w>, u64)> {
        loop {
            let block = self.blocks.next()?;
            // SAFETY: as promised to `new`, and none of the block has come out yet.
            let groups = unsafe { self.test.groups(block.table, block.start / BLOCK_ROWS) };
            if groups != 0 {
                return Some((block, groups & u64::MAX >> (64 - block.len.div_ceil(GROUP_ROWS))));
            }
            if block.start == 0 && !self.test.may_pass_any(block.table) {
                self.blocks.skip_table();
            }
        }
    }

    #[inline(always)]
    fn test_next_group(&mut self, block: Span<'w>) {
        self.first_row = block.start + self.groups.trailing_zeros() as usize * GROUP_ROWS;
        self.groups &= self.groups - 1;
        let rows = self.first_row..(self.first_row + GROUP_ROWS).min(block.start + block.len);
        // SAFETY: as promised to `new`, and these rows have not come out yet.
        self.rows = unsafe { self.test.rows(block.table, rows) };
    }
}

impl<'w, F: QueryFilter> Iterator for Spans<'w, F> {
    type Item = Span<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Span<'w>> {
        let span = if F::PER_ROW { self.next_run() } else { self.blocks.next() }?;
        self.blocks.cell.count_rows(span.len);
        Some(span)
    }
}
