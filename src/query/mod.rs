//! Visiting the entities that have some components.
//!
//! A query's type is made of [`terms`], which say what it reads and writes. Its state keeps track of the
//! [`matching`] tables. [`run`] holds the loops and lookups over their rows. The files beside those add
//! methods to `World` that are built on queries.

mod terms;

mod matching;

mod run;

mod bulk;
mod column_tracker;
#[cfg(feature = "kernels")]
mod device_access;
mod direct;
mod entity_mut;
#[cfg(test)]
mod tests;

pub use column_tracker::{ColumnChange, ColumnTracker};
#[cfg(feature = "kernels")]
pub(crate) use device_access::DeviceAccess;
pub use entity_mut::EntityMut;
#[cfg(feature = "render-core")]
pub(crate) use matching::Selection;
pub(crate) use matching::{StateOf, new_state, new_state_or};
#[cfg(feature = "kernels")]
pub(crate) use run::Grain;
pub(crate) use run::{Fuse, FusedLoop, RowLoop, SealedSink, SinkParts, after_inlining, with_simd};
pub use run::{PerBlock, QueryError, QueryIter, SimdLevel, Sink, Stagger};
pub use terms::named;
pub(crate) use terms::{AccessMode, QueryAccess, TableFilter};
pub use terms::{Added, Changed, Has, InView, Or, OutOfView, QueryData, QueryFilter, With, Without};
pub use terms::{Inherited, Up};

use matching::{Blocks, ResolvedTable, Spans};
use run::EachRun;

use crate::storage::{Entity, FlatSlots};
use crate::tasks::Workers;
use crate::world::WorldCell;

/// The entities that have what `D` asks for and pass the filter `F`.
///
/// Take one as a system parameter, or from [`World::query`](crate::World::query). It visits tables
/// in the order of their first use, and each table row by row.
///
/// ```
/// use stoa::prelude::*;
///
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Move { vx: f32, vy: f32 }
///
/// #[derive(Component)]
/// struct Gravity;
///
/// fn fall(mut movers: Query<&mut Move, With<Gravity>>) {
///     movers.for_each(|mut m| m.vy = (m.vy + 0.1).min(20.0));
/// }
///
/// let mut app = App::new();
/// let apple = app.world_mut().spawn((Move { vx: 0.0, vy: 0.0 }, Gravity));
/// app.add_systems(FixedUpdate, fall).tick();
/// assert_eq!(app.world().get::<Move>(apple).unwrap().vy, 0.1);
/// ```
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    state: &'w StateOf<D, F>,
    cell: WorldCell<'w>,
    /// What a lookup needs of the two above. A loop can keep these in registers, whatever it writes.
    slots: FlatSlots<'w>,
    by_alias: &'w [Option<ResolvedTable<D::Ids, F::Ids>>],
}

opaque_debug!(Query<'_, D, F> where D: QueryData, F: QueryFilter);

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    /// - `state` must have been made for `D`, `F` and the cell's world, updated from no other, and be up to date.
    /// - For `'w`, nothing else may write what it reads, or use what it writes.
    /// - No tick of what it writes may be later than the cell's.
    #[inline]
    pub(crate) unsafe fn new(state: &'w StateOf<D, F>, cell: WorldCell<'w>) -> Self {
        // Lookups then all take their slow path, which fetches. So the fast one need not ask whether to.
        let slots = if state.matches.yields_resident() { FlatSlots::NONE } else { cell.entities().flat_slots() };
        Self { state, cell, slots, by_alias: state.by_alias() }
    }

    /// Calls `f` for each entity, in a loop compiled for the best instruction set that the CPU has.
    ///
    /// This is the fastest way to iterate. Capture small values with `move`, so that the loop need
    /// not read them through a pointer, and mark `#[inline]` a long function of another module that `f` calls.
    /// If `f` panics, what it had done to a split component of that one row is lost.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let hero = world.spawn(Health(1));
    /// world.query::<&mut Health>().for_each(|mut health| health.0 += 5);
    /// assert_eq!(world.get::<Health>(hero).unwrap().0, 6);
    /// ```
    #[inline]
    pub fn for_each(&mut self, mut f: impl FnMut(D::Item<'_>)) {
        // SAFETY: these are the query's own blocks, and it is borrowed exclusively.
        unsafe { self.run_rows(self.blocks(), &(), move |(), item| f(item)) };
    }

    /// Calls `f` with slices of up to [`BLOCK_ROWS`](crate::BLOCK_ROWS) rows at a time.
    ///
    /// A split component comes as a struct with a slice for each field, as visible as the field is.
    /// Every row of a mutable slice counts as changed.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Component, Clone, Copy)]
    /// #[component(soa)]
    /// struct Heat { now: f32, peak: f32 }
    ///
    /// let mut world = World::new();
    /// let oven = world.spawn(Heat { now: 200.0, peak: 0.0 });
    /// world.query::<&mut Heat>().for_each_lanes(|heat| heat.peak.copy_from_slice(heat.now));
    /// assert_eq!(world.get::<Heat>(oven).unwrap().peak, 200.0);
    /// ```
    #[inline]
    pub fn for_each_lanes(&mut self, f: impl FnMut(D::Lanes<'_>)) {
        // SAFETY: these are the query's own blocks, and it is borrowed exclusively.
        unsafe { self.run::<false, _>(self.blocks(), &(), EachRun(f)) };
    }

    /// Iterates without writing.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// world.spawn_batch([3, 9].map(Health));
    /// assert_eq!(world.query::<&Health>().iter().map(|health| health.0).sum::<u32>(), 12);
    /// ```
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        // SAFETY: it only reads, and nothing can write while the query is borrowed.
        unsafe { QueryIter::new(self.unfetched_spans(), self.cell.now()) }
    }

    /// Iterates. Unlike those of [`for_each`](Self::for_each), the items may be kept.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// let [_, weakest] = [9, 3].map(|points| world.spawn(Health(points)));
    /// world.query::<&mut Health>().iter_mut().min_by_key(|health| health.0).unwrap().0 += 1;
    /// assert_eq!(world.get::<Health>(weakest).unwrap().0, 4);
    /// ```
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        // SAFETY: the query has the rights that `D` needs, and stays borrowed exclusively while the items live.
        unsafe { QueryIter::new(self.unfetched_spans(), self.cell.now()) }
    }

    /// The number of entities. It visits no row, unless the filter looks for changes. Of a sparse component it
    /// counts the bits.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Health(u32);
    /// let mut world = World::new();
    /// world.spawn_batch([3, 9].map(Health));
    /// assert_eq!(world.query::<&Health>().count(), 2);
    /// ```
    pub fn count(&self) -> usize {
        // SAFETY: no mutable item is out while the query is shared.
        unsafe { self.unfetched_spans::<D>() }.count_rows_left()
    }

    /// Whether there is no entity.
    pub fn is_empty(&self) -> bool {
        // SAFETY: no mutable item is out while the query is shared.
        unsafe { self.unfetched_spans::<D>() }.next().is_none()
    }

    /// The entities in their order, a run at a time.
    #[inline]
    pub(crate) fn entity_runs(&self) -> impl Iterator<Item = &[Entity]> {
        // SAFETY: no mutable item is out while the query is shared, as it is while the iterator lives.
        unsafe { self.unfetched_spans::<D>() }.map(|span| &span.table.entities()[span.start..][..span.len])
    }

    /// The threads of the query's world.
    pub(crate) fn workers(&self) -> &'w Workers {
        self.cell.workers()
    }

    /// Comes before a loop, to fetch the rows that pass wherever a device has newer ones.
    #[inline(always)]
    fn fetch_resident(&self) {
        #[cfg(feature = "kernels")]
        if self.state.matches.yields_resident() {
            // SAFETY: the state is up to date, and no mutable item is out while the query is shared.
            unsafe { matching::fetch_passing::<D, F>(self.state, Blocks::new(self.cell, self.state.matches.tables())) };
        }
    }

    #[inline]
    fn blocks(&self) -> Blocks<'w> {
        self.fetch_resident();
        Blocks::new(self.cell, self.state.matches.tables())
    }

    /// The rows that pass the filter, seen as `D` or as its read-only form.
    ///
    /// # Safety
    /// This query may have no mutable item out of a row that has not yet come out of the iterator.
    #[inline]
    unsafe fn spans<View: QueryData<Ids = D::Ids>>(&self) -> Spans<'w, View, F> {
        // SAFETY: the blocks come from the state, which is up to date. Only this query can write what its filter
        // reads, and it keeps to rows that have come out.
        unsafe { Spans::new(self.blocks(), self.state) }
    }

    /// [`spans`](Self::spans), for a caller that touches no component of them, or fetches them itself.
    ///
    /// # Safety
    /// This query may have no mutable item out of a row that has not yet come out of the iterator.
    #[inline]
    unsafe fn unfetched_spans<View: QueryData<Ids = D::Ids>>(&self) -> Spans<'w, View, F> {
        // SAFETY: the blocks come from the state, which is up to date. Only this query can write what its filter reads.
        unsafe { Spans::new(Blocks::new(self.cell, self.state.matches.tables()), self.state) }
    }
}
