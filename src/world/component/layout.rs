//! The two ways to store a component, behind one trait, and the simpler of them.

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::slice;

use super::stamp::Stamp;
use crate::storage::FieldInfo;

/// How values of `T` are spread over lanes: [`Whole`] or [`Split`](super::Split).
///
/// # Safety
/// The methods must treat the `n`th lane as an array of the `n`th of `FIELDS`, and touch only the rows that they are
/// given.
pub unsafe trait Layout<T: 'static>: Sized + 'static {
    const FIELDS: &'static [FieldInfo];

    /// Whether a loop over these lanes reads only neighbouring items, and so gains from wide vectors.
    const DENSE: bool;

    /// Whether a loop gathers and scatters each row, and so can tell which lanes it has changed.
    const SPLIT: bool;

    /// An array with an item for each lane. A tag, which has no lane, has one all the same.
    type PerLane<X: Copy>: PerLane<X>;
    type Ref<'a>: Deref<Target = T> + Send + Sync;
    type Mut<'a>: DerefMut<Target = T> + Send + Sync;
    type Lanes<'a>;
    type LanesMut<'a>;

    /// What a loop holds of a row while the user's closure works on it.
    type Buffer;
    /// Which lanes a loop has changed.
    type Changes: Copy;

    /// Shows `each` the address and item size of every lane, and lets it replace the address.
    fn visit_lanes(pointers: &mut Pointers<T, Self>, each: impl FnMut(&mut NonNull<u8>, usize));

    /// Copies a value out, without regard to who owns it.
    ///
    /// # Safety
    /// The row `index` places after `pointers` must hold a value, which nothing is writing.
    unsafe fn read(pointers: &Pointers<T, Self>, index: usize) -> T;

    /// Overwrites a value without dropping it.
    ///
    /// # Safety
    /// The row must be within the capacity, and nothing else may be using it.
    unsafe fn write(pointers: &Pointers<T, Self>, index: usize, value: T);

    /// # Safety
    /// The row must hold a value, which nothing writes during `'a`.
    unsafe fn get<'a>(pointers: &Pointers<T, Self>, index: usize) -> Self::Ref<'a>;

    /// What a query would yield for a value that is not in a table.
    fn show(value: &T) -> Self::Ref<'_>;

    /// # Safety
    /// The row must hold a value, which nothing else uses while the result lives. `stamp` must be for its block.
    unsafe fn get_mut<'a>(pointers: &Pointers<T, Self>, index: usize, stamp: &Stamp<'a, T, Self>) -> Self::Mut<'a>;

    /// # Safety
    /// The first `len` rows must hold values, which nothing writes during `'a`.
    unsafe fn lanes<'a>(pointers: &Pointers<T, Self>, len: usize) -> Self::Lanes<'a>;

    /// # Safety
    /// The first `len` rows must hold values, which nothing else uses during `'a`.
    unsafe fn lanes_mut<'a>(pointers: &Pointers<T, Self>, len: usize) -> Self::LanesMut<'a>;

    /// The first step of a loop over a row. `buffer_mut` and `store` follow.
    ///
    /// # Safety
    /// The row must hold a value, which nothing is writing.
    unsafe fn load(pointers: &Pointers<T, Self>, index: usize) -> Self::Buffer;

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
    unsafe fn store(pointers: &Pointers<T, Self>, index: usize, buffer: &Self::Buffer, changes: &mut Self::Changes);

    fn no_changes() -> Self::Changes;

    fn stamp_changes(changes: &Self::Changes, stamp: &Stamp<'_, T, Self>);
}

/// The address of one row in each lane.
pub type Pointers<T, L> = <L as Layout<T>>::PerLane<NonNull<u8>>;

/// An array of any length. Unlike `AsRef`, it costs no calls in an unoptimised build.
pub trait PerLane<X>: Copy {
    fn repeat(item: X) -> Self;

    fn items(&self) -> &[X];

    fn items_mut(&mut self) -> &mut [X];
}

impl<X: Copy, const N: usize> PerLane<X> for [X; N] {
    #[inline(always)]
    fn repeat(item: X) -> Self {
        [item; N]
    }

    #[inline(always)]
    fn items(&self) -> &[X] {
        self
    }

    #[inline(always)]
    fn items_mut(&mut self) -> &mut [X] {
        self
    }
}

/// The address of the `F` that is `index` places after `first`.
///
/// # Safety
/// That must be within the lane of `F`s that `first` points into, or at its end.
#[inline(always)]
pub(super) unsafe fn item<F>(first: NonNull<u8>, index: usize) -> *mut F {
    // SAFETY: the result is within the same lane, or at its end.
    unsafe { first.as_ptr().cast::<F>().add(index) }
}

/// The layout of an ordinary component: one lane, or none for a tag.
pub struct Whole;

// SAFETY: the one lane is an array of `T`, and any aligned address will do for a tag.
unsafe impl<T: Send + Sync + 'static> Layout<T> for Whole {
    const FIELDS: &'static [FieldInfo] =
        if size_of::<T>() == 0 && !std::mem::needs_drop::<T>() { &[] } else { &[FieldInfo::new::<T>(0)] };
    const DENSE: bool = size_of::<T>() <= 4;
    const SPLIT: bool = false;

    type PerLane<X: Copy> = [X; 1];
    type Ref<'a> = &'a T;
    type Mut<'a> = &'a mut T;
    type Lanes<'a> = &'a [T];
    type LanesMut<'a> = &'a mut [T];
    type Buffer = *mut T;
    type Changes = ();

    #[inline(always)]
    fn visit_lanes([lane]: &mut [NonNull<u8>; 1], mut each: impl FnMut(&mut NonNull<u8>, usize)) {
        if const { !<Self as Layout<T>>::FIELDS.is_empty() } {
            each(lane, const { size_of::<T>() });
        }
    }

    #[inline(always)]
    unsafe fn read(&[lane]: &[NonNull<u8>; 1], index: usize) -> T {
        // SAFETY: the row holds a value, and has no writer.
        unsafe { item::<T>(lane, index).read() }
    }

    #[inline(always)]
    unsafe fn write(&[lane]: &[NonNull<u8>; 1], index: usize, value: T) {
        // SAFETY: the row is within the lane, and has no other user.
        unsafe { item::<T>(lane, index).write(value) }
    }

    #[inline(always)]
    unsafe fn get<'a>(&[lane]: &[NonNull<u8>; 1], index: usize) -> &'a T {
        // SAFETY: the row holds a value, and has no writer during `'a`.
        unsafe { &*item(lane, index) }
    }

    #[inline(always)]
    fn show(value: &T) -> &T {
        value
    }

    #[inline(always)]
    unsafe fn get_mut<'a>(&[lane]: &[NonNull<u8>; 1], index: usize, _: &Stamp<'a, T, Self>) -> &'a mut T {
        // SAFETY: the row holds a value, and has no other user while the result lives.
        unsafe { &mut *item(lane, index) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(&[lane]: &[NonNull<u8>; 1], len: usize) -> &'a [T] {
        // SAFETY: these rows hold values, and have no writer during `'a`.
        unsafe { slice::from_raw_parts(lane.as_ptr().cast(), len) }
    }

    #[inline(always)]
    unsafe fn lanes_mut<'a>(&[lane]: &[NonNull<u8>; 1], len: usize) -> &'a mut [T] {
        // SAFETY: these rows hold values, and have no other user during `'a`.
        unsafe { slice::from_raw_parts_mut(lane.as_ptr().cast(), len) }
    }

    #[inline(always)]
    unsafe fn load(&[lane]: &[NonNull<u8>; 1], index: usize) -> *mut T {
        // SAFETY: a row that holds a value is within the lane.
        unsafe { item::<T>(lane, index) }
    }

    #[inline(always)]
    unsafe fn buffer_mut(buffer: &mut *mut T) -> &mut T {
        // SAFETY: the buffer points to a value that has no other user while the result lives.
        unsafe { &mut **buffer }
    }

    #[inline(always)]
    unsafe fn into_plain<'a>(item: Self::Mut<'a>) -> &'a mut T {
        item
    }

    #[inline(always)]
    unsafe fn store(_: &[NonNull<u8>; 1], _: usize, _: &*mut T, (): &mut ()) {}

    #[inline(always)]
    fn no_changes() {}

    #[inline(always)]
    fn stamp_changes((): &(), _: &Stamp<'_, T, Self>) {}
}
