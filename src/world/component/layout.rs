//! The two ways to store a component, behind one trait, and the simpler of them.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::slice;

use crate::storage::{FieldInfo, Lane, Version};

/// How values of `T` are spread over lanes: [`Whole`] or [`Split`](super::Split).
///
/// # Safety
/// The methods must treat the `n`th lane as an array of the `n`th of `FIELDS`, and touch only the rows that they are
/// given.
pub unsafe trait Layout<T: 'static> {
    const FIELDS: &'static [FieldInfo];

    /// Whether a loop over these lanes reads only neighbouring items, and so gains from wide vectors.
    const DENSE: bool;

    /// Whether a loop gathers and scatters each row.
    const SPLIT: bool;

    /// The address of one row in each lane.
    type Pointers: Copy;
    type Ref<'a>: Deref<Target = T> + Send + Sync;
    type Mut<'a>: DerefMut<Target = T> + Send + Sync;
    type Lanes<'a>;
    type LanesMut<'a>;

    /// What a loop holds of a row while the user's closure works on it.
    type Buffer;
    /// Which lanes a loop has changed.
    type Changes: Copy;

    /// # Safety
    /// `lanes` must be those of a column of `T`, and `row` no more than their capacity.
    unsafe fn pointers(lanes: &[Lane], row: usize) -> Self::Pointers;

    /// Shows `each` the address and item size of every lane, and lets it replace the address.
    fn visit_lanes(pointers: &mut Self::Pointers, each: &mut impl FnMut(&mut NonNull<u8>, usize));

    /// Stamps the lanes whose changes this layout will not be able to see.
    fn presume_changed(stamp: Stamp<'_>);

    /// Copies a value out, without regard to who owns it.
    ///
    /// # Safety
    /// The row `index` places after `pointers` must hold a value, which nothing is writing.
    unsafe fn read(pointers: Self::Pointers, index: usize) -> T;

    /// Overwrites a value without dropping it.
    ///
    /// # Safety
    /// The row must be within the capacity, and nothing else may be using it.
    unsafe fn write(pointers: Self::Pointers, index: usize, value: T);

    /// # Safety
    /// The row must hold a value, which nothing writes during `'a`.
    unsafe fn get<'a>(pointers: Self::Pointers, index: usize) -> Self::Ref<'a>;

    /// What a query would yield for a value that is not in a table.
    fn show(value: &T) -> Self::Ref<'_>;

    /// # Safety
    /// The row must hold a value, which nothing else uses while the result lives. `stamp` must be for its block.
    unsafe fn get_mut(pointers: Self::Pointers, index: usize, stamp: Stamp<'_>) -> Self::Mut<'_>;

    /// # Safety
    /// The first `len` rows must hold values, which nothing writes during `'a`.
    unsafe fn lanes<'a>(pointers: Self::Pointers, len: usize) -> Self::Lanes<'a>;

    /// # Safety
    /// The first `len` rows must hold values, which nothing else uses during `'a`.
    unsafe fn lanes_mut<'a>(pointers: Self::Pointers, len: usize) -> Self::LanesMut<'a>;

    /// The first step of a loop over a row. `buffer_mut` and `store` follow.
    ///
    /// # Safety
    /// The row must hold a value, which nothing is writing.
    unsafe fn load(pointers: Self::Pointers, index: usize) -> Self::Buffer;

    /// # Safety
    /// The row that the buffer was loaded from must still hold its value, and nothing else may use that while the
    /// result lives.
    unsafe fn buffer_mut(buffer: &mut Self::Buffer) -> Self::Mut<'_>;

    /// Gives up the wrapper for a plain reference. What was written through the wrapper may be lost.
    ///
    /// # Safety
    /// `item` must have come from `buffer_mut`.
    unsafe fn into_plain<'a>(item: Self::Mut<'a>) -> &'a mut T;

    /// Puts a row back, and adds the lanes that differ to `changes`.
    ///
    /// # Safety
    /// The buffer must have been loaded from this row, and nothing else may be using the row.
    unsafe fn store(pointers: Self::Pointers, index: usize, buffer: Self::Buffer, changes: &mut Self::Changes);

    fn no_changes() -> Self::Changes;

    fn stamp_changes(changes: Self::Changes, stamp: Stamp<'_>);
}

/// The means to record a write to one block of a column.
#[derive(Clone, Copy)]
pub struct Stamp<'a> {
    pub lanes: &'a [Lane],
    pub row: usize,
    pub version: Version,
}

impl Stamp<'_> {
    #[inline]
    pub fn lane(self, field: usize) {
        self.lanes[field].versions.stamp_row(self.row, self.version);
    }

    #[inline]
    pub fn every_lane(self) {
        (0..self.lanes.len()).for_each(|field| self.lane(field));
    }
}

/// The layout of an ordinary component: one lane, or none for a tag.
pub struct Whole;

// SAFETY: the one lane is an array of `T`, and any aligned address will do for a tag.
unsafe impl<T: Send + Sync + 'static> Layout<T> for Whole {
    const FIELDS: &'static [FieldInfo] =
        if size_of::<T>() == 0 && !std::mem::needs_drop::<T>() { &[] } else { &[FieldInfo::new::<T>(0)] };
    const DENSE: bool = size_of::<T>() <= 4;
    const SPLIT: bool = false;

    type Pointers = NonNull<u8>;
    type Ref<'a> = &'a T;
    type Mut<'a> = &'a mut T;
    type Lanes<'a> = &'a [T];
    type LanesMut<'a> = &'a mut [T];
    type Buffer = NonNull<T>;
    type Changes = ();

    #[inline(always)]
    unsafe fn pointers(lanes: &[Lane], row: usize) -> NonNull<u8> {
        // SAFETY: the one lane of a column of `T` holds `T`s, and `row` is within its capacity.
        lanes.first().map_or(NonNull::<T>::dangling().cast(), |lane| unsafe { lane.typed_item::<T>(row) })
    }

    #[inline(always)]
    fn visit_lanes(pointers: &mut NonNull<u8>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        if size_of::<T>() > 0 {
            each(pointers, size_of::<T>());
        }
    }

    #[inline(always)]
    fn presume_changed(stamp: Stamp<'_>) {
        stamp.every_lane();
    }

    #[inline(always)]
    unsafe fn read(pointers: NonNull<u8>, index: usize) -> T {
        // SAFETY: the row holds a value, and has no writer.
        unsafe { pointers.cast::<T>().add(index).read() }
    }

    #[inline(always)]
    unsafe fn write(pointers: NonNull<u8>, index: usize, value: T) {
        // SAFETY: the row is within the lane, and has no other user.
        unsafe { pointers.cast::<T>().add(index).write(value) }
    }

    #[inline(always)]
    unsafe fn get<'a>(pointers: NonNull<u8>, index: usize) -> &'a T {
        // SAFETY: the row holds a value, and has no writer during `'a`.
        unsafe { pointers.cast::<T>().add(index).as_ref() }
    }

    #[inline(always)]
    fn show(value: &T) -> &T {
        value
    }

    #[inline(always)]
    unsafe fn get_mut(pointers: NonNull<u8>, index: usize, _: Stamp<'_>) -> &mut T {
        // SAFETY: the row holds a value, and has no other user while the result lives.
        unsafe { pointers.cast::<T>().add(index).as_mut() }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(pointers: NonNull<u8>, len: usize) -> &'a [T] {
        // SAFETY: these rows hold values, and have no writer during `'a`.
        unsafe { slice::from_raw_parts(pointers.cast().as_ptr(), len) }
    }

    #[inline(always)]
    unsafe fn lanes_mut<'a>(pointers: NonNull<u8>, len: usize) -> &'a mut [T] {
        // SAFETY: these rows hold values, and have no other user during `'a`.
        unsafe { slice::from_raw_parts_mut(pointers.cast().as_ptr(), len) }
    }

    #[inline(always)]
    unsafe fn load(pointers: NonNull<u8>, index: usize) -> NonNull<T> {
        // SAFETY: a row that holds a value is within the lane.
        unsafe { pointers.cast::<T>().add(index) }
    }

    #[inline(always)]
    unsafe fn buffer_mut(buffer: &mut NonNull<T>) -> &mut T {
        // SAFETY: the buffer points to a value that has no other user while the result lives.
        unsafe { buffer.as_mut() }
    }

    #[inline(always)]
    unsafe fn into_plain<'a>(item: Self::Mut<'a>) -> &'a mut T {
        item
    }

    #[inline(always)]
    unsafe fn store(_: NonNull<u8>, _: usize, _: NonNull<T>, (): &mut ()) {}

    #[inline(always)]
    fn no_changes() {}

    #[inline(always)]
    fn stamp_changes((): (), _: Stamp<'_>) {}
}
