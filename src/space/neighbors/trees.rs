//! A tree of boxes over each crowded cell, so that a narrow search does not read the whole cell.
//!
//! The trees lie beside the entries and do not reorder them.

use std::cmp::Ordering;
use std::ops::Range;

use super::coordinates::{Coordinates, Real};

/// A cell with more entries than this has a tree.
pub const CROWDED: usize = 64;

/// A node with more entries than this is halved.
const LEAF: usize = 16;

#[derive(Clone, Copy)]
pub struct Node<V: Coordinates> {
    pub min: V,
    pub max: V,
    /// The lowest index below it, which decides ties.
    pub least_index: u32,
    /// The first node that is not below it. Its first child, if it has any, comes right after it.
    pub skip: u32,
    /// The largest radius below it, during a loop over pairs.
    pub radius: V::Scalar,
    members: [u32; 2],
}

impl<V: Coordinates> Node<V> {
    #[inline]
    pub fn is_leaf(&self) -> bool {
        self.members().len() <= LEAF
    }

    /// Where its slots are in [`Trees::slots`].
    #[inline]
    pub fn members(&self) -> Range<usize> {
        self.members[0] as usize..self.members[1] as usize
    }

    /// The axis of its longest side, and that side.
    pub fn longest_side(&self) -> (usize, V::Scalar) {
        let sides = (0..V::AXES).map(|axis| (axis, self.max[axis] - self.min[axis]));
        sides.fold((0, V::Scalar::ZERO), |longest, side| if side.1 > longest.1 { side } else { longest })
    }
}

pub struct Trees<V: Coordinates> {
    /// Each crowded cell, in order, with its first node.
    roots: Vec<(u32, u32)>,
    pub nodes: Vec<Node<V>>,
    pub slots: Vec<u32>,
}

impl<V: Coordinates> Trees<V> {
    pub fn new() -> Self {
        Self { roots: Vec::new(), nodes: Vec::new(), slots: Vec::new() }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.roots.clone_from(&source.roots);
        self.nodes.clone_from(&source.nodes);
        self.slots.clone_from(&source.slots);
    }

    pub fn clear(&mut self) {
        self.roots.clear();
        self.nodes.clear();
        self.slots.clear();
    }

    /// Makes room for the worst case, so that a clump which forms later allocates nothing.
    pub fn reserve(&mut self, entries: usize) {
        self.roots.reserve((entries / CROWDED).saturating_sub(self.roots.len()));
        self.nodes.reserve((4 * entries / LEAF).saturating_sub(self.nodes.len()));
        self.slots.reserve(entries.saturating_sub(self.slots.len()));
    }

    /// Cells must be added in order.
    pub fn add(&mut self, cell: u32, slots: Range<usize>, positions: &[V], indices: &[u32]) {
        let start = self.slots.len();
        self.roots.push((cell, self.nodes.len() as u32));
        self.slots.extend(slots.map(|slot| slot as u32));
        self.add_node(start..self.slots.len(), positions, indices);
    }

    fn add_node(&mut self, members: Range<usize>, positions: &[V], indices: &[u32]) {
        let slots = &mut self.slots[members.clone()];
        let (mut min, mut max, mut least) = (positions[slots[0] as usize], positions[slots[0] as usize], slots[0]);
        for &slot in &*slots {
            let position = positions[slot as usize];
            min = V::from_axes(|axis| min[axis].at_most(position[axis]));
            max = V::from_axes(|axis| max[axis].at_least(position[axis]));
            least = least.min(slot);
        }
        let (least_index, radius) = (indices[least as usize], V::Scalar::ZERO);
        let node = Node { min, max, least_index, skip: 0, radius, members: [members.start as u32, members.end as u32] };
        let id = self.nodes.len();
        self.nodes.push(node);

        // The order is total and the leaves are sorted, so the tree does not depend on how std selects.
        if node.is_leaf() {
            slots.sort_unstable();
        } else {
            let (axis, half) = (node.longest_side().0, slots.len() / 2);
            let along = |slot: &u32| positions[*slot as usize][axis];
            let order = |a: &u32, b: &u32| along(a).partial_cmp(&along(b)).unwrap_or(Ordering::Equal).then(a.cmp(b));
            slots.select_nth_unstable_by(half, order);
            self.add_node(members.start..members.start + half, positions, indices);
            self.add_node(members.start + half..members.end, positions, indices);
        }
        self.nodes[id].skip = self.nodes.len() as u32;
    }

    /// The nodes of a crowded cell's tree.
    pub fn of_cell(&self, cell: u32) -> Range<usize> {
        let root = self.roots[self.roots.partition_point(|&(crowded, _)| crowded < cell)].1 as usize;
        root..self.nodes[root].skip as usize
    }

    /// Takes nodes off the front of `nodes` up to the next leaf, passing over those that `enter` refuses.
    #[inline]
    pub fn next_leaf(&self, nodes: &mut Range<usize>, enter: impl Fn(&Node<V>) -> bool) -> Option<&[u32]> {
        while let Some(id) = nodes.next() {
            let node = &self.nodes[id];
            if !enter(node) {
                nodes.start = node.skip as usize;
            } else if node.is_leaf() {
                return Some(&self.slots[node.members()]);
            }
        }
        None
    }

    pub fn note_radii(&mut self, radius_of_slot: impl Fn(u32) -> V::Scalar) {
        for id in (0..self.nodes.len()).rev() {
            self.nodes[id].radius = if self.nodes[id].is_leaf() {
                let slots = self.slots[self.nodes[id].members()].iter();
                slots.fold(V::Scalar::ZERO, |largest, &slot| largest.at_least(radius_of_slot(slot)))
            } else {
                let first = &self.nodes[id + 1];
                first.radius.at_least(self.nodes[first.skip as usize].radius)
            };
        }
    }
}
