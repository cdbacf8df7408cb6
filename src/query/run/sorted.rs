//! Visiting rows in an order of the user's choosing, without moving them.

use std::cmp::Ordering;

use super::QueryIter;
use crate::query::matching::Buffer;
use crate::query::{QueryData, QueryFilter};

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// The same items, from the least key to the greatest. Those with equal keys keep their order.
    ///
    /// `key` is called once for each item. The query keeps the memory that this needs, so it allocates nothing once
    /// warm. No row moves, as one would with [`World::sort_by_key`](crate::World::sort_by_key).
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Score(u32);
    /// # #[derive(Component)] struct Rank(usize);
    /// let mut world = World::new();
    /// let [second, first] = [40, 90].map(|points| world.spawn((Score(points), Rank(0))));
    /// let mut players = world.query::<(&Score, &mut Rank)>();
    /// for (place, (_, mut rank)) in players.iter_mut().sort_by_key(|(score, _)| score.0).rev().enumerate() {
    ///     rank.0 = place + 1;
    /// }
    /// assert_eq!([first, second].map(|player| world.get::<Rank>(player).unwrap().0), [1, 2]);
    /// ```
    pub fn sort_by_key<K: Ord>(
        self,
        mut key: impl FnMut(&D::Item<'w>) -> K,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator {
        let mut sorted = self.keyed(&mut key);
        sorted.order.items.sort_unstable();
        sorted
    }

    /// [`sort_by_key`](Self::sort_by_key), for an order that is not that of a key, such as one of floats.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Depth(f32);
    /// let mut world = World::new();
    /// world.spawn_batch([2.5, -1.0, 0.5].map(Depth));
    /// let depths = world.query::<&Depth>();
    /// assert!(depths.iter().sort_by(|a, b| a.0.total_cmp(&b.0)).map(|depth| depth.0).eq([-1.0, 0.5, 2.5]));
    /// ```
    ///
    /// # Panics
    /// It may, if `compare` is not a total order.
    pub fn sort_by(
        self,
        mut compare: impl FnMut(&D::Item<'w>, &D::Item<'w>) -> Ordering,
    ) -> impl DoubleEndedIterator<Item = D::Item<'w>> + ExactSizeIterator {
        let mut sorted = self.keyed(|_| ());
        let item = |position: u32| sorted.items.items[position as usize].as_ref().expect(NOT_TAKEN);
        sorted.order.items.sort_unstable_by(|&((), a), &((), b)| compare(item(a), item(b)).then(a.cmp(&b)));
        sorted
    }

    /// Lists the items in the order that `pick` makes. It is given how many are listed, and says where the next goes.
    #[inline]
    pub(crate) fn into_stack(self, pick: impl FnMut(usize) -> usize) -> Stack<'w, D> {
        Stack(self.spare_buffers().collect_mixed(self, pick))
    }

    /// Lists the items and their keys, as yet unsorted.
    fn keyed<K>(self, mut key: impl FnMut(&D::Item<'w>) -> K) -> Sorted<'w, D::Item<'w>, K> {
        let spare = self.spare_buffers();
        let items = spare.collect(self.map(Some));
        let order = spare.collect(items.items.iter().flatten().map(&mut key).zip(0..=u32::MAX));
        Sorted { left: 0..items.items.len(), order, items }
    }
}

const NOT_TAKEN: &str = "each item comes out once";

struct Sorted<'w, T, K> {
    /// The key and the position of each item. Positions break ties, since the standard library's stable sort allocates.
    order: Buffer<'w, (K, u32)>,
    items: Buffer<'w, Option<T>>,
    /// What is left of `order`.
    left: std::ops::Range<usize>,
}

impl<T, K> Sorted<'_, T, K> {
    #[inline]
    fn take_item(&mut self, rank: usize) -> T {
        self.items.items[self.order.items[rank].1 as usize].take().expect(NOT_TAKEN)
    }
}

impl<T, K> Iterator for Sorted<'_, T, K> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        self.left.next().map(|rank| self.take_item(rank))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.left.size_hint()
    }
}

impl<T, K> DoubleEndedIterator for Sorted<'_, T, K> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        self.left.next_back().map(|rank| self.take_item(rank))
    }
}

impl<T, K> ExactSizeIterator for Sorted<'_, T, K> {}

/// Items that come out last first.
pub(crate) struct Stack<'w, D: QueryData>(Buffer<'w, D::Item<'w>>);

impl<D: QueryData> Stack<'_, D> {
    /// How many items ahead a row is asked of memory. They are in no order that the CPU could foresee.
    const LOOKAHEAD: usize = 8;
}

impl<'w, D: QueryData> Iterator for Stack<'w, D> {
    type Item = D::Item<'w>;

    #[inline]
    fn next(&mut self) -> Option<D::Item<'w>> {
        // The last few ask again for one row. A test for them would be mispredicted once in each loop.
        D::prefetch_item(self.0.items.get(self.0.items.len().saturating_sub(Self::LOOKAHEAD))?);
        self.0.items.pop()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.0.items.len(), Some(self.0.items.len()))
    }
}

impl<D: QueryData> ExactSizeIterator for Stack<'_, D> {}
