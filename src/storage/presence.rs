//! Which rows of a table have a sparse component.

use std::ops::Range;

use super::BLOCK_ROWS;

/// Rows in a word of bits.
pub const WORD_ROWS: usize = 64;

pub const BLOCK_WORDS: usize = BLOCK_ROWS / WORD_ROWS;

/// A bit for each row of a block.
pub type BlockBits = [u64; BLOCK_WORDS];

/// A bit for each row of a table's capacity. They come in whole blocks, so that a query tests a block with one check.
#[derive(Default)]
pub(super) struct Presence(Vec<BlockBits>);

impl Presence {
    /// Has no row.
    pub const NONE: &Self = &Self(Vec::new());

    pub fn set_capacity(&mut self, rows: usize) {
        self.0.resize(rows.div_ceil(BLOCK_ROWS), BlockBits::default());
        self.0.shrink_to_fit();
    }

    /// The bits from `row` to the next multiple of 64.
    #[inline(always)]
    pub fn starting_at(&self, row: usize) -> u64 {
        let block = self.0.get(row / BLOCK_ROWS).unwrap_or(&[0; _]);
        block[row % BLOCK_ROWS / WORD_ROWS] >> (row % WORD_ROWS)
    }

    #[inline(always)]
    pub fn block(&self, block: usize) -> Option<&BlockBits> {
        self.0.get(block)
    }

    #[inline(always)]
    pub fn get(&self, row: usize) -> bool {
        self.starting_at(row) & 1 != 0
    }

    /// Returns what the bit was.
    #[inline(always)]
    pub fn replace(&mut self, row: usize, bit: bool) -> bool {
        let (word, mask) = (&mut self.0[row / BLOCK_ROWS][row % BLOCK_ROWS / WORD_ROWS], 1 << (row % WORD_ROWS));
        let old = *word;
        *word = if bit { old | mask } else { old & !mask };
        old & mask != 0
    }

    pub fn any(&self) -> bool {
        self.0.iter().any(|block| *block != BlockBits::default())
    }

    /// Those of `rows` whose bit is set.
    pub fn among(&self, rows: Range<usize>) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(self.first_among(rows.clone()), move |row| self.first_among(row + 1..rows.end))
    }

    pub fn first_among(&self, Range { start: mut row, end }: Range<usize>) -> Option<usize> {
        while row < end && self.starting_at(row) == 0 {
            row = (row + 1).next_multiple_of(WORD_ROWS);
        }
        Some(row + self.starting_at(row).trailing_zeros() as usize).filter(|&row| row < end)
    }

    pub fn clear(&mut self, Range { start: mut row, end }: Range<usize>) {
        while row < end {
            let count = (WORD_ROWS - row % WORD_ROWS).min(end - row);
            self.0.as_flattened_mut()[row / WORD_ROWS] &= !(u64::MAX >> (WORD_ROWS - count) << (row % WORD_ROWS));
            row += count;
        }
    }

    /// Copies the blocks that `rows` lie in.
    pub fn copy_blocks(&mut self, source: &Self, rows: Range<usize>) {
        let blocks = rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS);
        self.0[blocks.clone()].copy_from_slice(&source.0[blocks]);
    }

    /// Swaps the blocks that the first `len` rows lie in.
    pub fn swap_blocks(&mut self, other: &mut Self, len: usize) {
        let blocks = ..len.div_ceil(BLOCK_ROWS);
        self.0[blocks].swap_with_slice(&mut other.0[blocks]);
    }

    /// Makes bit `i` what bit `order[i]` was. `scratch` is left with the old bits.
    pub fn reorder(&mut self, order: &[u32], first: usize, scratch: &mut Self) {
        scratch.0.clone_from(&self.0);
        (first..order.len()).for_each(|row| _ = self.replace(row, scratch.get(order[row] as usize)));
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }
}
