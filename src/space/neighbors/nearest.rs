//! Finding the nearest slots, in order.

use std::ops::Range;

use super::coordinates::{Coordinates, Real, is_finite};
use super::sorted::Sorted;
use super::trees::CROWDED;

/// More than this many are found by further searches, so that no count needs the heap.
const BATCH: usize = 32;

/// The squared distance, and then the index.
type Rank<V> = (<V as Coordinates>::Scalar, u32);

pub struct Nearest<'a, V: Coordinates, A> {
    sorted: &'a Sorted<V>,
    center: V,
    max_distance: V::Scalar,
    accept: A,
    /// How many are still to be searched for.
    wanted: usize,
    radius: V::Scalar,
    /// An entry is kept if it ranks between these two.
    after: Rank<V>,
    before: Rank<V>,
    best: [Rank<V>; BATCH],
    unread: Range<usize>,
}

impl<'a, V: Coordinates, A: Fn(usize) -> bool> Nearest<'a, V, A> {
    /// The center must be wrapped.
    #[inline]
    pub fn new(sorted: &'a Sorted<V>, center: V, count: usize, max_distance: V::Scalar, accept: A) -> Self {
        let wanted = if max_distance >= V::Scalar::ZERO && is_finite(center) { count } else { 0 };
        let (radius, none) = (sorted.layout.width * V::Scalar::from_f64(0.75), (-V::Scalar::INFINITY, 0));
        let (after, before, best) = (none, none, [none; BATCH]);
        Self { sorted, center, max_distance, accept, wanted, radius, after, before, best, unread: 0..0 }
    }

    /// Searches balls of twice the radius each time, so that the last sets the cost.
    fn find_batch(&mut self) {
        let size = self.wanted.min(BATCH);
        loop {
            let mut radius = self.radius.at_most(self.max_distance);
            let reach = if radius * radius < V::Scalar::INFINITY { radius } else { V::Scalar::INFINITY };
            let runs = self.sorted.runs(self.center, |_| reach);
            if runs.covers_all() {
                radius = self.max_distance;
            }
            (self.before, self.unread) = ((radius * radius, u32::MAX), 0..0);
            runs.for_each(|cells| self.search(cells, size));
            if self.unread.end == size {
                (self.after, self.wanted) = (self.best[size - 1], self.wanted - size);
                return;
            } else if radius == self.max_distance {
                self.wanted = 0;
                return;
            }
            self.radius = radius + radius;
        }
    }

    fn search(&mut self, cells: Range<u32>, size: usize) {
        let sorted = self.sorted;
        let slots = sorted.slots_of(cells.clone());
        if sorted.is_plain(&slots) {
            return slots.for_each(|slot| self.offer(slot, size));
        }
        for cell in cells {
            let slots = sorted.slots_of(cell..cell + 1);
            if slots.len() > CROWDED {
                let root = sorted.trees.of_cell(cell).start;
                self.descend(self.lowest_rank(root), root, size);
            } else {
                slots.for_each(|slot| self.offer(slot, size));
            }
            sorted.strays_of(cell).for_each(|slot| self.offer(slot as usize, size));
        }
    }

    fn lowest_rank(&self, id: usize) -> Rank<V> {
        let node = &self.sorted.trees.nodes[id];
        (self.sorted.gap_squared(self.center, node), node.least_index)
    }

    fn descend(&mut self, lowest_rank: Rank<V>, id: usize, size: usize) {
        let trees = &self.sorted.trees;
        if lowest_rank >= self.before {
            return;
        } else if trees.nodes[id].is_leaf() {
            return trees.slots[trees.nodes[id].members()].iter().for_each(|&slot| self.offer(slot as usize, size));
        }
        let [a, b] = [id + 1, trees.nodes[id + 1].skip as usize].map(|child| (self.lowest_rank(child), child));
        for (rank, child) in if a < b { [a, b] } else { [b, a] } {
            self.descend(rank, child, size);
        }
    }

    #[inline(always)]
    fn offer(&mut self, slot: usize, size: usize) {
        let distance = self.sorted.layout.distance_squared(self.center, self.sorted.positions[slot]);
        if distance <= self.before.0 {
            self.insert((distance, self.sorted.indices[slot]), slot, size);
        }
    }

    fn insert(&mut self, rank: Rank<V>, slot: usize, size: usize) {
        if rank > self.after && rank < self.before && (self.accept)(slot) {
            self.unread.end = size.min(self.unread.end + 1);
            let mut place = self.unread.end - 1;
            while place > 0 && self.best[place - 1] > rank {
                self.best[place] = self.best[place - 1];
                place -= 1;
            }
            self.best[place] = rank;
            if self.unread.end == size {
                self.before = self.best[size - 1];
            }
        }
    }
}

impl<V: Coordinates, A: Fn(usize) -> bool> Iterator for Nearest<'_, V, A> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        if self.unread.is_empty() && self.wanted > 0 {
            self.find_batch();
        }
        self.unread.next().map(|place| self.sorted.slots[self.best[place].1 as usize] as usize)
    }
}
