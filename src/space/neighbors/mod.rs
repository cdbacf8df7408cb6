//! Neighbours in a space of known size, in two or three dimensions.
//!
//! The [`layout`] divides the space into cells, and the entries are [`sorted`] by cell, with [`trees`] over the cells
//! that are crowded. [`within`], [`adjacent`], [`nearest`], [`segment`] and [`pairs`] search them, and [`loops`] and
//! [`turns`] run the user's code over all of them.

mod adjacent;
mod coordinates;
mod layout;
mod loops;
mod nearest;
mod order;
mod pairs;
#[cfg(feature = "serde")]
mod saved;
mod segment;
mod sorted;
mod state;
#[cfg(test)]
mod tests;
mod trees;
mod turns;
mod within;

use stoa_derive::Resource;

use crate::query::{Query, QueryData, QueryFilter};
use crate::storage::Entity;
use crate::tasks::LoopCosts;
pub use coordinates::Coordinates;
pub(crate) use coordinates::Real;
pub(crate) use layout::Layout;
use nearest::Nearest;
use sorted::{Ahead, Sorted};
use within::Within;

/// An entry of a [`NeighborGrid`], as a search finds it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Neighbor<V, P> {
    /// Its place in the query that the grid was built from.
    pub index: usize,
    /// Where it is. In a periodic space, that is within the bounds.
    pub position: V,
    /// The way to it from where the search was made. In a periodic space, that may cross an edge.
    pub offset: V,
    /// What it carries.
    pub payload: P,
}

/// A crowd in a bounded or periodic space, sorted so that its members can find and change each other.
///
/// Each entry is a position `V`, which is one of the [`Coordinates`], and a payload `P`. They are copies: a system
/// [rebuilds](Self::rebuild) the grid from a query, works on it, and [writes back](Self::write_back) the results. For a
/// world of unknown size, use a [`SpatialGrid`](crate::SpatialGrid).
///
/// ```
/// use stoa::NeighborGrid;
/// use stoa::prelude::*;
///
/// #[derive(Component)]
/// struct Position(Vec2);
///
/// fn push_apart(mut pushes: ResMut<NeighborGrid<Vec2, Vec2>>, mut circles: Query<&mut Position>) {
///     pushes.rebuild(&mut circles, |position| (position.0, Vec2::ZERO));
///     pushes.par_for_each_pair(&circles, |_| 0.5, |a, b, offset| {
///         let push = offset.normalize_or(Vec2::X) * (1.0 - offset.length()) / 2.0;
///         (*a, *b) = (*a - push, *b + push);
///     });
///     pushes.write_back(&mut circles, |mut position, at, push| position.0 = at + push);
/// }
///
/// let mut app = App::new();
/// let [left, _] = [4.0, 4.5].map(|x| app.world_mut().spawn(Position(Vec2::new(x, 1.0))));
/// app.insert_resource(NeighborGrid::<Vec2, Vec2>::bounded(Vec2::ZERO, Vec2::splat(10.0), 1.0));
/// app.add_systems(FixedUpdate, push_apart).tick();
/// assert_eq!(app.world().get::<Position>(left).unwrap().0.x, 3.75);
/// ```
///
/// # Order
/// Every order depends only on the space, the cell size, the entries of the last rebuild and the calls since: not on
/// the thread count, nor on earlier rebuilds. Snapshots and saves keep it.
///
/// # Cost
/// A rebuild takes linear time on one thread, and a search about as long as there are entries in the cells that it
/// touches. Cells are enlarged until there are at most four for each entry, or 1,024. A cell with more than 64 entries
/// gets a tree, so a clump, or a crowd outside the bounds, costs a logarithm more. Nothing allocates once it is warm.
#[derive(Resource)]
pub struct NeighborGrid<V: Coordinates, P: Copy> {
    sorted: Sorted<V>,
    /// By slot.
    payloads: Vec<P>,
    /// Of the query that it was rebuilt from.
    order_hash: u64,
    /// What a sort reads. These and all below are no part of the state.
    unsorted: Vec<(V, P)>,
    /// What `par_update` writes.
    spare: Vec<P>,
    /// Each entity with its index.
    turns: Vec<(Entity, usize)>,
    costs: LoopCosts,
}

impl<V: Coordinates, P: Copy> NeighborGrid<V, P> {
    /// An empty grid over the box from `min` to `max`. Entries may lie outside it, where they are slower to find.
    ///
    /// The radius that is searched most often makes a good `cell_size`, or for pairs the usual diameter.
    ///
    /// # Panics
    /// Unless `cell_size` and each side are finite and above zero.
    #[track_caller]
    pub fn bounded(min: V, max: V, cell_size: V::Scalar) -> Self {
        Self::checked(min, max, false, cell_size)
    }

    /// An empty grid over the box from zero to `size`, each side of which is joined to the opposite one.
    ///
    /// Positions are [wrapped](Self::wrap), and distances are the shortest way round.
    ///
    /// # Panics
    /// Unless `cell_size` and each side are finite and above zero.
    #[track_caller]
    pub fn periodic(size: V, cell_size: V::Scalar) -> Self {
        Self::checked(V::from_axes(|_| V::Scalar::ZERO), size, true, cell_size)
    }

    #[track_caller]
    fn checked(min: V, max: V, is_periodic: bool, cell_size: V::Scalar) -> Self {
        match Layout::checked(min, max, is_periodic, cell_size) {
            Ok(layout) => Self::empty(layout),
            Err(cause) => panic!("{cause}"),
        }
    }

    fn empty(layout: Layout<V>) -> Self {
        let (sorted, costs) = (Sorted::new(layout), LoopCosts::default());
        let (payloads, unsorted, spare, turns) = Default::default();
        Self { sorted, payloads, order_hash: 0, unsorted, spare, turns, costs }
    }

    /// Replaces the entries with the position and payload that `entry` gives for each entity.
    ///
    /// An entry's *index* is its place in the query. One whose position is NaN or infinite has an index too, but no
    /// search finds it.
    pub fn rebuild<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &mut Query<'_, D, F>,
        mut entry: impl FnMut(D::Item<'_>) -> (V, P),
    ) {
        let (order_hash, layout) = (order::hash(query), self.sorted.layout);
        let (entries, mut index) = (&mut self.unsorted, 0);
        // Overwriting is faster than pushing.
        entries.truncate(query.count());
        query.for_each(move |item| {
            let (position, payload) = entry(item);
            let entry = (layout.wrap(position), payload);
            if let Some(old) = entries.get_mut(index) {
                *old = entry;
            } else {
                std::hint::cold_path();
                entries.push(entry);
            }
            index += 1;
        });
        self.order_hash = order_hash;
        self.sort();
    }

    fn sort(&mut self) {
        self.sorted.sort(&self.unsorted, &mut self.payloads);
    }

    /// Sorts the entries again, if any has moved.
    fn settle(&mut self) {
        if self.sorted.has_moved() {
            let entry = |&slot: &u32| (self.sorted.positions[slot as usize], self.payloads[slot as usize]);
            self.unsorted.clear();
            self.unsorted.extend(self.sorted.slots.iter().map(entry));
            self.sort();
        }
    }

    /// Calls `write` for each entity, with the position and payload of the entry that has its place in the query.
    ///
    /// # Panics
    /// Unless the query has the entities that the grid was rebuilt from, in the same order, as the same query does
    /// within one system. Where rows may have moved, carry an [`Entity`] in the payload, and use [`get`](Self::get).
    #[track_caller]
    pub fn write_back<D: QueryData, F: QueryFilter>(
        &self,
        query: &mut Query<'_, D, F>,
        mut write: impl FnMut(D::Item<'_>, V, P),
    ) {
        self.assert_built_from(query);
        let (sorted, payloads, has_moved) = (&self.sorted, &self.payloads[..], self.sorted.has_moved());
        let (mut entries, positions) = (sorted.slots.iter().zip(&sorted.origins), &sorted.positions[..]);
        let mut ahead = Ahead::of(&sorted.slots);
        query.for_each(move |item| {
            ahead.prefetch(payloads);
            let (&slot, origin) = entries.next().expect("the entities were counted");
            write(item, *if has_moved { &positions[slot as usize] } else { origin }, payloads[slot as usize]);
        });
    }

    #[track_caller]
    fn assert_built_from<D: QueryData, F: QueryFilter>(&self, query: &Query<'_, D, F>) {
        let (entities, entries) = (query.count(), self.len());
        assert!(
            entities == entries,
            "a `NeighborGrid` of {entries} entries cannot be matched with {entities} entities: \
             rebuild it from the same query"
        );
        assert!(
            order::hash(query) == self.order_hash,
            "a `NeighborGrid` was rebuilt from other entities, or from these in another order: \
             rebuild it after any has come, gone or moved to another row"
        );
    }

    /// The position and payload of an entry.
    ///
    /// # Panics
    /// Unless `index` is below [`len`](Self::len).
    #[inline]
    #[track_caller]
    pub fn get(&self, index: usize) -> (V, P) {
        let slot = self.slot(index);
        (self.sorted.positions[slot], self.payloads[slot])
    }

    /// Moves an entry and replaces its payload, so that the next search finds it there.
    ///
    /// On average that takes constant time, and it is fastest within half a cell of where the last rebuild found it.
    ///
    /// ```
    /// # use stoa::{NeighborGrid, prelude::*};
    /// # #[derive(Component)] struct Position(Vec2);
    /// let mut world = World::new();
    /// world.spawn(Position(Vec2::new(50.0, 50.0)));
    /// let mut grid = NeighborGrid::periodic(Vec2::splat(100.0), 5.0);
    /// grid.rebuild(&mut world.query::<&Position>(), |position| (position.0, "asleep"));
    ///
    /// grid.set(0, Vec2::new(-1.0, 0.0), "awake");
    /// let found = grid.within_radius(Vec2::new(2.0, 0.0), 5.0).next().unwrap();
    /// assert_eq!((found.position.x, found.offset.x, found.payload), (99.0, -3.0, "awake"));
    /// ```
    ///
    /// # Panics
    /// Unless `index` is below [`len`](Self::len).
    #[inline]
    #[track_caller]
    pub fn set(&mut self, index: usize, position: V, payload: P) {
        let (slot, position) = (self.slot(index), self.wrap(position));
        self.payloads[slot] = payload;
        if !self.sorted.move_in_place(index, position) {
            self.move_far(index, position);
        }
    }

    #[cold]
    fn move_far(&mut self, index: usize, position: V) {
        self.payloads.push(self.get(index).1);
        self.sorted.move_as_stray(index, position);
        if self.payloads.len() >= self.sorted.most_slots() {
            self.settle();
        }
    }

    #[inline(always)]
    #[track_caller]
    fn slot(&self, index: usize) -> usize {
        match self.sorted.slots.get(index) {
            Some(&slot) => slot as usize,
            None => no_entry(index, self.len()),
        }
    }

    /// The same place within the bounds of a periodic space. In a bounded one, it is `position` itself.
    #[inline]
    pub fn wrap(&self, position: V) -> V {
        self.sorted.layout.wrap(position)
    }

    /// The entries that are no farther than `radius` from `center`, with any at `center` itself.
    ///
    /// The test is `offset.length_squared() <= radius * radius`. A negative or NaN radius finds nothing, as does a
    /// `center` that is not finite. They come cell by cell, and within a cell by index, unless entries have moved or
    /// the cell has a tree and is wider than the search.
    #[inline(always)]
    pub fn within_radius(&self, center: V, radius: V::Scalar) -> impl Iterator<Item = Neighbor<V, P>> {
        let center = self.wrap(center);
        let positions = &self.sorted.positions[..];
        let (indices, payloads) = (&self.sorted.indices[..positions.len()], &self.payloads[..positions.len()]);
        Within::ball(&self.sorted, center, radius).map(move |(slot, crosses_seam)| {
            let position = positions[slot];
            let mut offset = V::from_axes(|axis| position[axis] - center[axis]);
            if crosses_seam {
                std::hint::cold_path();
                offset = self.sorted.layout.offset(center, position);
            }
            Neighbor { index: indices[slot] as usize, position, offset, payload: payloads[slot] }
        })
    }

    /// The `count` nearest entries [within](Self::within_radius) `max_distance` that `accept` allows, nearest first.
    ///
    /// A tie goes to the lower index. The search widens step by step, so `max_distance` may be infinite. It finds 32
    /// at a time, and `accept` may see an entry more than once.
    ///
    /// ```
    /// # use stoa::{NeighborGrid, prelude::*};
    /// # use stoa::glam::DVec3;
    /// # #[derive(Component)] struct Star(DVec3);
    /// let mut world = World::new();
    /// world.spawn_batch([0.0, 9.0, 4.0, 700.0].map(|z| Star(DVec3::new(0.0, 0.0, z))));
    /// let mut stars = NeighborGrid::bounded(DVec3::splat(-10.0), DVec3::splat(10.0), 2.0);
    /// stars.rebuild(&mut world.query::<&Star>(), |star| (star.0, ()));
    ///
    /// let others = stars.nearest(DVec3::ZERO, 2, f64::INFINITY, |star| star.index != 0);
    /// assert!(others.map(|star| star.position.z).eq([4.0, 9.0]));
    /// ```
    #[inline]
    pub fn nearest(
        &self,
        center: V,
        count: usize,
        max_distance: V::Scalar,
        accept: impl Fn(Neighbor<V, P>) -> bool,
    ) -> impl Iterator<Item = Neighbor<V, P>> {
        let center = self.wrap(center);
        Nearest::new(&self.sorted, center, count, max_distance, move |slot| accept(self.seen_from(center, slot)))
            .map(move |slot| self.seen_from(center, slot))
    }

    /// The entries that are no farther than `radius` from the segment between `from` and `to`.
    ///
    /// They come from start to end in steps of about a cell, and each `offset` is from `from`. In a periodic space the
    /// segment runs on across the edges, and an entry comes once for each time that it is passed. A negative or NaN
    /// radius finds nothing, as does a segment that is not finite.
    ///
    /// ```
    /// # use stoa::{NeighborGrid, prelude::*};
    /// # #[derive(Component)] struct Target(Vec2);
    /// let mut world = World::new();
    /// let [_, hit] = [(30.0, 20.0), (60.0, 60.5)].map(|at| world.spawn(Target(at.into())));
    /// let mut targets = NeighborGrid::bounded(Vec2::ZERO, Vec2::splat(100.0), 2.0);
    /// targets.rebuild(&mut world.query::<(Entity, &Target)>(), |(entity, target)| (target.0, entity));
    /// assert!(targets.along_segment(Vec2::ZERO, Vec2::splat(90.0), 1.0).map(|target| target.payload).eq([hit]));
    /// ```
    ///
    /// # Panics
    /// If the space is periodic, and `radius` is more than a quarter of a side.
    #[track_caller]
    pub fn along_segment(&self, from: V, to: V, radius: V::Scalar) -> impl Iterator<Item = Neighbor<V, P>> {
        segment::along(&self.sorted, from, to, radius).map(|(slot, offset)| self.neighbor(slot, offset))
    }

    #[inline(always)]
    fn seen_from(&self, center: V, slot: usize) -> Neighbor<V, P> {
        self.neighbor(slot, self.sorted.layout.offset(center, self.sorted.positions[slot]))
    }

    #[inline(always)]
    fn neighbor(&self, slot: usize, offset: V) -> Neighbor<V, P> {
        let (index, position) = (self.sorted.indices[slot] as usize, self.sorted.positions[slot]);
        Neighbor { index, position, offset, payload: self.payloads[slot] }
    }

    /// The number of entries.
    #[inline]
    pub fn len(&self) -> usize {
        self.sorted.slots.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

#[cfg(feature = "kernels")]
impl<V: Coordinates, P: Copy> NeighborGrid<V, P> {
    pub(crate) fn without_trees(layout: Layout<V>) -> Self {
        let mut grid = Self::empty(layout.fitted(0));
        grid.sorted.builds_trees = false;
        grid
    }

    pub(crate) fn layout(&self) -> Layout<V> {
        self.sorted.layout
    }
}

#[cold]
#[track_caller]
fn no_entry(index: usize, entries: usize) -> ! {
    panic!(
        "a `NeighborGrid` of {entries} entries has no entry {index}: an index is a place in the last rebuild's query"
    )
}
