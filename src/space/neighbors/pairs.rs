//! Visiting each close pair once.
//!
//! A *slab* is a row of cells in 2D and a plane of them in 3D. Each entry is tested against what follows it in the
//! adjacent cells, which lies in its own slab and the next. So the even slabs can all be swept at once, and then the
//! odd ones, and each payload meets its partners in one order however the slabs are shared out.
//!
//! An entry that is wider than a cell is *large*. The sweeps leave it out, and it searches for its partners after them.

use std::mem::take;
use std::ops::Range;

use super::coordinates::{Coordinates, Real};
use super::share::SharedLoop;
use super::sorted::Sorted;
use super::trees::CROWDED;
use super::within::Within;

/// How many pairs are found before they are visited. A power of two.
const BATCH: usize = 256;

/// How many candidates are tested at once. Most runs are no longer, so the loop over a run is well predicted.
const LANES: usize = 4;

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
    let small = layout.width * V::Scalar::from_f64(0.5);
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
        Sweep { sorted, payloads, first_slot, small, radius, visit, pairs: [[0; 2]; BATCH], found: 0 }.slab(slab);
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
        for b in Within::ball(sorted, here, own + own) {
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
    pairs: [[u32; 2]; BATCH],
    found: usize,
}

/// The entry whose partners are being looked for.
#[derive(Clone, Copy)]
struct Seeker<V: Coordinates> {
    slot: usize,
    position: V,
    radius: V::Scalar,
}

impl<V: Coordinates, P, R: Fn(&P) -> V::Scalar, F: Fn(&mut P, &mut P, V)> Sweep<'_, V, P, R, F> {
    fn slab(&mut self, slab: u32) {
        let layout = &self.sorted.layout;
        let step = |axis: usize, cell: u32, by: i32| match (cell.wrapping_add_signed(by), layout.counts[axis]) {
            (next, count) if next < count => Some(next),
            (next, count) => (layout.is_periodic && count > 1).then(|| next.wrapping_add(count) % count),
        };
        let [columns, rows, _] = layout.counts;
        for y in if V::AXES == 2 { slab..slab + 1 } else { 0..rows } {
            let z = if V::AXES == 2 { 0 } else { slab };
            let (mut later_rows, mut count) = ([0; 4], 0);
            for (dy, dz) in [(1, 0), (-1, 1), (0, 1), (1, 1)] {
                if let (Some(y), Some(z)) = (step(1, y, dy), step(2, z, dz)) {
                    later_rows[count] = (y + z * rows) * columns;
                    count += 1;
                }
            }
            self.row((y + z * rows) * columns, &later_rows[..count.min(if V::AXES == 2 { 1 } else { 4 })]);
        }
        self.visit_found();
    }

    /// A row is known by its first cell.
    #[inline(always)]
    fn row(&mut self, row: u32, later_rows: &[u32]) {
        let (sorted, layout) = (self.sorted, &self.sorted.layout);
        let columns = layout.counts[0];
        let has_seam = layout.is_periodic && columns > 1;
        for slot in sorted.slots_of(row..row + columns) {
            let seeker = Seeker { slot, position: sorted.positions[slot], radius: self.radius_of(slot) };
            if seeker.radius > self.small {
                continue;
            }
            let x = layout.cell_along(0, seeker.position);
            let (left, right) = (x.saturating_sub(1), columns.min(x + 2));
            self.search(seeker, row + x..row + right, slot + 1);
            for later in later_rows {
                self.search(seeker, later + left..later + right, 0);
            }
            if has_seam && (x == 0 || x == columns - 1) {
                let (across, own_row) = if x == 0 { (columns - 1, None) } else { (0, Some(&row)) };
                for row in own_row.into_iter().chain(later_rows) {
                    self.search_cell_by_cell(seeker, row + across..row + across + 1, 0);
                }
            }
        }
    }

    #[inline(always)]
    fn radius_of(&self, slot: usize) -> V::Scalar {
        (self.radius)(&self.payloads[slot - self.first_slot])
    }

    #[inline(always)]
    fn touches(&self, seeker: Seeker<V>, position: V, radius: V::Scalar) -> bool {
        let reach = seeker.radius + radius;
        (radius <= self.small) & (self.sorted.layout.distance_squared(seeker.position, position) <= reach * reach)
    }

    /// Finds the partners in `cells`, from the slot `least` on.
    #[inline(always)]
    fn search(&mut self, seeker: Seeker<V>, cells: Range<u32>, least: usize) {
        let slots = self.sorted.slots_of(cells.clone());
        let (mut start, end) = (if least > 0 { least } else { slots.start }, slots.end);
        if end - start > CROWDED || end + LANES > self.first_slot + self.payloads.len() {
            return self.search_cell_by_cell(seeker, cells, least);
        }
        if self.found >= BATCH - CROWDED - LANES {
            self.visit_found();
        }
        let mut found = self.found;
        loop {
            let positions = &self.sorted.positions[start..][..LANES];
            let payloads = &self.payloads[start - self.first_slot..][..LANES];
            let touching: [bool; LANES] =
                std::array::from_fn(|lane| self.touches(seeker, positions[lane], (self.radius)(&payloads[lane])));
            for (lane, touches) in touching.into_iter().enumerate() {
                self.pairs[found % BATCH] = [seeker.slot as u32, (start + lane) as u32];
                found += usize::from(touches & (start + lane < end));
            }
            start += LANES;
            if start >= end {
                break;
            }
        }
        self.found = found;
    }

    #[cold]
    fn search_cell_by_cell(&mut self, seeker: Seeker<V>, cells: Range<u32>, least: usize) {
        let sorted = self.sorted;
        for cell in cells {
            let slots = sorted.slots_of(cell..cell + 1);
            if slots.len() <= CROWDED {
                slots.for_each(|slot| self.test(seeker, slot, least));
                continue;
            }
            let mut nodes = sorted.trees.of_cell(cell);
            while let Some(leaf) = sorted.trees.next_leaf(&mut nodes, |node| {
                let reach = seeker.radius + node.radius;
                sorted.gap_squared(seeker.position, node) <= reach * reach
            }) {
                leaf.iter().for_each(|&slot| self.test(seeker, slot as usize, least));
            }
        }
    }

    #[inline]
    fn test(&mut self, seeker: Seeker<V>, slot: usize, least: usize) {
        if self.found == BATCH {
            self.visit_found();
        }
        self.pairs[self.found % BATCH] = [seeker.slot as u32, slot as u32];
        self.found +=
            usize::from((slot >= least) & self.touches(seeker, self.sorted.positions[slot], self.radius_of(slot)));
    }

    #[inline(never)]
    fn visit_found(&mut self) {
        let (layout, positions) = (self.sorted.layout, &self.sorted.positions[self.first_slot..]);
        for pair in &self.pairs[..take(&mut self.found)] {
            let [a, b] = pair.map(|slot| slot as usize - self.first_slot);
            let offset = layout.offset(positions[a], positions[b]);
            let [a, b] = self.payloads.get_disjoint_mut([a, b]).expect("a pair is two slots of the sweep");
            (self.visit)(a, b, offset);
        }
    }
}
