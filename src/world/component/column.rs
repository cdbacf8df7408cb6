//! Typed views of one column, from some row to the end of that row's block.
//!
//! Making a view is where access is promised; its methods then ask only for an index within it.

use std::ptr::NonNull;

use super::layout::Stamp;
use super::tracking::{Announcement, Marker};
use super::{Component, Lanes, LanesMut, Layout, Mut, Ref, Tracking};
use crate::storage::{ColumnIndex, Now, Table, Tick, TickLane};

type Cursor<T> = <<T as Component>::Layout as Layout<T>>::Cursor;

pub struct Reader<T: Component>(Cursor<T>);

impl<T: Component> Reader<T> {
    /// # Safety
    /// The column must be of `T`, and `row` within the capacity.
    #[inline(always)]
    pub unsafe fn new(table: &Table, column: ColumnIndex, row: usize) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { T::Layout::cursor(table.lanes_unchecked(column, T::Layout::FIELDS.len()), row) })
    }

    /// # Safety
    /// The row must be in use, and nobody may write it during `'a`.
    #[inline(always)]
    pub unsafe fn get<'a>(&self, index: usize) -> Ref<'a, T> {
        // SAFETY: the caller's promise.
        unsafe { T::Layout::get(self.0, index) }
    }

    /// # Safety
    /// As for [`get`](Self::get), for the first `len` rows.
    #[inline(always)]
    pub unsafe fn lanes<'a>(&self, len: usize) -> Lanes<'a, T> {
        // SAFETY: the caller's promise.
        unsafe { T::Layout::lanes(self.0, len) }
    }

    /// Shows `each` the address and item size of every lane.
    #[inline(always)]
    pub fn visit_lanes(mut self, each: &mut impl FnMut(NonNull<u8>, usize)) {
        T::Layout::visit_lanes(&mut self.0, &mut |start, item_size| each(*start, item_size));
    }

    /// Moves the first row's value out.
    ///
    /// # Safety
    /// The row must hold a value that nothing else will use or drop.
    #[inline(always)]
    pub unsafe fn take(self) -> T {
        // SAFETY: the caller's promise.
        unsafe { T::Layout::read(self.0, 0) }
    }

    /// Puts another address in the place of each lane's. The other methods are sound only if they are equal.
    #[inline(always)]
    pub fn map_lanes(mut self, mut each: impl FnMut(NonNull<u8>) -> NonNull<u8>) -> Self {
        T::Layout::visit_lanes(&mut self.0, &mut |start, _| *start = each(*start));
        self
    }

    /// Moves a value into a row, of any block, dropping and stamping nothing.
    ///
    /// # Safety
    /// The row must be within the capacity, and the caller must have sole access to the table.
    #[inline(always)]
    pub unsafe fn put(self, index: usize, value: T) {
        // SAFETY: the caller's promise.
        unsafe { T::Layout::write(self.0, index, value) }
    }
}

pub struct Writer<'w, T: Component> {
    cursor: Cursor<T>,
    stamp: Stamp<'w>,
    /// `None` unless `T` is tracked, which the compiler can see.
    ticks: Option<&'w TickLane>,
    first_tick: NonNull<Tick>,
    now: Tick,
}

pub struct WriterLoan<T: Component> {
    value: <T::Layout as Layout<T>>::Loan,
    marked: bool,
}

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

impl<'w, T: Component> Writer<'w, T> {
    /// # Safety
    /// The column must be of `T`, `row` must be in use, and the caller must have the right to write
    /// the column. Each method below needs rows that are in use, in the same block, and otherwise
    /// unborrowed for as long as its result lives.
    #[inline(always)]
    pub unsafe fn new(table: &'w Table, column: ColumnIndex, row: usize, now: Now) -> Self {
        const { assert!(T::HOOKS.index.is_none(), "a relation or a key cannot be changed in place: insert a new one") };
        // SAFETY: the caller's promise.
        let lanes = unsafe { table.lanes_unchecked(column, T::Layout::FIELDS.len()) };
        let stamp = Stamp { lanes, row, version: now.version };
        T::Layout::presume_changed(stamp);
        let ticks = T::Tracking::ON.then(|| &table.ticks(column).changed);
        Self {
            // SAFETY: the caller's promise.
            cursor: unsafe { T::Layout::cursor(stamp.lanes, row) },
            stamp,
            ticks,
            first_tick: ticks.map_or(NonNull::dangling(), |ticks| ticks.rows_from(row)),
            now: now.tick,
        }
    }

    /// Shows `each` every array that this may write, as `Layout::visit_lanes` does.
    #[inline(always)]
    pub fn visit_lanes(&mut self, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        T::Layout::visit_lanes(&mut self.cursor, each);
        if T::Tracking::ON {
            let mut ticks = self.first_tick.cast();
            each(&mut ticks, size_of::<Tick>());
            self.first_tick = ticks.cast();
        }
    }

    /// # Safety
    /// See [`new`](Self::new).
    #[inline(always)]
    pub unsafe fn get(&self, index: usize) -> Mut<'w, T> {
        let announcement = || Announcement::AtOnce(self.ticks.expect("`T` is tracked"), self.stamp.row + index);
        // SAFETY: the caller's promise.
        unsafe {
            Mut {
                value: T::Layout::get_mut(self.cursor, index, self.stamp),
                marker: T::Tracking::marker(|| self.marker(index, announcement())),
            }
        }
    }

    /// Nothing can see what is done to a slice, so every row counts as changed. That must be
    /// [published](Self::publish) afterwards.
    ///
    /// # Safety
    /// See [`new`](Self::new).
    #[inline(always)]
    pub unsafe fn lanes<'a>(&self, len: usize) -> LanesMut<'a, T> {
        // SAFETY: the caller's promise, which covers the rows' ticks too.
        unsafe {
            if T::Tracking::ON {
                NonNull::slice_from_raw_parts(self.first_tick, len).as_mut().fill(self.now);
            }
            T::Layout::lanes_mut(self.cursor, len)
        }
    }

    /// # Safety
    /// See [`new`](Self::new).
    #[inline(always)]
    pub unsafe fn borrow(&self, index: usize) -> WriterLoan<T> {
        // SAFETY: the caller's promise.
        WriterLoan { value: unsafe { T::Layout::borrow(self.cursor, index) }, marked: false }
    }

    /// # Safety
    /// See [`new`](Self::new). The loan must be of the same row.
    #[inline(always)]
    pub unsafe fn lend<'a>(&self, index: usize, loan: &'a mut WriterLoan<T>) -> Mut<'a, T> {
        // SAFETY: the caller's promise.
        unsafe {
            Mut {
                value: T::Layout::lend(&mut loan.value),
                marker: T::Tracking::marker(|| self.marker(index, Announcement::AfterLoop(&mut loan.marked))),
            }
        }
    }

    /// # Safety
    /// As for [`lend`](Self::lend).
    #[inline(always)]
    pub unsafe fn repay(&self, index: usize, loan: WriterLoan<T>, changes: &mut WriterChanges<T>) {
        changes.marked |= loan.marked;
        // SAFETY: the caller's promise.
        unsafe { T::Layout::repay(self.cursor, index, loan.value, &mut changes.lanes) };
    }

    /// Publishes what a loop over the first `len` rows changed. `None` means that nobody knows.
    ///
    /// # Safety
    /// See [`new`](Self::new).
    #[inline(always)]
    pub unsafe fn publish(&self, len: usize, changes: Option<WriterChanges<T>>) {
        match &changes {
            Some(changes) => T::Layout::stamp_changes(changes.lanes, self.stamp),
            None => self.stamp.every_lane(),
        }
        if let Some(ticks) = self.ticks
            && changes.is_none_or(|changes| changes.marked)
        {
            // SAFETY: the caller's promise.
            unsafe { ticks.announce_among(self.stamp.row..self.stamp.row + len, self.now) };
        }
    }

    /// # Safety
    /// See [`new`](Self::new). `T` must be tracked.
    #[inline(always)]
    unsafe fn marker<'a>(&self, index: usize, announcement: Announcement<'a>) -> Marker<'a> {
        // SAFETY: the caller's promise, and a row's tick goes with its component.
        Marker { tick: unsafe { self.first_tick.add(index).as_mut() }, now: self.now, announcement }
    }
}

impl<T: Component> Clone for Reader<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Component> Copy for Reader<T> {}

impl<T: Component> Clone for Writer<'_, T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Component> Copy for Writer<'_, T> {}
