//! Which entities a query visits.

use std::marker::PhantomData;
use std::ops::Range;

use super::access::{AccessBuilder, Mode};
use crate::storage::{ChangeTicks, ComponentId, Table, Tick, TickLane};
use crate::world::{Component, Tracked};

/// Narrows a [`Query`](crate::Query): [`With`], [`Without`], [`Added`], [`Changed`], [`InView`],
/// [`OutOfView`], [`Or`], or a tuple of filters that must all hold.
///
/// # Safety
/// This trait cannot be implemented outside of Stoa. `register` declares every tick that `rows` reads.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "use `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(..)>` or a tuple of them"
)]
pub unsafe trait QueryFilter {
    #[doc(hidden)]
    type Ids: Copy + Send + Sync + 'static;

    /// Whether it can tell two rows of one table apart.
    #[doc(hidden)]
    const PER_ROW: bool;

    /// Whether it looks for changes.
    #[doc(hidden)]
    const WATCHES: bool = false;

    #[doc(hidden)]
    fn register(access: &mut AccessBuilder<'_>) -> Self::Ids;

    /// Combines what `test` says of each tick lane that it watches. A table-wide answer is all
    /// ones or zero. `row` is the row that the lowest bit stands for, if the bits stand for rows.
    #[doc(hidden)]
    fn mask(ids: Self::Ids, table: &Table, row: Option<usize>, test: &impl Fn(&TickLane) -> u64) -> u64;
}

/// A filter, and the moment that it compares ticks with.
pub struct RowTest<F: QueryFilter> {
    pub ids: F::Ids,
    pub since: Tick,
}

impl<F: QueryFilter> RowTest<F> {
    #[inline]
    pub fn may_pass_any(&self, table: &Table) -> bool {
        F::mask(self.ids, table, None, &|ticks| u64::from(ticks.any_since(self.since))) & 1 != 0
    }

    /// A bit for each group of the block that may have a row that passes, and for any past its end.
    #[inline]
    pub fn groups(&self, table: &Table, block: usize) -> u64 {
        F::mask(self.ids, table, None, &|ticks| ticks.groups_since(block, self.since))
    }

    /// A bit for each of `rows`, at most a group, that passes.
    ///
    /// # Safety
    /// The caller must hold the rights that the filter declared, and not have lent out these rows.
    #[inline]
    pub unsafe fn rows(&self, table: &Table, rows: Range<usize>) -> u64 {
        // SAFETY: the caller's promise.
        let test = |ticks: &TickLane| unsafe { ticks.rows_since(rows.clone(), self.since) }.into();
        F::mask(self.ids, table, Some(rows.start), &test) & ((1 << rows.len()) - 1)
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    if condition { u64::MAX } else { 0 }
}

/// Passes entities that have a `T`.
pub struct With<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for With<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = false;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.with::<T>()
    }

    #[inline(always)]
    fn mask(id: ComponentId, table: &Table, _: Option<usize>, _: &impl Fn(&TickLane) -> u64) -> u64 {
        all_if(table.has(id))
    }
}

/// Passes entities that have no `T`.
pub struct Without<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for Without<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = false;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.without::<T>()
    }

    #[inline(always)]
    fn mask(id: ComponentId, table: &Table, _: Option<usize>, _: &impl Fn(&TickLane) -> u64) -> u64 {
        all_if(!table.has(id))
    }
}

/// Passes entities that gained a `T` since this system last ran, or ever on its first run.
///
/// `T` needs `#[component(track)]`.
pub struct Added<T>(pub(crate) PhantomData<T>);

/// Passes entities whose `T` was added or mutably dereferenced since this system last ran, or ever
/// on its first run. A system does not see its own changes.
///
/// `T` needs `#[component(track)]`. The cost follows the number of changes, not of entities.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// let [wounded, _] = [9, 9].map(|points| world.spawn(Health(points)));
/// assert_eq!(world.query_filtered::<Entity, Changed<Health>>().count(), 2);
///
/// world.get_mut::<Health>(wounded).unwrap().0 -= 1;
/// assert_eq!(world.query_filtered::<Entity, Changed<Health>>().single(), Ok(wounded));
/// ```
pub struct Changed<T>(pub(crate) PhantomData<T>);

macro_rules! tick_filter {
    ($filter:ident, $lane:ident) => {
        // SAFETY: it reads the ticks of `T` and says so.
        unsafe impl<T: Tracked> QueryFilter for $filter<T> {
            type Ids = ComponentId;

            const PER_ROW: bool = true;
            const WATCHES: bool = true;

            fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
                access.using::<T>(Mode::Watch)
            }

            #[inline(always)]
            fn mask(id: ComponentId, table: &Table, _: Option<usize>, test: &impl Fn(&TickLane) -> u64) -> u64 {
                let ticks: Option<&ChangeTicks> = table.find(id).map(|column| table.column(column).tracked());
                ticks.map_or(0, |ticks| test(&ticks.$lane))
            }
        }
    };
}
tick_filter!(Added, added);
tick_filter!(Changed, changed);

/// Passes entities that were in view when a `Culling` system last looked at them.
///
/// What is in view depends on the window and the frame rate, so a simulation should not filter on it.
pub struct InView;

/// Passes the entities that [`InView`] does not, which includes those that have never been culled.
pub struct OutOfView;

macro_rules! view_filter {
    ($filter:ident, $flip:expr) => {
        // SAFETY: it reads no ticks, and the bits are written only through `&mut World`.
        unsafe impl QueryFilter for $filter {
            type Ids = ();

            const PER_ROW: bool = true;

            fn register(_: &mut AccessBuilder<'_>) {}

            #[inline(always)]
            fn mask((): (), table: &Table, row: Option<usize>, _: &impl Fn(&TickLane) -> u64) -> u64 {
                row.map_or(u64::MAX, |row| table.in_view.starting_at(row) ^ all_if($flip))
            }
        }
    };
}
view_filter!(InView, false);
view_filter!(OutOfView, true);

/// Passes entities that pass at least one filter of the tuple `T`.
pub struct Or<T>(pub(crate) PhantomData<T>);

macro_rules! tuple_filter {
    ($($member:ident $i:tt),*) => {
        // SAFETY: it declares and does what its members do.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: QueryFilter),*> QueryFilter for ($($member,)*) {
            type Ids = ($($member::Ids,)*);

            const PER_ROW: bool = false $(|| $member::PER_ROW)*;
            const WATCHES: bool = false $(|| $member::WATCHES)*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                ($($member::register(access),)*)
            }

            #[inline(always)]
            fn mask(ids: Self::Ids, table: &Table, row: Option<usize>, test: &impl Fn(&TickLane) -> u64) -> u64 {
                u64::MAX $(& $member::mask(ids.$i, table, row, test))*
            }
        }

        // SAFETY: it declares and does what its members do.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: QueryFilter),*> QueryFilter for Or<($($member,)*)> {
            type Ids = ($($member::Ids,)*);

            const PER_ROW: bool = false $(|| $member::PER_ROW)*;
            const WATCHES: bool = false $(|| $member::WATCHES)*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                access.any_of(|alternatives| ($(alternatives.add($member::register),)*))
            }

            #[inline(always)]
            fn mask(ids: Self::Ids, table: &Table, row: Option<usize>, test: &impl Fn(&TickLane) -> u64) -> u64 {
                0 $(| $member::mask(ids.$i, table, row, test))*
            }
        }
    };
}
for_each_tuple!(tuple_filter);
