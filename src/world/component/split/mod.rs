//! Components that are stored field by field.
//!
//! No such struct ever exists in a table. To show one to the user, its fields are gathered into a
//! local; if the user may have changed it, they are scattered back. Once all of that is inlined,
//! the compiler drops the work for the fields that the user never touched.

mod cutter;
mod refs;

use std::marker::PhantomData;
use std::mem::transmute;
use std::ptr::NonNull;

pub use cutter::{LaneCutter, LaneCutterMut};
pub use refs::Gathered;
use refs::SplitMut;

use super::layout::item;
use super::stamp::Stamp;
use super::{Field, Layout, PerLane};
use crate::storage::FieldInfo;

/// What `#[component(soa)]` says about a struct.
///
/// # Safety
/// `FIELDS`, `gather`, `visit` and `zip` must each list every field once, in the same order, with its true type and
/// offset. `PerField` must be an array of that many items.
#[doc(hidden)]
pub unsafe trait Fields: Copy + Send + Sync + 'static {
    const FIELDS: &'static [FieldInfo];

    type PerField<X: Copy>: PerLane<X>;
    type Lanes<'a>;
    type LanesMut<'a>;

    /// Makes a value of the `row`th item after each of `lanes`, with [`read_field`].
    ///
    /// # Safety
    /// Those items must be values of the fields' types, which nothing is writing.
    unsafe fn gather(lanes: &Self::PerField<NonNull<u8>>, row: usize) -> Self;

    /// Shows `each` the index and size of every field.
    fn visit(each: impl FnMut(usize, usize));

    fn zip(old: &Self, new: &Self, visitor: &impl FieldVisitor);

    fn lanes(cutter: LaneCutter<'_, Self>) -> Self::Lanes<'_>;

    fn lanes_mut(cutter: LaneCutterMut<'_, Self>) -> Self::LanesMut<'_>;
}

#[doc(hidden)]
pub trait FieldVisitor {
    /// # Safety
    /// The `index`th field of the visited struct must be an `F`.
    unsafe fn field<F: Field>(&self, index: usize, old: F, new: F);
}

/// # Safety
/// The `row`th item after `lane` must be a value of `F`, which nothing is writing.
#[doc(hidden)]
#[inline(always)]
#[expect(
    clippy::transmute_ptr_to_ref,
    reason = "with debug assertions, `*` checks a pointer at several times the cost"
)]
pub unsafe fn read_field<F: Field>(lane: NonNull<u8>, row: usize) -> F {
    // SAFETY: the item is within its lane, which is aligned, and is a value that has no writer.
    unsafe { *transmute::<*mut F, &F>(transmute::<NonNull<u8>, *mut F>(lane).add(row)) }
}

/// The layout of a `#[component(soa)]` struct: a lane for each field.
pub struct Split;

type SplitPointers<T> = <T as Fields>::PerField<NonNull<u8>>;
type LaneChanges<T> = <T as Fields>::PerField<u32>;

/// Runs a block for each field of two values of `T`, as straight-line code in which `F` is its type.
///
/// After `changed`, the block must do nothing for a field that is the same in both. Builds with debug assertions, which
/// are seldom optimised, then skip such fields. In others the branch would keep loops off SIMD.
macro_rules! zip_fields {
    (changed $($rest:tt)*) => { zip_fields!(@skipping cfg!(debug_assertions), $($rest)*) };
    (every $($rest:tt)*) => { zip_fields!(@skipping false, $($rest)*) };
    (
        @skipping $skips:expr, ($olds:expr, $news:expr), [$($name:ident: $ty:ty),*],
        |$index:ident, $old:ident, $new:ident| $body:block
    ) => {{
        struct Visitor<'v, T: Fields>($($ty,)* PhantomData<&'v T>);
        impl<'v, T: Fields> FieldVisitor for Visitor<'v, T> {
            #[inline(always)]
            unsafe fn field<F: Field>(&self, $index: usize, $old: F, $new: F) {
                if !$skips || $old.difference($new) != 0 {
                    let Self($($name,)* _) = *self;
                    $body
                }
            }
        }
        T::zip($olds, $news, &Visitor::<T>($($name,)* PhantomData));
    }};
}

// SAFETY: by the contract of `Fields`, the `index`th lane is an array of the `index`th field.
unsafe impl<T: Fields> Layout<T> for Split {
    const FIELDS: &'static [FieldInfo] = T::FIELDS;
    const SPLIT: bool = true;
    const DENSE: bool = {
        let mut field = 0;
        while field < T::FIELDS.len() && T::FIELDS[field].layout.size() <= 8 {
            field += 1;
        }
        field == T::FIELDS.len()
    };

    type PerLane<X: Copy> = T::PerField<X>;
    type Ref<'a> = Gathered<'a, T>;
    type Mut<'a> = SplitMut<'a, T>;
    type Lanes<'a> = T::Lanes<'a>;
    type LanesMut<'a> = T::LanesMut<'a>;
    type Buffer = SplitBuffer<T>;
    type Changes = LaneChanges<T>;

    #[inline(always)]
    fn visit_lanes(pointers: &mut SplitPointers<T>, mut each: impl FnMut(&mut NonNull<u8>, usize)) {
        let lanes = pointers.items_mut();
        T::visit(
            #[inline(always)]
            |index, size| each(&mut lanes[index], size),
        );
    }

    #[inline(always)]
    unsafe fn read(pointers: &SplitPointers<T>, row: usize) -> T {
        // SAFETY: the row holds a value, which has no writer.
        unsafe { T::gather(pointers, row) }
    }

    #[inline(always)]
    unsafe fn write(pointers: &SplitPointers<T>, row: usize, value: T) {
        let lanes = pointers.items();
        zip_fields!(every (&value, &value), [lanes: &'v [NonNull<u8>], row: usize], |index, _same, field| {
            // SAFETY: the lane holds `F`s, and the row is within it and has no other user.
            unsafe { *item(lanes[index], row) = field };
        });
    }

    #[inline(always)]
    unsafe fn get<'a>(pointers: &SplitPointers<T>, index: usize) -> Gathered<'a, T> {
        // SAFETY: the row holds a value that has no writer, and `T` is `Copy`.
        Gathered(unsafe { T::gather(pointers, index) }, PhantomData)
    }

    #[inline(always)]
    fn show(value: &T) -> Gathered<'_, T> {
        Gathered(*value, PhantomData)
    }

    #[inline(always)]
    unsafe fn get_mut<'a>(pointers: &SplitPointers<T>, index: usize, stamp: &Stamp<'a, T, Self>) -> SplitMut<'a, T> {
        // SAFETY: the row holds a value that has no other user, and the stamp is for the row's block.
        unsafe { SplitMut::of_row(pointers, index, stamp) }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(pointers: &SplitPointers<T>, len: usize) -> T::Lanes<'a> {
        // SAFETY: these rows hold values, and have no writer during `'a`.
        T::lanes(unsafe { LaneCutter::new(*pointers, len) })
    }

    #[inline(always)]
    unsafe fn lanes_mut<'a>(pointers: &SplitPointers<T>, len: usize) -> T::LanesMut<'a> {
        // SAFETY: these rows hold values, and have no other user during `'a`.
        T::lanes_mut(unsafe { LaneCutterMut::new(*pointers, len) })
    }

    #[inline(always)]
    unsafe fn load(pointers: &SplitPointers<T>, index: usize) -> SplitBuffer<T> {
        // SAFETY: the row holds a value that has no writer, and `T` is `Copy`.
        let old = unsafe { T::gather(pointers, index) };
        SplitBuffer { old, new: old }
    }

    #[inline(always)]
    unsafe fn buffer_mut(buffer: &mut SplitBuffer<T>) -> SplitMut<'_, T> {
        SplitMut::of_buffer(&mut buffer.new)
    }

    #[inline(always)]
    unsafe fn into_plain<'a>(item: Self::Mut<'a>) -> &'a mut T {
        // SAFETY: the item came from `buffer_mut`, which makes it of a buffer.
        unsafe { item.into_buffer() }
    }

    #[inline(always)]
    unsafe fn store(pointers: &SplitPointers<T>, row: usize, buffer: &SplitBuffer<T>, changes: &mut LaneChanges<T>) {
        let (lanes, changes) = (pointers.items(), &raw mut *changes.items_mut());
        zip_fields!(changed (&buffer.old, &buffer.new), [lanes: &'v [NonNull<u8>], row: usize, changes: *mut [u32]], |index, old, new| {
            // SAFETY: `changes` is borrowed exclusively. The buffer was loaded from this row, so that still holds `old`,
            // and it has no other user.
            unsafe {
                (*changes)[index] |= old.difference(new);
                patch_field(lanes[index], row, old, new);
            }
        });
    }

    #[inline(always)]
    fn no_changes() -> LaneChanges<T> {
        PerLane::repeat(0)
    }

    #[inline(always)]
    fn stamp_changes(changes: &LaneChanges<T>, stamp: &Stamp<'_, T, Self>) {
        let changes = changes.items();
        T::visit(
            #[inline(always)]
            |lane, _| {
                if changes[lane] != 0 {
                    stamp.lane(lane);
                }
            },
        );
    }
}

pub struct SplitBuffer<T> {
    old: T,
    new: T,
}

/// Turns one field of a row from `old` into `new`. No code is left of this if the user never assigned the field: see
/// [`Field::patch`].
///
/// # Safety
/// The `row`th item after `lane` must be `old`, and nothing else may be using it.
#[inline(always)]
unsafe fn patch_field<F: Field>(lane: NonNull<u8>, row: usize, old: F, new: F) {
    // SAFETY: the item is a value of `F`, which has no other user.
    unsafe {
        let stored = item::<F>(lane, row);
        *stored = F::patch(*stored, old, new);
    }
}

/// Turns a row from `old` into `new`, and stamps the lanes in which they differ.
///
/// # Safety
/// The row must hold `old`, and nothing else may be using it.
#[inline(always)]
unsafe fn scatter<T: Fields>(pointers: &SplitPointers<T>, row: usize, old: &T, new: &T, stamp: &Stamp<'_, T, Split>) {
    let lanes = pointers.items();
    zip_fields!(changed (old, new), [lanes: &'v [NonNull<u8>], row: usize, stamp: &'v Stamp<'v, T, Split>], |index, old, new| {
        // SAFETY: the row holds `old` in this lane, and has no other user.
        unsafe { patch_field(lanes[index], row, old, new) };
        if !stamp.is_stamped(index) {
            // Keeps the comparison behind the branch.
            std::hint::cold_path();
            if old.difference(new) != 0 {
                stamp.lane(index);
            }
        }
    });
}
