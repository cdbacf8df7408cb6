//! Visiting each close pair once.
//!
//! A *slab* is a row of cells in 2D and a plane of them in 3D. Each entry is tested against what follows it in the
//! adjacent cells, which lies in its own slab and the next. So the even slabs can all be swept at once, and then the
//! odd ones, and each payload meets its partners in one order however the slabs are shared out.
//!
//! An entry that is wider than a cell is *large*. The sweeps leave it out, and it searches for its partners after them.

use std::mem::take;
use std::ops::Range;

use super::coordinates::{Coordinates, LANES, Real};
use super::loops::SharedLoop;
use super::sorted::Sorted;
use super::trees::{CROWDED, Node};
use super::within::Within;
use crate::query::with_simd;

/// How many runs are tested before their pairs are visited.
const BATCH: usize = 256;

/// No entry may have moved since the sort.
#[track_caller]
pub fn for_each_pair<V: Coordinates, P: Send>(
    sorted: &mut Sorted<V>,
    payloads: &mut [P],
    shared: &SharedLoop<'_>,
    radius: impl Fn(&P) -> V::Scalar + Sync,
    visit: impl Fn(&mut P, &mut P, V) + Sync,
) {
    let layout = sorted.layout;
    let payloads = &mut payloads[sorted.slots_of(0..layout.cells())];
    let small = layout.width * V::Scalar::HALF;
    let mut has_large = false;
    for (slot, payload) in payloads.iter().enumerate() {
        let radius = radius(payload);
        assert!(
            radius >= V::Scalar::ZERO,
            "a radius must be zero or more, but that of entry {} of a `NeighborGrid` is {radius:?}",
            sorted.indices[slot]
        );
        has_large |= radius > small;
    }
    sorted
        .trees
        .note_radii(|slot| Some(radius(&payloads[slot as usize])).filter(|r| *r <= small).unwrap_or(Real::ZERO));

    let sorted = &*sorted;
    let slabs = layout.counts[V::AXES - 1];
    let start_of = |slab: u32| sorted.bounds[(slab.min(slabs) * (layout.cells() / slabs)) as usize] as usize;
    let sweep = |(slab, first_slot, payloads): (u32, usize, &mut [P])| {
        let (radius, visit) = (&radius, &visit);
        Sweep { sorted, payloads, first_slot, small, radius, visit }.slab(slab);
    };
    // The last slab of a ring touches the first, so it goes alone.
    let is_ring = layout.is_periodic && slabs > 1;
    for parity in 0..2 {
        let mut rest = &mut payloads[start_of(parity)..];
        let jobs = (parity..slabs - u32::from(is_ring)).step_by(2).map(|slab| {
            let own;
            (own, rest) = take(&mut rest).split_at_mut(start_of(slab + 2) - start_of(slab));
            (slab, start_of(slab), own)
        });
        shared.run(jobs.filter(|(_, _, payloads)| payloads.len() > 1), &sweep);
    }
    if is_ring {
        sweep((slabs - 1, 0, payloads));
    }
    if has_large {
        visit_large(sorted, payloads, small, &radius, &visit);
    }
}

/// A closure may have an attribute only where it is an argument.
fn keep_inlined<F>(closure: F) -> F {
    closure
}

/// The larger of two finds the other within its own diameter.
fn visit_large<V: Coordinates, P>(
    sorted: &Sorted<V>,
    payloads: &mut [P],
    small: V::Scalar,
    radius: &impl Fn(&P) -> V::Scalar,
    visit: &impl Fn(&mut P, &mut P, V),
) {
    for a in 0..payloads.len() {
        let (here, own) = (sorted.positions[a], radius(&payloads[a]));
        if own <= small {
            continue;
        }
        for (b, _) in Within::ball(sorted, here, own + own) {
            let (there, other) = (sorted.positions[b], radius(&payloads[b]));
            if (other, b) < (own, a)
                && sorted.layout.distance_squared(here, there) <= (own + other) * (own + other)
                && let Ok([a, b]) = payloads.get_disjoint_mut([a, b])
            {
                visit(a, b, sorted.layout.offset(here, there));
            }
        }
    }
}

struct Sweep<'a, V: Coordinates, P, R, F> {
    sorted: &'a Sorted<V>,
    /// Those of the slots from `first_slot` on.
    payloads: &'a mut [P],
    first_slot: usize,
    /// The largest radius that is not large.
    small: V::Scalar,
    radius: &'a R,
    visit: &'a F,
}

/// An entry, and a bit for each slot from `first` on that it touches.
#[derive(Clone, Copy, Default)]
struct Contacts {
    slot: u32,
    first: u32,
    touched: u64,
}

const _: () = assert!(CROWDED <= u64::BITS as usize && BATCH <= 1 << u8::BITS);

/// Stands for `first` if the run is crowded, or too near the end to be read in lanes.
const UNTESTED: u32 = u32::MAX;

impl<V: Coordinates, P, R: Fn(&P) -> V::Scalar, F: Fn(&mut P, &mut P, V)> Sweep<'_, V, P, R, F> {
    fn slab(&mut self, slab: u32) {
        let layout = &self.sorted.layout;
        let step = |axis: usize, cell: u32, by: i32| match (cell.wrapping_add_signed(by), layout.counts[axis]) {
            (next, count) if next < count => Some(next),
            (next, count) => (layout.is_periodic && count > 1).then(|| next.wrapping_add(count) % count),
        };
        let [columns, rows, _] = layout.counts;
        let batch = &mut [Contacts::default(); BATCH];
        for y in if V::AXES == 2 { slab..slab + 1 } else { 0..rows } {
            let z = if V::AXES == 2 { 0 } else { slab };
            let row = (y + z * rows) * columns;
            let later = [(1, 0), (-1, 1), (0, 1), (1, 1)].into_iter();
            let mut later = later.filter_map(|(dy, dz)| Some((step(1, y, dy)? + step(2, z, dz)? * rows) * columns));
            match later.next() {
                Some(next) => self.rows::<true, 2>(row, [row, next], batch),
                None => self.rows::<true, 1>(row, [row], batch),
            }
            later.for_each(|other| self.rows::<false, 1>(row, [other], batch));
        }
    }

    /// Visits the pairs between a row and some others, the first of which may be its `OWN`. A row is known by its
    /// first cell.
    fn rows<const OWN: bool, const N: usize>(&mut self, row: u32, others: [u32; N], batch: &mut [Contacts; BATCH]) {
        let (sorted, columns) = (self.sorted, self.sorted.layout.counts[0]);
        let (slots, is_periodic) = (sorted.slots_of(row..row + columns), sorted.layout.is_periodic);
        for first in slots.clone().step_by(BATCH / N) {
            let batch = &mut batch[..BATCH.min((slots.end - first) * N)];
            let run = if is_periodic { Self::run_batch::<true, OWN, N> } else { Self::run_batch::<false, OWN, N> };
            run(self, first, row, others, batch);
        }

        for other in others.into_iter().filter(|_| is_periodic && columns > 1) {
            for (from, to) in [(columns - 1, 0), (0, columns - 1)].into_iter().take(if row == other { 1 } else { 2 }) {
                for slot in sorted.slots_of(row + from..row + from + 1) {
                    self.search(slot, other + to..other + to + 1, 0);
                }
            }
        }
    }

    /// Visits the pairs of the slots from `first` on, for which the batch has room.
    fn run_batch<const PERIODIC: bool, const OWN: bool, const N: usize>(
        &mut self,
        first: usize,
        row: u32,
        others: [u32; N],
        batch: &mut [Contacts],
    ) {
        let (layout, runs) = (&self.sorted.layout, batch.as_chunks_mut().0);
        let tested = with_simd(
            #[inline(always)]
            || self.test::<PERIODIC, OWN, N>(first, others, runs),
        );
        for (contacts, other) in runs[tested..].iter().flat_map(|runs| runs.iter().zip(others)) {
            if contacts.first == UNTESTED {
                let slot = contacts.slot as usize;
                let x = layout.cell_along(0, self.sorted.positions[slot]);
                let cells = other + x.saturating_sub(1)..other + layout.counts[0].min(x + 2);
                self.search(slot, cells, if row == other { slot + 1 } else { 0 });
            }
        }
        self.visit_batch::<PERIODIC>(batch);
    }

    /// Fills the batch for the slots from `first` on, and says how many of them come before any is [`UNTESTED`].
    #[inline(always)]
    fn test<const PERIODIC: bool, const OWN: bool, const N: usize>(
        &self,
        first: usize,
        others: [u32; N],
        batch: &mut [[Contacts; N]],
    ) -> usize {
        let (layout, first_slot, small) = (self.sorted.layout, self.first_slot, self.small);
        let (positions, payloads) = (&self.sorted.positions[first_slot..][..self.payloads.len()], &*self.payloads);
        let (columns, period) = (layout.counts[0], PERIODIC.then_some(layout.period));
        let bounds = others.map(|other| &self.sorted.bounds[other as usize..][..=columns as usize]);
        let (radius_of, mut tested) = (self.radius, batch.len());
        let seekers = &positions[first - first_slot..][..batch.len()];

        // The columns round each, in a loop of their own for SIMD.
        let mut spans = [[0; 2]; BATCH];
        for (span, &here) in spans.iter_mut().zip(seekers) {
            let x = layout.cell_along(0, here);
            *span = [x.saturating_sub(1), columns.min(x + 2)];
        }

        let seekers = seekers.iter().zip(&payloads[first - first_slot..]).zip(&spans);
        for (place, (contacts, ((&here, payload), &[left, right]))) in batch.iter_mut().zip(seekers).enumerate() {
            let (slot, radius) = ((first + place) as u32, radius_of(payload));
            // Nothing is within a negative limit.
            let limit = |other| match radius_of(other) {
                other if radius.at_least(other) <= small => (radius + other) * (radius + other),
                _ => -V::Scalar::HALF,
            };
            let group = keep_inlined(
                #[inline(always)]
                |at: usize| {
                    let (positions, [a, b, c, d]) = (positions.get(at..at + LANES)?, payloads.get(at..at + LANES)?)
                    else {
                        return None;
                    };
                    Some(u64::from(here.within_lanes(
                        positions.first_chunk()?,
                        period,
                        [limit(a), limit(b), limit(c), limit(d)],
                    )))
                },
            );
            for run in 0..N {
                let start = if OWN && run == 0 { slot + 1 } else { bounds[run][left as usize] };
                let len = (bounds[run][right as usize] - start) as usize;
                let at = (start - first_slot as u32) as usize;
                let touched = if len <= LANES {
                    group(at)
                } else if len < CROWDED {
                    (0..len.div_ceil(LANES))
                        .rev()
                        .try_fold(0, |all, next| Some(all << LANES | group(at + next * LANES)?))
                } else {
                    None
                };
                if let Some(touched) = touched {
                    contacts[run] = Contacts { slot, first: start, touched: touched & !(!0 << len) };
                } else {
                    std::hint::cold_path();
                    (contacts[run], tested) = (Contacts { slot, first: UNTESTED, touched: 0 }, tested.min(place));
                }
            }
        }
        tested
    }

    /// Goes round the batch, visiting one more pair of each entry that has any left, which needs no branch.
    #[inline(never)]
    fn visit_batch<const PERIODIC: bool>(&mut self, batch: &mut [Contacts]) {
        let (layout, first_slot) = (self.sorted.layout, self.first_slot);
        let (positions, payloads) = (&self.sorted.positions[first_slot..][..self.payloads.len()], &mut *self.payloads);
        let (mut left, mut kept) = ([0_u8; BATCH], 0);
        for (place, contacts) in batch.iter().enumerate() {
            left[kept % BATCH] = place as u8;
            kept += usize::from(contacts.touched != 0);
        }
        while kept > 0 {
            for turn in 0..take(&mut kept) {
                let place = left[turn % BATCH];
                let contacts = &mut batch[place as usize];
                let [a, b] = [contacts.slot, contacts.first + contacts.touched.trailing_zeros()];
                let [a, b] = [a as usize - first_slot, b as usize - first_slot];
                contacts.touched &= contacts.touched - 1;
                left[kept % BATCH] = place;
                kept += usize::from(contacts.touched != 0);

                let (here, there) = (positions[a], positions[b]);
                let offset =
                    if PERIODIC { layout.offset(here, there) } else { V::from_axes(|axis| there[axis] - here[axis]) };
                let [a, b] = payloads.get_disjoint_mut([a, b]).expect("a pair is two slots of the sweep");
                (self.visit)(a, b, offset);
            }
        }
    }

    /// Visits the pairs of one entry in `cells`, from the slot `least` on, however crowded those are.
    fn search(&mut self, slot: usize, cells: Range<u32>, least: usize) {
        let (sorted, first_slot) = (self.sorted, self.first_slot);
        let (here, radius) = (sorted.positions[slot], (self.radius)(&self.payloads[slot - first_slot]));
        if radius > self.small {
            return;
        }
        let mut meet = |other: usize| {
            if other >= least
                && let Ok([a, b]) = self.payloads.get_disjoint_mut([slot - first_slot, other - first_slot])
            {
                let (there, other) = (sorted.positions[other], (self.radius)(b));
                if other <= self.small
                    && sorted.layout.distance_squared(here, there) <= (radius + other) * (radius + other)
                {
                    (self.visit)(a, b, sorted.layout.offset(here, there));
                }
            }
        };
        for cell in cells {
            let slots = sorted.slots_of(cell..cell + 1);
            if slots.end <= least {
                continue;
            } else if slots.len() <= CROWDED {
                slots.for_each(&mut meet);
                continue;
            }
            let mut nodes = sorted.trees.of_cell(cell);
            let is_near =
                |node: &Node<V>| sorted.gap_squared(here, node) <= (radius + node.radius) * (radius + node.radius);
            while let Some(leaf) = sorted.trees.next_leaf(&mut nodes, is_near) {
                leaf.iter().for_each(|&other| meet(other as usize));
            }
        }
    }
}
