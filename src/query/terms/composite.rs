//! Query data that is made of other data: options and tuples. They only forward to their members.
//!
//! A member's fetch covers the same rows as the whole. A row that is free for the whole is free for each member, since
//! `AccessBuilder::finish` refuses a query in which one member writes what another uses.

use std::ptr::NonNull;

use super::QueryData;
use super::access::AccessBuilder;
use super::footprint::Footprint;
use super::resolve::{ColumnsOf, Optional, Resolve};
use crate::storage::{Now, Table};
use crate::world::Ancestry;

// SAFETY: it declares and does what `D` does. Its lanes are not shown to `visit_written`, since the
// loop needs their number at compile time.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Lanes<'a> = Option<D::Lanes<'a>>;
    type ReadOnly = Option<D::ReadOnly>;
    type Ids = Optional<D::Ids>;
    type Fetch<'w> = Option<D::Fetch<'w>>;
    type Buffer = Option<D::Buffer>;
    type Changes = D::Changes;

    // Whether there is an ancestor differs from row to row, as whether there is a sparse component does.
    const FOOTPRINT: Footprint = Footprint { sparse: D::FOOTPRINT.sparse || D::Ids::REACHES, ..D::FOOTPRINT };

    fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
        Optional(access.optional(D::register))
    }

    #[inline(always)]
    unsafe fn fetch<'w>(
        columns: &ColumnsOf<Self::Ids>,
        table: &'w Table,
        row: usize,
        now: Now,
        ancestry: Ancestry<'w>,
    ) -> Self::Fetch<'w> {
        let columns = columns.as_ref()?;
        // SAFETY: `D`'s columns were resolved with the option's, which declared the same reads. The data names a sparse
        // component or an ancestor, so the row is in use.
        if const { Self::FOOTPRINT.sparse } && !unsafe { D::Ids::yields_row(columns, table, row, ancestry) } {
            return None;
        }
        // SAFETY: `D`'s columns were resolved with the option's, it declared the same writes, and the row has its sparse
        // components. The option covers no row past the next that lacks them.
        Some(unsafe { D::fetch(columns, table, row, now, ancestry) })
    }

    #[inline(always)]
    unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
        // SAFETY: `D`'s fetch covers the row too, and touches the same components.
        Some(unsafe { D::item(fetch.as_ref()?, index) })
    }

    #[inline(always)]
    fn note_stamped(fetch: &mut Self::Fetch<'_>) {
        if let Some(fetch) = fetch {
            D::note_stamped(fetch);
        }
    }

    #[inline(always)]
    unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a> {
        // SAFETY: `D`'s fetch covers the rows too, and touches the same components.
        Some(unsafe { D::lanes(fetch.as_ref()?, len) })
    }

    #[inline(always)]
    unsafe fn load(fetch: &Self::Fetch<'_>, index: usize) -> Self::Buffer {
        // SAFETY: `D`'s fetch covers the row too, and touches the same components.
        Some(unsafe { D::load(fetch.as_ref()?, index) })
    }

    #[inline(always)]
    unsafe fn loaded_item<'a>(
        fetch: &'a Self::Fetch<'_>,
        index: usize,
        buffer: &'a mut Self::Buffer,
    ) -> Self::Item<'a> {
        // SAFETY: the inner buffer was loaded from this row of the inner fetch, which is free.
        Some(unsafe { D::loaded_item(fetch.as_ref()?, index, buffer.as_mut()?) })
    }

    #[inline(always)]
    unsafe fn store(fetch: &Self::Fetch<'_>, index: usize, buffer: &Self::Buffer, changes: &mut D::Changes) {
        if let (Some(fetch), Some(buffer)) = (fetch, buffer) {
            // SAFETY: the inner buffer was loaded from this row of the inner fetch, which is free.
            unsafe { D::store(fetch, index, buffer, changes) };
        }
    }

    #[inline(always)]
    unsafe fn publish(fetch: &Self::Fetch<'_>, len: usize, changes: Option<D::Changes>) {
        if let Some(fetch) = fetch {
            // SAFETY: `D`'s fetch covers the rows too, and touches the same components.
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
            type Buffer = ($($member::Buffer,)*);
            type Changes = ($($member::Changes,)*);

            const FOOTPRINT: Footprint = Footprint::NOTHING$(.and($member::FOOTPRINT))*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                ($($member::register(access),)*)
            }

            #[inline(always)]
            unsafe fn fetch<'w>(
                columns: &ColumnsOf<Self::Ids>,
                table: &'w Table,
                row: usize,
                now: Now,
                ancestry: Ancestry<'w>,
            ) -> Self::Fetch<'w> {
                // SAFETY: each member's columns were resolved with the tuple's, which declared its writes.
                unsafe { ($($member::fetch(&columns.$i, table, row, now, ancestry),)*) }
            }

            #[inline(always)]
            unsafe fn item<'w>(fetch: &Self::Fetch<'w>, index: usize) -> Self::Item<'w> {
                // SAFETY: each member covers the row, and none writes what another uses.
                unsafe { ($($member::item(&fetch.$i, index),)*) }
            }

            #[inline(always)]
            fn note_stamped(fetch: &mut Self::Fetch<'_>) {
                $($member::note_stamped(&mut fetch.$i);)*
            }

            #[inline(always)]
            fn prefetch_item(item: &Self::Item<'_>) {
                $($member::prefetch_item(&item.$i);)*
            }

            #[inline(always)]
            unsafe fn lanes<'a>(fetch: &'a Self::Fetch<'_>, len: usize) -> Self::Lanes<'a> {
                // SAFETY: each member covers the rows, and none writes what another uses.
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
            unsafe fn load(fetch: &Self::Fetch<'_>, index: usize) -> Self::Buffer {
                // SAFETY: each member covers the row, and none writes what another uses.
                unsafe { ($($member::load(&fetch.$i, index),)*) }
            }

            #[inline(always)]
            unsafe fn loaded_item<'a>(
                fetch: &'a Self::Fetch<'_>,
                index: usize,
                buffer: &'a mut Self::Buffer,
            ) -> Self::Item<'a> {
                // SAFETY: each member gets the buffer that it loaded, and none writes what another uses.
                unsafe { ($($member::loaded_item(&fetch.$i, index, &mut buffer.$i),)*) }
            }

            #[inline(always)]
            unsafe fn store(fetch: &Self::Fetch<'_>, index: usize, buffer: &Self::Buffer, changes: &mut Self::Changes) {
                // SAFETY: each member gets the buffer that it loaded, and none writes what another uses.
                unsafe { $($member::store(&fetch.$i, index, &buffer.$i, &mut changes.$i);)* }
            }

            #[inline(always)]
            unsafe fn publish(fetch: &Self::Fetch<'_>, len: usize, changes: Option<Self::Changes>) {
                let changes = changes.map(|changes| ($(Some(changes.$i),)*)).unwrap_or_default();
                // SAFETY: each member covers the rows, and none writes what another uses.
                unsafe { $($member::publish(&fetch.$i, len, changes.$i);)* }
            }
        }
    };
}
for_each_tuple!(tuple_data);
