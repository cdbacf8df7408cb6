//! What a query can yield.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::access::{AccessBuilder, AccessMode};
use super::footprint::Footprint;
use super::resolve::{ColumnsOf, Resolve, ValuesOf};
use crate::storage::{ColumnIndex, ComponentId, Entity, Now, Table, prefetch};
use crate::world::{
    Ancestry, ColumnReader, ColumnWriter, Component, Lanes, LanesMut, Mut, Ref, ResolvedColumn, WriterBuffer,
    WriterChanges,
};

/// What a [`Query`](crate::Query) yields for each entity.
///
/// | Data | Item | In [`for_each_lanes`](crate::Query::for_each_lanes) |
/// |---|---|---|
/// | [`Entity`] | the entity | `&[Entity]` |
/// | `&T` | [`Ref<T>`]: `&T`, or for a split component a value that derefs to `T` | [`Lanes<T>`] |
/// | `&mut T` | [`Mut<T>`] | [`LanesMut<T>`] |
/// | `Option<D>` | `D`'s item, if the entity has what `D` needs | `Option` of `D`'s |
/// | [`Has<T>`] | whether the entity has a `T` | `bool` |
/// | [`Up<T>`](crate::Up), [`Inherited<T>`](crate::Inherited) | itself, which derefs to an ancestor's `T` | an iterator of those |
/// | a tuple of up to 12 | a tuple of items | a tuple |
/// | a struct that [derives](derive@crate::QueryData) this | a struct of items | a struct |
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Health(u32);
/// # #[derive(Component)] struct Armor(u32);
/// let mut world = World::new();
/// world.spawn(Health(10));
/// world.spawn((Health(10), Armor(3)));
/// for (mut health, armor) in world.query::<(&mut Health, Option<&Armor>)>() {
///     health.0 -= 5 - armor.map_or(0, |armor| armor.0);
/// }
/// assert!(world.query::<&Health>().iter().map(|health| health.0).eq([5, 8]));
/// ```
///
/// # Safety
/// Derive this. `register` must declare all that the other methods touch, and `ReadOnly` must
/// write nothing and read no more.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not something that a query can yield",
    note = "write `&{Self}` or `&mut {Self}` for a component, and put filters in the second parameter"
)]
pub unsafe trait QueryData {
    /// What one entity yields.
    type Item<'a>;

    /// What a run of rows yields.
    type Lanes<'a>;

    /// The same, with `&T` for each `&mut T`.
    type ReadOnly: QueryData<Ids = Self::Ids>;

    #[doc(hidden)]
    type Ids: Resolve;
    #[doc(hidden)]
    type Fetch<'w>: Copy;
    #[doc(hidden)]
    type Buffer;
    #[doc(hidden)]
    type Changes: Default;

    #[doc(hidden)]
    const FOOTPRINT: Footprint;

    #[doc(hidden)]
    fn register(access: &mut AccessBuilder<'_>) -> Self::Ids;

    /// Access to the rows from `row` on, from which the indices of the other methods count.
    ///
    /// It *covers* those that are in use, up to the end of `row`'s block, or else the first that differs from `row` in
    /// which of this data's sparse components it has. A row is *free* if nothing else writes what this data reads of
    /// it, or uses what this data writes.
    ///
    /// # Safety
    /// - `columns` must have been resolved from `table`, whose lanes must not have moved since.
    /// - `row` must be in use. It may also be 0 in an empty table, for data that only reads and names no sparse
    ///   component and no ancestor.
    /// - It must have the sparse components that this data needs: see `Resolve::has_row`.
    /// - `ancestry` must be of the table's world, and nothing may write during `'w` what this data reads anywhere.
    /// - The caller must have the right to write what `register` declared as written, and no tick of that may be
    ///   later than `now`.
    #[doc(hidden)]
    unsafe fn fetch<'w>(
        columns: &ColumnsOf<Self::Ids>,
        table: &'w Table,
        row: usize,
        now: Now,
        ancestry: Ancestry<'w>,
    ) -> Self::Fetch<'w>;

    /// # Safety
    /// `fetch` must cover the row, which must be free while the item lives.
    #[doc(hidden)]
    unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w>;

    /// Makes later items cheaper, by looking up which lanes earlier ones have stamped.
    #[doc(hidden)]
    #[inline(always)]
    fn note_stamped(_fetch: &mut Self::Fetch<'_>) {}

    /// Asks memory for what an item points to, which will soon be used.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch_item(_item: &Self::Item<'_>) {}

    /// A `publish` of unknown changes must follow.
    ///
    /// # Safety
    /// `fetch` must cover the first `len` rows, which must be free during `'a`.
    #[doc(hidden)]
    unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a>;

    /// Shows `each` arrays that are written, and lets it put a reborrow in place of each address.
    #[doc(hidden)]
    #[inline(always)]
    fn visit_written(_fetch: &mut Self::Fetch<'_>, _each: &mut impl FnMut(&mut NonNull<u8>, usize)) {}

    /// Shows `each` the address and item size of arrays that are only read.
    #[doc(hidden)]
    #[inline(always)]
    fn visit_read(_fetch: &Self::Fetch<'_>, _each: &mut impl FnMut(NonNull<u8>, usize)) {}

    /// A loop calls `load`, `loaded_item` and `store` for each row, and `publish` at the end.
    ///
    /// # Safety
    /// `fetch` must cover the row, which must be free.
    #[doc(hidden)]
    unsafe fn load(fetch: &Self::Fetch<'_>, index: usize) -> Self::Buffer;

    /// # Safety
    /// The buffer must have been loaded from this row of `fetch`, which must be free during `'a`.
    #[doc(hidden)]
    unsafe fn loaded_item<'a>(fetch: &'a Self::Fetch<'_>, index: usize, buffer: &'a mut Self::Buffer)
    -> Self::Item<'a>;

    /// # Safety
    /// The buffer must have been loaded from this row of `fetch`, which must be free.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn store(_fetch: &Self::Fetch<'_>, _index: usize, _buffer: &Self::Buffer, _changes: &mut Self::Changes) {}

    /// Records what a loop changed. `None` means that anything may have.
    ///
    /// # Safety
    /// `fetch` must cover the first `len` rows, which must be free.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn publish(_fetch: &Self::Fetch<'_>, _len: usize, _changes: Option<Self::Changes>) {}
}

/// The parts of [`QueryData`] that are the same for all data that cannot write.
macro_rules! read_only {
    () => {
        type ReadOnly = Self;
        type Buffer = ();
        type Changes = ();

        #[inline(always)]
        unsafe fn load(_: &Self::Fetch<'_>, _: usize) {}

        #[inline(always)]
        unsafe fn loaded_item<'a>(fetch: &'a Self::Fetch<'_>, index: usize, (): &'a mut ()) -> Self::Item<'a> {
            // SAFETY: a row that was loaded is covered, and this one is free while the item lives.
            unsafe { Self::item(fetch, index) }
        }
    };
}

pub(super) use read_only;

// SAFETY: it touches no component.
unsafe impl QueryData for Entity {
    type Item<'a> = Self;
    type Lanes<'a> = &'a [Self];
    type Ids = ();
    type Fetch<'w> = &'w [Self];

    const FOOTPRINT: Footprint = Footprint::NOTHING;

    read_only!();

    fn register(_: &mut AccessBuilder<'_>) {}

    #[inline(always)]
    unsafe fn fetch<'w>((): &(), table: &'w Table, row: usize, _: Now, _: Ancestry<'w>) -> Self::Fetch<'w> {
        // SAFETY: `row` is in use or 0, so it is not past the end.
        unsafe { table.entities().get_unchecked(row..) }
    }

    #[inline(always)]
    unsafe fn item<'w>(entities: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: a covered row is in use, so it has an entity. A bounds check would keep loops off SIMD.
        unsafe { *entities.get_unchecked(index) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(entities: &'a &[Self], len: usize) -> &'a [Self] {
        &entities[..len]
    }
}

// SAFETY: it reads `T` and says so.
unsafe impl<T: Component> QueryData for &T {
    type Item<'a> = Ref<'a, T>;
    type Lanes<'a> = Lanes<'a, T>;
    type Ids = ValuesOf<T>;
    type Fetch<'w> = ColumnReader<T>;

    const FOOTPRINT: Footprint = Footprint::reading::<T>();

    read_only!();

    fn register(access: &mut AccessBuilder<'_>) -> ValuesOf<T> {
        ValuesOf::new(access.using::<T>(AccessMode::Read))
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        column: &ResolvedColumn<T>,
        table: &'w Table,
        row: usize,
        _: Now,
        _: Ancestry<'w>,
    ) -> Self::Fetch<'w> {
        // SAFETY: the column is a current one of `table`, and a row that is in use or 0 is within the capacity.
        unsafe { column.reader(table, row) }
    }

    #[inline(always)]
    fn prefetch_item(item: &Self::Item<'_>) {
        prefetch::<T>(&raw const **item);
    }

    #[inline(always)]
    unsafe fn item<'w>(reader: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: a covered row is in use, and a free one has no writer of `T`.
        unsafe { reader.get(index) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(reader: &'a Self::Fetch<'_>, len: usize) -> Lanes<'a, T> {
        // SAFETY: covered rows are in use, and free ones have no writer of `T`.
        unsafe { reader.lanes(len) }
    }

    #[inline(always)]
    fn visit_read(reader: &ColumnReader<T>, each: &mut impl FnMut(NonNull<u8>, usize)) {
        reader.visit_lanes(each);
    }
}

// SAFETY: it writes `T` and says so.
unsafe impl<'q, T: Component> QueryData for &'q mut T {
    type Item<'a> = Mut<'a, T>;
    type Lanes<'a> = LanesMut<'a, T>;
    type ReadOnly = &'q T;
    type Ids = ValuesOf<T>;
    type Fetch<'w> = ColumnWriter<'w, T>;
    type Buffer = WriterBuffer<T>;
    type Changes = WriterChanges<T>;

    const FOOTPRINT: Footprint = Footprint::writing::<T>();

    fn register(access: &mut AccessBuilder<'_>) -> ValuesOf<T> {
        ValuesOf::new(access.using::<T>(AccessMode::Write))
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        column: &ResolvedColumn<T>,
        table: &'w Table,
        row: usize,
        now: Now,
        _: Ancestry<'w>,
    ) -> Self::Fetch<'w> {
        // SAFETY: the column is a current one of `table`, the row is in use, and `T` may be written at `now`.
        unsafe { column.writer(table, row, now) }
    }

    #[inline(always)]
    unsafe fn item<'w>(writer: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: the writer covers the row, and a free row's `T` has no other user.
        unsafe { writer.get(index) }
    }

    #[inline(always)]
    fn note_stamped(writer: &mut ColumnWriter<'_, T>) {
        writer.note_stamped();
    }

    #[inline(always)]
    fn prefetch_item(item: &Self::Item<'_>) {
        prefetch::<T>(&raw const **item);
    }

    #[inline(always)]
    unsafe fn lanes<'a>(writer: &'a ColumnWriter<'_, T>, len: usize) -> LanesMut<'a, T> {
        // SAFETY: the writer covers the rows, and a free row's `T` has no other user.
        unsafe { writer.lanes(len) }
    }

    #[inline(always)]
    fn visit_written(writer: &mut ColumnWriter<'_, T>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        writer.visit_lanes(each);
    }

    #[inline(always)]
    unsafe fn load(writer: &ColumnWriter<'_, T>, index: usize) -> WriterBuffer<T> {
        // SAFETY: the writer covers the row, and a free row's `T` has no other user.
        unsafe { writer.load(index) }
    }

    #[inline(always)]
    unsafe fn loaded_item<'a>(
        writer: &'a ColumnWriter<'_, T>,
        index: usize,
        buffer: &'a mut WriterBuffer<T>,
    ) -> Mut<'a, T> {
        // SAFETY: the writer loaded the buffer from this row, whose `T` has no other user.
        unsafe { writer.get_loaded(index, buffer) }
    }

    #[inline(always)]
    unsafe fn store(
        writer: &ColumnWriter<'_, T>,
        index: usize,
        buffer: &WriterBuffer<T>,
        changes: &mut WriterChanges<T>,
    ) {
        // SAFETY: the writer loaded the buffer from this row, whose `T` has no other user.
        unsafe { writer.store(index, buffer, changes) }
    }

    #[inline(always)]
    unsafe fn publish(writer: &ColumnWriter<'_, T>, len: usize, changes: Option<WriterChanges<T>>) {
        // SAFETY: the writer covers the rows, and a free row's `T` has no other user.
        unsafe { writer.publish(len, changes) }
    }
}

/// Yields whether the entity has a `T`, without borrowing it.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Shield;
/// let mut world = World::new();
/// let [knight, peasant] = [world.spawn(Shield), world.spawn(())];
/// let shielded = world.query::<Has<Shield>>();
/// assert_eq!([shielded.get(knight), shielded.get(peasant)], [Ok(true), Ok(false)]);
/// ```
#[derive(Debug)]
pub struct Has<T>(PhantomData<T>);

// SAFETY: it touches no component.
unsafe impl<T: Component> QueryData for Has<T> {
    type Item<'a> = bool;
    type Lanes<'a> = bool;
    type Ids = ComponentId;
    type Fetch<'w> = bool;

    const FOOTPRINT: Footprint = Footprint::naming::<T>();

    read_only!();

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.mention::<T>()
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        column: &Option<ColumnIndex>,
        table: &'w Table,
        row: usize,
        _: Now,
        _: Ancestry<'w>,
    ) -> Self::Fetch<'w> {
        if const { T::SPARSE } { column.is_some_and(|it| table.presence(it, row) & 1 != 0) } else { column.is_some() }
    }

    #[inline(always)]
    unsafe fn item<'w>(has: &Self::Fetch<'w>, _: usize) -> Self::Item<'w> {
        *has
    }

    #[inline(always)]
    unsafe fn lanes<'a>(has: &'a Self::Fetch<'_>, _: usize) -> Self::Lanes<'a> {
        *has
    }
}
