//! Writes a column, and records what has changed.

use std::ptr::NonNull;

use super::{Pointers, ResolvedColumn, advanced, fetch_value, holder};
use crate::storage::{ColumnIndex, Now, Table, Tick, TickLane};
use crate::world::component::stamp::Stamp;
use crate::world::component::tracking::{ChangeMarker, SummaryUpdate};
use crate::world::component::{Component, LanesMut, Layout, Mut, Tracking};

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
    pub(super) unsafe fn of_resolved(column: &ResolvedColumn<T>, table: &'w Table, row: usize, now: Now) -> Self {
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

copy_without_bounds!(ColumnWriter<'_, T> where T: Component);
