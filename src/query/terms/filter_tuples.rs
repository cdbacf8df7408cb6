//! Filters that are made of other filters: tuples, and `Or`. They only combine their members' answers.

use super::access::AccessBuilder;
use super::filter::MaskRequest;
use super::resolve::ColumnsOf;
use super::{Or, QueryFilter};
use crate::storage::{BlockBits, Table};

#[inline(always)]
fn merge(words: &mut BlockBits, others: &BlockBits, operator: impl Fn(u64, u64) -> u64) {
    words.iter_mut().zip(others).for_each(|(word, &other)| *word = operator(*word, other));
}

macro_rules! tuple_filter {
    ($($member:ident $i:tt),*) => {
        // SAFETY: it declares and does what its members do.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: QueryFilter),*> QueryFilter for ($($member,)*) {
            type Ids = ($($member::Ids,)*);

            const PER_ROW: bool = false $(|| $member::PER_ROW)*;
            const WATCHES: bool = false $(|| $member::WATCHES)*;
            const SPARSE: bool = false $(|| $member::SPARSE)*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                ($($member::register(access),)*)
            }

            #[inline(always)]
            fn mask(columns: &ColumnsOf<Self::Ids>, table: &Table, request: MaskRequest) -> u64 {
                u64::MAX $(& $member::mask(&columns.$i, table, request))*
            }

            #[inline(always)]
            fn block_mask(columns: &ColumnsOf<Self::Ids>, table: &Table, block: usize) -> BlockBits {
                let mut words = [u64::MAX; _];
                $(merge(&mut words, &$member::block_mask(&columns.$i, table, block), |a, b| a & b);)*
                words
            }
        }

        // SAFETY: it declares and does what its members do.
        #[allow(unused, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($member: QueryFilter),*> QueryFilter for Or<($($member,)*)> {
            type Ids = ($($member::Ids,)*);

            const PER_ROW: bool = false $(|| $member::PER_ROW)*;
            const WATCHES: bool = false $(|| $member::WATCHES)*;
            const SPARSE: bool = false $(|| $member::SPARSE)*;

            fn register(access: &mut AccessBuilder<'_>) -> Self::Ids {
                access.any_of(|alternatives| ($(alternatives.add($member::register),)*))
            }

            #[inline(always)]
            fn mask(columns: &ColumnsOf<Self::Ids>, table: &Table, request: MaskRequest) -> u64 {
                0 $(| $member::mask(&columns.$i, table, request))*
            }

            #[inline(always)]
            fn block_mask(columns: &ColumnsOf<Self::Ids>, table: &Table, block: usize) -> BlockBits {
                let mut words = [0; _];
                $(merge(&mut words, &$member::block_mask(&columns.$i, table, block), |a, b| a | b);)*
                words
            }
        }
    };
}
for_each_tuple!(tuple_filter);
