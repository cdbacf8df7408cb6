//! Cuts a query's blocks into the runs of rows that pass its filter, which every kind of iteration works on.

use super::blocks::{Block, Blocks};
use super::buffers::SpareBuffers;
use super::picked::{PickedBlock, PickedWord};
use super::state::{ResolvedTable, StateOf};
use crate::query::terms::{ColumnsOf, QueryData, QueryFilter, Resolve, RowTest};
use crate::storage::{BLOCK_ROWS, BLOCK_WORDS, BlockBits, GROUP_ROWS, Now, Table, Tick, WORD_ROWS};
use crate::world::Ancestry;

/// Neighbouring rows within one block of a table that a query matches. They are in use, and there is at least one.
///
/// They have the sparse components and ancestors that the data needs, and agree on those that it can do without.
// In this order a `QueryError` overlays `start`. Otherwise a loop of lookups keeps the last row in a register.
#[repr(C)]
pub struct Span<'w, D: QueryData, F: QueryFilter> {
    pub table: &'w Table,
    /// Of `table`, whose lanes cannot move during `'w`.
    pub resolved: &'w ResolvedTable<D::Ids, F::Ids>,
    pub start: usize,
    pub len: usize,
    /// Of the table's world. Nothing writes what `D` reads anywhere during `'w`.
    pub ancestry: Ancestry<'w>,
}

copy_without_bounds!(Span<'_, D, F> where D: QueryData, F: QueryFilter);

impl<'w, D: QueryData, F: QueryFilter> Span<'w, D, F> {
    /// All the rows of a block.
    ///
    /// # Safety
    /// - `state` must be up to date with the block's world, and match its table.
    /// - `ancestry` must be of that world, and nothing may write during `'w` what `D` reads anywhere.
    /// - If `D` names a sparse component or reads an ancestor, the result is no true span, and must not be fetched.
    #[inline(always)]
    pub unsafe fn of_block(
        Block { id, table, start, len }: Block<'w>,
        state: &'w StateOf<D, F>,
        ancestry: Ancestry<'w>,
    ) -> Self {
        // SAFETY: a table that the state matches existed at its last update, and was resolved.
        Self { table, resolved: unsafe { state.by_table(id).unwrap_unchecked() }, start, len, ancestry }
    }

    /// Keeps the first `len` rows, and returns the others.
    ///
    /// # Panics
    /// If either part would be empty.
    #[inline(always)]
    pub fn split_off(&mut self, len: usize) -> Self {
        assert!(0 < len && len < self.len);
        let rest = Self { start: self.start + len, len: self.len - len, ..*self };
        self.len = len;
        rest
    }

    /// A fetch that covers the span.
    ///
    /// # Safety
    /// The caller must have the right to write what `D` writes, and no tick of that may be later than `now`.
    #[inline(always)]
    pub unsafe fn fetch(self, now: Now) -> D::Fetch<'w> {
        // SAFETY: a span's columns are current and its first row is in use. They may be written at `now`.
        unsafe { D::fetch(&self.resolved.data, self.table, self.start, now, self.ancestry) }
    }

    /// A fetch that covers the span, and writes nothing.
    #[inline(always)]
    pub fn fetch_read_only(self) -> <D::ReadOnly as QueryData>::Fetch<'w> {
        // SAFETY: a span's columns are current and its first row is in use. Nothing is written, so any time will do.
        unsafe { D::ReadOnly::fetch(&self.resolved.data, self.table, self.start, Now::default(), self.ancestry) }
    }

    #[inline(always)]
    pub fn test(self, since: Tick) -> RowTest<'w, F> {
        RowTest { columns: &self.resolved.filter, table: self.table, since }
    }
}

/// The runs of rows that pass a filter. No row comes twice.
pub struct Spans<'w, D: QueryData, F: QueryFilter> {
    blocks: Blocks<'w>,
    state: &'w StateOf<D, F>,
    block: Option<Span<'w, D, F>>,
    /// The groups of `block` that are still to be tested.
    groups: u64,
    /// The rows that have passed and are still to be given out, counted from `first_row`.
    rows: u64,
    first_row: usize,
    /// The block after `block` that may have rows that pass, with its groups. Their ticks are being prefetched.
    upcoming: Option<(Span<'w, D, F>, u64)>,
}

impl<'w, D: QueryData, F: QueryFilter> Spans<'w, D, F> {
    /// Whether the query names a sparse component.
    pub const SPARSE: bool = D::FOOTPRINT.sparse || F::SPARSE;

    /// Whether a row of a matching table may lack something that the query needs: a sparse component, or an ancestor
    /// along a relation that may be sparse. Another query of its system may then be using that row.
    pub const MATCHES_BY_ROW: bool = Self::SPARSE || D::Ids::REACHES;

    /// Whether a span can be less than a block.
    pub const PER_ROW: bool = F::PER_ROW || Self::MATCHES_BY_ROW;

    /// Whether there are only bits to test, so that a group is a word of them.
    pub const BY_WORD: bool = Self::SPARSE && !F::WATCHES;

    const GROUP_ROWS: usize = if Self::BY_WORD { WORD_ROWS } else { GROUP_ROWS };

    /// # Safety
    /// - `state` must be up to date with the world of `blocks`, and match the table of each block.
    /// - Nothing may write a component whose ticks `F` reads, in a row that has not yet come out of this iterator.
    /// - Nothing may write during `'w` what `D` reads anywhere.
    #[inline(always)]
    pub unsafe fn new(blocks: Blocks<'w>, state: &'w StateOf<D, F>) -> Self {
        Self { blocks, state, block: None, groups: 0, rows: 0, first_row: 0, upcoming: None }
    }

    /// If a device may have newer values, the spans seem to run out wherever the fetched rows do, which is at once.
    #[inline(always)]
    pub fn hold_back_unfetched(&mut self) {
        if self.state.matches.yields_resident() {
            self.blocks.limit = 0;
        }
    }

    /// Once they have run out, fetches and lets out some more of those that are held back. Returns whether there were any.
    ///
    /// # Safety
    /// Nothing may be writing what the query reads, in a row that has not yet come out.
    #[inline(always)]
    pub unsafe fn fetch_more(&mut self) -> bool {
        #[cfg(feature = "kernels")]
        if !self.blocks.tables.is_empty() {
            // SAFETY: the blocks are the state's, which is up to date. None has come out, so they have no writer.
            self.blocks.limit = unsafe { super::fetching::fetch_stretch::<D, F>(self.state, self.blocks) };
            return true;
        }
        false
    }

    /// How many rows are left, with any that are held back. It fetches nothing.
    #[inline]
    pub fn count_rows_left(mut self) -> usize {
        self.blocks.limit = usize::MAX;
        if const { Self::SPARSE } {
            return std::iter::from_fn(|| self.next_word()).map(|rows| rows.count_left()).sum();
        }
        self.map(|span| span.len).sum()
    }

    pub fn spare_buffers(&self) -> &'w SpareBuffers {
        &self.state.spare_buffers
    }

    #[inline(always)]
    pub fn tables_left(&self) -> usize {
        self.blocks.tables.len()
    }

    #[inline(always)]
    pub fn fetches_for_others(&self) -> bool {
        self.blocks.fetches_for_others
    }

    /// The next tables that have blocks left, or are empty. There must be so many.
    #[inline(always)]
    pub fn tables_ahead<const N: usize>(&self) -> [&'w Table; N] {
        std::array::from_fn(|ahead| &self.blocks.cell.tables()[self.blocks.tables[ahead]])
    }

    /// The columns of the first of [`tables_ahead`](Self::tables_ahead). In a fused loop it may not match.
    #[inline(always)]
    pub fn columns_ahead(&self) -> Option<&'w ColumnsOf<D::Ids>> {
        // SAFETY: the state is up to date with the world that this table is of.
        unsafe { self.state.by_table(self.blocks.tables[0]) }.map(|resolved| &resolved.data)
    }

    #[inline(always)]
    fn next_block(&mut self) -> Option<Span<'w, D, F>> {
        // SAFETY: `new` takes only blocks that the state is up to date with and matches.
        Some(unsafe { Span::of_block(self.blocks.next()?, self.state, self.blocks.cell.ancestry()) })
    }

    /// The next group that has rows which pass. It is for a query that is [`PER_ROW`](Self::PER_ROW).
    #[inline(always)]
    pub fn next_word(&mut self) -> Option<PickedWord<'w, D, F>> {
        self.find_rows()?;
        let rows = std::mem::take(&mut self.rows);
        self.blocks.cell.count_rows(rows.count_ones() as usize);
        Some(PickedWord { first: Span { start: self.first_row, ..self.block? }, rows })
    }

    /// The next block that may have rows which pass, for a query that goes [`BY_WORD`](Self::BY_WORD).
    #[inline(always)]
    pub fn next_picked<'a>(&mut self, words: &'a mut BlockBits) -> Option<PickedBlock<'a, 'w, D, F>> {
        loop {
            let block = self.next_block()?;
            if !D::Ids::may_have_rows(&block.resolved.data) || !block.test(Tick::NEVER).may_pass_any() {
                self.blocks.finish_table();
            } else if block.pick(words) {
                return Some(PickedBlock { block, words });
            }
        }
    }

    /// Counts the rows of a block that are taken from it directly.
    #[inline(always)]
    pub fn count_rows(&self, picked: &PickedBlock<'_, 'w, D, F>) {
        self.blocks.cell.count_rows_with(|| picked.words.iter().map(|bits| bits.count_ones() as usize).sum());
    }

    /// Takes back the block that [`next_picked`](Self::next_picked) has just given, to cut it into runs.
    #[inline(always)]
    pub fn enter(&mut self, picked: PickedBlock<'_, 'w, D, F>) {
        (self.block, self.groups) = (Some(picked.block), picked.occupied());
    }

    /// The next run, unless it is in another block.
    #[inline(always)]
    pub fn next_in_block(&mut self) -> Option<Span<'w, D, F>> {
        while self.rows == 0 {
            if self.groups == 0 {
                return None;
            }
            self.test_next_group(self.block?);
        }
        let run = self.take_run()?;
        self.blocks.cell.count_rows(run.len);
        Some(run)
    }

    #[inline(always)]
    fn find_rows(&mut self) -> Option<()> {
        while self.rows == 0 {
            while self.groups == 0 {
                self.enter_next_block()?;
            }
            self.test_next_group(self.block?);
        }
        Some(())
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<Span<'w, D, F>> {
        self.find_rows()?;
        self.take_run()
    }

    /// Some rows must have passed.
    #[inline(always)]
    fn take_run(&mut self) -> Option<Span<'w, D, F>> {
        let block = self.block?;
        let mut run = Span { start: self.first_row + self.rows.trailing_zeros() as usize, len: 0, ..block };
        // A run goes on into the next group, so that a changed cluster is one long loop.
        while self.first_row + self.rows.trailing_zeros() as usize == run.start + run.len && self.rows != 0 {
            let lowest = self.rows.trailing_zeros();
            let mut len = (self.rows >> lowest).trailing_ones();
            if const { D::FOOTPRINT.sparse } {
                let breaks = D::Ids::breaks(&block.resolved.data, block.table, self.first_row) >> lowest;
                if run.len > 0 && breaks & 1 != 0 {
                    break;
                }
                len = len.min((breaks >> 1).trailing_zeros() + 1);
            }
            run.len += len as usize;
            self.rows &= if Self::BY_WORD { u64::MAX.unbounded_shl(lowest + len) } else { u64::MAX << (lowest + len) };
            if (lowest + len) as usize == Self::GROUP_ROWS && self.groups != 0 {
                self.test_next_group(block);
            }
        }
        Some(run)
    }

    #[inline(always)]
    fn enter_next_block(&mut self) -> Option<()> {
        if Self::BY_WORD {
            let mut words = BlockBits::default();
            let picked = self.next_picked(&mut words)?;
            self.enter(picked);
            return Some(());
        }
        let found = self.find_block();
        match std::mem::replace(&mut self.upcoming, found) {
            Some((block, groups)) => (self.block, self.groups) = (Some(block), groups),
            None => _ = found?,
        }
        Some(())
    }

    #[inline(always)]
    fn find_block(&mut self) -> Option<(Span<'w, D, F>, u64)> {
        loop {
            let block = self.next_block()?;
            let test = block.test(self.blocks.cell.since());
            // SAFETY: none of the block has come out yet, so its ticks have no writer.
            let groups = unsafe { test.groups(block.start / BLOCK_ROWS) };
            if groups != 0 {
                return Some((block, groups & u64::MAX >> (64 - block.len.div_ceil(GROUP_ROWS))));
            }
            if block.start == 0 && !test.may_pass_any() {
                self.blocks.finish_table();
            }
        }
    }

    #[inline(always)]
    fn test_next_group(&mut self, block: Span<'w, D, F>) {
        if Self::BY_WORD {
            let word = self.groups.trailing_zeros() as usize % BLOCK_WORDS;
            self.first_row = block.block_start() + word * WORD_ROWS;
            self.groups &= self.groups - 1;
            let past_end = (self.first_row + WORD_ROWS).saturating_sub(block.start + block.len);
            self.rows = block.passing(self.first_row) & u64::MAX >> past_end;
            return self.drop_unreached(block);
        }
        self.first_row = block.start + self.groups.trailing_zeros() as usize * GROUP_ROWS;
        self.groups &= self.groups - 1;
        let rows = self.first_row..(self.first_row + GROUP_ROWS).min(block.start + block.len);
        // SAFETY: these rows have not come out yet, so their ticks have no writer.
        self.rows = unsafe { block.test(self.blocks.cell.since()).rows(rows) };
        if const { D::FOOTPRINT.sparse } {
            self.rows &= D::Ids::rows_with(&block.resolved.data, block.table, self.first_row);
        }
        self.drop_unreached(block);
    }

    /// Of the rows that have passed, keeps those that have the ancestors which the data needs.
    #[inline(always)]
    fn drop_unreached(&mut self, block: Span<'w, D, F>) {
        if const { D::Ids::REACHES } {
            let (columns, first) = (&block.resolved.data, self.first_row);
            // SAFETY: a span's columns are current, and what it reads anywhere has no writer. The rows are among its own.
            self.rows = unsafe { D::Ids::reached(columns, block.table, first, self.rows, block.ancestry) };
        }
    }
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for Spans<'w, D, F> {
    type Item = Span<'w, D, F>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let span = if Self::PER_ROW { self.next_run() } else { self.next_block() }?;
        self.blocks.cell.count_rows(span.len);
        Some(span)
    }
}
