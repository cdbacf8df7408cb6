//! Typed access to one column of one table.
//!
//! A [`ColumnReader`] or a [`ColumnWriter`] starts at some row, from which the indices of its methods count. A
//! [`ResolvedColumn`] makes either without searching the table.
//!
//! In a sparse column, only the rows that have a value count as being in use.

mod writer;

use std::ptr::NonNull;

pub use writer::{ColumnWriter, WriterBuffer, WriterChanges};

use super::stamp::LaneVersions;
use super::{Component, Lanes, Layout, PerLane, Ref, layout};
use crate::storage::{ColumnIndex, FieldInfo, Now, RawVersions, Table};

type Pointers<T> = layout::Pointers<T, <T as Component>::Layout>;
type Versions<T> = LaneVersions<T, <T as Component>::Layout>;

/// Where a column of `T` is in its table, and where its lanes are in memory.
///
/// It is *current* until the table's lanes move, which raises [`Tables::epoch`](crate::storage::Tables::epoch).
pub struct ResolvedColumn<T: Component> {
    first_row: Pointers<T>,
    versions: Versions<T>,
    index: ColumnIndex,
}

// SAFETY: it holds only addresses, of components that are `Send + Sync`, and only unsafe methods follow them.
unsafe impl<T: Component> Send for ResolvedColumn<T> {}
// SAFETY: it holds only addresses, of components that are `Send + Sync`, and only unsafe methods follow them.
unsafe impl<T: Component> Sync for ResolvedColumn<T> {}

impl<T: Component> ResolvedColumn<T> {
    /// # Panics
    /// If the column holds another type.
    pub fn new(table: &Table, index: ColumnIndex) -> Self {
        let types = |fields: &'static [FieldInfo]| fields.iter().map(|field| field.type_id);
        let kind = &table.holder(index).column(index).kind;
        assert!(
            kind.sparse == T::SPARSE && types(kind.fields).eq(types(T::Layout::FIELDS)),
            "a column of another type"
        );
        // SAFETY: the column has the lanes of a `T`.
        unsafe { Self::new_unchecked(table, index) }
    }

    /// Stands for a sparse column that a table lacks. It is never current, and no row has a value in it.
    pub fn absent() -> Self {
        let first_row = Pointers::<T>::repeat(NonNull::<T>::dangling().cast());
        Self { first_row, versions: Versions::<T>::repeat(RawVersions::DANGLING), index: ColumnIndex::ABSENT }
    }

    #[inline(always)]
    pub fn index(&self) -> ColumnIndex {
        self.index
    }

    /// # Safety
    /// `index` must be a column of `T` in `table`.
    #[inline(always)]
    unsafe fn new_unchecked(table: &Table, index: ColumnIndex) -> Self {
        let mut first_row = Pointers::<T>::repeat(NonNull::<T>::dangling().cast());
        let mut versions = Versions::<T>::repeat(RawVersions::DANGLING);
        // SAFETY: a column of `T` has a lane for each of its fields.
        let lanes = unsafe { holder::<T>(table, index).lanes_unchecked(index, T::Layout::FIELDS.len()) };
        // Unlike a loop, this is straight-line code before LLVM decides what to keep in registers.
        let mut lane = 0;
        T::Layout::visit_lanes(&mut first_row, |start, _| {
            (*start, versions.items_mut()[lane]) = (lanes[lane].data(), lanes[lane].versions.raw());
            lane += 1;
        });
        Self { first_row, versions, index }
    }

    /// Whether to [`check`](Self::check) at this row. Every loop passes row 0, and to check each lookup would take
    /// longer than the lookup itself.
    #[inline(always)]
    fn is_checked_at(row: usize) -> bool {
        cfg!(debug_assertions) && (row == 0 || cfg!(test))
    }

    /// # Safety
    /// This must have been resolved from `table`.
    unsafe fn check(&self, table: &Table) {
        // SAFETY: a table loses or shifts only sparse columns, and then raises the epoch.
        let fresh = unsafe { Self::new_unchecked(table, self.index) };
        let is_current =
            self.first_row.items() == fresh.first_row.items() && self.versions.items() == fresh.versions.items();
        assert!(is_current, "a lane has moved within one epoch");
    }

    /// # Safety
    /// This must be a current column of `table`, and `row` no more than the capacity.
    #[inline(always)]
    pub unsafe fn reader(&self, table: &Table, row: usize) -> ColumnReader<T> {
        if Self::is_checked_at(row) {
            // SAFETY: a current column was resolved from `table`.
            unsafe { self.check(table) };
        }
        if const { cfg!(all(debug_assertions, feature = "kernels")) && !T::SPARSE } {
            table.debug_assert_fetched(self.index, row);
        }
        // SAFETY: the lanes have not moved, and `row` is within their capacity.
        ColumnReader(unsafe { advanced::<T>(self.first_row, row) })
    }

    /// # Safety
    /// - This must be a current column of `table`, and `row` must be in use.
    /// - The caller must have the right to write the column, and no tick in it may be later than `now`.
    #[inline(always)]
    pub unsafe fn writer<'w>(&self, table: &'w Table, row: usize, now: Now) -> ColumnWriter<'w, T> {
        if Self::is_checked_at(row) {
            // SAFETY: a current column was resolved from `table`.
            unsafe { self.check(table) };
        }
        if const { cfg!(all(debug_assertions, feature = "kernels")) && !T::SPARSE } {
            table.debug_assert_fetched(self.index, row);
        }
        // SAFETY: this is a current column of `table`, which may be written at `now`, and the row is in use.
        unsafe { ColumnWriter::of_resolved(self, table, row, now) }
    }
}

/// The table that has the lanes and ticks of a column of `T`.
#[inline(always)]
fn holder<T: Component>(table: &Table, index: ColumnIndex) -> &Table {
    if const { T::SPARSE } { table.holder(index) } else { table }
}

#[inline(always)]
fn fetch_value<T: Component>(table: &Table, index: ColumnIndex, row: usize) {
    if const { !T::SPARSE && !T::Layout::FIELDS.is_empty() } {
        table.fetch_value(index, row);
    }
}

/// # Safety
/// The row that is `rows` places after `pointers` must be within their lanes, or at their end.
#[inline(always)]
unsafe fn advanced<T: Component>(mut pointers: Pointers<T>, rows: usize) -> Pointers<T> {
    T::Layout::visit_lanes(
        &mut pointers,
        #[inline(always)]
        |start, item_size| {
            // SAFETY: the result is within the lane, or at its end.
            *start = unsafe { start.add(rows * item_size) };
        },
    );
    pointers
}

/// The address of one row in each lane of a column. It may be used only until the table's lanes move.
pub struct ColumnReader<T: Component>(Pointers<T>);

impl<T: Component> ColumnReader<T> {
    /// A reader of one row, which is fetched if it is resident.
    ///
    /// # Safety
    /// `column` must be a column of `T` in `table`, and `row` must be in use.
    #[inline(always)]
    pub unsafe fn new(table: &Table, column: ColumnIndex, row: usize) -> Self {
        fetch_value::<T>(table, column, row);
        // SAFETY: the column is of `T`, and a row that is in use is within the capacity.
        unsafe { Self::for_writing(table, column, row) }
    }

    /// A reader of every row, all of which are fetched if they are resident.
    ///
    /// # Safety
    /// `column` must be a column of `T` in `table`.
    #[inline(always)]
    pub unsafe fn of_all_rows(table: &Table, column: ColumnIndex) -> Self {
        if const { !T::SPARSE } {
            table.fetch_fields(column, 0..T::Layout::FIELDS.len());
        }
        // SAFETY: the column is of `T`.
        unsafe { Self::for_writing(table, column, 0) }
    }

    /// The addresses to [`put`](Self::put) values at. It fetches nothing.
    ///
    /// # Safety
    /// `column` must be a column of `T` in `table`, and `row` no more than the capacity.
    #[inline(always)]
    pub unsafe fn for_writing(table: &Table, column: ColumnIndex, row: usize) -> Self {
        // SAFETY: the column is of `T`, has just been resolved, and has room for `row`.
        Self(unsafe { advanced::<T>(ResolvedColumn::<T>::new_unchecked(table, column).first_row, row) })
    }

    /// # Safety
    /// The row must be in use, and nothing may write it during `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(&self, index: usize) -> Ref<'a, T> {
        // SAFETY: a row that is in use holds a value, and this one has no writer.
        unsafe { T::Layout::get(&self.0, index) }
    }

    /// # Safety
    /// The first `len` rows must be in use, and nothing may write them during `'a`.
    #[inline(always)]
    pub unsafe fn lanes<'a>(&self, len: usize) -> Lanes<'a, T> {
        // SAFETY: rows that are in use hold values, and these have no writer.
        unsafe { T::Layout::lanes(&self.0, len) }
    }

    /// Shows `each` the address and item size of every lane.
    #[inline(always)]
    pub fn visit_lanes(mut self, each: &mut impl FnMut(NonNull<u8>, usize)) {
        T::Layout::visit_lanes(&mut self.0, |start, item_size| each(*start, item_size));
    }

    /// Moves the first row's value out.
    ///
    /// # Safety
    /// The row must hold a value that nothing else will use or drop.
    #[inline(always)]
    pub unsafe fn take(self) -> T {
        // SAFETY: the row holds a value that has no other user, so the copy becomes its only owner.
        unsafe { T::Layout::read(&self.0, 0) }
    }

    /// Puts another address in the place of each lane's. The other methods are sound only if they are equal.
    #[inline(always)]
    pub fn map_lanes(mut self, mut each: impl FnMut(NonNull<u8>) -> NonNull<u8>) -> Self {
        T::Layout::visit_lanes(&mut self.0, |start, _| *start = each(*start));
        self
    }

    /// Moves a value into a row, of any block, dropping and stamping nothing.
    ///
    /// # Safety
    /// The row must be within the capacity, and the caller must have sole access to the table.
    #[inline(always)]
    pub unsafe fn put(self, index: usize, value: T) {
        // SAFETY: the row is within the lanes, and nothing else can reach the table.
        unsafe { T::Layout::write(&self.0, index, value) }
    }
}

copy_without_bounds!(ResolvedColumn<T> where T: Component);
copy_without_bounds!(ColumnReader<T> where T: Component);
