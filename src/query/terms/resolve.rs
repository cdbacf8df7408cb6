//! Finding a query's columns in a table, once, so that its loops and lookups need not search.

use std::marker::PhantomData;

use crate::storage::{BlockBits, ColumnIndex, ComponentId, Table, WORD_ROWS};
use crate::world::{Ancestry, Component, ResolvedColumn};

/// The ids of the components that a term names.
///
/// Unlike the term it has no lifetime, and it is the same for `&T` and `&mut T`, so a query's state is keyed on it.
pub trait Resolve: Copy + Send + Sync + 'static {
    /// What the term needs to know of one table.
    type Columns: Copy + Send + Sync + 'static;

    /// Whether a row matches only if it has some ancestor. See [`reached`](Self::reached).
    const REACHES: bool = false;

    /// `None` if the table lacks something that the term needs, other than a sparse component.
    fn resolve(self, table: &Table) -> Option<Self::Columns>;

    /// False if the table lacks a sparse column that the term needs.
    #[inline(always)]
    fn may_have_rows(_columns: &Self::Columns) -> bool {
        true
    }

    /// A bit for each row from `row` to the next multiple of 64, which is set if it has the sparse components that the
    /// term needs.
    #[inline(always)]
    fn rows_with(_columns: &Self::Columns, _table: &Table, _row: usize) -> u64 {
        u64::MAX
    }

    /// Clears the bits of the rows of a block that lack a sparse component which the term needs.
    #[inline(always)]
    fn narrow(_columns: &Self::Columns, _table: &Table, _block: usize, _words: &mut BlockBits) {}

    #[inline(always)]
    fn has_row(columns: &Self::Columns, table: &Table, row: usize) -> bool {
        Self::rows_with(columns, table, row) & 1 != 0
    }

    /// Those of `rows`, which count from `row`, that have the ancestors which the term needs.
    ///
    /// # Safety
    /// - The columns must be current ones of `table`, `ancestry` must be of its world, and the rows must be in use.
    /// - Nothing may be writing what the term reads anywhere.
    #[inline(always)]
    unsafe fn reached(_: &Self::Columns, _: &Table, _row: usize, rows: u64, _: Ancestry<'_>) -> u64 {
        rows
    }

    /// Whether one row has the sparse components and the ancestors that the term needs.
    ///
    /// # Safety
    /// - The columns must be current ones of `table`, `ancestry` must be of its world, and the row must be in use.
    /// - Nothing may be writing what the term reads anywhere.
    #[inline(always)]
    unsafe fn yields_row(columns: &Self::Columns, table: &Table, row: usize, ancestry: Ancestry<'_>) -> bool {
        // SAFETY: the columns are current, the one row is in use, and what is read anywhere has no writer.
        Self::has_row(columns, table, row) && unsafe { Self::reached(columns, table, row, 1, ancestry) } != 0
    }

    /// A bit for each row from `row` to the next multiple of 64, which is set if it differs from the one before it in a
    /// sparse component that the term can do without. A fetch covers no such row, but for its first.
    #[inline(always)]
    fn breaks(_columns: &Self::Columns, _table: &Table, _row: usize) -> u64 {
        0
    }
}

/// Where the bits that `bits_from` gives for each row differ from those of the row before.
#[inline(always)]
fn flips(bits_from: impl Fn(usize) -> u64, row: usize) -> u64 {
    let first = row - row % WORD_ROWS;
    let word = bits_from(first);
    (word ^ (word << 1 | bits_from(first.saturating_sub(1)) & 1)) >> (row % WORD_ROWS)
}

pub type ColumnsOf<Ids> = <Ids as Resolve>::Columns;

/// For a term that touches no values, and has an answer whether or not the table has the component.
impl Resolve for ComponentId {
    type Columns = Option<ColumnIndex>;

    fn resolve(self, table: &Table) -> Option<Self::Columns> {
        Some(table.find_any(self))
    }

    #[inline(always)]
    fn breaks(column: &Self::Columns, table: &Table, row: usize) -> u64 {
        column.map_or(0, |column| flips(|row| table.presence(column, row), row))
    }
}

/// The id of a component whose values a term reads or writes.
pub struct ValuesOf<T>(ComponentId, PhantomData<fn() -> T>);

copy_without_bounds!(ValuesOf<T> where T);

impl<T> ValuesOf<T> {
    pub(super) fn new(id: ComponentId) -> Self {
        Self(id, PhantomData)
    }
}

impl<T: Component> Resolve for ValuesOf<T> {
    type Columns = ResolvedColumn<T>;

    fn resolve(self, table: &Table) -> Option<ResolvedColumn<T>> {
        match table.find_any(self.0) {
            Some(column) => Some(ResolvedColumn::new(table, column)),
            None => T::SPARSE.then(ResolvedColumn::absent),
        }
    }

    #[inline(always)]
    fn may_have_rows(column: &ResolvedColumn<T>) -> bool {
        !T::SPARSE || column.index() != ColumnIndex::ABSENT
    }

    #[inline(always)]
    fn rows_with(column: &ResolvedColumn<T>, table: &Table, row: usize) -> u64 {
        if const { T::SPARSE } { table.presence(column.index(), row) } else { u64::MAX }
    }

    #[inline(always)]
    fn narrow(column: &ResolvedColumn<T>, table: &Table, block: usize, words: &mut BlockBits) {
        if const { T::SPARSE } {
            words.iter_mut().zip(table.presence_in(column.index(), block)).for_each(|(word, bits)| *word &= bits);
        }
    }
}

/// The ids of a term that a table may lack.
#[derive(Clone, Copy)]
pub struct Optional<Ids>(pub(super) Ids);

impl<Ids: Resolve> Resolve for Optional<Ids> {
    type Columns = Option<Ids::Columns>;

    fn resolve(self, table: &Table) -> Option<Self::Columns> {
        Some(self.0.resolve(table))
    }

    #[inline(always)]
    fn breaks(columns: &Self::Columns, table: &Table, row: usize) -> u64 {
        let Some(columns) = columns else { return 0 };
        if Ids::REACHES {
            return u64::MAX;
        }
        flips(|row| Ids::rows_with(columns, table, row), row) | Ids::breaks(columns, table, row)
    }
}

macro_rules! resolve_tuple {
    ($($member:ident $i:tt),*) => {
        #[allow(unused, reason = "the empty tuple")]
        impl<$($member: Resolve),*> Resolve for ($($member,)*) {
            type Columns = ($($member::Columns,)*);

            const REACHES: bool = false $(|| $member::REACHES)*;

            fn resolve(self, table: &Table) -> Option<Self::Columns> {
                Some(($(self.$i.resolve(table)?,)*))
            }

            #[inline(always)]
            fn may_have_rows(columns: &Self::Columns) -> bool {
                true $(&& $member::may_have_rows(&columns.$i))*
            }

            #[inline(always)]
            fn rows_with(columns: &Self::Columns, table: &Table, row: usize) -> u64 {
                u64::MAX $(& $member::rows_with(&columns.$i, table, row))*
            }

            #[inline(always)]
            fn narrow(columns: &Self::Columns, table: &Table, block: usize, words: &mut BlockBits) {
                $($member::narrow(&columns.$i, table, block, words);)*
            }

            #[inline(always)]
            unsafe fn reached(columns: &Self::Columns, table: &Table, row: usize, mut rows: u64, ancestry: Ancestry<'_>) -> u64 {
                // SAFETY: each member's columns are as current as the tuple's, and it gets no row that the tuple did not.
                $(rows = unsafe { $member::reached(&columns.$i, table, row, rows, ancestry) };)*
                rows
            }

            #[inline(always)]
            fn breaks(columns: &Self::Columns, table: &Table, row: usize) -> u64 {
                0 $(| $member::breaks(&columns.$i, table, row))*
            }
        }
    };
}
for_each_tuple!(resolve_tuple);
