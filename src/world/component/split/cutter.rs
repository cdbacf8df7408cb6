//! The slices that `for_each_lanes` yields for a split component.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Fields, SplitPointers};
use crate::world::component::{Field, PerLane};

/// Hands out each lane of a run of rows once, in order.
pub struct LaneCutter<'a, T: Fields> {
    pointers: SplitPointers<T>,
    len: usize,
    next: usize,
    borrow: PhantomData<&'a T>,
}

impl<T: Fields> LaneCutter<'_, T> {
    /// # Safety
    /// The first `len` rows must hold values, which nothing writes while the result or its slices live.
    #[inline(always)]
    pub(super) unsafe fn new(pointers: SplitPointers<T>, len: usize) -> Self {
        Self { pointers, len, next: 0, borrow: PhantomData }
    }
}

#[doc(hidden)]
impl<'a, T: Fields> LaneCutter<'a, T> {
    #[inline(always)]
    pub fn cut<F: Field>(&mut self) -> &'a [F] {
        // SAFETY: `new` took rows that hold values and have no writer during `'a`, and `next_lane` checks their type.
        unsafe { self.next_lane().as_ref() }
    }

    #[inline(always)]
    fn next_lane<F: Field>(&mut self) -> NonNull<[F]> {
        assert!(T::FIELDS[self.next].type_id == TypeId::of::<F>());
        self.next += 1;
        NonNull::slice_from_raw_parts(self.pointers.items()[self.next - 1].cast(), self.len)
    }
}

#[doc(hidden)]
pub struct LaneCutterMut<'a, T: Fields>(LaneCutter<'a, T>);

impl<T: Fields> LaneCutterMut<'_, T> {
    /// # Safety
    /// The first `len` rows must hold values, which nothing else uses while the result or its slices live.
    #[inline(always)]
    pub(super) unsafe fn new(pointers: SplitPointers<T>, len: usize) -> Self {
        Self(LaneCutter { pointers, len, next: 0, borrow: PhantomData })
    }
}

#[doc(hidden)]
impl<'a, T: Fields> LaneCutterMut<'a, T> {
    #[inline(always)]
    pub fn cut<F: Field>(&mut self) -> &'a mut [F] {
        // SAFETY: `new` took rows that hold values and have no other user during `'a`. `next_lane` checks their type,
        // and gives each lane once.
        unsafe { self.0.next_lane().as_mut() }
    }
}
