//! Finding the slots within a radius.

use std::ops::Range;
use std::slice;

use super::coordinates::{Coordinates, LANES, Real, is_finite};
use super::layout::Runs;
use super::sorted::Sorted;
use super::trees::CROWDED;

const GROUPS: usize = u64::BITS as usize / LANES;

/// Tests a batch of candidates at a time without a branch, since about one in three passes, and at random.
pub struct Within<'a, V: Coordinates> {
    sorted: &'a Sorted<V>,
    center: V,
    limit: V::Scalar,
    runs: Runs<V>,
    /// What is left of the run in hand.
    untested: Range<usize>,
    is_on_detour: bool,
    detour: Detour<'a>,
    /// The first slot of each group of lanes in the batch, and a bit for each lane that is still to be given out.
    groups: [u32; GROUPS],
    passed: u64,
    is_last_batch: bool,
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
            runs: if is_valid { sorted.runs(center, reach) } else { Runs::none() },
            untested: 0..0,
            is_on_detour: false,
            detour: Detour::default(),
            passed: 0,
            groups: [0; GROUPS],
            is_last_batch: false,
        }
    }

    #[inline(always)]
    pub fn crosses_seam(&self) -> bool {
        self.runs.crosses_seam
    }

    #[inline(always)]
    fn next_batch(&mut self) {
        if self.crosses_seam() | self.sorted.has_strays() | !self.sorted.trees.nodes.is_empty() {
            self.test_batch::<false>();
        } else {
            self.test_batch::<true>();
        }
    }

    /// A `SIMPLE` search meets no seam, tree or stray.
    #[inline(never)]
    fn test_batch<const SIMPLE: bool>(&mut self) {
        let (sorted, center, limit) = (self.sorted, self.center, self.limit);
        let period = (!SIMPLE).then_some(sorted.layout.period);
        let positions = &sorted.positions[..];
        let (mut run, mut passed) = (self.untested.clone(), 0);
        for group in 0..GROUPS {
            if run.start >= run.end {
                let next =
                    if SIMPLE { self.runs.next_row().map(|cells| sorted.slots_of(cells)) } else { self.next_run() };
                let Some(next) = next else {
                    self.is_last_batch = true;
                    break;
                };
                run = next;
            }
            let lanes = match positions[run.start..].first_chunk() {
                Some(others) => center.within_lanes(others, period, [limit; LANES]),
                None => test_last(&positions[run.start..], center, period, limit),
            };
            passed |= u64::from(lanes & !(!0 << (run.end - run.start).min(LANES))) << (group * LANES);
            self.groups[group] = run.start as u32;
            run.start += LANES;
        }
        (self.untested, self.passed) = (run, passed);
    }

    #[inline(always)]
    fn next_run(&mut self) -> Option<Range<usize>> {
        loop {
            if self.is_on_detour
                && let Some(slots) = self.detour.next(self.sorted, self.center, self.limit)
            {
                return Some(slots);
            }
            let cells = self.runs.next()?;
            let slots = self.sorted.slots_of(cells.clone());
            if self.sorted.is_plain(&slots) {
                self.is_on_detour = false;
                return Some(slots);
            }
            std::hint::cold_path();
            (self.is_on_detour, self.detour.cells) = (true, cells);
        }
    }
}

impl<V: Coordinates> Iterator for Within<'_, V> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.passed == 0 {
            if self.is_last_batch {
                return None;
            }
            // So that the caller keeps its sums in registers, and saves them only here.
            std::hint::cold_path();
            self.next_batch();
        }
        let slot = first_slot(&self.groups, self.passed);
        self.passed &= self.passed - 1;
        Some(slot)
    }

    /// The inner loop has no call in it.
    #[inline(always)]
    fn fold<A, F: FnMut(A, usize) -> A>(mut self, mut folded: A, mut fold: F) -> A {
        loop {
            if self.passed == 0 && !self.is_last_batch {
                self.next_batch();
            }
            let mut passed = std::mem::take(&mut self.passed);
            while passed != 0 {
                folded = fold(folded, first_slot(&self.groups, passed));
                passed &= passed - 1;
            }
            if self.is_last_batch {
                return folded;
            }
        }
    }
}

#[inline(always)]
fn first_slot(groups: &[u32; GROUPS], passed: u64) -> usize {
    let lane = passed.trailing_zeros() as usize;
    groups[lane / LANES] as usize + lane % LANES
}

/// For the last slots of all, which are too few to fill the lanes.
#[cold]
fn test_last<V: Coordinates>(last: &[V], center: V, period: Option<V>, limit: V::Scalar) -> u32 {
    let mut others = [center; LANES];
    others[..last.len()].copy_from_slice(last);
    center.within_lanes(&others, period, [limit; LANES])
}

impl<'a> Detour<'a> {
    #[cold]
    #[inline(never)]
    fn next<V: Coordinates>(&mut self, sorted: &'a Sorted<V>, center: V, limit: V::Scalar) -> Option<Range<usize>> {
        let only = |slot: u32| Some(slot as usize..slot as usize + 1);
        let is_near = |node: &_| sorted.gap_squared(center, node) <= limit;
        loop {
            if let Some(&slot) = self.leaf.next() {
                return only(slot);
            } else if let Some(leaf) = sorted.trees.next_leaf(&mut self.nodes, is_near) {
                self.leaf = leaf.iter();
                continue;
            } else if let Some(slot) = self.stray {
                self.stray = sorted.stray_before(slot);
                return only(slot);
            }
            let cell = self.cells.next()?;
            let slots = sorted.slots_of(cell..cell + 1);
            self.stray = sorted.latest_stray(cell);
            if slots.len() > CROWDED {
                let nodes = sorted.trees.of_cell(cell);
                let root = &sorted.trees.nodes[nodes.start];
                let half_side = root.longest_side().1 * V::Scalar::HALF;
                if half_side * half_side > limit || !is_near(root) {
                    self.nodes = nodes;
                    continue;
                }
            }
            if !slots.is_empty() {
                return Some(slots);
            }
        }
    }
}
