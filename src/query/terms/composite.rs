//! Query data that is made of other data: options and tuples. They only forward to their members.

use std::ptr::NonNull;

use super::QueryData;
use super::access::AccessBuilder;
use super::footprint::Footprint;
use crate::storage::{Now, Table};

// SAFETY: it declares and does what `D` does. Its lanes are not shown to `visit_written`, since the
// loop needs their number at compile time.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Lanes<'a> = Option<D::Lanes<'a>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Ids = D::Ids;
    type Fetch<'w> = Option<D::Fetch<'w>>;
    type Loan = Option<D::Loan>;
    type Changes = D::Changes;

    const FOOTPRINT: Footprint = D::FOOTPRINT;

    fn register(access: &mut AccessBuilder<'_>) -> D::Ids {
        access.optional(D::register)
    }

    #[inline(always)]
    unsafe fn fetch(ids: D::Ids, table: &Table, row: usize, now: Now) -> Option<Self::Fetch<'_>> {
        // SAFETY: the trait's contract.
        Some(unsafe { D::fetch(ids, table, row, now) })
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: the trait's contract.
        Some(unsafe { D::item(fetch.as_ref()?, index) })
    }

    #[inline(always)]
    unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a> {
        // SAFETY: the trait's contract.
        Some(unsafe { D::lanes(fetch.as_ref()?, len) })
    }

    #[inline(always)]
    unsafe fn borrow(fetch: &Self::Fetch<'_>, index: usize) -> Self::Loan {
        // SAFETY: the trait's contract.
        Some(unsafe { D::borrow(fetch.as_ref()?, index) })
    }

    #[inline(always)]
    unsafe fn lend<'a>(fetch: &'a Self::Fetch<'_>, index: usize, loan: &'a mut Self::Loan) -> Self::Item<'a> {
        // SAFETY: the trait's contract.
        Some(unsafe { D::lend(fetch.as_ref()?, index, loan.as_mut()?) })
    }

    #[inline(always)]
    unsafe fn repay(fetch: &Self::Fetch<'_>, index: usize, loan: Self::Loan, changes: &mut D::Changes) {
        if let (Some(fetch), Some(loan)) = (fetch, loan) {
            // SAFETY: the trait's contract.
            unsafe { D::repay(fetch, index, loan, changes) };
        }
    }

    #[inline(always)]
    unsafe fn publish(fetch: &Self::Fetch<'_>, len: usize, changes: Option<D::Changes>) {
        if let Some(fetch) = fetch {
            // SAFETY: the trait's contract.
            unsafe { D::publish(fetch, len, changes) };
        }
    }
}

macro_rules! tuple_data {
    ($($member:ident $i:tt),*) => {
        // SAFETY: it declares and does what its members do.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: QueryData),*> QueryData for ($($member,)*) {
            type Item<'a> = ($($member::Item<'a>,)*);
            type Lanes<'a> = ($($member::Lanes<'a>,)*);
            type ReadOnly = ($($member::ReadOnly,)*);
            type Ids = ($($member::Ids,)*);
            type Fetch<'w> = ($($member::Fetch<'w>,)*);
            type Loan = ($($member::Loan,)*);
            type Changes = ($($member::Changes,)*);

            const FOOTPRINT: Footprint = Footprint::NOTHING$(.and($member::FOOTPRINT))*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                ($($member::register(access),)*)
            }

            #[inline(always)]
            unsafe fn fetch(ids: Self::Ids, table: &Table, row: usize, now: Now) -> Option<Self::Fetch<'_>> {
                // SAFETY: the trait's contract.
                unsafe { Some(($($member::fetch(ids.$i, table, row, now)?,)*)) }
            }

            #[inline(always)]
            unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
                // SAFETY: the trait's contract.
                unsafe { ($($member::item(&fetch.$i, index),)*) }
            }

            #[inline(always)]
            unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a> {
                // SAFETY: the trait's contract.
                unsafe { ($($member::lanes(&fetch.$i, len),)*) }
            }

            #[inline(always)]
            fn visit_written(fetch: &mut Self::Fetch<'_>, each: &mut impl FnMut(&mut NonNull<u8>, usize)) {
                $($member::visit_written(&mut fetch.$i, each);)*
            }

            #[inline(always)]
            fn visit_read(fetch: &Self::Fetch<'_>, each: &mut impl FnMut(NonNull<u8>, usize)) {
                $($member::visit_read(&fetch.$i, each);)*
            }

            #[inline(always)]
            unsafe fn borrow(fetch: &Self::Fetch<'_>, index: usize) -> Self::Loan {
                // SAFETY: the trait's contract.
                unsafe { ($($member::borrow(&fetch.$i, index),)*) }
            }

            #[inline(always)]
            unsafe fn lend<'a>(fetch: &'a Self::Fetch<'_>, index: usize, loan: &'a mut Self::Loan) -> Self::Item<'a> {
                // SAFETY: the trait's contract.
                unsafe { ($($member::lend(&fetch.$i, index, &mut loan.$i),)*) }
            }

            #[inline(always)]
            unsafe fn repay(fetch: &Self::Fetch<'_>, index: usize, loan: Self::Loan, changes: &mut Self::Changes) {
                // SAFETY: the trait's contract.
                unsafe { $($member::repay(&fetch.$i, index, loan.$i, &mut changes.$i);)* }
            }

            #[inline(always)]
            unsafe fn publish(fetch: &Self::Fetch<'_>, len: usize, changes: Option<Self::Changes>) {
                let changes = changes.map(|changes| ($(Some(changes.$i),)*)).unwrap_or_default();
                // SAFETY: the trait's contract.
                unsafe { $($member::publish(&fetch.$i, len, changes.$i);)* }
            }
        }
    };
}
for_each_tuple!(tuple_data);
