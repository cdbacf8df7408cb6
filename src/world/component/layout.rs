use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::slice;

use crate::storage::{FieldInfo, Lane, Version};

/// How values of `T` are spread over lanes: [`Whole`] or [`Split`](super::Split).
///
/// # Safety
/// For all the unsafe methods here: the cursor must come from the lanes of a column of `T`, the rows
/// must be in use (or, for `write`, within the capacity), and the caller must have the right to
/// read them, or to write them if the result can, for as long as the result lives.
pub unsafe trait Layout<T: 'static> {
    const FIELDS: &'static [FieldInfo];

    /// Whether a loop over these lanes reads only neighbouring items, and so gains from wide vectors.
    const DENSE: bool;

    /// Whether a loop gathers and scatters each row.
    const SPLIT: bool;

    /// The address of one row in each lane.
    type Cursor: Copy;
    type Ref<'a>: Deref<Target = T> + Send + Sync;
    type Mut<'a>: DerefMut<Target = T> + Send + Sync;
    type Lanes<'a>;
    type LanesMut<'a>;

    /// A row while a loop lends it to the user's closure.
    type Loan;
    /// Which lanes a loop has changed.
    type Changes: Copy;

    unsafe fn cursor(lanes: &[Lane], row: usize) -> Self::Cursor;

    /// Shows `each` the address and item size of every lane, and lets it replace the address.
    fn visit_lanes(cursor: &mut Self::Cursor, each: &mut impl FnMut(&mut NonNull<u8>, usize));

    /// Stamps the lanes whose changes this layout will not be able to see.
    fn presume_changed(stamp: Stamp<'_>);

    /// Copies a value out, without regard to who owns it.
    unsafe fn read(cursor: Self::Cursor, index: usize) -> T;

    /// Overwrites a value without dropping it.
    unsafe fn write(cursor: Self::Cursor, index: usize, value: T);

    unsafe fn get<'a>(cursor: Self::Cursor, index: usize) -> Self::Ref<'a>;

    /// What a query would yield for a value that is not in a table.
    fn show(value: &T) -> Self::Ref<'_>;

    unsafe fn get_mut(cursor: Self::Cursor, index: usize, stamp: Stamp<'_>) -> Self::Mut<'_>;

    unsafe fn lanes<'a>(cursor: Self::Cursor, len: usize) -> Self::Lanes<'a>;

    unsafe fn lanes_mut<'a>(cursor: Self::Cursor, len: usize) -> Self::LanesMut<'a>;

    unsafe fn borrow(cursor: Self::Cursor, index: usize) -> Self::Loan;

    unsafe fn lend(loan: &mut Self::Loan) -> Self::Mut<'_>;

    /// Gives up the wrapper for the loan itself. It must have come from `lend`.
    unsafe fn into_loan<'a>(lent: Self::Mut<'a>) -> &'a mut T;

    unsafe fn repay(cursor: Self::Cursor, index: usize, loan: Self::Loan, changes: &mut Self::Changes);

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

    type Cursor = NonNull<u8>;
    type Ref<'a> = &'a T;
    type Mut<'a> = &'a mut T;
    type Lanes<'a> = &'a [T];
    type LanesMut<'a> = &'a mut [T];
    type Loan = NonNull<T>;
    type Changes = ();

    #[inline(always)]
    unsafe fn cursor(lanes: &[Lane], row: usize) -> NonNull<u8> {
        // SAFETY: the trait's contract.
        lanes.first().map_or(NonNull::<T>::dangling().cast(), |lane| unsafe { lane.typed_item::<T>(row) })
    }

    #[inline(always)]
    fn visit_lanes(cursor: &mut NonNull<u8>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        if size_of::<T>() > 0 {
            each(cursor, size_of::<T>());
        }
    }

    #[inline(always)]
    fn presume_changed(stamp: Stamp<'_>) {
        stamp.every_lane();
    }

    #[inline(always)]
    unsafe fn read(cursor: NonNull<u8>, index: usize) -> T {
        // SAFETY: the trait's contract.
        unsafe { cursor.cast::<T>().add(index).read() }
    }

    #[inline(always)]
    unsafe fn write(cursor: NonNull<u8>, index: usize, value: T) {
        // SAFETY: the trait's contract.
        unsafe { cursor.cast::<T>().add(index).write(value) }
    }

    #[inline(always)]
    unsafe fn get<'a>(cursor: NonNull<u8>, index: usize) -> &'a T {
        // SAFETY: the trait's contract.
        unsafe { cursor.cast::<T>().add(index).as_ref() }
    }

    #[inline(always)]
    fn show(value: &T) -> &T {
        value
    }

    #[inline(always)]
    unsafe fn get_mut(cursor: NonNull<u8>, index: usize, _: Stamp<'_>) -> &mut T {
        // SAFETY: the trait's contract.
        unsafe { cursor.cast::<T>().add(index).as_mut() }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(cursor: NonNull<u8>, len: usize) -> &'a [T] {
        // SAFETY: the trait's contract.
        unsafe { slice::from_raw_parts(cursor.cast().as_ptr(), len) }
    }

    #[inline(always)]
    unsafe fn lanes_mut<'a>(cursor: NonNull<u8>, len: usize) -> &'a mut [T] {
        // SAFETY: the trait's contract.
        unsafe { slice::from_raw_parts_mut(cursor.cast().as_ptr(), len) }
    }

    #[inline(always)]
    unsafe fn borrow(cursor: NonNull<u8>, index: usize) -> NonNull<T> {
        // SAFETY: the trait's contract.
        unsafe { cursor.cast::<T>().add(index) }
    }

    #[inline(always)]
    unsafe fn lend(loan: &mut NonNull<T>) -> &mut T {
        // SAFETY: the trait's contract.
        unsafe { loan.as_mut() }
    }

    #[inline(always)]
    unsafe fn into_loan<'a>(lent: Self::Mut<'a>) -> &'a mut T {
        lent
    }

    #[inline(always)]
    unsafe fn repay(_: NonNull<u8>, _: usize, _: NonNull<T>, (): &mut ()) {}

    #[inline(always)]
    fn no_changes() {}

    #[inline(always)]
    fn stamp_changes((): (), _: Stamp<'_>) {}
}
