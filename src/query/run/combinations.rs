//! Visiting each pair of rows, or each set of some other size.

use super::lookup::ReadOnlyItem;
use crate::query::matching::Buffer;
use crate::query::{Query, QueryData, QueryFilter};

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// Each set of `K` different entities once, for reading. For three entities the pairs are `ab`, `ac` and `bc`.
    ///
    /// The number of pairs grows with the square of that of the rows. For those that are near each other, use a
    /// [`SpatialGrid`](crate::SpatialGrid). It allocates nothing once warm.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Spot(f32);
    /// let mut world = World::new();
    /// world.spawn_batch([0.0, 7.0, 9.0].map(Spot));
    /// let spots = world.query::<&Spot>();
    /// assert!(spots.iter_combinations().map(|[a, b]| b.0 - a.0).eq([7.0, 9.0, 2.0]));
    /// ```
    #[inline]
    pub fn iter_combinations<const K: usize>(&self) -> impl Iterator<Item = [ReadOnlyItem<'_, D>; K]> {
        // SAFETY: it only reads, and nothing can write while the query is borrowed.
        let rows = unsafe { self.list_rows::<D::ReadOnly>() };
        Combinations::<K>::of(rows.items.len()).map(move |numbers| {
            numbers.map(|number| {
                let (fetch, index) = &rows.items[number];
                // SAFETY: the fetch covers the row, which nothing can write while the query is borrowed.
                unsafe { D::ReadOnly::item(fetch, *index) }
            })
        })
    }

    /// Calls `f` with each set of `K` different entities, in the order of [`iter_combinations`](Self::iter_combinations).
    ///
    /// The filter is applied once, at the start. Each call sees what the earlier ones wrote.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Handshakes(u32);
    /// let mut world = World::new();
    /// world.spawn_batch([0; 4].map(Handshakes));
    /// let mut guests = world.query::<&mut Handshakes>();
    /// guests.for_each_combination(|[mut a, mut b]| (a.0, b.0) = (a.0 + 1, b.0 + 1));
    /// assert!(guests.iter().all(|handshakes| handshakes.0 == 3));
    /// ```
    #[inline]
    pub fn for_each_combination<const K: usize>(&mut self, mut f: impl FnMut([D::Item<'_>; K])) {
        // SAFETY: the query has the rights that `D` needs, and is borrowed exclusively.
        let rows = unsafe { self.list_rows::<D>() };
        for numbers in Combinations::<K>::of(rows.items.len()) {
            f(numbers.map(|number| {
                let (fetch, index) = &rows.items[number];
                // SAFETY: the fetch covers the row. No row is listed twice, the numbers of one combination differ, and
                // `f` cannot keep the items of an earlier one.
                unsafe { D::item(fetch, *index) }
            }));
        }
    }

    /// Each row that passes the filter, as a fetch and an index that it covers.
    ///
    /// # Safety
    /// - `View` must be `D` or its read-only form, and the caller must have the right to write what it writes.
    /// - This query may have no mutable item out.
    unsafe fn list_rows<View: QueryData<Ids = D::Ids>>(&self) -> Buffer<'_, (View::Fetch<'_>, usize)> {
        // SAFETY: no mutable item is out.
        let spans = unsafe { self.spans::<View>() };
        self.state.spare_buffers.collect(spans.flat_map(|span| {
            // SAFETY: what `View` writes may be written, and the query's cell has the latest tick of that.
            let fetch = unsafe { span.fetch(self.cell.now()) };
            (0..span.len).map(move |index| (fetch, index))
        }))
    }
}

/// Each strictly rising list of `K` numbers below `len`, in lexicographic order.
struct Combinations<const K: usize> {
    next: Option<[usize; K]>,
    len: usize,
}

impl<const K: usize> Combinations<K> {
    #[inline]
    fn of(len: usize) -> Self {
        const { assert!(K > 0, "a combination has at least one entity") };
        Self { next: (K <= len).then(|| std::array::from_fn(|position| position)), len }
    }

    /// The one after `numbers`, whose last number can rise no further.
    #[cold]
    fn carry(mut numbers: [usize; K], len: usize) -> Option<[usize; K]> {
        let rising = (0..K).rfind(|&position| numbers[position] + K - position < len)?;
        let first = numbers[rising] + 1;
        numbers[rising..].iter_mut().zip(first..).for_each(|(old, new)| *old = new);
        Some(numbers)
    }
}

impl<const K: usize> Iterator for Combinations<K> {
    type Item = [usize; K];

    #[inline(always)]
    fn next(&mut self) -> Option<[usize; K]> {
        let current = self.next?;
        let mut next = current;
        next[K - 1] += 1;
        self.next = if next[K - 1] < self.len { Some(next) } else { Self::carry(current, self.len) };
        Some(current)
    }
}
