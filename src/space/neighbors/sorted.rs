//! The positions, sorted by cell, and how they move between sorts.
//!
//! An entry's *index* is its place in the query, and its *slot* is its place here. A stable counting sort gives the
//! slots, so each cell is ranked by index.
//!
//! An entry that moves less than half a cell from where it was sorted keeps its slot, and searches widen by the
//! largest such *drift*. One that moves farther is a *stray*: it takes a new slot at the end, which is linked to
//! its new cell, and leaves a NaN in the old one. Once there are many strays, all is sorted again.

use std::iter::{from_fn, successors};
use std::ops::Range;

use super::coordinates::{Coordinates, Real, is_finite, on_all_axes, sum_of_squares};
use super::layout::{Layout, Runs};
use super::trees::{CROWDED, Node, Trees};
use crate::query::with_simd;
use crate::storage::prefetch;

/// Ends a list of strays. No stray has this slot.
const END: u32 = 0;

pub struct Sorted<V: Coordinates> {
    pub layout: Layout<V>,
    /// By index: where each entry was at the last sort, and its slot now.
    pub origins: Vec<V>,
    pub slots: Vec<u32>,
    /// By slot.
    pub positions: Vec<V>,
    pub indices: Vec<u32>,
    /// Cell `c` has the slots from `bounds[c]` up to `bounds[c + 1]`. Positions that are not finite come last.
    pub bounds: Vec<u32>,
    pub trees: Trees<V>,
    /// Without them a search has one order however crowded the cells are, which a GPU can follow.
    pub builds_trees: bool,
    /// Along any one axis.
    pub drift: V::Scalar,
    /// For each cell its latest stray, or nothing if there are no strays.
    latest_strays: Vec<u32>,
    /// For each stray, the one that came to its cell before it.
    earlier_strays: Vec<u32>,
}

impl<V: Coordinates> Sorted<V> {
    pub fn new(layout: Layout<V>) -> Self {
        Self {
            layout,
            origins: Vec::new(),
            slots: Vec::new(),
            positions: Vec::new(),
            indices: Vec::new(),
            bounds: vec![0; layout.cells() as usize + 2],
            trees: Trees::new(),
            builds_trees: true,
            drift: V::Scalar::ZERO,
            latest_strays: Vec::new(),
            earlier_strays: Vec::new(),
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        (self.layout, self.drift) = (source.layout, source.drift);
        self.origins.clone_from(&source.origins);
        self.slots.clone_from(&source.slots);
        self.reserve();
        self.positions.clone_from(&source.positions);
        self.indices.clone_from(&source.indices);
        self.bounds.clone_from(&source.bounds);
        self.trees.copy_from(&source.trees);
        self.latest_strays.clone_from(&source.latest_strays);
        self.earlier_strays.clone_from(&source.earlier_strays);
    }

    /// The entries and as many strays as may come before the next sort.
    #[inline]
    pub fn most_slots(&self) -> usize {
        self.origins.len() + self.origins.len() / 8 + 8
    }

    /// Makes room for strays and trees, so that the first to come allocate nothing.
    fn reserve(&mut self) {
        let (entries, slots) = (self.origins.len(), self.most_slots());
        reserve_total(&mut self.positions, slots);
        reserve_total(&mut self.indices, slots);
        reserve_total(&mut self.earlier_strays, slots - entries);
        reserve_total(&mut self.latest_strays, self.layout.cells() as usize + 1);
        self.trees.reserve(entries);
    }

    /// Sorts wrapped positions, and copies each one's payload to its slot in `by_slot`. The two come side by side, so
    /// that fetching an entry misses the cache once.
    pub fn sort<P: Copy>(&mut self, by_index: &[(V, P)], by_slot: &mut Vec<P>) {
        let entries = by_index.len();
        self.origins.resize(entries, self.layout.min);
        if entries != self.slots.len() {
            self.layout = self.layout.fitted(entries);
        }
        let (layout, cells) = (self.layout, self.layout.cells());
        self.drift = V::Scalar::ZERO;
        self.trees.clear();
        self.latest_strays.clear();
        self.earlier_strays.clear();
        self.reserve();
        reserve_total(by_slot, self.most_slots());
        self.positions.resize(entries, layout.min);
        self.indices.resize(entries, 0);
        by_slot.truncate(entries);
        by_slot.extend(by_index[by_slot.len()..].iter().map(|&(_, payload)| payload));

        // For now `slots` holds each entry's cell, and `indices` its rank there. Short passes overlap their misses.
        self.slots.resize(entries, 0);
        let (cells_by_index, origins) = (&mut self.slots[..], &mut self.origins[..]);
        with_simd(
            #[inline(always)]
            move || {
                for ((cell, origin), &(position, _)) in cells_by_index.iter_mut().zip(origins).zip(by_index) {
                    (*cell, *origin) = (layout.cell(position), position);
                }
            },
        );
        self.bounds.clear();
        self.bounds.resize(cells as usize + 2, 0);
        let (bounds, slots, indices) = (&mut self.bounds[..], &mut self.slots[..], &mut self.indices[..]);
        let mut ahead = Ahead::of(slots);
        for (rank, &cell) in indices.iter_mut().zip(&*slots) {
            ahead.prefetch(bounds);
            *rank = bounds[cell as usize];
            bounds[cell as usize] = *rank + 1;
        }
        let may_be_crowded = indices.iter().fold(0, |bits, rank| bits | rank) as usize >= CROWDED;
        let mut next = 0;
        for bound in &mut *bounds {
            (*bound, next) = (next, next + *bound);
        }
        slots.iter_mut().zip(&*indices).for_each(|(slot, rank)| *slot = bounds[*slot as usize] + rank);
        let (positions, by_slot) = (&mut self.positions[..], &mut by_slot[..]);
        slots.iter().enumerate().for_each(|(index, &slot)| indices[slot as usize] = index as u32);
        let mut ahead = Ahead::of(indices);
        for ((position, payload), &index) in positions.iter_mut().zip(by_slot).zip(&*indices) {
            ahead.prefetch(by_index);
            (*position, *payload) = by_index[index as usize];
        }

        for cell in 0..if may_be_crowded && self.builds_trees { cells } else { 0 } {
            let slots = self.slots_of(cell..cell + 1);
            if slots.len() > CROWDED {
                self.trees.add(cell, slots, &self.positions, &self.indices);
            }
        }
    }

    /// Without the strays.
    #[inline(always)]
    pub fn slots_of(&self, cells: Range<u32>) -> Range<usize> {
        self.bounds[cells.start as usize] as usize..self.bounds[cells.end as usize] as usize
    }

    #[inline]
    pub fn has_moved(&self) -> bool {
        self.drift > V::Scalar::ZERO || self.has_strays()
    }

    #[inline]
    pub fn has_strays(&self) -> bool {
        !self.earlier_strays.is_empty()
    }

    /// Whether these cells, which have these slots, have neither a tree nor a stray.
    #[inline(always)]
    pub fn is_plain(&self, slots: &Range<usize>) -> bool {
        (self.trees.nodes.is_empty() || slots.len() <= CROWDED) && !self.has_strays()
    }

    #[inline]
    pub fn latest_stray(&self, cell: u32) -> Option<u32> {
        self.latest_strays.get(cell as usize).copied().filter(|&slot| slot != END)
    }

    #[inline]
    pub fn stray_before(&self, slot: u32) -> Option<u32> {
        Some(self.earlier_strays[slot as usize - self.origins.len()]).filter(|&slot| slot != END)
    }

    pub fn strays_of(&self, cell: u32) -> impl Iterator<Item = u32> {
        successors(self.latest_stray(cell), |&slot| self.stray_before(slot))
    }

    /// The slots of a cell and of its strays, less those below a node of its tree that `enter` refuses.
    #[inline]
    pub fn members(&self, cell: u32, enter: impl Fn(&Node<V>) -> bool) -> impl Iterator<Item = usize> {
        let slots = self.slots_of(cell..cell + 1);
        let (slots, mut nodes) = if slots.len() > CROWDED { (0..0, self.trees.of_cell(cell)) } else { (slots, 0..0) };
        let leaves = from_fn(move || self.trees.next_leaf(&mut nodes, &enter));
        slots.chain(leaves.flatten().copied().chain(self.strays_of(cell)).map(|slot| slot as usize))
    }

    #[inline]
    pub fn most_drift(&self) -> V::Scalar {
        self.layout.cell_size * V::Scalar::HALF
    }

    /// Moves an entry to a wrapped position, if it can keep its slot there.
    #[inline(always)]
    pub fn move_in_place(&mut self, index: usize, position: V) -> bool {
        let (slot, origin) = (self.slots[index] as usize, self.origins[index]);
        let drift = V::from_axes(|axis| self.layout.distance_along(axis, origin, position));
        if slot >= self.origins.len() {
            return false;
        }
        // A branch, so that the next search need not wait for this position to be worked out.
        if !on_all_axes::<V>(|axis| drift[axis] < self.drift) {
            std::hint::cold_path();
            if !on_all_axes::<V>(|axis| drift[axis] <= self.most_drift()) {
                return false;
            }
            self.drift = (0..V::AXES).fold(self.drift, |most, axis| most.at_least(drift[axis]));
            // While nothing has drifted the origins stand for the positions, and a zero may have changed its sign.
            if self.drift == V::Scalar::ZERO {
                self.origins[index] = position;
            }
        }
        self.positions[slot] = position;
        true
    }

    /// Moves an entry to a wrapped position, and to a new last slot.
    pub fn move_as_stray(&mut self, index: usize, position: V) {
        let slot = self.positions.len() as u32;
        self.positions[self.slots[index] as usize] = V::from_axes(|_| V::Scalar::NAN);
        self.slots[index] = slot;
        self.positions.push(position);
        self.indices.push(index as u32);
        self.latest_strays.resize(self.layout.cells() as usize + 1, END);
        let latest = &mut self.latest_strays[self.layout.cell(position) as usize];
        self.earlier_strays.push(std::mem::replace(latest, slot));
    }

    /// The cells that may hold an entry which is now within `reach` of `center` on each axis.
    #[inline(always)]
    pub fn runs(&self, center: V, reach: impl Fn(usize) -> V::Scalar) -> Runs<V> {
        self.layout.runs(center, V::from_axes(|axis| self.layout.padded(reach(axis) + self.drift)))
    }

    /// The cells that may hold an entry which is now within `radius` of a wrapped `center`.
    #[inline(always)]
    pub fn runs_of_ball(&self, center: V, radius: V::Scalar) -> Runs<V> {
        // If the square overflows, everything passes.
        let reach = if radius * radius < V::Scalar::INFINITY { radius } else { V::Scalar::INFINITY };
        if radius >= V::Scalar::ZERO && is_finite(center) { self.runs(center, |_| reach) } else { Runs::none() }
    }

    /// No more than the squared distance from `center` to any entry below the node.
    #[inline]
    pub fn gap_squared(&self, center: V, node: &Node<V>) -> V::Scalar {
        sum_of_squares::<V>(|axis| {
            if center[axis] >= node.min[axis] && center[axis] <= node.max[axis] {
                return V::Scalar::ZERO;
            }
            let to = |corner| self.layout.distance_along(axis, center, corner);
            let gap = to(node.min).at_most(to(node.max));
            // Without drift the bound is exact, which lets a search pass over ties.
            if self.drift == V::Scalar::ZERO {
                return gap;
            }
            (gap - gap * V::Scalar::ROUNDING - self.layout.padded(self.drift)).at_least(V::Scalar::ZERO)
        })
    }
}

/// Runs ahead of a loop that reads a list at scattered places, and asks memory for them.
pub struct Ahead<'a>(std::slice::Iter<'a, u32>);

impl<'a> Ahead<'a> {
    /// A round of such a loop takes a nanosecond or two, and memory a hundred or more.
    const LEAD: usize = 128;

    /// A shorter list stays in the cache.
    const LEAST: usize = 1 << 16;

    #[inline(always)]
    pub fn of(places: &'a [u32]) -> Self {
        Self(if places.len() >= Self::LEAST { places[Self::LEAD..].iter() } else { [].iter() })
    }

    /// Call it once in each round.
    #[inline(always)]
    pub fn prefetch<T>(&mut self, list: &[T]) {
        if let Some(&place) = self.0.next() {
            prefetch(list.as_ptr().wrapping_add(place as usize));
        }
    }
}

pub fn reserve_total<T>(list: &mut Vec<T>, total: usize) {
    list.reserve(total.saturating_sub(list.len()));
}
