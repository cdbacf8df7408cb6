use std::alloc::Layout;
use std::any::{Any, TypeId};
use std::ops::Range;

use super::{BorrowFlag, FirstPanic};

/// A component type's number in one world. It follows the order of first use, so nothing that a
/// system can observe may depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComponentId(pub u32);

impl ComponentId {
    /// The tag that puts a table in [`Realm::Cosmetic`](super::Realm::Cosmetic).
    pub const COSMETIC: Self = Self(0);
}

/// The part of a component that one lane holds: a field, or all of it.
#[derive(Clone, Copy, Debug)]
pub struct FieldInfo {
    pub(crate) offset: usize,
    pub(crate) layout: Layout,
    pub(crate) type_id: TypeId,
    /// Gives the address of an item its type.
    pub(crate) as_any: fn(*mut u8) -> *mut dyn Any,
}

impl FieldInfo {
    /// An `F` that starts `offset` bytes into its component.
    pub const fn new<F: 'static>(offset: usize) -> Self {
        Self { offset, layout: Layout::new::<F>(), type_id: TypeId::of::<F>(), as_any: |item| item as *mut F }
    }
}

/// [`drop_slice`], for a type that storage does not know.
pub type DropSlice = unsafe fn(*mut u8, usize, &mut FirstPanic);

/// Drops values one by one, because dropping a slice aborts the process if two of them panic.
///
/// # Safety
/// `first` must point to `len` aligned values of `T` that nothing else will use or drop.
pub unsafe fn drop_slice<T>(first: *mut u8, len: usize, panics: &mut FirstPanic) {
    for index in 0..len {
        // SAFETY: the index is below `len`, and each value is dropped once.
        panics.catch(|| unsafe { first.cast::<T>().add(index).drop_in_place() });
    }
}

/// All that storage knows about a component type.
#[derive(Clone, Copy)]
pub struct ColumnType {
    pub name: &'static str,
    /// One for each lane. A type with a destructor has exactly one, which is all of it.
    pub fields: &'static [FieldInfo],
    pub drop: Option<DropSlice>,
    pub tracked: bool,
    /// Whether rows have it one by one, rather than by their table.
    pub sparse: bool,
    /// Whether something must be told when a value leaves: a hook, an index or a log of removals.
    pub watched: bool,
}

/// One component of one table.
pub struct Column {
    pub component: ComponentId,
    pub kind: ColumnType,
    /// Which of the table's lanes hold it.
    pub(super) lanes: Range<usize>,
    pub borrow: BorrowFlag,
}
