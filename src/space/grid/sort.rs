//! Filling the spatial hash from a query, by a stable counting sort.
//!
//! A small query takes one pass. A large one takes two, in each of which a job writes only to a
//! slice of its own, which also keeps its writes in the cache:
//!
//! 1. Each *stripe*, a run of the query's blocks, is sorted by *band*, a run of buckets.
//! 2. Each band is collected from all stripes, in order, and sorted by bucket.
//!
//! A stable sort has only one result, so the way that the work was cut up cannot show in it.

use std::mem::take;

use glam::Vec2;

use super::hash::{CellLayout, GridEntry, SpatialHash};
use crate::query::{PerBlock, Query, QueryData, QueryFilter};
use crate::tasks::Workers;

/// Fewer rows than this sort within the cache, in about the time that waking the pool would save.
const MANY_ROWS: usize = 1 << 15;

/// On one thread two passes pay only once the entries outgrow the cache.
const MANY_ROWS_FOR_ONE_THREAD: usize = 1 << 19;

/// From this many rows up, two passes pay too if the caller is on the pool already and it has [`MANY_THREADS`].
const SOME_ROWS: usize = 1 << 13;
const MANY_THREADS: usize = 16;

/// Up to so many rows, comparing each with each costs less than summing the least number of buckets.
const FEW_ROWS: usize = 32;

/// A power of two, and no more than the least number of buckets.
const BANDS: usize = 256;

/// Enough that a thread which is held up leaves work for the others to take.
const STRIPES_PER_THREAD: usize = 4;

/// Buffers that are kept between rebuilds only so that a steady frame allocates nothing.
pub struct GridBuilder<P> {
    gathered: PerBlock<Vec<GridEntry<P>>>,
    /// The buffers of `gathered`, while several threads read them.
    blocks: Vec<Vec<GridEntry<P>>>,
    /// What the last pass reads.
    staged: Vec<GridEntry<P>>,
    /// For each of `staged`, how many before it are in its bucket.
    ranks: Vec<u32>,
    /// For each stripe, the bounds of its bands in `staged`.
    stripes: Vec<[u32; BANDS + 1]>,
}

impl<P> Default for GridBuilder<P> {
    fn default() -> Self {
        Self {
            gathered: PerBlock::default(),
            blocks: Vec::new(),
            staged: Vec::new(),
            ranks: Vec::new(),
            stripes: Vec::new(),
        }
    }
}

impl<P: Copy + Send + Sync + 'static> GridBuilder<P> {
    /// If `describe` panics, `hash` stays as it was.
    #[track_caller]
    pub fn fill<D: QueryData, F: QueryFilter, V: Into<Vec2>>(
        &mut self,
        hash: &mut SpatialHash<P>,
        query: &mut Query<'_, D, F>,
        describe: impl Fn(D::Item<'_>) -> (V, P) + Sync,
    ) {
        let rows = query.count();
        let layout = CellLayout::new(hash.layout.size, rows);
        let push = |entries: &mut Vec<GridEntry<P>>, (position, payload): (V, P)| {
            if let Some(entry) = layout.entry(position.into(), payload) {
                entries.push(entry);
            }
        };
        if !takes_two_passes(rows, query.workers()) {
            self.staged.clear();
            query.for_each(|item| push(&mut self.staged, describe(item)));
            self.resize_hash(hash, layout);
            if rows <= FEW_ROWS { self.sort_few(hash) } else { self.sort_by_bucket(hash) }
        } else {
            query.par_for_each_with(&mut self.gathered, |block, item| push(block, describe(item)));
            self.sort_stripes_by_band(layout, query.workers());
            self.resize_hash(hash, layout);
            self.sort_bands_by_bucket(hash, query.workers());
        }
    }

    fn resize_hash(&self, hash: &mut SpatialHash<P>, layout: CellLayout) {
        hash.layout = layout;
        hash.bounds.resize(layout.buckets() + 1, 0);
        resize(&mut hash.entries, self.staged.len(), self.staged.first());
    }

    /// Copies the entries from `staged` to `hash`. With ranks no copy waits for another, so their cache misses overlap.
    fn sort_by_bucket(&mut self, hash: &mut SpatialHash<P>) {
        let (bounds, entries) = (&mut hash.bounds[..], &mut hash.entries[..]);
        bounds.fill(0);
        self.ranks.resize(self.staged.len(), 0);
        for (rank, entry) in self.ranks.iter_mut().zip(&self.staged) {
            *rank = bounds[entry.bucket as usize];
            bounds[entry.bucket as usize] = *rank + 1;
        }
        let mut next = 0;
        for bound in &mut *bounds {
            (*bound, next) = (next, next + *bound);
        }
        self.ranks.iter_mut().zip(&self.staged).for_each(|(rank, entry)| *rank += bounds[entry.bucket as usize]);
        self.ranks.iter().zip(&self.staged).for_each(|(&place, entry)| entries[place as usize] = *entry);
    }

    /// The same for a few entries, between which the bounds are long runs of one number.
    fn sort_few(&mut self, hash: &mut SpatialHash<P>) {
        self.ranks.clear();
        self.ranks.extend(self.staged.iter().zip(0..).map(|(entry, row)| entry.bucket * FEW_ROWS as u32 + row));
        for (entry, rank) in self.staged.iter().zip(&self.ranks) {
            hash.entries[self.ranks.iter().map(|other| u32::from(other < rank)).sum::<u32>() as usize] = *entry;
        }
        let mut start = 0;
        for (entry, before) in hash.entries.iter().zip(0..) {
            let end = entry.bucket as usize + 1;
            hash.bounds[std::mem::replace(&mut start, end)..end].fill(before);
        }
        hash.bounds[start..].fill(hash.entries.len() as u32);
    }

    /// Moves the entries from `gathered` to `staged`.
    fn sort_stripes_by_band(&mut self, layout: CellLayout, workers: &Workers) {
        let count = |blocks: &[Vec<GridEntry<P>>]| blocks.iter().map(Vec::len).sum();
        self.blocks.extend(self.gathered.iter_mut().map(take));
        resize(&mut self.staged, count(&self.blocks), self.blocks.iter().flatten().next());

        let most_stripes = workers.count() * STRIPES_PER_THREAD;
        let stripes = self.blocks.chunks(self.blocks.len().div_ceil(most_stripes));
        self.stripes.resize(stripes.len(), [0; BANDS + 1]);

        let mut splitter = SliceSplitter { rest: &mut self.staged, start: 0 };
        let jobs =
            stripes.zip(&mut self.stripes).map(|(blocks, bounds)| (blocks, bounds, splitter.split_off(count(blocks))));
        let band_bits = (layout.buckets() / BANDS).ilog2();
        workers.share(jobs, |(blocks, bounds, (start, sorted))| {
            bounds[0] = start;
            let sources = blocks.iter().map(Vec::as_slice);
            counting_sort(sources, |bucket| bucket >> band_bits, start, &mut bounds[1..], sorted);
        });

        for (slot, block) in self.gathered.iter_mut().zip(self.blocks.drain(..)) {
            *slot = block;
            slot.clear();
        }
    }

    /// Copies the entries from `staged` to `hash`.
    fn sort_bands_by_bucket(&self, hash: &mut SpatialHash<P>, workers: &Workers) {
        let band_buckets = hash.layout.buckets() / BANDS;
        let mut splitter = SliceSplitter { rest: &mut hash.entries, start: 0 };
        let jobs = hash.bounds[1..].chunks_mut(band_buckets).enumerate().map(|(band, ends)| {
            let sources =
                self.stripes.iter().map(move |bounds| &self.staged[bounds[band] as usize..bounds[band + 1] as usize]);
            (splitter.split_off(sources.clone().map(<[_]>::len).sum()), sources, ends)
        });
        workers.share(jobs, |((start, sorted), sources, ends)| {
            counting_sort(sources, |bucket| bucket & (band_buckets - 1), start, ends, sorted);
        });
    }
}

fn takes_two_passes(rows: usize, workers: &Workers) -> bool {
    if workers.count() == 1 {
        return rows >= MANY_ROWS_FOR_ONE_THREAD;
    }
    rows >= MANY_ROWS || rows >= SOME_ROWS && workers.count() >= MANY_THREADS && workers.is_entered()
}

/// Copies `sources` to `sorted` by the key of their buckets, and notes in `ends` where each key's entries
/// end. Those positions count from `start`, which is where `sorted` lies in a longer list.
fn counting_sort<'a, P: Copy + 'a>(
    sources: impl Iterator<Item = &'a [GridEntry<P>]> + Clone,
    key: impl Fn(usize) -> usize,
    start: u32,
    ends: &mut [u32],
    sorted: &mut [GridEntry<P>],
) {
    ends.fill(0);
    sources.clone().flatten().for_each(|entry| ends[key(entry.bucket as usize)] += 1);
    let mut next = start;
    for end in &mut *ends {
        (*end, next) = (next, next + *end);
    }
    sources.flatten().for_each(|entry| {
        let end = &mut ends[key(entry.bucket as usize)];
        sorted[(*end - start) as usize] = *entry;
        *end += 1;
    });
}

/// Sizes a list that is about to be overwritten. There is a `filler` unless `len` is zero.
fn resize<T: Copy>(list: &mut Vec<T>, len: usize, filler: Option<&T>) {
    match filler {
        Some(&filler) => list.resize(len, filler),
        None => list.clear(),
    }
}

/// Splits consecutive pieces off the front of a slice.
struct SliceSplitter<'a, T> {
    rest: &'a mut [T],
    start: u32,
}

impl<'a, T> SliceSplitter<'a, T> {
    /// The next `len` items, and where they start.
    fn split_off(&mut self, len: usize) -> (u32, &'a mut [T]) {
        let (start, front);
        (front, self.rest) = take(&mut self.rest).split_at_mut(len);
        (start, self.start) = (self.start, self.start + len as u32);
        (start, front)
    }
}
