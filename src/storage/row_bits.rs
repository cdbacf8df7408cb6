use std::ops::Range;

/// A bit for each row of a table. It takes no memory until one is set, and those past the last row are clear.
#[derive(Default)]
pub struct RowBits(Vec<u64>);

impl RowBits {
    /// The bits from `row` to the next multiple of 64.
    #[inline]
    pub fn starting_at(&self, row: usize) -> u64 {
        self.0.get(row / 64).map_or(0, |word| word >> (row % 64))
    }

    /// The bits of a table of `len` rows, 64 to a word.
    pub fn words_mut(&mut self, len: usize) -> &mut [u64] {
        self.0.resize(len.div_ceil(64), 0);
        &mut self.0
    }

    #[inline]
    pub fn get(&self, row: usize) -> bool {
        self.starting_at(row) & 1 != 0
    }

    pub fn set(&mut self, row: usize, bit: bool) {
        if self.get(row) != bit {
            self.words_mut((row + 1).max(self.0.len() * 64))[row / 64] ^= 1 << (row % 64);
        }
    }

    #[inline(never)]
    pub(super) fn swap_remove(&mut self, row: usize, last: usize) {
        self.set(row, self.get(last));
        self.set(last, false);
    }

    /// Copies the bits of `rows` to those of `target` from `first_row` on.
    #[inline(never)]
    pub(super) fn copy_rows(&self, rows: Range<usize>, target: &mut Self, first_row: usize) {
        (first_row..).zip(rows).for_each(|(to, from)| target.set(to, self.get(from)));
    }

    /// Makes bit `i` what bit `order[i]` was. `scratch` is left with the old bits.
    pub(super) fn reorder(&mut self, order: &[u32], scratch: &mut Self) {
        scratch.0.clone_from(&self.0);
        order.iter().enumerate().for_each(|(to, &from)| self.set(to, scratch.get(from as usize)));
    }

    pub(super) fn truncate(&mut self, len: usize) {
        self.0.truncate(len.div_ceil(64));
        if let Some(last) = self.0.get_mut(len / 64) {
            *last &= (1 << (len % 64)) - 1;
        }
    }
}
