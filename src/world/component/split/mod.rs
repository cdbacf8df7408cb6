//! Components that are stored field by field.
//!
//! No such struct ever exists in a table. To show one to the user, its fields are gathered into a
//! local; if the user may have changed it, they are scattered back. Once all of that is inlined,
//! the compiler drops the work for the fields that the user never touched.

mod cutter;
mod refs;

use std::marker::PhantomData;
use std::mem::MaybeUninit;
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
/// `FIELDS` and `visit` must both list every field once, in the same order, with its true type and
/// offset. `PerField` must be an array of that many items.
#[doc(hidden)]
pub unsafe trait Fields: Copy + Send + Sync + 'static {
    const FIELDS: &'static [FieldInfo];

    type PerField<X: Copy>: PerLane<X>;
    type Lanes<'a>;
    type LanesMut<'a>;

    fn visit(visitor: &mut impl FieldVisitor);

    fn lanes(cutter: LaneCutter<'_, Self>) -> Self::Lanes<'_>;

    fn lanes_mut(cutter: LaneCutterMut<'_, Self>) -> Self::LanesMut<'_>;
}

#[doc(hidden)]
pub trait FieldVisitor {
    /// # Safety
    /// The `index`th field of the visited struct must be an `F` at `offset`.
    unsafe fn field<F: Field>(&mut self, index: usize, offset: usize);
}

/// The layout of a `#[component(soa)]` struct: a lane for each field.
pub struct Split;

type SplitPointers<T> = <T as Fields>::PerField<NonNull<u8>>;
type LaneChanges<T> = <T as Fields>::PerField<u32>;

/// Runs a block for each field of `$struct`, as straight-line code in which `F` is its type.
macro_rules! for_each_field {
    ($struct:ident, [$($name:ident: $ty:ty),*], |$index:ident, $offset:pat_param| $body:block) => {{
        struct Visitor<'v, $struct: Fields>($($ty,)* PhantomData<&'v $struct>);
        impl<'v, $struct: Fields> FieldVisitor for Visitor<'v, $struct> {
            #[inline(always)]
            unsafe fn field<F: Field>(&mut self, $index: usize, $offset: usize) {
                let Self($($name,)* _) = *self;
                $body
            }
        }
        $struct::visit(&mut Visitor::<$struct>($($name,)* PhantomData));
    }};
}

/// Reaches a field of a struct that may be packed. Unoptimised, `read_unaligned` costs many times as much.
#[repr(C, packed)]
struct Unaligned<F>(F);

/// The field of type `F` at `$offset` in the struct that `$whole` points to, as a place.
macro_rules! field_of {
    ($whole:expr, $offset:expr) => {
        (*($whole as *const T as *mut u8).add($offset).cast::<Unaligned<F>>()).0
    };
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
    fn visit_lanes(pointers: &mut SplitPointers<T>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        struct Visitor<'v, E>(&'v mut [NonNull<u8>], &'v mut E);
        impl<E: FnMut(&mut NonNull<u8>, usize)> FieldVisitor for Visitor<'_, E> {
            #[inline(always)]
            unsafe fn field<F: Field>(&mut self, index: usize, _: usize) {
                self.1(&mut self.0[index], size_of::<F>());
            }
        }
        T::visit(&mut Visitor(pointers.items_mut(), each));
    }

    #[inline(always)]
    unsafe fn read(pointers: &SplitPointers<T>, row: usize) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        let (lanes, to) = (pointers.items(), value.as_mut_ptr());
        for_each_field!(T, [lanes: &'v [NonNull<u8>], row: usize, to: *mut T], |index, offset| {
            // SAFETY: the row holds an `F`, which has no writer, and `T` has one at `offset`.
            unsafe { field_of!(to, offset) = *item::<F>(lanes[index], row) };
        });
        // SAFETY: every field has been written.
        unsafe { value.assume_init() }
    }

    #[inline(always)]
    unsafe fn write(pointers: &SplitPointers<T>, row: usize, value: T) {
        let (lanes, from) = (pointers.items(), &value);
        for_each_field!(T, [lanes: &'v [NonNull<u8>], row: usize, from: &'v T], |index, offset| {
            // SAFETY: the row is within the lane and has no other user, and `T` has an `F` at `offset`.
            unsafe { *item::<F>(lanes[index], row) = field_of!(from, offset) };
        });
    }

    #[inline(always)]
    unsafe fn get<'a>(pointers: &SplitPointers<T>, index: usize) -> Gathered<'a, T> {
        // SAFETY: the row holds a value that has no writer, and `T` is `Copy`.
        Gathered(unsafe { Self::read(pointers, index) }, PhantomData)
    }

    #[inline(always)]
    fn show(value: &T) -> Gathered<'_, T> {
        Gathered(*value, PhantomData)
    }

    #[inline(always)]
    unsafe fn get_mut<'a>(pointers: &SplitPointers<T>, index: usize, stamp: &Stamp<'a, T, Self>) -> SplitMut<'a, T> {
        // SAFETY: the row holds a value that has no other user, `T` is `Copy`, and the stamp is for the row's block.
        unsafe { SplitMut::of_row(Self::read(pointers, index), *pointers, index, *stamp) }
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
        let old = unsafe { Self::read(pointers, index) };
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
    unsafe fn store(pointers: &SplitPointers<T>, index: usize, buffer: &SplitBuffer<T>, changes: &mut LaneChanges<T>) {
        let (old, new, changes) = (&buffer.old, &buffer.new, &raw mut *changes.items_mut());
        for_each_field!(T, [old: &'v T, new: &'v T, changes: *mut [u32]], |index, offset| {
            // SAFETY: `T` has an `F` at `offset`, and `changes` is borrowed exclusively.
            unsafe { (*changes)[index] |= F::difference(field_of!(old, offset), field_of!(new, offset)) };
        });
        // SAFETY: the buffer was loaded from this row, so that still holds `old`, and it has no other user.
        unsafe { scatter(pointers, index, old, new) };
    }

    #[inline(always)]
    fn no_changes() -> LaneChanges<T> {
        PerLane::repeat(0)
    }

    #[inline(always)]
    fn stamp_changes(changes: &LaneChanges<T>, stamp: &Stamp<'_, T, Self>) {
        let changes = changes.items();
        for_each_field!(T, [changes: &'v [u32], stamp: &'v Stamp<'v, T, Split>], |index, _| {
            if changes[index] != 0 {
                stamp.lane(index);
            }
        });
    }
}

pub struct SplitBuffer<T> {
    old: T,
    new: T,
}

/// Turns a row from `old` into `new`. No code is left of this for a field that the user never assigned: see
/// [`Field::patch`].
///
/// # Safety
/// The row must hold `old`, and nothing else may be using it.
#[inline(always)]
unsafe fn scatter<T: Fields>(pointers: &SplitPointers<T>, row: usize, old: &T, new: &T) {
    let lanes = pointers.items();
    for_each_field!(T, [lanes: &'v [NonNull<u8>], row: usize, old: &'v T, new: &'v T], |index, offset| {
        // SAFETY: the row holds an `F`, which has no other user, and `T` has one at `offset`.
        unsafe {
            let stored = item::<F>(lanes[index], row);
            *stored = F::patch(*stored, field_of!(old, offset), field_of!(new, offset));
        }
    });
}

/// Stamps the lanes in which the two differ.
#[inline(always)]
fn stamp_differences<T: Fields>(old: &T, new: &T, stamp: &Stamp<'_, T, Split>) {
    for_each_field!(T, [old: &'v T, new: &'v T, stamp: &'v Stamp<'v, T, Split>], |index, offset| {
        if !stamp.is_stamped(index) {
            // Keeps the comparison behind the branch.
            std::hint::cold_path();
            // SAFETY: `T` has an `F` at `offset`.
            if unsafe { F::difference(field_of!(old, offset), field_of!(new, offset)) } != 0 {
                stamp.lane(index);
            }
        }
    });
}
