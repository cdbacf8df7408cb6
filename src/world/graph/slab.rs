//! Which entities the edges of one graph join. It knows nothing of their values, and so is compiled once.
//!
//! Edge `n` has the *ends* `2n`, at its source, and `2n + 1`. Each end is in a linked list of its entity. New edges go
//! last and compacting keeps the order, so the numbers in a list only rise.

use std::hash::BuildHasherDefault;

use super::nodes::{List, NONE, Nodes};
use crate::storage::{Entity, LocalMap, keep_half_empty};

/// Up to so many edges of a source are searched, which is faster than keeping them in a map.
const MAX_SEARCHED: u32 = 16;

/// In `previous` of the first end of an edge that has been removed.
const REMOVED: u32 = NONE - 1;

const MAX_EDGES: usize = REMOVED as usize / 2;

/// One of an entity's two lists. A symmetric graph uses only the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Outgoing,
    Incoming,
}

#[derive(Clone, Copy)]
struct End {
    entity: Entity,
    previous: u32,
    next: u32,
}

impl End {
    /// Points the link that leads forward to this end at `forward`, and the one that leads back to it at `back`.
    #[inline(always)]
    fn redirect(self, list: &mut List, ends: &mut [Self], forward: u32, back: u32) {
        *(if self.previous == NONE { &mut list.first } else { &mut ends[self.previous as usize].next }) = forward;
        *(if self.next == NONE { &mut list.last } else { &mut ends[self.next as usize].previous }) = back;
    }
}

pub struct Slab {
    ends: Vec<End>,
    nodes: Nodes,
    /// For the nodes that are hashed, the outgoing ends by the slots of both entities.
    pairs: LocalMap<u64, u32>,
    pairs_room: usize,
    len: usize,
    is_symmetric: bool,
}

/// One edge, as one of its entities sees it.
#[derive(Clone, Copy)]
pub struct Neighbour {
    pub edge: usize,
    pub entity: Entity,
    /// Whether `entity` was given as the source.
    pub is_source: bool,
}

#[derive(Clone)]
pub struct Neighbours<'a> {
    ends: &'a [End],
    next: u32,
    len: u32,
}

impl Iterator for Neighbours<'_> {
    type Item = Neighbour;

    #[inline]
    fn next(&mut self) -> Option<Neighbour> {
        self.len = self.len.checked_sub(1)?;
        let end = self.next as usize;
        self.next = self.ends[end].next;
        Some(Neighbour { edge: end / 2, entity: self.ends[end ^ 1].entity, is_source: end % 2 == 1 })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len as usize, Some(self.len as usize))
    }
}

impl ExactSizeIterator for Neighbours<'_> {}

impl Slab {
    pub const fn new(is_symmetric: bool) -> Self {
        let pairs = LocalMap::with_hasher(BuildHasherDefault::new());
        Self { ends: Vec::new(), nodes: Nodes::new(), pairs, pairs_room: 0, len: 0, is_symmetric }
    }

    /// The number of edges, not counting the gaps that removed ones have left.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The source and the target of each edge, and of each gap.
    #[inline]
    pub fn pairs(&self) -> impl Iterator<Item = (Entity, Entity)> + Clone {
        self.ends.as_chunks().0.iter().map(|[source, target]| (source.entity, target.entity))
    }

    #[inline]
    pub fn neighbours(&self, entity: Entity, side: Side) -> Neighbours<'_> {
        let list = self.nodes.get(entity).map_or(List::EMPTY, |node| node.lists[self.list_of(side as u32)]);
        Neighbours { ends: &self.ends, next: list.first, len: list.len }
    }

    #[inline]
    pub fn find(&self, source: Entity, target: Entity) -> Option<usize> {
        let node = self.nodes.get(source)?;
        if node.is_hashed {
            let end = *self.pairs.get(&pair(source, target))? as usize;
            return (self.ends[end ^ 1].entity == target).then_some(end / 2);
        }
        let List { first, len, .. } = node.lists[Side::Outgoing as usize];
        Some(Neighbours { ends: &self.ends, next: first, len }.find(|other| other.entity == target)?.edge)
    }

    /// Makes room for so many edges and gaps in all.
    pub fn reserve(&mut self, total: usize) {
        self.ends.reserve((2 * total).saturating_sub(self.ends.len()));
    }

    /// Adds an edge that is not there.
    #[inline]
    pub fn push(&mut self, source: Entity, target: Entity) {
        assert!(self.ends.len() / 2 < MAX_EDGES, "there are too many edges of one type");
        let end = self.ends.len() as u32;
        self.ends.extend([source, target].map(|entity| End { entity, previous: NONE, next: NONE }));
        self.len += 1;
        self.attach(end);
        if self.has_second_end(end) {
            self.attach(end + 1);
        }
    }

    #[inline]
    pub fn remove(&mut self, edge: usize) {
        let end = 2 * edge as u32;
        self.detach(end);
        if self.has_second_end(end) {
            self.detach(end + 1);
        }
        self.ends[end as usize].previous = REMOVED;
        self.len -= 1;
    }

    /// Closes the gaps.
    pub fn compact(&mut self) {
        let mut new = 0;
        for old in (0..self.ends.len()).step_by(2) {
            if self.ends[old].previous == REMOVED {
                continue;
            }
            if old != new as usize {
                self.ends.copy_within(old..old + 2, new as usize);
                self.renumber(new);
                if self.has_second_end(new) {
                    self.renumber(new + 1);
                }
            }
            new += 2;
        }
        self.ends.truncate(new as usize);
    }

    /// Whether far more pages of nodes are open than its edges can need.
    pub fn has_idle_nodes(&self) -> bool {
        self.nodes.open_pages() > 4 * self.len + 256
    }

    /// Reuses the memory, if there is as much.
    pub fn copy_from(&mut self, source: &Self) {
        self.ends.clear();
        self.ends.reserve_exact(source.ends.capacity());
        self.ends.extend_from_slice(&source.ends);
        self.nodes.copy_from(&source.nodes);
        self.pairs.clone_from(&source.pairs);
        (self.pairs_room, self.len) = (source.pairs_room, source.len);
    }

    pub fn clear(&mut self) {
        self.ends.clear();
        self.nodes.clear();
        self.pairs.clear();
        self.len = 0;
    }

    pub fn check_invariants(&self) {
        let (mut attached, mut hashed) = (0, 0);
        for node in self.nodes.iter() {
            for list in node.lists {
                let (mut previous, mut end) = (NONE, list.first);
                for _ in 0..list.len {
                    assert!(self.ends[end as usize].previous == previous && (previous == NONE || previous < end));
                    (previous, end) = (end, self.ends[end as usize].next);
                }
                assert_eq!((previous, end), (list.last, NONE));
                attached += list.len as usize;
            }
            hashed += if node.is_hashed { node.lists[Side::Outgoing as usize].len as usize } else { 0 };
        }
        let edges = || self.pairs().enumerate().filter(|(edge, _)| self.ends[2 * edge].previous != REMOVED);
        edges().for_each(|(edge, (source, target))| assert_eq!(self.find(source, target), Some(edge)));
        let second_ends = edges().filter(|&(edge, _)| self.has_second_end(2 * edge as u32)).count();
        assert_eq!((edges().count(), self.len + second_ends, self.pairs.len()), (self.len, attached, hashed));
    }

    /// An entity with a symmetric edge to itself is to list it only once.
    #[inline]
    fn has_second_end(&self, first: u32) -> bool {
        !self.is_symmetric || self.ends[first as usize].entity != self.ends[first as usize + 1].entity
    }

    #[inline]
    fn list_of(&self, end: u32) -> usize {
        if self.is_symmetric { 0 } else { end as usize % 2 }
    }

    #[inline]
    fn pair_at(&self, end: u32) -> u64 {
        pair(self.ends[end as usize].entity, self.ends[end as usize ^ 1].entity)
    }

    #[inline(always)]
    fn attach(&mut self, end: u32) {
        let side = self.list_of(end);
        let node = self.nodes.open(self.ends[end as usize].entity);
        let list = &mut node.lists[side];
        match std::mem::replace(&mut list.last, end) {
            NONE => list.first = end,
            last => (self.ends[last as usize].next, self.ends[end as usize].previous) = (end, last),
        }
        list.len += 1;
        if side == Side::Outgoing as usize && (node.is_hashed || list.len > MAX_SEARCHED) {
            let first = if node.is_hashed { end } else { list.first };
            node.is_hashed = true;
            self.hash_from(first);
        }
    }

    /// Puts an end and the rest of its list in the map of pairs.
    fn hash_from(&mut self, mut end: u32) {
        while end != NONE {
            keep_half_empty(&mut self.pairs, &mut self.pairs_room);
            self.pairs.insert(self.pair_at(end), end);
            end = self.ends[end as usize].next;
        }
    }

    #[inline(always)]
    fn detach(&mut self, end: u32) {
        let (links, side, pair) = (self.ends[end as usize], self.list_of(end), self.pair_at(end));
        let node = self.nodes.open(links.entity);
        let list = &mut node.lists[side];
        links.redirect(list, &mut self.ends, links.next, links.previous);
        list.len -= 1;
        if side == Side::Outgoing as usize && node.is_hashed {
            node.is_hashed = list.len > 0;
            self.pairs.remove(&pair);
        }
    }

    /// Tells all that knew an end by its old number of the new one.
    fn renumber(&mut self, end: u32) {
        let (links, side, pair) = (self.ends[end as usize], self.list_of(end), self.pair_at(end));
        let node = self.nodes.open(links.entity);
        links.redirect(&mut node.lists[side], &mut self.ends, end, end);
        if side == Side::Outgoing as usize && node.is_hashed {
            *self.pairs.get_mut(&pair).expect("the node is hashed") = end;
        }
    }
}

#[inline]
fn pair(near: Entity, far: Entity) -> u64 {
    u64::from(near.slot()) << 32 | u64::from(far.slot())
}
