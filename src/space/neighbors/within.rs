//! Finding the slots within a radius.

use std::ops::Range;
use std::slice;

use super::coordinates::{Coordinates, Real, is_finite};
use super::layout::Runs;
use super::sorted::Sorted;
use super::trees::CROWDED;

/// A power of two.
const BATCH: usize = 64;

/// Tests a batch of candidates at a time without a branch, since about one in three passes, and at random.
pub struct Within<'a, V: Coordinates> {
    sorted: &'a Sorted<V>,
    center: V,
    limit: V::Scalar,
    runs: Runs,
    /// What is left of the run in hand.
    untested: Range<usize>,
    detour: Detour<'a>,
    is_done: bool,
    found: [u32; BATCH],
    unread: Range<usize>,
}

/// What is left of a run that is read cell by cell, because of trees or strays.
#[derive(Default)]
struct Detour<'a> {
    cells: Range<u32>,
    nodes: Range<usize>,
    leaf: slice::Iter<'a, u32>,
    stray: Option<u32>,
}

impl<'a, V: Coordinates> Within<'a, V> {
    /// The center must be wrapped.
    #[inline(always)]
    pub fn ball(sorted: &'a Sorted<V>, center: V, radius: V::Scalar) -> Self {
        // If the square overflows, everything passes.
        let reach = if radius * radius < V::Scalar::INFINITY { radius } else { V::Scalar::INFINITY };
        Self::clipped_ball(sorted, center, radius, |_| reach)
    }

    /// It may leave out what is farther than `reach` along some axis.
    #[inline(always)]
    pub fn clipped_ball(
        sorted: &'a Sorted<V>,
        center: V,
        radius: V::Scalar,
        reach: impl Fn(usize) -> V::Scalar,
    ) -> Self {
        let is_valid = radius >= V::Scalar::ZERO && is_finite(center);
        Self {
            sorted,
            center,
            limit: radius * radius,
            runs: if is_valid { sorted.runs(center, reach) } else { Runs::default() },
            untested: 0..0,
            detour: Detour::default(),
            is_done: false,
            found: [0; BATCH],
            unread: 0..0,
        }
    }

    #[inline(never)]
    fn find_batch(&mut self) {
        let (sorted, center, limit) = (self.sorted, self.center, self.limit);
        let (mut untested, mut found) = (self.untested.clone(), 0);
        let mut is_on_detour = !sorted.is_plain(&(0..usize::MAX));
        loop {
            let end = untested.end.min(untested.start + BATCH - found);
            for (slot, &position) in (untested.start as u32..).zip(&sorted.positions[untested.start..end]) {
                self.found[found % BATCH] = slot;
                found += usize::from(sorted.layout.distance_squared(center, position) <= limit);
            }
            if end < untested.end {
                untested.start = end;
                if found > BATCH / 2 {
                    break;
                }
            } else if is_on_detour && let Some(slots) = self.next_on_detour() {
                untested = slots;
            } else if let Some(cells) = self.runs.next() {
                untested = sorted.slots_of(cells.clone());
                is_on_detour = !sorted.is_plain(&untested);
                if is_on_detour {
                    (self.detour.cells, untested) = (cells, 0..0);
                }
            } else {
                self.is_done = true;
                break;
            }
        }
        (self.untested, self.unread) = (untested, 0..found);
    }

    #[cold]
    fn next_on_detour(&mut self) -> Option<Range<usize>> {
        let (sorted, detour) = (self.sorted, &mut self.detour);
        let only = |slot: u32| Some(slot as usize..slot as usize + 1);
        loop {
            if let Some(&slot) = detour.leaf.next() {
                return only(slot);
            } else if let Some(leaf) =
                sorted.trees.next_leaf(&mut detour.nodes, |node| sorted.gap_squared(self.center, node) <= self.limit)
            {
                detour.leaf = leaf.iter();
                continue;
            } else if let Some(slot) = detour.stray {
                detour.stray = sorted.stray_before(slot);
                return only(slot);
            }
            let cell = detour.cells.next()?;
            let slots = sorted.slots_of(cell..cell + 1);
            detour.stray = sorted.latest_stray(cell);
            if slots.len() > CROWDED {
                let nodes = sorted.trees.of_cell(cell);
                let root = &sorted.trees.nodes[nodes.start];
                let half_side = root.longest_side().1 * V::Scalar::from_f64(0.5);
                if half_side * half_side > self.limit || sorted.gap_squared(self.center, root) > self.limit {
                    detour.nodes = nodes;
                    continue;
                }
            }
            if !slots.is_empty() {
                return Some(slots);
            }
        }
    }
}

impl<V: Coordinates> Iterator for Within<'_, V> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.unread.is_empty() && !self.is_done {
            self.find_batch();
        }
        self.unread.next().map(|place| self.found[place % BATCH] as usize)
    }
}
