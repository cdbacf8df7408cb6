//! The rows of a block that pass a query with a sparse component, as bits.

use super::spans::Span;
use super::state::ResolvedTable;
use crate::query::terms::{QueryData, QueryFilter, Resolve};
use crate::storage::{BLOCK_ROWS, BlockBits, Tick, WORD_ROWS};

impl<D: QueryData, F: QueryFilter> Span<'_, D, F> {
    /// The first row of the block that this is in. A parallel loop may have only a piece of that.
    #[inline(always)]
    pub(super) fn block_start(self) -> usize {
        self.start / BLOCK_ROWS * BLOCK_ROWS
    }

    /// A bit for each of the 64 rows from `row` on that passes a query which does not look for changes. Those past
    /// the table's end mean nothing.
    #[inline(always)]
    pub(super) fn passing(self, row: usize) -> u64 {
        D::Ids::rows_with(&self.resolved.data, self.table, row) & self.test(Tick::NEVER).word(row)
    }

    /// The same for all the rows of this span, which must start at a multiple of 64. Returns whether any passes.
    #[inline(always)]
    pub(super) fn pick(self, words: &mut BlockBits) -> bool {
        let block = self.start / BLOCK_ROWS;
        *words = F::block_mask(&self.resolved.filter, self.table, block);
        D::Ids::narrow(&self.resolved.data, self.table, block, words);
        if self.len < BLOCK_ROWS {
            keep_only(words, self.start % BLOCK_ROWS, self.len);
        }
        words.iter().fold(0, |any, bits| any | bits) != 0
    }
}

/// Clears all but `len` bits from `first` on, which is a multiple of 64.
#[inline]
fn keep_only(words: &mut BlockBits, first: usize, len: usize) {
    for (word, bits) in words.iter_mut().enumerate() {
        let left = (word * WORD_ROWS).checked_sub(first).map_or(0, |passed| len.saturating_sub(passed));
        *bits &= !u64::MAX.unbounded_shl(left as u32);
    }
}

/// The rows that pass in one block, or in a piece of one. Whether they have their ancestors is not known.
///
/// The bits are borrowed, so that they are not copied about.
pub struct PickedBlock<'a, 'w, D: QueryData, F: QueryFilter> {
    pub(super) block: Span<'w, D, F>,
    pub(super) words: &'a BlockBits,
}

impl<D: QueryData, F: QueryFilter> PickedBlock<'_, '_, D, F> {
    /// Whether it is faster to take the rows as runs than one by one. One whole word is taken as the sign of that.
    #[inline(always)]
    pub fn has_long_runs(&self) -> bool {
        let Span { table, resolved, .. } = self.block;
        let mut found = D::Ids::REACHES;
        for (word, &bits) in self.words.iter().enumerate() {
            found |= bits & !D::Ids::breaks(&resolved.data, table, self.block.block_start() + word * WORD_ROWS) == !0;
        }
        found
    }

    /// A bit for each word that has a row.
    #[inline(always)]
    pub(super) fn occupied(&self) -> u64 {
        self.words.iter().enumerate().fold(0, |occupied, (word, &bits)| occupied | u64::from(bits != 0) << word)
    }

    #[inline(always)]
    pub fn resolved(&self) -> ResolvedTable<D::Ids, F::Ids> {
        *self.block.resolved
    }

    /// The rows of one of the block's words.
    ///
    /// # Safety
    /// `resolved` must come from [`resolved`](Self::resolved), and the data must need no ancestor. A loop can keep that
    /// copy in registers, whatever it writes.
    #[inline(always)]
    pub unsafe fn word<'b>(&'b self, word: usize, resolved: &'b ResolvedTable<D::Ids, F::Ids>) -> PickedWord<'b, D, F> {
        let Span { table, ancestry, .. } = self.block;
        let first = Span { table, resolved, ancestry, start: self.block.block_start() + word * WORD_ROWS, len: 1 };
        PickedWord { first, rows: self.words[word] }
    }
}

/// Some rows that pass, among 64 neighbours. It yields each as a span of its own.
pub struct PickedWord<'w, D: QueryData, F: QueryFilter> {
    /// The row that the bits count from, which need not pass.
    pub(super) first: Span<'w, D, F>,
    pub(super) rows: u64,
}

impl<D: QueryData, F: QueryFilter> PickedWord<'_, D, F> {
    #[inline(always)]
    pub fn count_left(&self) -> usize {
        self.rows.count_ones() as usize
    }
}

impl<'w, D: QueryData, F: QueryFilter> Iterator for PickedWord<'w, D, F> {
    type Item = Span<'w, D, F>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rows == 0 {
            return None;
        }
        // Written so that the compiler sees the block stay the same, and works out once where its stamps are.
        let in_block = (self.first.start + self.rows.trailing_zeros() as usize) % BLOCK_ROWS;
        let start = self.first.block_start() | in_block;
        self.rows &= self.rows - 1;
        Some(Span { start, len: 1, ..self.first })
    }
}
