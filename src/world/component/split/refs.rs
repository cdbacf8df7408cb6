//! What a query yields for one row of a split component.

use std::fmt;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};

use super::{Fields, Split, SplitPointers, scatter};
use crate::world::component::stamp::Stamp;

/// A copy of a split component, which derefs to it. It is what `&T` yields in a query.
pub struct Gathered<'a, T>(pub(super) T, pub(super) PhantomData<&'a T>);

impl<T> Deref for Gathered<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Gathered<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: fmt::Display> fmt::Display for Gathered<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: PartialEq> PartialEq for Gathered<'_, T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// A gathered row that goes back where it came from when dropped.
///
/// The value is in one place whatever its origin. LLVM optimises a closure before it knows the origin, and a
/// branch in each dereference would be merged with the closure's own branches, which LLVM cannot undo later.
pub struct SplitMut<'a, T: Fields> {
    value: T,
    origin: Origin<'a, T>,
}

/// Its tag is a byte of its own. In the niche of a pointer, LLVM would find out late which variant it is.
#[repr(u8)]
enum Origin<'a, T: Fields> {
    /// The buffer of a loop, which scatters it afterwards.
    Loop(&'a mut T),
    /// A row to which there is no other access for `'a`.
    ///
    /// The function is always [`StoredRow::put_back`]. As a pointer it is inlined only where the origin is known, and
    /// not into the drop glue. Nothing can force that glue inline, and where it is a call no loop is on SIMD.
    Row(StoredRow<'a, T>, unsafe fn(&StoredRow<'_, T>, &T)),
}

impl<'a, T: Fields> SplitMut<'a, T> {
    #[inline(always)]
    pub(super) fn of_buffer(buffer: &'a mut T) -> Self {
        Self { value: *buffer, origin: Origin::Loop(buffer) }
    }

    /// # Safety
    /// The row must hold a value, which nothing else uses while the result lives. `stamp` must be for its block.
    #[inline(always)]
    pub(super) unsafe fn of_row(pointers: &SplitPointers<T>, index: usize, stamp: &Stamp<'a, T, Split>) -> Self {
        // SAFETY: the row holds a value, which has no writer.
        let value = unsafe { T::gather(pointers, index) };
        Self {
            origin: Origin::Row(
                StoredRow { old: value, pointers: *pointers, index, stamp: *stamp },
                StoredRow::put_back,
            ),
            value,
        }
    }

    /// The buffer that this was made of, without what has been written since.
    ///
    /// # Safety
    /// This must have come from [`of_buffer`](Self::of_buffer).
    #[inline(always)]
    pub(super) unsafe fn into_buffer(self) -> &'a mut T {
        let this = ManuallyDrop::new(self);
        // SAFETY: `this` is not used again, and `of_buffer` sets `Origin::Loop`.
        unsafe {
            match (&raw const this.origin).read() {
                Origin::Loop(buffer) => buffer,
                Origin::Row(..) => std::hint::unreachable_unchecked(),
            }
        }
    }
}

// SAFETY: it acts as a `&mut T`, and `T` is `Send`.
unsafe impl<T: Fields> Send for SplitMut<'_, T> {}
// SAFETY: a shared one gives out only `&T`, and `T` is `Sync`.
unsafe impl<T: Fields> Sync for SplitMut<'_, T> {}

impl<T: Fields> Deref for SplitMut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: Fields> DerefMut for SplitMut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T: Fields> Drop for SplitMut<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        match self.origin {
            Origin::Loop(ref mut buffer) => **buffer = self.value,
            // SAFETY: `of_row` took a row that holds `old`, and that has no other user while `self` lives.
            Origin::Row(ref row, put_back) => unsafe {
                // The copies that keep `self` in registers only cost time in a build that is not optimised.
                if cfg!(debug_assertions) { put_back(row, &self.value) } else { put_back(&{ *row }, &{ self.value }) }
            },
        }
    }
}

#[derive(Clone, Copy)]
struct StoredRow<'a, T: Fields> {
    old: T,
    pointers: SplitPointers<T>,
    index: usize,
    stamp: Stamp<'a, T, Split>,
}

impl<T: Fields> StoredRow<'_, T> {
    /// # Safety
    /// The row must still hold `old`, and nothing else may be using it.
    #[inline(always)]
    unsafe fn put_back(row: &StoredRow<'_, T>, new: &T) {
        // SAFETY: the row holds `old`, and has no other user.
        unsafe { scatter(&row.pointers, row.index, &row.old, new, &row.stamp) };
    }
}
