//! Finding the slots within a radius.

use std::mem::replace;
use std::ops::Range;
use std::slice;

use super::adjacent::Adjacent;
use super::coordinates::{Coordinates, LANES, Real};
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
///
/// It gives each slot, and whether the shortest way to that may cross the seam.
pub struct Within<'a, V: Coordinates> {
    sorted: &'a Sorted<V>,
    center: V,
    radius: V::Scalar,
    progress: Progress<V>,
    detour: Option<Detour<'a>>,
    crosses_seam: bool,
    /// The slots that the batch has found, and which of them are still to be given out.
    found: [u32; BATCH + LANES],
    left: Range<usize>,
}

/// Most searches have one batch, so their runs never leave the registers.
enum Progress<V> {
    Unstarted,
    /// With what is left of the run in hand.
    Paused(Runs<V>, Range<usize>),
    Done,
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
        let (progress, found) = (Progress::Unstarted, [0; BATCH + LANES]);
        Self { sorted, center, radius, progress, detour: None, crosses_seam: false, found, left: 0..0 }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        matches!(self.progress, Progress::Done)
    }

    /// An ordinary call may overwrite every float register, and LLVM then keeps the caller's sums in memory. Windows'
    /// convention preserves ten of them, and any x86-64 system can use it. It must not unwind, since other systems'
    /// unwinders would not restore those, and it runs none of the user's code.
    #[cfg(target_arch = "x86_64")]
    #[inline(never)]
    extern "win64" fn next_batch_in_loop(&mut self) {
        self.next_batch();
    }

    #[cfg(not(target_arch = "x86_64"))]
    #[inline(always)]
    fn next_batch_in_loop(&mut self) {
        self.next_batch();
    }

    /// Inlined, it would leave the upper halves of the vector registers in use. glam's square root is an SSE
    /// instruction, which on Zen 3 then took nearly half of a turn of flocking.
    #[inline(never)]
    fn next_batch(&mut self) {
        let is_unstarted = matches!(self.progress, Progress::Unstarted);
        if !(V::AXES == 2
            && is_unstarted
            && with_simd(
                #[inline(always)]
                || self.test_adjacent().is_some(),
            ))
        {
            self.scan_batch();
        }
    }

    /// Does the whole search at once, if it is the usual one.
    #[inline(always)]
    pub(super) fn test_adjacent(&mut self) -> Option<()> {
        let adjacent = Adjacent::covering(self.sorted, self.center, self.radius)?;
        match adjacent.rows() {
            Some(rows) => self.test_runs(rows, None),
            None => self.test_runs(adjacent.rows_across_seam()?, Some(self.sorted.layout.period)),
        }
    }

    /// It declines more than a batch of candidates, and so meets no tree.
    #[inline(always)]
    fn test_runs<const RUNS: usize>(&mut self, runs: [Range<usize>; RUNS], period: Option<V>) -> Option<()> {
        const { assert!(BATCH <= CROWDED) };
        if runs.iter().map(|run| run.end - run.start).sum::<usize>() > BATCH {
            return None;
        }
        let (positions, center, limit) = (&self.sorted.positions[..], self.center, self.radius * self.radius);
        let (last_lanes, mut count) = (positions.len().checked_sub(LANES)?, 0);
        for mut run in runs {
            // An empty run is tested too, which costs less than a mispredicted branch.
            loop {
                let first = run.start.min(last_lanes);
                let lanes = center.within_lanes(positions[first..].first_chunk()?, period, [limit; LANES]);
                count += self.list(count, lanes >> (run.start - first), &run);
                run.start += LANES;
                if run.start >= run.end {
                    break;
                }
            }
        }
        (self.progress, self.crosses_seam, self.left) = (Progress::Done, period.is_some(), 0..count);
        Some(())
    }

    /// Lists the first slots of a run whose lanes have passed, after so many others, and counts them.
    #[inline(always)]
    fn list(&mut self, listed: usize, lanes: u32, run: &Range<usize>) -> usize {
        let passed = lanes as usize & !(!0 << (run.end - run.start).min(LANES));
        let slots = LISTS[passed % LISTS.len()].map(|lane| run.start as u32 + lane);
        self.found[listed..listed + LANES].copy_from_slice(&slots);
        passed.count_ones() as usize
    }

    /// Finds the next batch of any search.
    #[inline(never)]
    pub(super) fn scan_batch(&mut self) {
        with_simd(
            #[inline(always)]
            || {
                let (runs, run) = match &mut self.progress {
                    Progress::Unstarted => (self.sorted.runs_of_ball(self.center, self.radius), 0..0),
                    Progress::Paused(runs, run) => (replace(runs, Runs::none()), run.clone()),
                    Progress::Done => return,
                };
                (self.progress, self.crosses_seam) = (Progress::Done, runs.crosses_seam);
                if runs.crosses_seam | self.sorted.has_strays() | !self.sorted.trees.nodes.is_empty() {
                    self.test_batch::<false>(runs, run);
                } else {
                    self.test_batch::<true>(runs, run);
                }
            },
        );
    }

    /// A `SIMPLE` search meets no seam, tree or stray.
    #[inline(always)]
    fn test_batch<const SIMPLE: bool>(&mut self, mut runs: Runs<V>, mut run: Range<usize>) {
        let (sorted, center, limit) = (self.sorted, self.center, self.radius * self.radius);
        let period = (!SIMPLE).then_some(sorted.layout.period);
        let (positions, mut count) = (&sorted.positions[..], 0);
        loop {
            if run.start >= run.end {
                let next =
                    if SIMPLE { runs.next_row().map(|cells| sorted.slots_of(cells)) } else { self.next_run(&mut runs) };
                let Some(next) = next else { break };
                run = next;
            }
            let lanes = match positions[run.start..].first_chunk() {
                Some(others) => center.within_lanes(others, period, [limit; LANES]),
                None => test_last(&positions[run.start..], center, period, limit),
            };
            count += self.list(count, lanes, &run);
            run.start += LANES;
            if count >= BATCH {
                self.progress = Progress::Paused(runs, run);
                break;
            }
        }
        self.left = 0..count;
    }

    #[inline(always)]
    fn next_run(&mut self, runs: &mut Runs<V>) -> Option<Range<usize>> {
        loop {
            if let Some(detour) = &mut self.detour {
                match detour.next(self.sorted, self.center, self.radius * self.radius) {
                    Some(slots) => return Some(slots),
                    None => self.detour = None,
                }
            }
            let cells = runs.next()?;
            let slots = self.sorted.slots_of(cells.clone());
            if self.sorted.is_plain(&slots) {
                return Some(slots);
            }
            std::hint::cold_path();
            self.detour = Some(Detour { cells, ..Detour::default() });
        }
    }
}

impl<V: Coordinates> Iterator for Within<'_, V> {
    type Item = (usize, bool);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.left.is_empty() {
            if self.is_done() {
                return None;
            }
            std::hint::cold_path();
            self.next_batch_in_loop();
        }
        self.left.next().map(|position| (self.found[position] as usize, self.crosses_seam))
    }

    /// The first batch comes before the loop, so that the call inside it is a rare one.
    #[inline(always)]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(mut self, mut folded: A, mut fold: F) -> A {
        if self.left.is_empty() {
            self.next_batch();
        }
        let crosses_seam = self.crosses_seam;
        loop {
            for &slot in &self.found[self.left.clone()] {
                folded = fold(folded, (slot as usize, crosses_seam));
            }
            if self.is_done() {
                return folded;
            }
            std::hint::cold_path();
            self.next_batch_in_loop();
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
