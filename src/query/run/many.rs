//! Looking up a list of entities, with their memory fetched ahead.

use std::borrow::Borrow;

use super::QueryError;
use super::lookup::ReadOnlyItem;
use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::{Entity, prefetch};

/// How many entities ahead of its turn a row is prefetched. Its slot, which says where the row is, comes twice as early.
const DISTANCE: usize = 16;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// What [`get`](Self::get) gives for each of `entities`, in their order.
    ///
    /// It prefetches the rows, and so reads up to 32 ids ahead. That pays when the rows are not in the cache and each
    /// takes some work. For a few thousand entities, `get` is faster.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Weight(u32);
    /// let mut world = World::new();
    /// let bag = [world.spawn(Weight(3)), world.spawn(()), world.spawn(Weight(4))];
    /// let weights = world.query::<&Weight>();
    /// assert_eq!(weights.iter_many(&bag).flatten().map(|weight| weight.0).sum::<u32>(), 7);
    /// assert_eq!(weights.iter_many(&bag).find_map(Result::err), Some(QueryError::Mismatch(bag[1])));
    /// ```
    #[inline]
    pub fn iter_many(
        &self,
        entities: impl IntoIterator<Item: Borrow<Entity>>,
    ) -> impl Iterator<Item = Result<ReadOnlyItem<'_, D>, QueryError>> {
        let entities = entities.into_iter().map(|entity| *entity.borrow());
        let entities = ReadAhead::new(entities, |entity| self.prefetch_slot(entity));
        ReadAhead::new(entities, |entity| self.prefetch_row(entity)).map(|entity| self.get(entity))
    }

    #[inline(always)]
    pub(crate) fn prefetch_slot(&self, entity: Entity) {
        self.slots.prefetch(entity);
    }

    #[inline(always)]
    pub(crate) fn prefetch_row(&self, entity: Entity) {
        if let Ok(row) = self.locate::<true>(entity) {
            D::ReadOnly::visit_read(&row.fetch_read_only(), &mut |start, size| {
                prefetch(start.as_ptr());
                // A large item usually ends in another cache line.
                if size > 32 {
                    prefetch(start.as_ptr().wrapping_byte_add(size - 1));
                }
            });
        }
    }
}

/// Shows `prepare` each entity [`DISTANCE`] places before it comes out.
struct ReadAhead<I, P> {
    entities: std::iter::Fuse<I>,
    prepare: P,
    /// A ring, whose oldest item is at `oldest % DISTANCE`.
    waiting: [Option<Entity>; DISTANCE],
    oldest: usize,
}

impl<I: Iterator<Item = Entity>, P: Fn(Entity)> ReadAhead<I, P> {
    #[inline(always)]
    fn new(entities: I, prepare: P) -> Self {
        let mut entities = entities.fuse();
        let waiting = std::array::from_fn(|_| entities.next().inspect(|&entity| prepare(entity)));
        Self { entities, prepare, waiting, oldest: 0 }
    }
}

impl<I: Iterator<Item = Entity>, P: Fn(Entity)> Iterator for ReadAhead<I, P> {
    type Item = Entity;

    #[inline(always)]
    fn next(&mut self) -> Option<Entity> {
        let later = self.entities.next();
        if let Some(later) = later {
            (self.prepare)(later);
        }
        let next = std::mem::replace(&mut self.waiting[self.oldest % DISTANCE], later);
        self.oldest = self.oldest.wrapping_add(1);
        next
    }
}
