//! Which entities a query visits.

use std::marker::PhantomData;
use std::ops::Range;

use super::access::{AccessBuilder, AccessMode};
use super::resolve::{ColumnsOf, Resolve};
use crate::storage::{BLOCK_ROWS, BlockBits, ColumnIndex, ComponentId, Table, Tick, TickLane, WORD_ROWS};
use crate::world::{Component, Tracked};

/// Narrows a [`Query`](crate::Query): [`With`], [`Without`], [`Added`], [`Changed`], [`InView`],
/// [`OutOfView`], [`Or`], or a tuple of filters that must all hold.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Enemy;
/// # #[derive(Component)] struct Asleep;
/// let mut world = World::new();
/// let guard = world.spawn(Enemy);
/// world.spawn((Enemy, Asleep));
/// assert_eq!(world.query_filtered::<Entity, (With<Enemy>, Without<Asleep>)>().single(), Ok(guard));
/// ```
///
/// # Safety
/// This trait cannot be implemented outside of Stoa. `register` must declare every tick that `mask` reads.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "use `With<T>`, `Without<T>`, `Added<T>`, `Changed<T>`, `Or<(..)>` or a tuple of them"
)]
pub unsafe trait QueryFilter {
    #[doc(hidden)]
    type Ids: Resolve;

    /// Whether it can tell two rows of one table apart.
    #[doc(hidden)]
    const PER_ROW: bool;

    /// Whether it looks for changes.
    #[doc(hidden)]
    const WATCHES: bool = false;

    /// Whether it names a sparse component.
    #[doc(hidden)]
    const SPARSE: bool = false;

    #[doc(hidden)]
    fn register(access: &mut AccessBuilder<'_>) -> Self::Ids;

    /// A bit for each thing in the request's scope that may pass. A table-wide answer is all ones or zero.
    #[doc(hidden)]
    fn mask(columns: &ColumnsOf<Self::Ids>, table: &Table, request: MaskRequest) -> u64;

    /// A bit for each row of a block that passes. Those past the table's end mean nothing.
    ///
    /// # Panics
    /// If the filter looks for changes.
    #[doc(hidden)]
    #[inline(always)]
    fn block_mask(columns: &ColumnsOf<Self::Ids>, table: &Table, block: usize) -> BlockBits {
        assert!(!Self::WATCHES);
        std::array::from_fn(|word| {
            let start = block * BLOCK_ROWS + word * WORD_ROWS;
            let scope = MaskScope::Rows { start, end: start + WORD_ROWS };
            Self::mask(columns, table, MaskRequest { since: Tick::NEVER, scope })
        })
    }
}

/// A filter that has been resolved for one table, and the moment that it compares ticks with.
pub struct RowTest<'w, F: QueryFilter> {
    pub columns: &'w ColumnsOf<F::Ids>,
    pub table: &'w Table,
    pub since: Tick,
}

impl<F: QueryFilter> RowTest<'_, F> {
    #[inline(always)]
    pub fn may_pass_any(&self) -> bool {
        self.mask(MaskScope::Table) & 1 != 0
    }

    /// A bit for each group of the block that may have a row that passes, and for any past its end.
    ///
    /// # Safety
    /// Nothing may be writing, in this block, a component whose ticks the filter reads.
    #[inline(always)]
    pub unsafe fn groups(&self, block: usize) -> u64 {
        self.mask(MaskScope::Groups { block })
    }

    /// A bit for each of `rows`, at most a group, that passes.
    ///
    /// # Safety
    /// Nothing may be writing, in these rows, a component whose ticks the filter reads.
    #[inline(always)]
    pub unsafe fn rows(&self, Range { start, end }: Range<usize>) -> u64 {
        self.mask(MaskScope::Rows { start, end }) & ((1 << (end - start)) - 1)
    }

    /// A bit for each of the 64 rows from `start` on that passes. Those past the table's end mean nothing.
    ///
    /// # Panics
    /// If the filter looks for changes.
    #[inline(always)]
    pub fn word(&self, start: usize) -> u64 {
        assert!(!F::WATCHES);
        self.mask(MaskScope::Rows { start, end: start + WORD_ROWS })
    }

    #[inline(always)]
    fn mask(&self, scope: MaskScope) -> u64 {
        F::mask(self.columns, self.table, MaskRequest { since: self.since, scope })
    }
}

/// What a filter is asked. Only [`RowTest`] makes one, so while one exists the ticks in its scope have no writer.
#[derive(Clone, Copy)]
pub struct MaskRequest {
    since: Tick,
    scope: MaskScope,
}

/// What the bits of the answer stand for.
#[derive(Clone, Copy)]
enum MaskScope {
    Table,
    Groups { block: usize },
    Rows { start: usize, end: usize },
}

impl MaskRequest {
    /// Which of the things in scope may have a value in a sparse column.
    #[inline(always)]
    fn having(self, column: Option<ColumnIndex>, table: &Table) -> u64 {
        match self.scope {
            MaskScope::Rows { start, .. } => table.presence(column.unwrap_or(ColumnIndex::ABSENT), start),
            _ => all_if(column.is_some()),
        }
    }

    /// Which of the things in scope may lack a value in a sparse column.
    #[inline(always)]
    fn lacking(self, column: Option<ColumnIndex>, table: &Table) -> u64 {
        if let MaskScope::Rows { .. } = self.scope { !self.having(column, table) } else { u64::MAX }
    }

    #[inline(always)]
    fn later_ticks(self, ticks: &TickLane) -> u64 {
        match self.scope {
            MaskScope::Table => ticks.any_since(self.since).into(),
            // SAFETY: only `RowTest::groups` sets this scope, for a block that has no writer.
            MaskScope::Groups { block } => unsafe { ticks.groups_since(block, self.since) },
            // SAFETY: only `RowTest::rows` sets this scope, for rows that have no writer.
            MaskScope::Rows { start, end } => unsafe { ticks.rows_since(start..end, self.since) },
        }
    }
}

#[inline(always)]
fn all_if(condition: bool) -> u64 {
    if condition { u64::MAX } else { 0 }
}

/// Passes entities that have a `T`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Player;
/// let mut world = World::new();
/// world.spawn((Health(9), Player));
/// world.spawn(Health(3));
/// assert_eq!(world.query_filtered::<&Health, With<Player>>().single().unwrap().0, 9);
/// ```
#[derive(Debug)]
pub struct With<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for With<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = T::SPARSE;
    const SPARSE: bool = T::SPARSE;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.with::<T>()
    }

    #[inline(always)]
    fn mask(column: &Option<ColumnIndex>, table: &Table, request: MaskRequest) -> u64 {
        if const { T::SPARSE } { request.having(*column, table) } else { all_if(column.is_some()) }
    }

    #[inline(always)]
    fn block_mask(column: &Option<ColumnIndex>, table: &Table, block: usize) -> BlockBits {
        if const { T::SPARSE } {
            *table.presence_in(column.unwrap_or(ColumnIndex::ABSENT), block)
        } else {
            [all_if(column.is_some()); _]
        }
    }
}

/// Passes entities that have no `T`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Player;
/// let mut world = World::new();
/// world.spawn((Health(9), Player));
/// world.spawn(Health(3));
/// assert_eq!(world.query_filtered::<&Health, Without<Player>>().single().unwrap().0, 3);
/// ```
#[derive(Debug)]
pub struct Without<T>(pub(crate) PhantomData<T>);

// SAFETY: it reads no ticks.
unsafe impl<T: Component> QueryFilter for Without<T> {
    type Ids = ComponentId;

    const PER_ROW: bool = T::SPARSE;
    const SPARSE: bool = T::SPARSE;

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.without::<T>()
    }

    #[inline(always)]
    fn mask(column: &Option<ColumnIndex>, table: &Table, request: MaskRequest) -> u64 {
        if const { T::SPARSE } { request.lacking(*column, table) } else { all_if(column.is_none()) }
    }

    #[inline(always)]
    fn block_mask(column: &Option<ColumnIndex>, table: &Table, block: usize) -> BlockBits {
        let mut words = With::<T>::block_mask(column, table, block);
        words.iter_mut().for_each(|word| *word = !*word);
        words
    }
}

/// Passes entities that gained a `T` since this system last ran, or ever on its first run.
///
/// `T` needs `#[component(track)]`.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component)]
/// #[component(track)]
/// struct Guest;
///
/// let mut world = World::new();
/// let first = world.spawn(Guest);
/// assert_eq!(world.query_filtered::<Entity, Added<Guest>>().single(), Ok(first));
///
/// let second = world.spawn(Guest);
/// assert_eq!(world.query_filtered::<Entity, Added<Guest>>().single(), Ok(second));
/// ```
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
            const SPARSE: bool = T::SPARSE;

            fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
                access.using::<T>(AccessMode::ReadTicks)
            }

            #[inline(always)]
            fn mask(column: &Option<ColumnIndex>, table: &Table, request: MaskRequest) -> u64 {
                let Some(column) = *column else { return 0 };
                if const { T::SPARSE } {
                    // A row that has lost the component keeps its ticks.
                    return request.having(Some(column), table)
                        & request.later_ticks(&table.holder(column).ticks(column).$lane);
                }
                request.later_ticks(&table.ticks(column).$lane)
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
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Tree;
/// let mut world = World::new();
/// world.spawn(Tree);
/// assert_eq!(world.query_filtered::<&Tree, stoa::OutOfView>().count(), 1);
/// assert_eq!(world.query_filtered::<&Tree, stoa::InView>().count(), 0);
/// ```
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
            fn mask((): &(), table: &Table, request: MaskRequest) -> u64 {
                let MaskScope::Rows { start, .. } = request.scope else { return u64::MAX };
                table.in_view(start) ^ all_if($flip)
            }
        }
    };
}
view_filter!(InView, false);
view_filter!(OutOfView, true);

/// Passes entities that pass at least one filter of the tuple `T`.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Cat;
/// # #[derive(Component)] struct Dog;
/// # #[derive(Component)] struct Wolf;
/// let mut world = World::new();
/// let [cat, dog, _] = [world.spawn(Cat), world.spawn(Dog), world.spawn(Wolf)];
/// assert!(world.query_filtered::<Entity, Or<(With<Cat>, With<Dog>)>>().iter().eq([cat, dog]));
/// ```
#[derive(Debug)]
pub struct Or<T>(pub(crate) PhantomData<T>);
