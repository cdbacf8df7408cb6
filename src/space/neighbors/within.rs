//! Finding the slots within a radius.

use std::ops::Range;
use std::slice;

use super::coordinates::{Coordinates, LANES, Real, is_finite};
use super::layout::Runs;
use super::sorted::Sorted;
use super::trees::CROWDED;
use crate::query::with_simd;

/// A batch ends when it has found this many.
const BATCH: usize = 60;

/// For each set of lanes, as a bit for each, a list of them.
const LISTS: [[u32; LANES]; 1 << LANES] = {
    let (mut lists, mut set) = ([[0; LANES]; 1 << LANES], 1_usize);
    while set < 1 << LANES {
        let [a, b, c, _] = lists[set & (set - 1)];
        lists[set] = [set.trailing_zeros(), a, b, c];
        set += 1;
    }
    lists
};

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
    /// The slots that the batch has found, and which of them are still to be given out.
    found: [u32; BATCH + LANES],
    left: Range<usize>,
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
        let is_valid = radius >= V::Scalar::ZERO && is_finite(center);
        Self {
            sorted,
            center,
            limit: radius * radius,
            runs: if is_valid { sorted.runs(center, |_| reach) } else { Runs::none() },
            untested: 0..0,
            is_on_detour: false,
            detour: Detour::default(),
            found: [0; BATCH + LANES],
            left: 0..0,
            is_last_batch: false,
        }
    }

    #[inline(always)]
    pub fn crosses_seam(&self) -> bool {
        self.runs.crosses_seam
    }

    #[inline(always)]
    fn choose_test(&mut self) {
        if self.crosses_seam() | self.sorted.has_strays() | !self.sorted.trees.nodes.is_empty() {
            with_simd(
                #[inline(always)]
                || self.test_batch::<false>(),
            );
        } else {
            with_simd(
                #[inline(always)]
                || self.test_batch::<true>(),
            );
        }
    }

    /// An ordinary call may overwrite every float register, and LLVM then keeps the caller's sums in memory. Windows'
    /// convention preserves ten of them, and any x86-64 system can use it. It must not unwind, since other systems'
    /// unwinders would not restore those, and it runs none of the user's code.
    #[cfg(target_arch = "x86_64")]
    #[inline(never)]
    extern "win64" fn next_batch(&mut self) {
        self.choose_test();
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(never)]
    fn next_batch(&mut self) {
        self.choose_test();
    }

    /// A `SIMPLE` search meets no seam, tree or stray.
    #[inline(always)]
    fn test_batch<const SIMPLE: bool>(&mut self) {
        let (sorted, center, limit) = (self.sorted, self.center, self.limit);
        let period = (!SIMPLE).then_some(sorted.layout.period);
        let positions = &sorted.positions[..];
        let (mut run, mut count) = (self.untested.clone(), 0);
        while count < BATCH {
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
            let passed = lanes as usize & !(!0 << (run.end - run.start).min(LANES));
            let slots = LISTS[passed % LISTS.len()].map(|lane| run.start as u32 + lane);
            self.found[count..count + LANES].copy_from_slice(&slots);
            count += passed.count_ones() as usize;
            run.start += LANES;
        }
        (self.untested, self.left) = (run, 0..count);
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
        while self.left.is_empty() {
            if self.is_last_batch {
                return None;
            }
            std::hint::cold_path();
            self.next_batch();
        }
        self.left.next().map(|place| self.found[place] as usize)
    }

    /// The first batch comes before the loop, so that the call inside it is a rare one.
    #[inline(always)]
    fn fold<A, F: FnMut(A, usize) -> A>(mut self, mut folded: A, mut fold: F) -> A {
        if self.left.is_empty() && !self.is_last_batch {
            self.next_batch();
        }
        loop {
            for &slot in &self.found[self.left.clone()] {
                folded = fold(folded, slot as usize);
            }
            if self.is_last_batch {
                return folded;
            }
            std::hint::cold_path();
            self.next_batch();
        }
    }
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
