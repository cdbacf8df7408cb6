//! Sparse components, which only some rows of a table have.
//!
//! They are no part of what tells tables apart. A table gets a [`SparseColumn`] when one of its rows first gets the
//! component, and keeps it, so adding or removing one moves no row. Whether an empty column is there depends on the
//! past, even on a past that a restore has undone, so nothing that a system can observe may tell it from a missing one.
//!
//! [`Table::has`], [`Table::find`] and [`Table::columns`] know only the columns that every row has. The methods here
//! know both kinds.

mod copy;
mod rows;

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::side::SideColumn;
use super::{ColumnIndex, NONE, Table};
use crate::storage::presence::Presence;
use crate::storage::{BlockBits, Column, ColumnType, ComponentId, Entity, FirstPanic, Now, Version};

/// One sparse component of one table: room for a value in each row, and a bit that says whether it holds one.
///
/// The bit of a spare row is set only from the removal of that row until its value is dropped, as with other columns.
pub struct SparseColumn {
    component: ComponentId,
    present: Presence,
    /// The *holder*: a table of this column alone, with the capacity of the outer one. It counts no row as in use, so it
    /// drops nothing. Its `moves` say when a value last came or went.
    holder: Table,
}

impl SparseColumn {
    /// The table that holds the lanes and ticks, and where they are in it.
    #[inline(always)]
    pub fn holder_mut(&mut self) -> (&mut Table, ColumnIndex) {
        let index = self.index(NONE.into());
        (&mut self.holder, index)
    }

    /// Records that a row has a value, and returns whether it had one already.
    ///
    /// # Safety
    /// - The row must be within the capacity, and a value must be written there before anything reads it or unwinds.
    /// - If the row is spare, it must come into use or be [dropped](Table::drop_spare) before the capacity changes.
    #[inline(always)]
    pub unsafe fn occupy(&mut self, row: usize, version: Version) -> bool {
        self.holder.moves.stamp_row(row, version);
        self.present.replace(row, true)
    }

    /// Records that a row has no value, and returns whether it had. The caller then owns that one.
    #[inline(always)]
    pub fn vacate(&mut self, row: usize, version: Version) -> bool {
        let had = self.present.replace(row, false);
        if had {
            self.holder.moves.stamp_row(row, version);
        }
        had
    }

    /// Whether a row that has been removed keeps its value until that is dropped.
    fn needs_drop(&self) -> bool {
        self.holder.any_drop
    }

    fn column(&self) -> &Column {
        &self.holder.columns[0]
    }

    /// Where it is, as the `position`th sparse column of its table.
    #[inline(always)]
    fn index(&self, position: usize) -> ColumnIndex {
        ColumnIndex { column: 0, first_lane: 0, ticks: 0, sparse: position as u16 }
    }

    /// Drops the value of a row, if it has one.
    fn drop_row(&mut self, row: usize, panics: &mut FirstPanic) {
        if self.present.replace(row, false)
            && let Some(drop) = self.column().kind.drop
        {
            // SAFETY: the bit was set, so the row holds a value, which is whole in one lane since it has a destructor.
            // With the bit clear, nothing uses it again.
            unsafe { drop(self.holder.lanes[0].item(row), 1, panics) };
        }
    }

    fn drop_rows(&mut self, mut rows: std::ops::Range<usize>, panics: &mut FirstPanic) {
        while self.needs_drop()
            && let Some(row) = self.present.first_among(rows.clone())
        {
            self.drop_row(row, panics);
            rows.start = row + 1;
        }
        self.present.clear(rows);
    }

    /// Panics where [`set_capacity`](Self::set_capacity) would.
    pub(super) fn check_capacity(&self, capacity: usize) {
        self.holder.lanes.iter().for_each(|lane| _ = lane.allocation(capacity));
    }

    /// Keeps the first `len` rows. No bit after them may be set.
    pub(super) fn set_capacity(&mut self, capacity: usize, len: usize) {
        let Self { present, holder, .. } = self;
        present.set_capacity(capacity);
        holder.side.iter_mut().for_each(|column| column.set_capacity(capacity));
        holder.lanes.iter_mut().for_each(|lane| lane.set_capacity(capacity, len));
        holder.moves.set_capacity(capacity);
        holder.capacity = capacity;
    }

    pub(super) fn watch(&mut self, component: ComponentId) -> bool {
        self.holder.columns[0].kind.watched |= self.component == component;
        self.component == component
    }

    pub(super) fn row_bytes(&self) -> usize {
        self.holder.row_bytes() - size_of::<Entity>()
    }

    pub(super) fn bytes(&self) -> usize {
        self.holder.bytes() - self.holder.capacity * size_of::<Entity>() + self.present.bytes()
    }

    pub(super) fn check_invariants(&mut self, len: usize, capacity: usize) {
        assert_eq!(self.holder.capacity, capacity);
        assert_eq!(self.present.first_among(len..capacity), None, "a spare row has a `{}`", self.column().kind.name);
        if let Some(SideColumn::Ticks(_, ticks)) = self.holder.side.first_mut() {
            ticks.lanes_mut().into_iter().for_each(|lane| lane.check_invariants(self.present.among(0..len)));
        }
    }
}

impl Table {
    /// The column of a sparse component, which perhaps no row has.
    #[inline(always)]
    pub fn find_sparse(&self, component: ComponentId) -> Option<ColumnIndex> {
        let (position, column) = self.sparse.iter().enumerate().find(|(_, column)| column.component == component)?;
        Some(column.index(position))
    }

    #[inline(always)]
    pub fn sparse_mut(&mut self, component: ComponentId) -> Option<&mut SparseColumn> {
        self.sparse.iter_mut().find(|column| column.component == component)
    }

    /// The column of a component, sparse or not. Its lanes and ticks are in the [holder](Self::holder).
    #[inline]
    pub fn find_any(&self, component: ComponentId) -> Option<ColumnIndex> {
        self.find(component).or_else(|| self.find_sparse(component))
    }

    /// The column of a component that this row has, sparse or not, and the table that holds its lanes and ticks.
    #[inline]
    pub fn find_at(&self, component: ComponentId, row: usize) -> Option<(&Self, ColumnIndex)> {
        if let Some(index) = self.find(component) {
            return Some((self, index));
        }
        let index = self.find_sparse(component).filter(|&index| self.presence(index, row) & 1 != 0)?;
        Some((self.holder(index), index))
    }

    #[inline]
    pub fn has_at(&self, component: ComponentId, row: usize) -> bool {
        self.find_at(component, row).is_some()
    }

    /// The table that holds a column's lanes and ticks, with the same rows. Unless the column is sparse, it is this one.
    #[inline(always)]
    pub fn holder(&self, index: ColumnIndex) -> &Self {
        if index.sparse == NONE {
            self
        } else {
            self.sparse.get(usize::from(index.sparse)).map_or(self, |it| &it.holder)
        }
    }

    #[inline(always)]
    pub fn holder_mut(&mut self, index: ColumnIndex) -> &mut Self {
        let position = usize::from(index.sparse);
        if position < self.sparse.len() { &mut self.sparse[position].holder } else { self }
    }

    /// A bit for each row from `row` to the next multiple of 64, which is set if it has a value in this sparse column.
    #[inline(always)]
    pub fn presence(&self, index: ColumnIndex, row: usize) -> u64 {
        self.bits(index).starting_at(row)
    }

    /// The same for a whole block.
    #[inline(always)]
    pub fn presence_in(&self, index: ColumnIndex, block: usize) -> &BlockBits {
        let column = self.sparse.get(usize::from(index.sparse));
        // If LLVM could see the zeroes, it would choose between them and the bits word by word, and lose the vectors.
        column.and_then(|column| column.present.block(block)).unwrap_or_else(|| std::hint::black_box(&[0; _]))
    }

    /// Those of `rows` that have a value in this sparse column.
    pub fn rows_with(&self, index: ColumnIndex, rows: std::ops::Range<usize>) -> impl Iterator<Item = usize> + Clone {
        self.bits(index).among(rows)
    }

    /// The entities that have a component, sparse or not.
    #[cfg(feature = "serde")]
    pub fn entities_with(&self, component: ComponentId) -> impl Iterator<Item = Entity> {
        let all = if self.has(component) { self.entities() } else { &[] };
        let some = self.find_sparse(component).into_iter().flat_map(|index| self.rows_with(index, 0..self.len()));
        all.iter().copied().chain(some.map(|row| self.entities[row]))
    }

    /// The sparse columns, empty ones too, by name.
    pub fn sparse_columns(&self) -> impl Iterator<Item = &Column> {
        self.sparse.iter().map(SparseColumn::column)
    }

    /// The columns that every row has, and then the sparse ones that any has.
    pub fn occupied_columns(&self) -> impl Iterator<Item = &Column> {
        self.columns.iter().chain(self.sparse.iter().filter(|column| column.present.any()).map(SparseColumn::column))
    }

    /// The columns that every row has, and then the sparse ones that this one has.
    pub fn columns_at(&self, row: usize) -> impl Iterator<Item = &Column> {
        let sparse = self.sparse.iter().filter(move |column| column.present.get(row));
        self.columns.iter().chain(sparse.map(SparseColumn::column))
    }

    pub fn components_at(&self, row: usize) -> impl Iterator<Item = ComponentId> {
        self.columns_at(row).map(|column| column.component)
    }

    /// The `position`th of all columns, with the sparse ones last. `None` if the row has no value in it.
    ///
    /// It is for a loop that cannot keep the table borrowed, which goes up to [`column_count`](Self::column_count).
    #[inline]
    pub fn component_at(&self, position: usize, row: usize) -> Option<ComponentId> {
        match position.checked_sub(self.columns.len()) {
            None => Some(self.columns[position].component),
            Some(position) => Some(&self.sparse[position]).filter(|it| it.present.get(row)).map(|it| it.component),
        }
    }

    #[inline]
    pub fn column_count(&self) -> usize {
        self.columns.len() + self.sparse.len()
    }

    /// The column of a sparse component, which is made if need be. That shifts the indices of the others.
    ///
    /// It does not unwind, so a row may be half moved.
    #[inline]
    pub fn sparse_or_insert(&mut self, component: ComponentId, kind: &ColumnType, version: Version) -> ColumnIndex {
        self.find_sparse(component).unwrap_or_else(|| self.add_sparse(component, kind, version))
    }

    #[cold]
    fn add_sparse(&mut self, component: ComponentId, kind: &ColumnType, version: Version) -> ColumnIndex {
        let make = || {
            assert!(kind.sparse && self.sparse.len() < usize::from(NONE));
            let holder = Self::new(vec![(component, *kind)]);
            let mut column = SparseColumn { component, present: Presence::default(), holder };
            column.set_capacity(self.capacity, 0);
            column
        };
        // Only a column that is larger than the address space gets here, which is as fatal as a failed allocation.
        let column = catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|_| std::process::abort());
        // A snapshot may hold the values of an earlier column, which has been freed since.
        column.holder.moves.stamp_rows(0..self.capacity, version);
        self.watched |= kind.watched;
        self.any_drop |= kind.drop.is_some();
        // Hooks and destructors run in column order, so it must not follow the past.
        let position = self.sparse.partition_point(|it| (it.column().kind.name, it.component) < (kind.name, component));
        self.sparse.insert(position, column);
        self.raise_epoch();
        self.sparse[position].index(position)
    }

    /// [`SparseColumn::occupy`], by index.
    ///
    /// # Safety
    /// - The row must be within the capacity, and a value must be written there before anything reads it or unwinds.
    /// - If the row is spare, it must come into use or be [dropped](Self::drop_spare) before the capacity changes.
    #[inline(always)]
    pub unsafe fn occupy(&mut self, index: ColumnIndex, row: usize, version: Version) -> bool {
        // SAFETY: the row is within the capacity, gets its value in time, and is counted or dropped in time.
        unsafe { self.sparse[usize::from(index.sparse)].occupy(row, version) }
    }

    /// Moves a sparse component into a row, and returns whether it replaced one, which is then left as by
    /// [`exchange`](Self::exchange). It counts as added if it did not, or if `is_new` says so.
    ///
    /// # Safety
    /// - `value` must point to a value of the column's type outside the table, aligned or not, and be writable.
    /// - `row` must be in use.
    pub unsafe fn exchange_sparse(
        &mut self,
        index: ColumnIndex,
        row: usize,
        value: *mut u8,
        now: Now,
        is_new: bool,
    ) -> bool {
        // SAFETY: a row that is in use is within the capacity, and is written below with no chance to unwind.
        let replaces = unsafe { self.occupy(index, row, now.version) };
        let holder = self.holder_mut(index);
        // SAFETY: the holder has this table's capacity, and `value` is of its column's type and outside it.
        unsafe { holder.exchange(index, row, value) };
        holder.set_ticks(index, row..row + 1, now.tick, is_new || !replaces);
        replaces
    }

    /// Drops the value that a row has in a sparse column, if it has one.
    pub fn drop_sparse(&mut self, index: ColumnIndex, row: usize, version: Version, panics: &mut FirstPanic) {
        let column = &mut self.sparse[usize::from(index.sparse)];
        column.holder.moves.stamp_row(row, version);
        column.drop_row(row, panics);
    }

    /// Drops what the first `count` spare rows hold in the sparse columns that `picks` is true of.
    #[inline(never)]
    pub fn drop_spare_sparse(&mut self, count: usize, picks: &dyn Fn(ComponentId) -> bool, panics: &mut FirstPanic) {
        let rows = self.len()..self.capacity.min(self.len().saturating_add(count));
        let columns = self.sparse.iter_mut().filter(|column| picks(column.component));
        columns.for_each(|column| column.drop_rows(rows.clone(), panics));
    }

    /// Frees the sparse columns that no row has a value in.
    pub(super) fn free_empty_sparse(&mut self) {
        if self.sparse.extract_if(.., |column| !column.present.any()).count() > 0 {
            self.raise_epoch();
        }
    }

    #[inline(always)]
    fn bits(&self, index: ColumnIndex) -> &Presence {
        self.sparse.get(usize::from(index.sparse)).map_or(Presence::NONE, |column| &column.present)
    }
}
