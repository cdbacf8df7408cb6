//! Moving the components of a bundle into their lanes.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::{Bundle, TypeVisitor, ValueVisitor, visit_types, visit_values};
use crate::storage::{ColumnIndex, Table};
use crate::world::{ColumnReader, Component};

/// Lanes past this many still work, but are looked up for each row.
const KNOWN_LANES: usize = 16;

/// Looks up all of a bundle's lanes before it writes to any. The compiler cannot do that by itself, since for all
/// it knows a write may move the next lane.
pub struct BundleWriter<'a, B> {
    table: &'a Table,
    columns: &'a [ColumnIndex],
    starts: [NonNull<u8>; KNOWN_LANES],
    bundle: PhantomData<B>,
}

impl<'a, B: Bundle> BundleWriter<'a, B> {
    /// # Safety
    /// `columns` must be those of `B`'s components in `table`, in order.
    #[inline(always)]
    pub unsafe fn new(table: &'a mut Table, columns: &'a [ColumnIndex]) -> Self {
        let mut writer = Self { table, columns, starts: [NonNull::dangling(); _], bundle: PhantomData };
        visit_types::<B>(&mut LookUp { writer: &mut writer, at: VisitPosition::default() });
        writer
    }

    /// Drops and stamps nothing.
    ///
    /// # Safety
    /// `row` must be within the capacity.
    #[inline(always)]
    pub unsafe fn put(&self, row: usize, bundle: B) {
        visit_values(bundle, &mut Put { writer: self, at: VisitPosition::default(), row });
    }

    /// # Safety
    /// `T` must be the component of `B` that `at` has come to.
    #[inline(always)]
    unsafe fn next_column<T: Component>(&self, at: &mut VisitPosition) -> ColumnReader<T> {
        at.component += 1;
        // SAFETY: `columns` has an entry for each component of `B`, in order, so this one is there and is `T`'s.
        unsafe { ColumnReader::for_writing(self.table, *self.columns.get_unchecked(at.component - 1), 0) }
    }
}

/// How far a visit has come. After inlining, these are constants.
#[derive(Default)]
struct VisitPosition {
    component: usize,
    lane: usize,
}

struct LookUp<'v, 'a, B> {
    writer: &'v mut BundleWriter<'a, B>,
    at: VisitPosition,
}

impl<B: Bundle> TypeVisitor for LookUp<'_, '_, B> {
    #[inline(always)]
    fn visit<T: Component>(&mut self) {
        // SAFETY: this visits the components of a `B` in order, and `at` counts them.
        let column = unsafe { self.writer.next_column::<T>(&mut self.at) };
        column.visit_lanes(&mut |start, _| {
            if let Some(known) = self.writer.starts.get_mut(self.at.lane) {
                *known = start;
            }
            self.at.lane += 1;
        });
    }
}

struct Put<'v, 'a, B> {
    writer: &'v BundleWriter<'a, B>,
    at: VisitPosition,
    row: usize,
}

impl<B: Bundle> ValueVisitor for Put<'_, '_, B> {
    #[inline(always)]
    fn visit<T: Component>(&mut self, value: T) {
        // SAFETY: this visits the components of a `B` in order, and `at` counts them.
        let column = unsafe { self.writer.next_column::<T>(&mut self.at) };
        let column = column.map_lanes(|start| {
            self.at.lane += 1;
            self.writer.starts.get(self.at.lane - 1).copied().unwrap_or(start)
        });
        // SAFETY: each address gave way to an equal one, the table is borrowed exclusively, and `put` requires
        // a row within the capacity.
        unsafe { column.put(self.row, value) };
    }
}
