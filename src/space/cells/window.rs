//! A small square of places, which is read a row at a time and with no branch on what it holds.

use super::lattice::LANES;

#[derive(Clone, Copy)]
pub struct Window {
    /// The place at its top left.
    pub corner: usize,
    /// Less than [`LANES`].
    pub side: usize,
    pub stride: usize,
}

impl Window {
    /// How many of its places pass a test. For items of one byte, a row is one vector comparison.
    #[inline(always)]
    pub fn count<T>(self, places: &[T], test: impl Fn(&T) -> bool) -> usize {
        // With a known number of rows LLVM would unroll this loop too early, and then fail to vectorise it.
        let (mut columns, mut start, places) = ([0_u8; LANES], 0, self.span(places));
        while let Some(row) = places.get(start..start + LANES) {
            for x in 0..LANES {
                columns[x] += u8::from(test(&row[x]));
            }
            start += self.stride;
        }
        // Each byte of this product is the sum of the columns up to it.
        let sums = u64::from_le_bytes(columns).wrapping_mul(u64::MAX / 0xFF);
        usize::from((sums >> (8 * (self.side - 1))) as u8)
    }

    /// A bit for each of its places that passes a test, with a byte for each row.
    #[inline(always)]
    pub fn bits<T>(self, places: &[T], test: impl Fn(&T) -> bool) -> u64 {
        let mut bits = 0;
        if self.side == 3 {
            // The usual radius. For items of one byte a row is one load, and the product gathers its bits.
            for (y, row) in (Self { side: 3, ..self }).rows(places).enumerate() {
                let bytes = u32::from_le_bytes([0, 1, 2, 3].map(|x| u8::from(test(&row[x]))));
                bits |= u64::from(bytes.wrapping_mul(0x0102_0408) >> 24 & 0b111) << (LANES * y);
            }
        } else {
            for (y, row) in self.rows(places).enumerate() {
                for (x, item) in row[..self.side].iter().enumerate() {
                    bits |= u64::from(test(item)) << (LANES * y + x);
                }
            }
        }
        bits
    }

    /// The place that one of those bits stands for.
    #[inline]
    pub fn place(self, bit: u32) -> usize {
        self.corner + bit as usize / LANES * self.stride + bit as usize % LANES
    }

    /// Each row, with what follows it to make [`LANES`].
    #[inline(always)]
    fn rows<T>(self, places: &[T]) -> impl Iterator<Item = &[T]> {
        let places = self.span(places);
        (0..self.side).map(move |y| &places[y * self.stride..y * self.stride + LANES])
    }

    /// From the start of its first row to the end of its last.
    #[inline(always)]
    fn span<T>(self, places: &[T]) -> &[T] {
        &places[self.corner..self.corner + (self.side - 1) * self.stride + LANES]
    }
}
