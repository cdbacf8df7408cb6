//! Who is in each cell: a linked list for each, whose nodes are found by the slot of their entity.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::empty::EmptyCells;
use super::lattice::{Lattice, PackedCell};
use crate::storage::Entity;

/// Nodes come in pages of so many, so that slots far from any occupant's cost next to nothing.
const PAGE: usize = 128;

/// A node that is never in use, and so ends each list. Writing its `previous` does no harm, which spares a branch.
pub const END: u32 = 0;

#[derive(Clone, Copy)]
pub struct Node<P> {
    pub entity: Entity,
    /// `None` unless the node is in use.
    pub payload: Option<P>,
    cell: PackedCell,
    previous: u32,
    pub next: u32,
}

impl<P> Node<P> {
    /// Its entity is cosmetic, and so no occupant.
    const UNUSED: Self = Self { entity: Entity::LAST, payload: None, cell: PackedCell::ZERO, previous: END, next: END };

    #[inline]
    pub fn cell(&self) -> IVec2 {
        self.cell.get()
    }
}

pub struct Lists<P> {
    pub lattice: Lattice,
    /// The node of each cell's latest arrival, by place.
    pub heads: Vec<u32>,
    /// The payloads of those, so that a count over cells that nobody shares reads no node.
    pub payloads: Vec<Option<P>>,
    /// The first page is never in use, and stands for all that are missing.
    pub nodes: Vec<Node<P>>,
    /// A bit for each node that is in use. Every despawn asks, and these stay in the cache when the nodes do not.
    in_use: Vec<u64>,
    /// The first node for each page of slots.
    pages: Vec<u32>,
    pub empty: EmptyCells,
    pub len: usize,
    /// How many occupants are not the head of their list.
    pub sharing: usize,
}

impl<P: Copy> Lists<P> {
    pub fn new(lattice: Lattice) -> Self {
        Self {
            lattice,
            heads: vec![END; lattice.places()],
            payloads: vec![None; lattice.places()],
            nodes: vec![Node::UNUSED; PAGE],
            in_use: vec![0; PAGE / 64],
            pages: Vec::new(),
            empty: EmptyCells::default(),
            len: 0,
            sharing: 0,
        }
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.heads.clone_from(&source.heads);
        self.payloads.clone_from(&source.payloads);
        self.nodes.clone_from(&source.nodes);
        self.in_use.clone_from(&source.in_use);
        self.pages.clone_from(&source.pages);
        self.empty.copy_from(&source.empty);
        (self.lattice, self.len, self.sharing) = (source.lattice, source.len, source.sharing);
    }

    /// The node of an occupant.
    #[inline]
    pub fn find(&self, entity: Entity) -> Option<usize> {
        self.node_of_slot(entity).filter(|&node| self.nodes[node].entity == entity)
    }

    /// The same, for an entity that is likely to be none.
    #[inline]
    pub fn find_if_any(&self, entity: Entity) -> Option<usize> {
        self.node_of_slot(entity).filter(|&node| self.is_in_use(node) && self.nodes[node].entity == entity)
    }

    #[inline]
    fn node_of_slot(&self, entity: Entity) -> Option<usize> {
        let slot = entity.slot() as usize;
        Some(*self.pages.get(slot / PAGE)? as usize + slot % PAGE)
    }

    #[inline]
    pub fn is_in_use(&self, node: usize) -> bool {
        self.in_use[node / 64] & 1 << (node % 64) != 0
    }

    /// The node for a simulation entity's slot, whether or not it is in use.
    #[inline]
    pub fn node_for(&mut self, entity: Entity) -> usize {
        let slot = entity.slot() as usize;
        let first = self.pages.get(slot / PAGE).copied().filter(|&first| first != END);
        first.unwrap_or_else(|| self.add_page(slot / PAGE)) as usize + slot % PAGE
    }

    #[cold]
    fn add_page(&mut self, page: usize) -> u32 {
        self.pages.resize(self.pages.len().max(page + 1), END);
        self.pages[page] = self.nodes.len() as u32;
        self.nodes.resize(self.nodes.len() + PAGE, Node::UNUSED);
        self.in_use.resize(self.nodes.len() / 64, 0);
        self.pages[page]
    }

    /// Puts a node that is not in use at the head of a cell's list.
    #[inline(always)]
    pub fn add(&mut self, node: usize, entity: Entity, cell: IVec2, payload: Option<P>) {
        (self.nodes[node].entity, self.nodes[node].payload) = (entity, payload);
        self.in_use[node / 64] |= 1 << (node % 64);
        self.len += 1;
        self.link(node, cell, payload);
    }

    #[inline(always)]
    pub fn remove(&mut self, node: usize) -> Option<P> {
        self.unlink(node);
        self.in_use[node / 64] &= !(1 << (node % 64));
        self.len -= 1;
        self.nodes[node].entity = Entity::LAST;
        self.nodes[node].payload.take()
    }

    /// Makes a node that is in use the head of a cell's list.
    #[inline(always)]
    pub fn relink(&mut self, node: usize, cell: IVec2) {
        let payload = self.nodes[node].payload;
        self.unlink(node);
        self.link(node, cell, payload);
    }

    /// It is given the node's payload, since reading that back from a new node would wait for memory.
    #[inline(always)]
    fn link(&mut self, node: usize, cell: IVec2, payload: Option<P>) {
        let place = self.lattice.place(cell);
        let (nodes, next) = (&mut self.nodes[..], std::mem::replace(&mut self.heads[place], node as u32));
        let linked = &mut nodes[node];
        (linked.cell, linked.previous, linked.next) = (PackedCell::new(cell), END, next);
        self.payloads[place] = payload;
        nodes[next as usize].previous = node as u32;
        self.sharing += usize::from(next != END);
        if self.empty.list().is_some() && next == END {
            self.empty.remove(self.lattice, cell);
        }
    }

    #[inline(always)]
    fn unlink(&mut self, node: usize) {
        let unlinked @ Node { previous, next, .. } = self.nodes[node];
        let place = self.lattice.place(unlinked.cell());
        self.nodes[next as usize].previous = previous;
        // Whether the node is the head is a toss-up in a crowd, so a branch would be mispredicted.
        let (is_head, payload) = (previous == END, &mut self.payloads[place]);
        *payload = select_unpredictable(is_head, self.nodes[next as usize].payload, *payload);
        *select_unpredictable(is_head, &mut self.heads[place], &mut self.nodes[previous as usize].next) = next;
        self.sharing -= usize::from(previous | next != END);
        if self.empty.list().is_some() && previous | next == END {
            self.empty.add(self.lattice, unlinked.cell());
        }
    }

    /// The empty cells, whose list is kept from now on.
    #[inline]
    pub fn empty_cells(&mut self) -> &[PackedCell] {
        let Self { lattice, heads, empty, .. } = self;
        if empty.list().is_none() {
            empty.start(*lattice, lattice.cells().filter(|&cell| heads[lattice.place(cell)] == END));
        }
        empty.list().unwrap_or_default()
    }

    /// Moves a node to the cell at a position in the list of empty ones, and returns that.
    #[inline(always)]
    pub fn move_to_empty(&mut self, node: usize, position: usize) -> IVec2 {
        let (lattice, moved) = (self.lattice, &mut self.nodes[node]);
        if moved.previous | moved.next != END {
            return self.leave_for_empty(node, position);
        }
        // One that is alone only trades places with the empty cell.
        let (from, to) = (moved.cell, self.empty.replace(lattice, position, moved.cell));
        moved.cell = to;
        let [from, to] = [from, to].map(|cell| lattice.place(cell.get()));
        (self.heads[from], self.heads[to]) = (END, node as u32);
        (self.payloads[from], self.payloads[to]) = (None, moved.payload);
        moved.cell()
    }

    #[inline(never)]
    fn leave_for_empty(&mut self, node: usize, position: usize) -> IVec2 {
        let cell = self.empty_cells()[position].get();
        self.relink(node, cell);
        cell
    }

    /// The occupants from a node to the end of its list.
    #[inline]
    pub fn from(&self, mut node: u32) -> impl Iterator<Item = (Entity, P)> + Clone + use<'_, P> {
        std::iter::from_fn(move || self.take_step(&mut node))
    }

    /// The occupant of `node`, which then moves on to the next.
    #[inline]
    pub fn take_step(&self, node: &mut u32) -> Option<(Entity, P)> {
        let Node { entity, payload, next, .. } = self.nodes[*node as usize];
        *node = next;
        Some((entity, payload?))
    }
}
