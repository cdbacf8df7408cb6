//! Query data with named fields, which `#[derive(QueryData)]` makes.
//!
//! Such a struct stands for the tuple of its fields' types, and does exactly what that tuple does. All that the derive
//! adds is safe code that moves a tuple's members into a struct.

use super::QueryData;

/// What the derive says of a struct. It names the tuple once, since the same tokens need not mean the same type twice.
///
/// # Safety
/// Only the derive may implement this. The `QueryData` impl of `ReadOnly` must forward to that type's own `Tuple`.
pub unsafe trait NamedData {
    type Tuple: QueryData;

    /// The bound is what makes a struct without `mutable` prove that it only reads.
    type ReadOnly: NamedData<Tuple = <Self::Tuple as QueryData>::ReadOnly>;
    type Item<'a>;
    type Lanes<'a>;

    fn name_item<'a>(item: <Self::Tuple as QueryData>::Item<'a>) -> Self::Item<'a>;

    fn name_lanes<'a>(lanes: <Self::Tuple as QueryData>::Lanes<'a>) -> Self::Lanes<'a>;
}

// The types in the macro's signatures. They are aliases, so that the types themselves are not exported.
pub type TupleOf<D> = <D as NamedData>::Tuple;
pub type AccessBuilder<'w> = super::AccessBuilder<'w>;
pub type Ancestry<'w> = crate::world::Ancestry<'w>;
pub type ColumnsOf<Ids> = super::ColumnsOf<Ids>;
pub type Footprint = super::Footprint;
pub type Now = crate::storage::Now;
pub type Table = crate::storage::Table;

/// The members of an `unsafe impl QueryData` that forwards to [`NamedData::Tuple`]. `tests/structure` checks that none
/// is left out.
///
/// The impl is sound since `NamedData::ReadOnly` has one like it: each method then has the conditions of the tuple's,
/// and passes on its arguments as they are.
#[doc(hidden)]
#[macro_export]
macro_rules! __forward_query_data {
    () => {
        $crate::__forward_query_data!(
            $crate::__private::named::TupleOf<Self>,
            $crate::QueryData,
            $crate::__private::named::NamedData,
            ::core::primitive::usize
        );
    };
    ($tuple:ty, $data:path, $named:path, $usize:ty) => {
        type Item<'__a> = <Self as $named>::Item<'__a>;
        type Lanes<'__a> = <Self as $named>::Lanes<'__a>;
        type ReadOnly = <Self as $named>::ReadOnly;
        type Ids = <$tuple as $data>::Ids;
        type Fetch<'__w> = <$tuple as $data>::Fetch<'__w>;
        type Buffer = <$tuple as $data>::Buffer;
        type Changes = <$tuple as $data>::Changes;

        const FOOTPRINT: $crate::__private::named::Footprint = <$tuple as $data>::FOOTPRINT;

        fn register(__access: &mut $crate::__private::named::AccessBuilder<'_>) -> Self::Ids {
            <$tuple as $data>::register(__access)
        }

        #[inline(always)]
        unsafe fn fetch<'__w>(
            __columns: &$crate::__private::named::ColumnsOf<Self::Ids>,
            __table: &'__w $crate::__private::named::Table,
            __row: $usize,
            __now: $crate::__private::named::Now,
            __ancestry: $crate::__private::named::Ancestry<'__w>,
        ) -> Self::Fetch<'__w> {
            // SAFETY: the columns were resolved from the tuple's ids, and it declared the same writes.
            unsafe { <$tuple as $data>::fetch(__columns, __table, __row, __now, __ancestry) }
        }

        #[inline(always)]
        unsafe fn item<'__w>(__fetch: &Self::Fetch<'__w>, __index: $usize) -> <Self as $data>::Item<'__w> {
            // SAFETY: the fetch is the tuple's own, and covers the row, which is free.
            <Self as $named>::name_item(unsafe { <$tuple as $data>::item(__fetch, __index) })
        }

        #[inline(always)]
        fn note_stamped(__fetch: &mut Self::Fetch<'_>) {
            <$tuple as $data>::note_stamped(__fetch);
        }

        // It is only a hint, and a struct of items cannot be lent as a tuple.
        #[inline(always)]
        fn prefetch_item(_: &<Self as $data>::Item<'_>) {}

        #[inline(always)]
        unsafe fn lanes<'__a>(__fetch: &'__a Self::Fetch<'_>, __len: $usize) -> <Self as $data>::Lanes<'__a> {
            // SAFETY: the fetch is the tuple's own, and covers the rows, which are free.
            <Self as $named>::name_lanes(unsafe { <$tuple as $data>::lanes(__fetch, __len) })
        }

        #[inline(always)]
        fn visit_written(
            __fetch: &mut Self::Fetch<'_>,
            __each: &mut impl ::core::ops::FnMut(&mut ::core::ptr::NonNull<::core::primitive::u8>, $usize),
        ) {
            <$tuple as $data>::visit_written(__fetch, __each);
        }

        #[inline(always)]
        fn visit_read(
            __fetch: &Self::Fetch<'_>,
            __each: &mut impl ::core::ops::FnMut(::core::ptr::NonNull<::core::primitive::u8>, $usize),
        ) {
            <$tuple as $data>::visit_read(__fetch, __each);
        }

        #[inline(always)]
        unsafe fn load(__fetch: &Self::Fetch<'_>, __index: $usize) -> Self::Buffer {
            // SAFETY: the fetch is the tuple's own, and covers the row, which is free.
            unsafe { <$tuple as $data>::load(__fetch, __index) }
        }

        #[inline(always)]
        unsafe fn loaded_item<'__a>(
            __fetch: &'__a Self::Fetch<'_>,
            __index: $usize,
            __buffer: &'__a mut Self::Buffer,
        ) -> <Self as $data>::Item<'__a> {
            // SAFETY: the tuple loaded the buffer from this row, which is free.
            <Self as $named>::name_item(unsafe { <$tuple as $data>::loaded_item(__fetch, __index, __buffer) })
        }

        #[inline(always)]
        unsafe fn store(
            __fetch: &Self::Fetch<'_>,
            __index: $usize,
            __buffer: &Self::Buffer,
            __changes: &mut Self::Changes,
        ) {
            // SAFETY: the tuple loaded the buffer from this row, which is free.
            unsafe { <$tuple as $data>::store(__fetch, __index, __buffer, __changes) }
        }

        #[inline(always)]
        unsafe fn publish(__fetch: &Self::Fetch<'_>, __len: $usize, __changes: ::core::option::Option<Self::Changes>) {
            // SAFETY: the fetch is the tuple's own, and covers the rows, which are free.
            unsafe { <$tuple as $data>::publish(__fetch, __len, __changes) }
        }
    };
}
