//! Where each entity's lists of edges begin and end, found by its slot.

use crate::storage::Entity;

/// Stands for no end of an edge, and for no page.
pub const NONE: u32 = u32::MAX;

const PAGE: usize = 256;

#[derive(Clone, Copy)]
pub struct List {
    pub first: u32,
    pub last: u32,
    pub len: u32,
}

impl List {
    pub const EMPTY: Self = Self { first: NONE, last: NONE, len: 0 };
}

#[derive(Clone, Copy)]
pub struct Node {
    /// Of the last entity in this slot to have had an edge.
    generation: u32,
    /// Whether its outgoing edges are in the slab's map of pairs.
    pub is_hashed: bool,
    /// By [`Side`](super::slab::Side).
    pub lists: [List; 2],
}

/// Slots may be sparse, so nodes come in pages that are opened on demand.
pub struct Nodes {
    /// For each realm, where each page starts in `nodes`.
    pages: [Vec<u32>; 2],
    nodes: Vec<Node>,
}

impl Nodes {
    pub const fn new() -> Self {
        Self { pages: [Vec::new(), Vec::new()], nodes: Vec::new() }
    }

    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&Node> {
        self.nodes.get(self.position(entity)?).filter(|node| node.generation == entity.generation())
    }

    /// The node of an entity that has an edge, or is getting one. No earlier entity of its slot may have any.
    #[inline]
    pub fn open(&mut self, entity: Entity) -> &mut Node {
        let position = self.position(entity).unwrap_or_else(|| self.open_page(entity));
        let node = &mut self.nodes[position];
        debug_assert!(node.generation == entity.generation() || node.lists.iter().all(|list| list.len == 0));
        node.generation = entity.generation();
        node
    }

    pub fn open_pages(&self) -> usize {
        self.nodes.len() / PAGE
    }

    pub fn iter(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter()
    }

    pub fn copy_from(&mut self, source: &Self) {
        self.pages.iter_mut().zip(&source.pages).for_each(|(mine, theirs)| mine.clone_from(theirs));
        self.nodes.clone_from(&source.nodes);
    }

    pub fn clear(&mut self) {
        self.pages.iter_mut().for_each(Vec::clear);
        self.nodes.clear();
    }

    #[inline]
    fn position(&self, entity: Entity) -> Option<usize> {
        let index = index_of(entity);
        let &start = self.pages[entity.realm() as usize].get(index / PAGE)?;
        (start != NONE).then(|| start as usize + index % PAGE)
    }

    #[cold]
    fn open_page(&mut self, entity: Entity) -> usize {
        let (pages, index, start) = (&mut self.pages[entity.realm() as usize], index_of(entity), self.nodes.len());
        pages.resize(pages.len().max(index / PAGE + 1), NONE);
        pages[index / PAGE] = start as u32;
        self.nodes.resize(start + PAGE, Node { generation: 0, is_hashed: false, lists: [List::EMPTY; 2] });
        start + index % PAGE
    }
}

#[inline]
fn index_of(entity: Entity) -> usize {
    (entity.slot() - entity.realm().first_slot()) as usize
}
