//! The edges of one type in one realm, with their values.

use super::Edge;
use super::slab::{Side, Slab};
use crate::storage::{Entity, FirstPanic, Version};
use crate::world::EntityError;

/// So many gaps are never worth closing.
const SLACK: usize = 32;

pub struct Graph<E: Edge> {
    pub(super) slab: Slab,
    /// By the number of the edge. `None` is a gap. Unless the slab is empty, as many are `Some` as it has edges.
    pub(super) values: Vec<Option<E>>,
    /// When a snapshot first saw it as it is. Copies with one version are equal.
    pub(super) version: Option<Version>,
}

impl<E: Edge> Graph<E> {
    pub(super) const fn new() -> Self {
        Self { slab: Slab::new(E::RULES.symmetric), values: Vec::new(), version: None }
    }

    /// Refuses an edge by which a cosmetic entity could affect the simulation.
    #[inline]
    pub(super) fn check_realms(source: Entity, target: Entity) -> Result<(), EntityError> {
        match (source.is_cosmetic(), target.is_cosmetic()) {
            (false, true) => Err(EntityError::CosmeticTarget(target)),
            (true, false) if E::RULES.symmetric => Err(EntityError::CosmeticTarget(source)),
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Entity, Entity, &E)> + Clone {
        AllEdges { entries: self.slab.pairs().zip(&self.values), has_gaps: self.values.len() != self.slab.len() }
    }

    /// What it replaces or ends is dropped last.
    #[inline]
    pub(super) fn insert(&mut self, source: Entity, target: Entity, value: E) {
        self.version = None;
        if let Some(edge) = self.slab.find(source, target) {
            return drop(self.values[edge].replace(value));
        }
        let ended = [(source, E::RULES.exclusive), (target, E::RULES.exclusive && E::RULES.symmetric)]
            .map(|(entity, is_exclusive)| is_exclusive.then(|| self.remove_first(entity, Side::Outgoing)).flatten());

        // Gaps are closed once they are the most. Having room for that from the start, steady churn never allocates.
        let most = 2 * self.slab.len() + SLACK;
        if self.values.len() >= most {
            self.compact();
        }
        if self.values.capacity() < most {
            self.reserve(most);
        }
        self.slab.push(source, target);
        self.values.push(Some(value));

        if E::RULES.exclusive {
            let mut panics = FirstPanic::default();
            ended.into_iter().for_each(|ended| panics.catch(|| drop(ended)));
            panics.resume();
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, source: Entity, target: Entity) -> Option<E> {
        self.remove_at(self.slab.find(source, target)?)
    }

    /// Removes the oldest of one of an entity's lists, and returns the other entity with the value.
    #[inline]
    pub(super) fn remove_first(&mut self, entity: Entity, side: Side) -> Option<(Entity, E)> {
        let first = self.slab.neighbours(entity, side).next()?;
        Some((first.entity, self.remove_at(first.edge)?))
    }

    #[inline]
    fn remove_at(&mut self, edge: usize) -> Option<E> {
        self.version = None;
        self.slab.remove(edge);
        let value = self.values[edge].take();
        // Only so that a walk over all edges does not take as long as when there were most.
        if self.values.len() > 8 * self.slab.len() + SLACK {
            self.compact();
        }
        value
    }

    #[cold]
    fn compact(&mut self) {
        self.slab.compact();
        self.values.retain(Option::is_some);
    }

    #[cold]
    fn reserve(&mut self, total: usize) {
        self.values.reserve(total - self.values.len());
        self.slab.reserve(self.values.capacity());
    }

    /// After a panic it has no edges, and must be cleared before it gets any.
    pub(super) fn copy_from(&mut self, source: &Self) {
        self.version = None;
        self.slab.clear();
        self.values.reserve_exact(source.values.capacity().saturating_sub(self.values.len()));
        self.values.clone_from(&source.values);
        self.slab.copy_from(&source.slab);
        self.version = source.version;
    }

    /// Keeps the memory.
    pub(super) fn clear(&mut self, panics: &mut FirstPanic) {
        self.version = None;
        self.slab.clear();
        if std::mem::needs_drop::<E>() {
            self.values.drain(..).for_each(|value| panics.catch(|| drop(value)));
        }
        self.values.clear();
    }

    /// Whether it has far more room than edges. A copy has as much room.
    pub(super) fn is_oversized(&self) -> bool {
        self.values.capacity() > 32 * self.slab.len() + 4096 || self.slab.has_idle_nodes()
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let mut slab = Slab::new(E::RULES.symmetric);
        slab.reserve(self.slab.len());
        self.iter().for_each(|(source, target, _)| slab.push(source, target));
        self.slab = slab;
        self.values.retain(Option::is_some);
        self.values.shrink_to_fit();
    }

    /// A graph of edges from a file. `is_saved` tells the entities that they may join.
    #[cfg(feature = "serde")]
    pub fn of_saved(edges: Vec<(Entity, Entity, E)>, is_saved: impl Fn(Entity) -> bool) -> Result<Self, String> {
        let mut graph = Self::new();
        for (number, (source, target, value)) in edges.into_iter().enumerate() {
            if !is_saved(source) || !is_saved(target) {
                return Err(format!("edge {number} joins an entity that is not in the file"));
            }
            graph.insert(source, target, value);
            if graph.slab.len() != number + 1 {
                let cause = if E::RULES.exclusive { "gives an entity a second target" } else { "appears twice" };
                return Err(format!("edge {number} {cause}"));
            }
        }
        Ok(graph)
    }
}

/// Passes over the gaps. Where there are none, a fold tests nothing and can run on SIMD.
#[derive(Clone)]
struct AllEdges<I> {
    entries: I,
    has_gaps: bool,
}

impl<'a, E: 'a, I: Iterator<Item = ((Entity, Entity), &'a Option<E>)>> Iterator for AllEdges<I> {
    type Item = (Entity, Entity, &'a E);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.entries.find_map(|((source, target), value)| Some((source, target, value.as_ref()?)))
    }

    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, first: A, mut f: F) -> A {
        if self.has_gaps {
            let edges = self.entries.filter_map(|((source, target), value)| Some((source, target, value.as_ref()?)));
            return edges.fold(first, f);
        }
        self.entries.fold(first, |folded, ((source, target), value)| {
            // SAFETY: the graph has as many values as edges, and a `Some` for each edge, so none of them is `None`.
            f(folded, (source, target, unsafe { value.as_ref().unwrap_unchecked() }))
        })
    }
}

impl<E: Edge> Drop for Graph<E> {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        self.clear(&mut panics);
        panics.resume_unless_unwinding();
    }
}
