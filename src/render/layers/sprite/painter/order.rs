//! Sorts the quads of all chunks by depth.
//!
//! The depths are cut into a band for each thread, which picks out the quads that are in it and sorts them.

use std::ops::RangeInclusive;

use super::chunk::Chunk;
use super::{QUADS_WORTH_SHARING, share};
use crate::world::World;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;

/// Fewer than this are compared faster than the counts of a digit can be summed.
const FEWEST_FOR_RADIX: usize = 512;

/// Each band reads every depth, so more would save nothing.
const MAX_BANDS: usize = 16;
const SAMPLES_FOR_A_BAND: usize = 32;

/// Names a quad.
#[derive(Clone, Copy, Default)]
pub struct Place {
    depth: u64,
    pub chunk: u32,
    pub quad: u32,
}

#[derive(Default)]
pub struct DepthOrder {
    bands: Vec<Band>,
}

/// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Band {
    places: Vec<Place>,
    spare: Vec<Place>,
}

impl DepthOrder {
    /// Sorts the chunks' `len` quads. The result depends on neither the threads nor the order of chunks or rows.
    pub fn sort(&mut self, chunks: &[&Chunk], len: usize, world: &World) {
        let count = if len < QUADS_WORTH_SHARING { 1 } else { world.workers().count().min(MAX_BANDS) };
        let ranges = even_ranges(chunks, len, count);
        self.bands.resize_with(ranges.len(), Band::default);
        share(world, len, self.bands.iter_mut().zip(ranges), |(band, depths)| band.sort(chunks, depths));
    }

    pub fn len(&self) -> usize {
        self.bands.iter().map(|band| band.places.len()).sum()
    }

    /// The quads from the bottom up, after the `first` so many.
    pub fn places_from(&self, mut first: usize) -> impl Iterator<Item = &Place> {
        self.bands.iter().flat_map(move |Band { places, .. }| {
            let skipped = first.min(places.len());
            first -= skipped;
            &places[skipped..]
        })
    }
}

/// Cuts all depths into at most `count` ranges, with about as many quads in each.
fn even_ranges(chunks: &[&Chunk], len: usize, count: usize) -> Vec<RangeInclusive<u64>> {
    let step = (len / (count * SAMPLES_FOR_A_BAND)).max(1);
    let mut samples = Vec::from_iter(chunks.iter().flat_map(|chunk| chunk.depths.iter().step_by(step).copied()));
    samples.sort_unstable();
    let mut starts =
        Vec::from_iter([0].into_iter().chain((1..count).map(|band| samples[samples.len() * band / count])));
    starts.dedup();
    let ends = starts[1..].iter().map(|next| next - 1).chain([u64::MAX]);
    starts.iter().zip(ends).map(|(&start, end)| start..=end).collect()
}

impl Band {
    fn sort(&mut self, chunks: &[&Chunk], depths: RangeInclusive<u64>) {
        self.places.clear();
        let (start, width) = (*depths.start(), depths.end() - depths.start());
        for (chunk, Chunk { depths, .. }) in (0..).zip(chunks) {
            let inside = depths.iter().enumerate().filter(|(_, depth)| depth.wrapping_sub(start) <= width);
            inside.for_each(|(quad, &depth)| self.places.push(Place { depth, chunk, quad: quad as u32 }));
        }

        if self.places.len() < FEWEST_FOR_RADIX {
            self.places.sort_unstable_by_key(|place| place.depth);
        } else {
            // Most bits of z are the same in every quad, and take no pass.
            let mut unsorted = self.places.iter().fold(0, |bits, place| bits | (place.depth ^ self.places[0].depth));
            while unsorted != 0 {
                let shift = unsorted.trailing_zeros();
                self.sort_by_digit(shift);
                unsorted &= !((DIGITS as u64 - 1) << shift);
            }
        }

        for equals in self.places.chunk_by_mut(|a, b| a.depth == b.depth).filter(|equals| equals.len() > 1) {
            equals.sort_unstable_by_key(|place| (chunks[place.chunk as usize].ties[place.quad as usize], place.quad));
        }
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
