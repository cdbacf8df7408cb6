//! Copying and hashing a column whose type is not known.

use std::ops::Range;

use super::{ColumnReader, Component, Definition};
use crate::storage::{Column, ComponentId, Table, Version};
use crate::world::{Checksum, Digest};

#[derive(Clone, Copy)]
pub struct ColumnMethods {
    pub copy: CopyMethod,
    pub name: &'static str,
    pub coverage: &'static [(&'static str, bool)],
    feed: FeedColumn,
}

#[derive(Clone, Copy)]
enum FeedColumn {
    /// [`feed`], for some type.
    Rust(unsafe fn(&Table, ComponentId, Range<usize>, &mut Digest)),
    Defined(&'static Definition),
}

/// How values get into a snapshot and out of it.
#[derive(Clone, Copy)]
pub enum CopyMethod {
    Bytes,
    Cloned(FillColumn),
    /// They stay out. An entity keeps the one that it has, or else gets a fresh one.
    Transient(FillColumn),
    Impossible,
}

/// [`fill`], for some type.
type FillColumn = unsafe fn(&Table, &mut Table, ComponentId, &mut usize);

impl ColumnMethods {
    pub fn of<T: Component>() -> Self {
        let snapshot_info = T::SNAPSHOT_INFO;
        let copy = match (snapshot_info.fresh, snapshot_info.copy, snapshot_info.cloner) {
            (Some(_), ..) => CopyMethod::Transient(fill::<T>),
            (None, Some(_), _) => CopyMethod::Bytes,
            (None, None, Some(_)) => CopyMethod::Cloned(fill::<T>),
            (None, None, None) => CopyMethod::Impossible,
        };
        Self { copy, name: snapshot_info.name, coverage: snapshot_info.coverage, feed: FeedColumn::Rust(feed::<T>) }
    }

    pub(super) fn of_defined(definition: &'static Definition) -> Self {
        let (copy, name) = (definition.copy_method(), definition.column.name);
        Self { copy, name, coverage: &[], feed: FeedColumn::Defined(definition) }
    }

    pub fn can_be_saved(&self) -> bool {
        !matches!(self.copy, CopyMethod::Impossible)
    }

    pub fn is_transient(&self) -> bool {
        matches!(self.copy, CopyMethod::Transient(_))
    }

    /// The checksum of some rows of a column.
    ///
    /// # Safety
    /// These must be the methods of the column's type, which is not transient. Nothing may be writing the table.
    pub unsafe fn checksum(&self, table: &Table, column: &Column, rows: Range<usize>) -> u64 {
        // SAFETY: these are the methods of a column that is not transient, and the table has no writer.
        Digest::made_by(|digest| unsafe { self.feed(table, column, rows, digest) })
    }

    /// What the values of a column own on the heap.
    ///
    /// # Safety
    /// These must be the methods of the column's type. Nothing may be writing the table.
    pub unsafe fn heap_bytes(&self, table: &Table, column: &Column) -> usize {
        let CopyMethod::Cloned(_) = self.copy else { return 0 };
        // SAFETY: these are the methods of a column that is cloned, and so not transient. The table has no writer.
        Digest::heap_bytes_of(|digest| unsafe { self.feed(table, column, 0..table.len(), digest) })
    }

    /// # Safety
    /// These must be the methods of the column's type, which is not transient. Nothing may be writing the table.
    unsafe fn feed(&self, table: &Table, column: &Column, rows: Range<usize>, digest: &mut Digest) {
        assert!(rows.end <= table.len());
        // SAFETY: `feed` is for the column's type, the table has no writer, and the rows are in use.
        unsafe {
            match self.feed {
                FeedColumn::Rust(feed) => feed(table, column.component, rows, digest),
                FeedColumn::Defined(definition) => definition.feed(table, column.component, rows, digest),
            }
        }
    }
}

/// # Safety
/// `component` must be `T`, the rows must be in use, and nothing may be writing the table.
unsafe fn feed<T: Component>(table: &Table, component: ComponentId, rows: Range<usize>, digest: &mut Digest) {
    let column = table.find_any(component).expect("the table has it");
    // SAFETY: the column is `T`'s.
    let reader = unsafe { ColumnReader::<T>::of_all_rows(table, column) };
    // Each row is hashed by itself, so that the processor can work on several at once.
    // SAFETY: it is given only rows that have a value, which has no writer.
    let hash = |row, all: &mut Digest| all.part(|one| (T::SNAPSHOT_INFO.feed)(&*unsafe { reader.get(row) }, one));
    if const { T::SPARSE } {
        table
            .rows_with(column, rows.clone())
            .for_each(|row| ((row - rows.start) as u64, hash(row, digest)).feed(digest));
    } else {
        rows.for_each(|row| hash(row, digest).feed(digest));
    }
}

/// Puts in the spare rows of `staged` a value for each row of `source`, and keeps count of them in `filled`.
/// If `T` is sparse, that is for each row that has one.
///
/// # Safety
/// `component` must be `T`. `staged` must have that column and room for the rows. Nothing may be writing `source`.
unsafe fn fill<T: Component>(source: &Table, staged: &mut Table, component: ComponentId, filled: &mut usize) {
    let (Some(from), Some(to)) = (source.find_any(component), staged.find_any(component)) else {
        return assert!(T::SPARSE, "twins have the same columns");
    };
    let (every, some) = if const { T::SPARSE } { (0..0, 0..source.len()) } else { (0..source.len(), 0..0) };
    for row in every.chain(source.rows_with(from, some)) {
        let value = match (T::SNAPSHOT_INFO.fresh, T::SNAPSHOT_INFO.cloner) {
            (Some(fresh), _) => fresh(),
            // SAFETY: the column is `T`'s, and has its lanes, since only a transient one lacks them in a twin. The
            // row is in use, and has no writer.
            (None, Some(cloner)) => (cloner.clone)(&*unsafe { ColumnReader::<T>::new(source, from, row).get(0) }),
            (None, None) => unreachable!("the type has no way into a snapshot"),
        };
        // SAFETY: the column is `T`'s and has room for the row, and `staged` is borrowed exclusively.
        unsafe { ColumnReader::<T>::for_writing(staged, to, row).put(0, value) };
        if const { T::SPARSE } {
            // SAFETY: the row has just been written, and what is staged is dropped before `staged` is given more room.
            unsafe { staged.occupy(to, row, Version::default()) };
        }
        *filled = row + 1;
    }
}
