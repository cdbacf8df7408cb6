//! Typed access to one column of one table.
//!
//! A [`ColumnReader`] or a [`ColumnWriter`] starts at some row, from which the indices of its methods count. A
//! [`ResolvedColumn`] makes either without searching the table.
//!
//! In a sparse column, only the rows that have a value count as being in use.

use std::ptr::NonNull;

use super::stamp::{LaneVersions, Stamp};
use super::tracking::{ChangeMarker, SummaryUpdate};
use super::{Component, Lanes, LanesMut, Layout, Mut, PerLane, Ref, Tracking, layout};
use crate::storage::{ColumnIndex, FieldInfo, Now, RawVersions, Table, Tick, TickLane};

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

/// Writes a column from some row to the end of that row's block, and records the changes.
///
/// The rows of that range that are in use are the ones that it *covers*.
pub struct ColumnWriter<'w, T: Component> {
    pointers: Pointers<T>,
    row: usize,
    stamp: Stamp<'w, T, T::Layout>,
    /// `None` unless `T` is tracked, which the compiler can see.
    ticks: Option<&'w TickLane>,
    first_tick: NonNull<Tick>,
    now: Tick,
}

/// What a loop holds of one row while the user's closure works on it.
pub struct WriterBuffer<T: Component> {
    value: <T::Layout as Layout<T>>::Buffer,
    marked: bool,
}

/// What a loop has changed so far.
pub struct WriterChanges<T: Component> {
    lanes: <T::Layout as Layout<T>>::Changes,
    marked: bool,
}

impl<T: Component> Default for WriterChanges<T> {
    #[inline(always)]
    fn default() -> Self {
        Self { lanes: T::Layout::no_changes(), marked: false }
    }
}

impl<'w, T: Component> ColumnWriter<'w, T> {
    /// # Safety
    /// - `column` must be a column of `T` in `table`, and `row` must be in use.
    /// - The caller must have the right to write the column, and no tick in it may be later than `now`.
    #[inline(always)]
    pub unsafe fn new(table: &'w Table, column: ColumnIndex, row: usize, now: Now) -> Self {
        fetch_value::<T>(table, column, row);
        // SAFETY: the column is of `T` and may be written at `now`, and a row that is in use is within the capacity.
        unsafe { Self::of_resolved(&ResolvedColumn::new_unchecked(table, column), table, row, now) }
    }

    /// # Safety
    /// - `column` must be a current column of `table`, and `row` must be in use.
    /// - The caller must have the right to write the column, and no tick in it may be later than `now`.
    #[inline(always)]
    unsafe fn of_resolved(column: &ResolvedColumn<T>, table: &'w Table, row: usize, now: Now) -> Self {
        const { assert!(T::HOOKS.index.is_none(), "a relation or a key cannot be changed in place: insert a new one") };
        // SAFETY: the versions are current ones of a column that has this row, and the table is shared during `'w`.
        let stamp = unsafe { Stamp::new(column.versions, row, now.version) };
        // Nothing can see what is done through a `&mut T`.
        if const { !T::Layout::SPLIT && !T::Layout::FIELDS.is_empty() } {
            stamp.lane(0);
        }
        let (ticks, first_tick) = if T::Tracking::ON {
            let ticks = &holder::<T>(table, column.index).ticks(column.index).changed;
            (Some(ticks), ticks.rows_from(row))
        } else {
            (None, const { NonNull::dangling() })
        };
        // SAFETY: the lanes are current, and a row that is in use is within them.
        let pointers = unsafe { advanced::<T>(column.first_row, row) };
        Self { pointers, row, stamp, ticks, first_tick, now: now.tick }
    }

    /// Spares the items that are made from now on the work of stamping lanes that have been stamped so far.
    #[inline(always)]
    pub fn note_stamped(&mut self) {
        if T::Layout::SPLIT {
            self.stamp.note_stamped();
        }
    }

    /// Shows `each` the address and item size of every array that this may write, and lets it replace the address.
    #[inline(always)]
    pub fn visit_lanes(&mut self, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        T::Layout::visit_lanes(&mut self.pointers, &mut *each);
        if T::Tracking::ON {
            let mut ticks = self.first_tick.cast();
            each(&mut ticks, size_of::<Tick>());
            self.first_tick = ticks.cast();
        }
    }

    /// # Safety
    /// This must cover the row, and nothing else may use the row while the result lives.
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> Mut<'w, T> {
        let summaries = || SummaryUpdate::AtOnce(self.ticks.expect("`T` is tracked"), self.row + index);
        // SAFETY: a covered row holds a value and is in the stamp's block, and this one has no other user.
        // A marker is asked for only if `T` is tracked.
        unsafe {
            Mut {
                value: T::Layout::get_mut(&self.pointers, index, &self.stamp),
                marker: T::Tracking::marker(|| self.marker(index, summaries())),
            }
        }
    }

    /// Nothing can see what is done to a slice, so every row counts as changed. That must be
    /// [published](Self::publish) afterwards.
    ///
    /// # Safety
    /// This must cover the first `len` rows, and nothing else may use them during `'a`.
    #[inline(always)]
    pub unsafe fn lanes<'a>(&self, len: usize) -> LanesMut<'a, T> {
        // SAFETY: covered rows hold values, and ticks if `T` is tracked. Neither has another user.
        unsafe {
            if T::Tracking::ON {
                NonNull::slice_from_raw_parts(self.first_tick, len).as_mut().fill(self.now);
            }
            T::Layout::lanes_mut(&self.pointers, len)
        }
    }

    /// # Safety
    /// This must cover the row, and nothing may be writing it.
    #[inline(always)]
    pub unsafe fn load(&self, index: usize) -> WriterBuffer<T> {
        // SAFETY: a covered row holds a value, and this one has no writer.
        WriterBuffer { value: unsafe { T::Layout::load(&self.pointers, index) }, marked: false }
    }

    /// # Safety
    /// This must have loaded the buffer from the row, and nothing else may use the row during `'a`.
    #[inline(always)]
    pub unsafe fn get_loaded<'a>(&self, index: usize, buffer: &'a mut WriterBuffer<T>) -> Mut<'a, T> {
        // SAFETY: a row that was loaded is covered, and has no other user. A marker is asked for only if `T` is
        // tracked.
        unsafe {
            Mut {
                value: T::Layout::buffer_mut(&mut buffer.value),
                marker: T::Tracking::marker(|| self.marker(index, SummaryUpdate::AfterLoop(&mut buffer.marked))),
            }
        }
    }

    /// # Safety
    /// This must have loaded the buffer from the row, and nothing else may be using the row.
    #[inline(always)]
    pub unsafe fn store(&self, index: usize, buffer: &WriterBuffer<T>, changes: &mut WriterChanges<T>) {
        changes.marked |= buffer.marked;
        // SAFETY: the buffer came from this row by way of the same pointers, and the row has no other user.
        unsafe { T::Layout::store(&self.pointers, index, &buffer.value, &mut changes.lanes) };
    }

    /// Records what a loop over the first `len` rows changed. `None` means that anything may have.
    ///
    /// # Safety
    /// This must cover those rows, and nothing may be writing them.
    #[inline(always)]
    pub unsafe fn publish(&self, len: usize, changes: Option<WriterChanges<T>>) {
        match &changes {
            Some(changes) => T::Layout::stamp_changes(&changes.lanes, &self.stamp),
            None => self.stamp.every_lane(),
        }
        if let Some(ticks) = self.ticks
            && changes.is_none_or(|changes| changes.marked)
        {
            // SAFETY: these rows have no writer, and a `ColumnWriter` is made only with the column's latest tick.
            unsafe { ticks.announce_among(self.row..self.row + len, self.now) };
        }
    }

    /// # Safety
    /// `T` must be tracked. This must cover the row, and nothing else may use the row during `'a`.
    #[inline(always)]
    unsafe fn marker<'a>(&self, index: usize, summaries: SummaryUpdate<'a>) -> ChangeMarker<'a> {
        // SAFETY: a tracked column has a tick for each row, and whoever has a row's value has its tick too.
        ChangeMarker { tick: unsafe { self.first_tick.add(index).as_mut() }, now: self.now, summaries }
    }
}

copy_without_bounds!(ResolvedColumn<T> where T: Component);
copy_without_bounds!(ColumnReader<T> where T: Component);
copy_without_bounds!(ColumnWriter<'_, T> where T: Component);
