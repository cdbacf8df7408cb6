//! Sorts the quads of all chunks by depth.

use super::chunk::Chunk;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// Fewer than this are compared faster than the counts of a digit can be summed.
const FEWEST_FOR_RADIX: usize = 512;

/// Names a quad.
#[derive(Clone, Copy, Default)]
pub struct Place {
    depth: u64,
    pub chunk: u32,
    pub quad: u32,
}

/// The memory that sorting keeps from frame to frame.
#[derive(Default)]
pub struct DepthOrder {
    places: Vec<Place>,
    spare: Vec<Place>,
}

impl DepthOrder {
    /// The quads from the bottom up. The result depends on the order of neither chunks nor rows.
    pub fn sort(&mut self, chunks: &[&Chunk]) -> &[Place] {
        self.places.clear();
        let (mut any, mut all) = (0, u64::MAX);
        for (chunk, Chunk { depths, .. }) in (0..).zip(chunks) {
            self.places.extend(depths.iter().enumerate().map(|(quad, &depth)| Place {
                depth,
                chunk,
                quad: quad as u32,
            }));
            depths.iter().for_each(|depth| (any, all) = (any | depth, all & depth));
        }

        if self.places.len() < FEWEST_FOR_RADIX {
            self.places.sort_unstable_by_key(|place| place.depth);
        } else {
            // Most bits of z are the same in every quad, and take no pass.
            let mut unsorted = any ^ all;
            while unsorted != 0 {
                let shift = unsorted.trailing_zeros();
                self.sort_by_digit(shift);
                unsorted &= !((DIGITS as u64 - 1) << shift);
            }
        }

        for equals in self.places.chunk_by_mut(|a, b| a.depth == b.depth).filter(|equals| equals.len() > 1) {
            equals.sort_unstable_by_key(|place| (chunks[place.chunk as usize].ties[place.quad as usize], place.quad));
        }
        &self.places
    }

    /// One stable pass of a radix sort.
    fn sort_by_digit(&mut self, shift: u32) {
        let digit = |place: &Place| (place.depth >> shift) as usize % DIGITS;
        let mut next = [0_u32; DIGITS];
        self.places.iter().for_each(|place| next[digit(place)] += 1);
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));

        self.spare.resize(self.places.len(), Place::default());
        let sorted = &mut self.spare[..];
        for place in &self.places {
            let next = &mut next[digit(place)];
            sorted[*next as usize] = *place;
            *next += 1;
        }
        std::mem::swap(&mut self.places, &mut self.spare);
    }
}
