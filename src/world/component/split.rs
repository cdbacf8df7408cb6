//! Components that are stored field by field.
//!
//! No such struct ever exists in a table. To show one to the user, its fields are gathered into a
//! local; if the user may have changed it, they are scattered back. Once all of that is inlined,
//! the compiler drops the work for the fields that the user never touched.

use std::any::TypeId;
use std::fmt;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use super::layout::Stamp;
use super::{Field, Layout};
use crate::storage::{FieldInfo, Lane};

/// What `#[component(soa)]` says about a struct.
///
/// # Safety
/// `FIELDS` and `visit` must both list every field once, in the same order, with its true type and
/// offset. `PerField` must be an array of that many items, and `per_field` must repeat its argument.
#[doc(hidden)]
pub unsafe trait Fields: Copy + Send + Sync + 'static {
    const FIELDS: &'static [FieldInfo];

    type PerField<X: Copy>: Copy + AsRef<[X]> + AsMut<[X]>;
    type Lanes<'a>;
    type LanesMut<'a>;

    fn per_field<X: Copy>(value: X) -> Self::PerField<X>;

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

/// Runs an unsafe block for each field of `$struct`, as straight-line code in which `F` is its type.
macro_rules! for_each_field {
    ($struct:ident, [$($name:ident: $ty:ty),*], |$index:ident, $offset:pat_param| $body:block) => {{
        struct Visitor<'v>($($ty,)* PhantomData<&'v ()>);
        impl<'v> FieldVisitor for Visitor<'v> {
            #[inline(always)]
            unsafe fn field<F: Field>(&mut self, $index: usize, $offset: usize) {
                let Self($($name,)* _) = self;
                $body
            }
        }
        $struct::visit(&mut Visitor($($name,)* PhantomData));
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

    type Pointers = SplitPointers<T>;
    type Ref<'a> = Gathered<'a, T>;
    type Mut<'a> = SplitMut<'a, T>;
    type Lanes<'a> = T::Lanes<'a>;
    type LanesMut<'a> = T::LanesMut<'a>;
    type Buffer = SplitBuffer<T>;
    type Changes = LaneChanges<T>;

    #[inline(always)]
    unsafe fn pointers(lanes: &[Lane], row: usize) -> SplitPointers<T> {
        let mut pointers = T::per_field(NonNull::dangling());
        let items = pointers.as_mut();
        for_each_field!(T, [items: &'v mut [NonNull<u8>], lanes: &'v [Lane], row: usize], |index, _| {
            // SAFETY: the `index`th lane holds `F`s, and `row` is within its capacity.
            items[index] = unsafe { lanes[index].typed_item::<F>(*row) };
        });
        pointers
    }

    #[inline(always)]
    fn visit_lanes(pointers: &mut SplitPointers<T>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
        struct Visitor<'v, E>(&'v mut [NonNull<u8>], &'v mut E);
        impl<E: FnMut(&mut NonNull<u8>, usize)> FieldVisitor for Visitor<'_, E> {
            #[inline(always)]
            unsafe fn field<F: Field>(&mut self, index: usize, _: usize) {
                self.1(&mut self.0[index], size_of::<F>());
            }
        }
        T::visit(&mut Visitor(pointers.as_mut(), each));
    }

    #[inline(always)]
    fn presume_changed(_: Stamp<'_>) {}

    #[inline(always)]
    unsafe fn read(pointers: SplitPointers<T>, row: usize) -> T {
        let mut value = MaybeUninit::<T>::uninit();
        let (items, to) = (pointers.as_ref(), value.as_mut_ptr().cast::<u8>());
        for_each_field!(T, [items: &'v [NonNull<u8>], row: usize, to: *mut u8], |index, offset| {
            // SAFETY: the row holds an `F`, which has no writer, and `T` has one at `offset`, perhaps unaligned.
            unsafe { to.add(offset).cast::<F>().write_unaligned(items[index].cast::<F>().add(*row).read()) };
        });
        // SAFETY: every field has been written.
        unsafe { value.assume_init() }
    }

    #[inline(always)]
    unsafe fn write(pointers: SplitPointers<T>, row: usize, value: T) {
        let (items, from) = (pointers.as_ref(), (&raw const value).cast::<u8>());
        for_each_field!(T, [items: &'v [NonNull<u8>], row: usize, from: *const u8], |index, offset| {
            // SAFETY: the row is within the lane and has no other user. `T` has an `F` at `offset`, perhaps unaligned.
            unsafe { items[index].cast::<F>().add(*row).write(from.add(offset).cast::<F>().read_unaligned()) };
        });
    }

    #[inline(always)]
    unsafe fn get<'a>(pointers: SplitPointers<T>, index: usize) -> Gathered<'a, T> {
        // SAFETY: the row holds a value that has no writer, and `T` is `Copy`.
        Gathered(unsafe { Self::read(pointers, index) }, PhantomData)
    }

    #[inline(always)]
    fn show(value: &T) -> Gathered<'_, T> {
        Gathered(*value, PhantomData)
    }

    #[inline(always)]
    unsafe fn get_mut(pointers: SplitPointers<T>, index: usize, stamp: Stamp<'_>) -> SplitMut<'_, T> {
        let origin = Origin::Row(StoredRow { pointers, index, stamp }, scatter);
        // SAFETY: the row holds a value that has no other user, and `T` is `Copy`.
        SplitMut { value: unsafe { Self::read(pointers, index) }, origin }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(pointers: SplitPointers<T>, len: usize) -> T::Lanes<'a> {
        T::lanes(LaneCutter { pointers, len, next: 0, borrow: PhantomData })
    }

    #[inline(always)]
    unsafe fn lanes_mut<'a>(pointers: SplitPointers<T>, len: usize) -> T::LanesMut<'a> {
        T::lanes_mut(LaneCutterMut(LaneCutter { pointers, len, next: 0, borrow: PhantomData }))
    }

    #[inline(always)]
    unsafe fn load(pointers: SplitPointers<T>, index: usize) -> SplitBuffer<T> {
        // SAFETY: the row holds a value that has no writer, and `T` is `Copy`.
        let old = unsafe { Self::read(pointers, index) };
        SplitBuffer { old, new: old }
    }

    #[inline(always)]
    unsafe fn buffer_mut(buffer: &mut SplitBuffer<T>) -> SplitMut<'_, T> {
        SplitMut { value: buffer.new, origin: Origin::Loop(&mut buffer.new) }
    }

    #[inline(always)]
    unsafe fn into_plain<'a>(item: Self::Mut<'a>) -> &'a mut T {
        let item = ManuallyDrop::new(item);
        // SAFETY: the wrapper is not used again, and `buffer_mut`, which made it, sets `Origin::Loop`.
        unsafe {
            match (&raw const item.origin).read() {
                Origin::Loop(buffer) => buffer,
                Origin::Row(..) => std::hint::unreachable_unchecked(),
            }
        }
    }

    #[inline(always)]
    unsafe fn store(pointers: SplitPointers<T>, index: usize, buffer: SplitBuffer<T>, changes: &mut LaneChanges<T>) {
        let (old, new) = ((&raw const buffer.old).cast::<u8>(), (&raw const buffer.new).cast::<u8>());
        let changes = changes.as_mut();
        for_each_field!(T, [changes: &'v mut [u32], old: *const u8, new: *const u8], |index, offset| {
            // SAFETY: both point to a whole struct, which may be packed.
            let [old, new] = unsafe { [old.add(offset).cast::<F>().read_unaligned(), new.add(offset).cast::<F>().read_unaligned()] };
            changes[index] |= old.difference(new);
        });
        // SAFETY: the buffer was loaded from this row, so that is within the lanes, and it has no other user.
        unsafe { Self::write(pointers, index, buffer.new) };
    }

    #[inline(always)]
    fn no_changes() -> LaneChanges<T> {
        T::per_field(0)
    }

    #[inline(always)]
    fn stamp_changes(changes: LaneChanges<T>, stamp: Stamp<'_>) {
        for (field, &difference) in changes.as_ref().iter().enumerate() {
            if difference != 0 {
                stamp.lane(field);
            }
        }
    }
}

pub struct SplitBuffer<T> {
    old: T,
    new: T,
}

/// A copy of a split component, which derefs to it. It is what `&T` yields in a query.
pub struct Gathered<'a, T>(T, PhantomData<&'a T>);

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

enum Origin<'a, T: Fields> {
    /// The buffer of a loop, which scatters it afterwards.
    Loop(&'a mut T),
    /// A row to which there is no other access for `'a`.
    ///
    /// The function is always [`scatter`]. As a pointer it is inlined only where the origin is known, and
    /// not into the drop glue. Nothing can force that glue inline, and where it is a call no loop is on SIMD.
    Row(StoredRow<'a, T>, unsafe fn(StoredRow<'_, T>, T)),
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
            // SAFETY: only `get_mut` sets this origin, for a row that has no other user while `self` lives.
            Origin::Row(row, scatter) => unsafe { scatter(row, self.value) },
        }
    }
}

#[derive(Clone, Copy)]
struct StoredRow<'a, T: Fields> {
    pointers: SplitPointers<T>,
    index: usize,
    stamp: Stamp<'a>,
}

/// # Safety
/// The row must hold a value, and nothing else may be using it.
#[inline(always)]
unsafe fn scatter<T: Fields>(StoredRow { pointers, index, stamp }: StoredRow<'_, T>, new: T) {
    let mut changes = T::per_field(0);
    // SAFETY: the row holds a value and has no other user, and the buffer is read from it here.
    unsafe { Split::store(pointers, index, SplitBuffer { old: Split::read(pointers, index), new }, &mut changes) };
    <Split as Layout<T>>::stamp_changes(changes, stamp);
}

/// Hands out each lane of a run of rows once, in order.
pub struct LaneCutter<'a, T: Fields> {
    pointers: SplitPointers<T>,
    len: usize,
    next: usize,
    borrow: PhantomData<&'a T>,
}

#[doc(hidden)]
impl<'a, T: Fields> LaneCutter<'a, T> {
    #[inline(always)]
    pub fn cut<F: Field>(&mut self) -> &'a [F] {
        // SAFETY: only `Layout::lanes` gives out one of these, for rows that hold values and have no writer during
        // `'a`. `next_lane` has checked their type.
        unsafe { self.next_lane().as_ref() }
    }

    #[inline(always)]
    fn next_lane<F: Field>(&mut self) -> NonNull<[F]> {
        assert!(T::FIELDS[self.next].type_id == TypeId::of::<F>());
        self.next += 1;
        NonNull::slice_from_raw_parts(self.pointers.as_ref()[self.next - 1].cast(), self.len)
    }
}

#[doc(hidden)]
pub struct LaneCutterMut<'a, T: Fields>(LaneCutter<'a, T>);

#[doc(hidden)]
impl<'a, T: Fields> LaneCutterMut<'a, T> {
    #[inline(always)]
    pub fn cut<F: Field>(&mut self) -> &'a mut [F] {
        // SAFETY: only `Layout::lanes_mut` makes one of these, for rows that hold values and have no other user during
        // `'a`. `next_lane` has checked their type, and gives each lane once.
        unsafe { self.0.next_lane().as_mut() }
    }
}
