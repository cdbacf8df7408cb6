//! Agents that act one after another, in a random order.
//!
//! In a large crowd each turn would wait for memory several times over. The order is known beforehand, so what a turn
//! will read is fetched while the earlier ones run.

use std::mem::take;

use super::{Coordinates, NeighborGrid};
use crate::query::{Query, QueryData, QueryFilter, after_inlining, with_simd};
use crate::storage::{Entity, prefetch};
use crate::values::Rng;

/// A smaller crowd stays in the cache.
const LEAST_TO_PREFETCH: usize = 1 << 14;

/// How many turns pass between fetching an address and reading what it says.
const LEAD: usize = 4;

impl<V: Coordinates, P: Copy> NeighborGrid<V, P> {
    /// Calls `turn` for each entity in a random order, and [sets](Self::set) its entry to the position and payload
    /// that this gives. So each sees what the earlier ones did.
    ///
    /// The order is what [`Rng::shuffle`] makes of the query's.
    ///
    /// ```
    /// # use stoa::{NeighborGrid, prelude::*};
    /// # #[derive(Component)] struct Guest { at: Vec2 }
    /// let mut world = World::new();
    /// world.spawn_batch([1.0, 2.0].map(|x| Guest { at: Vec2::new(x, 0.0) }));
    /// let (mut guests, mut hall) = (world.query::<&mut Guest>(), NeighborGrid::periodic(Vec2::splat(50.0), 2.0));
    ///
    /// hall.rebuild(&mut guests, |guest| (guest.at, ()));
    /// hall.take_turns(&mut guests, &mut Random::new(7).rng(), |mut guest, hall| {
    ///     if hall.within_radius(guest.at, 2.0).count() > 1 {
    ///         guest.at.y += 10.0;
    ///     }
    ///     (guest.at, ())
    /// });
    /// // The second found that the first had left.
    /// assert_eq!(guests.iter().filter(|guest| guest.at.y == 0.0).count(), 1);
    /// ```
    ///
    /// # Panics
    /// Unless the query has the entities that the grid was rebuilt from, in the same order.
    #[track_caller]
    pub fn take_turns<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &mut Query<'_, D, F>,
        rng: &mut Rng,
        turn: impl FnMut(D::Item<'_>, &Self) -> (V, P),
    ) {
        self.assert_built_from(query);
        let mut turns = take(&mut self.turns);
        turns.clear();
        query.entity_runs().for_each(|run| turns.extend(run.iter().copied().zip(turns.len()..)));
        rng.shuffle(&mut turns);
        with_simd(
            #[inline(always)]
            || after_inlining(Self::run_turns as fn(_, _, _, _))(&mut *self, query, &turns[..], turn),
        );
        self.turns = turns;
    }

    /// It stays in one piece until `turn` is inside it, as a query's loop does.
    #[inline(always)]
    fn run_turns<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &mut Query<'_, D, F>,
        turns: &[(Entity, usize)],
        mut turn: impl FnMut(D::Item<'_>, &Self) -> (V, P),
    ) {
        for (place, &(entity, index)) in turns.iter().enumerate() {
            if turns.len() >= LEAST_TO_PREFETCH {
                self.prefetch_turns(query, &turns[place..]);
            }
            let (position, payload) = turn(query.get_mut(entity).expect("the query listed the entity"), self);
            self.set(index, position, payload);
        }
    }

    /// An entry's origin leads to the bounds of the cells round it, and those to the entries in them.
    #[inline(never)]
    fn prefetch_turns<D: QueryData, F: QueryFilter>(&self, query: &Query<'_, D, F>, coming: &[(Entity, usize)]) {
        let Some(coming) = coming.first_chunk::<{ 3 * LEAD + 1 }>() else { return };
        let sorted = &self.sorted;
        let rows_round = |(_, index): (Entity, usize)| sorted.layout.rows_round(sorted.origins[index]);

        let (entity, index) = coming[3 * LEAD];
        prefetch(&sorted.origins[index]);
        prefetch(&sorted.slots[index]);
        query.prefetch_slot(entity);

        for bound in rows_round(coming[2 * LEAD]).flat_map(|cells| [cells.start, cells.end]) {
            prefetch(&sorted.bounds[bound as usize]);
        }
        query.prefetch_row(coming[2 * LEAD].0);

        for slots in rows_round(coming[LEAD]).map(|cells| sorted.slots_of(cells)) {
            for slot in [slots.start, slots.end.max(slots.start + 3)] {
                prefetch(sorted.positions.as_ptr().wrapping_add(slot));
                prefetch(self.payloads.as_ptr().wrapping_add(slot));
            }
        }
    }
}
