//! Finding what is near a point.
//!
//! The grid is a spatial [`hash`]: the plane is divided into square cells, and each cell maps to one of about as many
//! buckets as there are entries. A rebuild [`sort`]s the entries by bucket, and a [`search`] reads one run of buckets
//! for each row of cells that it covers.

mod hash;
#[cfg(feature = "serde")]
mod saved;
mod search;
mod sort;

use std::fmt;

use glam::Vec2;
use stoa_derive::Resource;

use crate::query::{Query, QueryData, QueryFilter};
use crate::values::Rect;
use crate::world::{Checksum, Digest};
use hash::SpatialHash;
use search::Search;
use sort::GridBuilder;

/// Positions, each with a payload, that can be searched by area or by distance.
///
/// It holds copies, so a system can write its own entity's position while it reads those of the others.
/// There are no bounds to set: memory follows the number of entries, however far apart they lie.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(Component)]
/// struct Position(Vec2);
///
/// fn index(mut grid: ResMut<SpatialGrid<Entity>>, mut crowd: Query<(Entity, &Position)>) {
///     grid.rebuild(&mut crowd, |(entity, position)| (position.0, entity));
/// }
///
/// fn make_room(grid: Res<SpatialGrid<Entity>>, mut crowd: Query<&mut Position>) {
///     crowd.par_for_each(|mut position| {
///         let here = position.0;
///         position.0 += grid.within_radius(here, 10.0).map(|(there, _)| here - there).sum::<Vec2>();
///     });
/// }
///
/// let mut app = App::new();
/// let [left, _] = [0.0, 4.0].map(|x| app.world_mut().spawn(Position(Vec2::new(x, 0.0))));
/// app.insert_resource(SpatialGrid::<Entity>::new(10.0));
/// app.add_systems(FixedUpdate, (index, make_room).chain()).tick();
/// assert_eq!(app.world().get::<Position>(left).unwrap().0.x, -4.0);
/// ```
///
/// # Order
/// A position's cell is `(position / cell_size).floor()`. Results come by rising row of cells, then by
/// rising column, and within a cell in the order of the query that the grid was built from.
///
/// A search over more than 1,024 cells, and more cells than there are entries, may test every entry
/// instead. Its order is then another, but like the first depends on nothing except the entries, the
/// cell size and the search: not on the thread count, nor on earlier rebuilds.
///
/// # Cost
/// A rebuild takes linear time. A search costs about as much as there are cells and entries in the
/// square around it, and at worst a few passes over all entries. So a crowd within one cell is slow
/// to search, and so is a radius of very many cells. Positions over 2³¹ cells out share the last cell.
#[derive(Resource)]
pub struct SpatialGrid<P: Copy> {
    hash: SpatialHash<P>,
    builder: GridBuilder<P>,
}

impl<P: Copy> SpatialGrid<P> {
    /// An empty grid of square cells. The radius that is searched most often makes a good size.
    ///
    /// # Panics
    /// Unless `cell_size` is finite and above zero.
    #[track_caller]
    pub fn new(cell_size: f32) -> Self {
        assert!(
            cell_size.is_finite() && cell_size > 0.0,
            "a `SpatialGrid`'s cell size must be finite and above zero, not {cell_size}: try the usual search radius"
        );
        Self { hash: SpatialHash::new(cell_size), builder: GridBuilder::default() }
    }

    /// Replaces the entries with the position and payload that `entry` gives for each entity.
    ///
    /// An entity whose position is NaN or infinite is left out. A large query is shared among the app's
    /// threads, and kept in two more copies for that. Buffers are kept, so a warm rebuild allocates nothing.
    #[track_caller]
    pub fn rebuild<D: QueryData, F: QueryFilter, V: Into<Vec2>>(
        &mut self,
        query: &mut Query<'_, D, F>,
        entry: impl Fn(D::Item<'_>) -> (V, P) + Sync,
    ) where
        P: Send + Sync + 'static,
    {
        self.builder.fill(&mut self.hash, query, entry);
    }

    /// The entries that are no farther than `radius` from `center`, with any at `center` itself.
    ///
    /// The test is `position.distance_squared(center) <= radius * radius`, so a radius whose square
    /// is infinite finds all. A negative or NaN radius finds nothing, as does a `center` that is not finite.
    #[inline]
    pub fn within_radius(&self, center: impl Into<Vec2>, radius: f32) -> impl Iterator<Item = (Vec2, P)> {
        search::circle(&self.hash, center.into(), radius)
    }

    /// The entries from `min` to `max` on both axes, edges included.
    ///
    /// A side may be infinite. If one is NaN, or `min` is above `max`, there are none.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Town { at: [f32; 2], name: &'static str }
    /// let mut world = World::new();
    /// world.spawn(Town { at: [20.0, 30.0], name: "Elea" });
    /// world.spawn(Town { at: [900.0, 30.0], name: "Soli" });
    ///
    /// let mut map = SpatialGrid::new(50.0);
    /// map.rebuild(&mut world.query::<&Town>(), |town| (town.at, town.name));
    /// let view = Rect::from_corners([640.0, 0.0], [0.0, 360.0]);
    /// assert!(map.within_rect(view).map(|(_, name)| name).eq(["Elea"]));
    /// ```
    #[inline]
    pub fn within_rect(&self, rect: Rect) -> impl Iterator<Item = (Vec2, P)> {
        Search::new(&self.hash, rect.min, rect.max, move |position| rect.contains(position))
    }

    /// The closest entry [within](Self::within_radius) `max_distance` of `center` that `accept` allows.
    ///
    /// A tie goes to the lowest y, then the lowest x, then the first in the query. The search widens step
    /// by step, so a generous limit costs nothing when something is near. `accept` sees no entry twice.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Position(Vec2);
    /// let mut world = World::new();
    /// let [hunter, _, prey] = [0.0, 90.0, 35.0].map(|x| world.spawn(Position(Vec2::new(x, 0.0))));
    ///
    /// let mut grid = SpatialGrid::new(10.0);
    /// grid.rebuild(&mut world.query::<(Entity, &Position)>(), |(entity, position)| (position.0, entity));
    /// let found = grid.nearest(Vec2::ZERO, 100.0, |_, other| other != hunter);
    /// assert_eq!(found, Some((Vec2::new(35.0, 0.0), prey)));
    /// ```
    #[inline]
    pub fn nearest(
        &self,
        center: impl Into<Vec2>,
        max_distance: f32,
        accept: impl FnMut(Vec2, P) -> bool,
    ) -> Option<(Vec2, P)> {
        search::nearest(&self.hash, center.into(), max_distance, accept)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.hash.entries.len()
    }

    /// Whether there is no entry.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

/// Not derived, so that a snapshot reuses its memory.
impl<P: Copy> Clone for SpatialGrid<P> {
    fn clone(&self) -> Self {
        let mut clone = Self::new(self.hash.layout.size);
        clone.clone_from(self);
        clone
    }

    fn clone_from(&mut self, source: &Self) {
        self.hash.layout = source.hash.layout;
        self.hash.entries.clone_from(&source.hash.entries);
        self.hash.bounds.clone_from(&source.hash.bounds);
    }
}

/// Covers the positions and their order, but not the payloads, which may be of any type.
impl<P: Copy> Checksum for SpatialGrid<P> {
    fn feed(&self, digest: &mut Digest) {
        self.hash.layout.size.feed(digest);
        self.hash.entries.iter().for_each(|entry| entry.position.feed(digest));
        digest.note_heap(self.hash.entries.len() * (size_of::<(Vec2, P)>() + 2 * size_of::<u32>()));
    }
}

impl<P: Copy> fmt::Debug for SpatialGrid<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SpatialGrid")
            .field("cell_size", &self.hash.layout.size)
            .field("entries", &self.len())
            .finish_non_exhaustive()
    }
}
