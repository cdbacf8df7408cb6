//! What a query can yield.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::access::{AccessBuilder, AccessMode};
use super::footprint::Footprint;
use crate::storage::{ComponentId, Entity, Now, Table};
use crate::world::{Component, Lanes, LanesMut, Mut, Reader, Ref, Writer, WriterChanges, WriterLoan};

/// What a [`Query`](crate::Query) yields for each entity.
///
/// | Data | Item | In [`for_each_lanes`](crate::Query::for_each_lanes) |
/// |---|---|---|
/// | [`Entity`] | the entity | `&[Entity]` |
/// | `&T` | [`Ref<T>`]: `&T`, or for a split component a value that derefs to `T` | [`Lanes<T>`] |
/// | `&mut T` | [`Mut<T>`] | [`LanesMut<T>`] |
/// | `Option<D>` | `D`'s item, if the entity has what `D` needs | `Option` of `D`'s |
/// | [`Has<T>`] | whether the entity has a `T` | `bool` |
/// | a tuple of up to 12 | a tuple of items | a tuple |
///
/// # Safety
/// This trait cannot be implemented outside of Stoa. `register` declares all that the rest touches.
/// Callers of `fetch` must hold the rights that it declared, and pass a row that is in use. Indices
/// count from that row, must stay within its block and the table's length, and must not be lent twice
/// at a time. Data that only reads may also be fetched at row 0 of any table, and then knows no blocks.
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
    type Ids: Copy + Send + Sync + 'static;
    #[doc(hidden)]
    type Fetch<'w>: Copy;
    #[doc(hidden)]
    type Loan;
    #[doc(hidden)]
    type Changes: Default;

    #[doc(hidden)]
    const FOOTPRINT: Footprint;

    #[doc(hidden)]
    fn register(access: &mut AccessBuilder<'_>) -> Self::Ids;

    #[doc(hidden)]
    unsafe fn fetch(ids: Self::Ids, table: &Table, row: usize, now: Now) -> Option<Self::Fetch<'_>>;

    #[doc(hidden)]
    unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w>;

    /// A `publish` of unknown changes must follow.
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

    // A loop calls `borrow`, `lend` and `repay` for each row, and `publish` at the end.

    #[doc(hidden)]
    unsafe fn borrow(fetch: &Self::Fetch<'_>, index: usize) -> Self::Loan;

    #[doc(hidden)]
    unsafe fn lend<'a>(fetch: &'a Self::Fetch<'_>, index: usize, loan: &'a mut Self::Loan) -> Self::Item<'a>;

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn repay(_fetch: &Self::Fetch<'_>, _index: usize, _loan: Self::Loan, _changes: &mut Self::Changes) {}

    #[doc(hidden)]
    #[inline(always)]
    unsafe fn publish(_fetch: &Self::Fetch<'_>, _len: usize, _changes: Option<Self::Changes>) {}
}

/// The parts of [`QueryData`] that are the same for all data that cannot write.
macro_rules! read_only {
    () => {
        type ReadOnly = Self;
        type Loan = ();
        type Changes = ();

        #[inline(always)]
        unsafe fn borrow(_: &Self::Fetch<'_>, _: usize) {}

        #[inline(always)]
        unsafe fn lend<'a>(fetch: &'a Self::Fetch<'_>, index: usize, (): &'a mut ()) -> Self::Item<'a> {
            // SAFETY: the trait's contract.
            unsafe { Self::item(fetch, index) }
        }
    };
}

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
    unsafe fn fetch((): (), table: &Table, row: usize, _: Now) -> Option<&[Self]> {
        table.entities().get(row..)
    }

    #[inline(always)]
    unsafe fn item<'w>(entities: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: the trait's contract. A bounds check would keep loops off SIMD.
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
    type Ids = ComponentId;
    type Fetch<'w> = Reader<T>;

    const FOOTPRINT: Footprint = Footprint::reading::<T>();

    read_only!();

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.using::<T>(AccessMode::Read)
    }

    #[inline(always)]
    unsafe fn fetch(id: ComponentId, table: &Table, row: usize, _: Now) -> Option<Reader<T>> {
        // SAFETY: the trait's contract, and `id` is `T`'s.
        Some(unsafe { Reader::new(table, table.find(id)?, row) })
    }

    #[inline(always)]
    unsafe fn item<'w>(reader: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: the trait's contract.
        unsafe { reader.get(index) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(reader: &'a Self::Fetch<'_>, len: usize) -> Lanes<'a, T> {
        // SAFETY: the trait's contract.
        unsafe { reader.lanes(len) }
    }

    #[inline(always)]
    fn visit_read(reader: &Reader<T>, each: &mut impl FnMut(NonNull<u8>, usize)) {
        reader.visit_lanes(each);
    }
}

// SAFETY: it writes `T` and says so.
unsafe impl<'q, T: Component> QueryData for &'q mut T {
    type Item<'a> = Mut<'a, T>;
    type Lanes<'a> = LanesMut<'a, T>;
    type ReadOnly = &'q T;
    type Ids = ComponentId;
    type Fetch<'w> = Writer<'w, T>;
    type Loan = WriterLoan<T>;
    type Changes = WriterChanges<T>;

    const FOOTPRINT: Footprint = Footprint::writing::<T>();

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.using::<T>(AccessMode::Write)
    }

    #[inline(always)]
    unsafe fn fetch(id: ComponentId, table: &Table, row: usize, now: Now) -> Option<Writer<'_, T>> {
        // SAFETY: the trait's contract, and `id` is `T`'s.
        Some(unsafe { Writer::new(table, table.find(id)?, row, now) })
    }

    #[inline(always)]
    unsafe fn item<'w>(writer: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: the trait's contract.
        unsafe { writer.get(index) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(writer: &'a Writer<'_, T>, len: usize) -> LanesMut<'a, T> {
        // SAFETY: the trait's contract.
        unsafe { writer.lanes(len) }
    }

    #[inline(always)]
    fn visit_written(writer: &mut Writer<'_, T>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        writer.visit_lanes(each);
    }

    #[inline(always)]
    unsafe fn borrow(writer: &Writer<'_, T>, index: usize) -> WriterLoan<T> {
        // SAFETY: the trait's contract.
        unsafe { writer.borrow(index) }
    }

    #[inline(always)]
    unsafe fn lend<'a>(writer: &'a Writer<'_, T>, index: usize, loan: &'a mut WriterLoan<T>) -> Mut<'a, T> {
        // SAFETY: the trait's contract.
        unsafe { writer.lend(index, loan) }
    }

    #[inline(always)]
    unsafe fn repay(writer: &Writer<'_, T>, index: usize, loan: WriterLoan<T>, changes: &mut WriterChanges<T>) {
        // SAFETY: the trait's contract.
        unsafe { writer.repay(index, loan, changes) }
    }

    #[inline(always)]
    unsafe fn publish(writer: &Writer<'_, T>, len: usize, changes: Option<WriterChanges<T>>) {
        // SAFETY: the trait's contract.
        unsafe { writer.publish(len, changes) }
    }
}

/// Yields whether the entity has a `T`, without borrowing it.
#[derive(Debug)]
pub struct Has<T>(PhantomData<T>);

// SAFETY: it touches no component.
unsafe impl<T: Component> QueryData for Has<T> {
    type Item<'a> = bool;
    type Lanes<'a> = bool;
    type Ids = ComponentId;
    type Fetch<'w> = bool;

    const FOOTPRINT: Footprint = Footprint::NOTHING;

    read_only!();

    fn register(access: &mut AccessBuilder<'_>) -> ComponentId {
        access.mention::<T>()
    }

    #[inline(always)]
    unsafe fn fetch(id: ComponentId, table: &Table, _: usize, _: Now) -> Option<bool> {
        Some(table.has(id))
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
