//! Who is in each cell: a linked list for each, whose nodes are found by the slot of their entity.

use std::hint::select_unpredictable;

use glam::IVec2;

use super::empty::{EmptyCells, is_mark, mark};
use super::lattice::Lattice;
use crate::storage::{Entity, prefetch};
use crate::values::Rng;

/// Nodes come in pages of so many, so that slots far from any occupant's cost next to nothing.
const PAGE: usize = 128;

/// A node that is never in use, and so ends each list. Writing its `previous` does no harm, which spares a branch.
pub const END: u32 = 0;

#[derive(Clone, Copy)]
pub struct Node<P> {
    pub entity: Entity,
    /// `None` unless the node is in use.
    pub payload: Option<P>,
    pub place: u32,
    previous: u32,
    pub next: u32,
}

impl<P> Node<P> {
    /// Its entity is cosmetic, and so no occupant.
    const UNUSED: Self = Self { entity: Entity::LAST, payload: None, place: 0, previous: END, next: END };
}

pub struct Lists<P> {
    pub lattice: Lattice,
    /// The node of each cell's latest arrival, by place, or the mark of an [empty](super::empty) one.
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

    /// The node of the latest arrival at a place, or [`END`].
    #[inline]
    pub fn head(&self, place: usize) -> u32 {
        Some(self.heads[place]).filter(|&head| !is_mark(head)).unwrap_or(END)
    }

    /// Whether it has outgrown the cache, so that prefetching pays.
    #[inline]
    pub fn is_large(&self) -> bool {
        self.len >= 1 << 15
    }

    #[inline]
    pub fn prefetch_head(&self, place: usize) {
        prefetch(self.heads.as_ptr().wrapping_add(place));
    }

    #[inline]
    pub fn prefetch_node(&self, entity: Entity) {
        prefetch(self.nodes.as_ptr().wrapping_add(self.node_of_slot(entity).unwrap_or_default()));
    }

    #[inline]
    pub fn cell_of(&self, node: usize) -> IVec2 {
        self.lattice.cell_of_place(self.nodes[node].place as usize)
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
    pub fn add(&mut self, node: usize, entity: Entity, place: usize, payload: Option<P>) {
        let added = &mut self.nodes[node];
        (added.entity, added.payload) = (entity, payload);
        self.in_use[node / 64] |= 1 << (node % 64);
        self.len += 1;
        self.link(node, place, payload);
    }

    /// Out of line, since most despawns ask only to learn that there is nothing to remove.
    #[inline(never)]
    pub fn remove(&mut self, node: usize) -> Option<P> {
        let removed = &mut self.nodes[node];
        removed.entity = Entity::LAST;
        let payload = removed.payload.take();
        self.unlink(node);
        self.in_use[node / 64] &= !(1 << (node % 64));
        self.len -= 1;
        payload
    }

    /// Makes a node that is in use the head of a cell's list.
    #[inline(always)]
    pub fn relink(&mut self, node: usize, place: usize) {
        let payload = self.nodes[node].payload;
        self.unlink(node);
        self.link(node, place, payload);
    }

    /// It is given the node's payload, since reading that back from a new node would wait for memory.
    #[inline(always)]
    fn link(&mut self, node: usize, place: usize, payload: Option<P>) {
        let mut next = std::mem::replace(&mut self.heads[place], node as u32);
        if is_mark(next) {
            self.empty.remove(&mut self.heads, std::mem::replace(&mut next, END));
        }
        self.sharing += usize::from(next != END);
        let (nodes, payloads) = (&mut self.nodes[..], &mut self.payloads[..]);
        let linked = &mut nodes[node];
        (linked.place, linked.previous, linked.next) = (place as u32, END, next);
        payloads[place] = payload;
        nodes[next as usize].previous = node as u32;
    }

    #[inline(always)]
    fn unlink(&mut self, node: usize) {
        let Node { place, previous, next, .. } = self.nodes[node];
        let (place, is_head) = (place as usize, previous == END);
        self.nodes[next as usize].previous = previous;
        // Whether the node is the head is a toss-up in a crowd, so a branch would be mispredicted.
        let payload = &mut self.payloads[place];
        *payload = select_unpredictable(is_head, self.nodes[next as usize].payload, *payload);
        *select_unpredictable(is_head, &mut self.heads[place], &mut self.nodes[previous as usize].next) = next;
        self.sharing -= usize::from(previous | next != END);
        if self.empty.is_kept {
            self.list_if_empty(place);
        }
    }

    #[inline(never)]
    fn list_if_empty(&mut self, place: usize) {
        if self.heads[place] == END {
            self.heads[place] = self.empty.add(place);
        }
    }

    /// Starts to keep the list of empty cells, in this order.
    #[cold]
    pub fn list_empty(&mut self, cells: impl Iterator<Item = IVec2>) {
        self.empty.is_kept = true;
        self.empty.places.reserve_exact(self.lattice.count());
        cells.for_each(|cell| self.list_if_empty(self.lattice.place(cell)));
    }

    /// Draws a position in the list of empty cells, which is kept from now on.
    #[inline(always)]
    pub fn draw_empty(&mut self, rng: &mut Rng) -> Option<usize> {
        if !self.empty.is_kept {
            self.list_empty(self.lattice.cells());
        }
        let count = self.empty.places.len();
        Some(rng.range(0..count)).filter(|&position| position < count)
    }

    /// Moves a node to a random empty cell, and returns the place of that.
    #[inline(always)]
    pub fn move_to_empty(&mut self, node: usize, rng: &mut Rng) -> Option<usize> {
        let position = self.draw_empty(rng)?;
        if self.is_large() {
            self.prefetch_draws(rng.clone());
        }
        let (listed, moved) = (&mut self.empty.places[position], &mut self.nodes[node]);
        let [from, to] = [moved.place, *listed].map(|place| place as usize);
        if moved.previous | moved.next != END {
            self.leave_others(node, to);
            return Some(to);
        }
        // One that is alone only trades places with the empty cell.
        let (heads, payload) = (&mut self.heads[..], moved.payload);
        let payloads = &mut self.payloads[..heads.len()];
        std::mem::swap(&mut moved.place, listed);
        (heads[from], heads[to]) = (mark(position), node as u32);
        (payloads[from], payloads[to]) = (None, payload);
        Some(to)
    }

    /// Guesses that the next draws of `rng` are for moves too, and asks memory for what those would touch.
    #[inline(never)]
    fn prefetch_draws(&self, mut rng: Rng) {
        let places = &self.empty.places;
        let [_, soon, _, later] = [(); 4].map(|()| rng.range(0..places.len()));
        prefetch(&places[later]);
        self.prefetch_head(places[soon] as usize);
        prefetch(self.payloads.as_ptr().wrapping_add(places[soon] as usize));
    }

    #[inline(never)]
    fn leave_others(&mut self, node: usize, place: usize) {
        self.relink(node, place);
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
