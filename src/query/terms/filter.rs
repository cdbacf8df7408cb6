//! Which entities a query visits.

use std::marker::PhantomData;
use std::ops::Range;

use super::access::{AccessBuilder, AccessMode};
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

    /// A bit for each thing in the question's scope that may pass. A table-wide answer is all ones or zero.
    #[doc(hidden)]
    fn mask(ids: Self::Ids, table: &Table, question: Question) -> u64;
}

/// A filter, and the moment that it compares ticks with.
pub struct RowTest<F: QueryFilter> {
    pub ids: F::Ids,
    pub since: Tick,
}

impl<F: QueryFilter> RowTest<F> {
    #[inline(always)]
    pub fn may_pass_any(&self, table: &Table) -> bool {
        F::mask(self.ids, table, Question { since: self.since, scope: Scope::Table }) & 1 != 0
    }

    /// A bit for each group of the block that may have a row that passes, and for any past its end.
    ///
    /// # Safety
    /// As for [`rows`](Self::rows), for all of the block.
    #[inline(always)]
    pub unsafe fn groups(&self, table: &Table, block: usize) -> u64 {
        F::mask(self.ids, table, Question { since: self.since, scope: Scope::Groups { block } })
    }

    /// A bit for each of `rows`, at most a group, that passes.
    ///
    /// # Safety
    /// The caller must hold the rights that the filter declared, and not have lent out these rows.
    #[inline(always)]
    pub unsafe fn rows(&self, table: &Table, Range { start, end }: Range<usize>) -> u64 {
        let question = Question { since: self.since, scope: Scope::Rows { start, end } };
        F::mask(self.ids, table, question) & ((1 << (end - start)) - 1)
    }
}

/// What a filter is asked. Only [`RowTest`] makes one, and so vouches that nobody is writing what it reads.
#[derive(Clone, Copy)]
pub struct Question {
    since: Tick,
    scope: Scope,
}

/// What the bits of the answer stand for.
#[derive(Clone, Copy)]
enum Scope {
    Table,
    Groups { block: usize },
    Rows { start: usize, end: usize },
}

impl Question {
    #[inline(always)]
    fn ask(self, ticks: &TickLane) -> u64 {
        match self.scope {
            Scope::Table => ticks.any_since(self.since).into(),
            // SAFETY: as promised to `RowTest::groups`.
            Scope::Groups { block } => unsafe { ticks.groups_since(block, self.since) },
            // SAFETY: as promised to `RowTest::rows`.
            Scope::Rows { start, end } => unsafe { ticks.rows_since(start..end, self.since) },
        }
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    if condition { u64::MAX } else { 0 }
}

/// Passes entities that have a `T`.
#[derive(Debug)]
pub struct With<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for With<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = false;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.with::<T>()
    }

    #[inline(always)]
    fn mask(id: ComponentId, table: &Table, _: Question) -> u64 {
        all_if(table.has(id))
    }
}

/// Passes entities that have no `T`.
#[derive(Debug)]
pub struct Without<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for Without<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = false;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.without::<T>()
    }

    #[inline(always)]
    fn mask(id: ComponentId, table: &Table, _: Question) -> u64 {
        all_if(!table.has(id))
    }
}

/// Passes entities that gained a `T` since this system last ran, or ever on its first run.
///
/// `T` needs `#[component(track)]`.
#[derive(Debug)]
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
#[derive(Debug)]
pub struct Changed<T>(pub(crate) PhantomData<T>);

macro_rules! tick_filter {
    ($filter:ident, $lane:ident) => {
        // SAFETY: it reads the ticks of `T` and says so.
        unsafe impl<T: Tracked> QueryFilter for $filter<T> {
            type Ids = ComponentId;

            const PER_ROW: bool = true;
            const WATCHES: bool = true;

            fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
                access.using::<T>(AccessMode::ReadTicks)
            }

            #[inline(always)]
            fn mask(id: ComponentId, table: &Table, question: Question) -> u64 {
                let ticks: Option<&ChangeTicks> = table.find(id).map(|column| table.ticks(column));
                if let Some(ticks) = ticks { question.ask(&ticks.$lane) } else { 0 }
            }
        }
    };
}
tick_filter!(Added, added);
tick_filter!(Changed, changed);

/// Passes entities that were in view when a `Culling` system last looked at them.
///
/// What is in view depends on the window and the frame rate, so a simulation should not filter on it.
#[derive(Debug)]
pub struct InView;

/// Passes the entities that [`InView`] does not, which includes those that have never been culled.
#[derive(Debug)]
pub struct OutOfView;

macro_rules! view_filter {
    ($filter:ident, $flip:expr) => {
        // SAFETY: it reads no ticks, and the bits are written only through `&mut World`.
        unsafe impl QueryFilter for $filter {
            type Ids = ();

            const PER_ROW: bool = true;

            fn register(_: &mut AccessBuilder<'_>) {}

            #[inline(always)]
            fn mask((): (), table: &Table, question: Question) -> u64 {
                let Scope::Rows { start, .. } = question.scope else { return u64::MAX };
                table.in_view(start) ^ all_if($flip)
            }
        }
    };
}
view_filter!(InView, false);
view_filter!(OutOfView, true);

/// Passes entities that pass at least one filter of the tuple `T`.
#[derive(Debug)]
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
            fn mask(ids: Self::Ids, table: &Table, question: Question) -> u64 {
                u64::MAX $(& $member::mask(ids.$i, table, question))*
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
            fn mask(ids: Self::Ids, table: &Table, question: Question) -> u64 {
                0 $(| $member::mask(ids.$i, table, question))*
            }
        }
    };
}
for_each_tuple!(tuple_filter);
