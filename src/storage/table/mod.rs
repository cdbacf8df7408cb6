//! A table holds the entities that have one set of components, a row for each.
//!
//! It has a list of their ids, a lane for each component or split field, and a list of [`side`] columns for what else
//! is known of each row. Every lane has room for `capacity` items, of which the first `len` are initialised. It may
//! also have [`sparse`] columns, which only some rows have a value in.
//!
//! The rows past `len` are *spare*. A new row is written there before it is counted, and the components of a removed
//! row are moved there and dropped last. So the user's destructors run, and panic, only while the table is whole.

mod bulk;
mod copy;
mod fetching;
mod fields;
mod moves;
#[cfg(feature = "kernels")]
mod resident;
mod rows;
mod side;
mod sparse;

pub use bulk::ReorderScratch;
pub use copy::Transfer;
pub use moves::{MAX_RUN, Route};

use side::SideColumn;
use sparse::SparseColumn;

use super::epoch::Epoch;
use super::{
    BlockVersions, Column, ColumnType, ComponentId, Entity, FirstPanic, Lane, Realm, TableId, cold_sort_by_key,
};

/// Where a component is within one table.
///
/// It takes eight bytes, so that indexing a list of these takes no multiplication.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(4))]
pub struct ColumnIndex {
    column: u16,
    first_lane: u16,
    /// The position of its ticks among the side columns, or [`NONE`] if it is not tracked.
    ticks: u16,
    /// Its position among the sparse columns, or [`NONE`]. If it is one, the rest is about its [holder](Table::holder).
    sparse: u16,
}

const NONE: u16 = u16::MAX;

impl ColumnIndex {
    /// Stands for a column that the table lacks, which no row has a value in.
    pub const ABSENT: Self = Self { column: NONE, first_lane: 0, ticks: NONE, sparse: NONE };
}

pub struct Table {
    entities: Vec<Entity>,
    capacity: usize,
    lanes: Box<[Lane]>,
    columns: Box<[Column]>,
    by_component: Box<[ColumnIndex]>,
    /// When rows last arrived or were replaced by others, which changes every lane at once.
    moves: BlockVersions,
    side: Vec<SideColumn>,
    sparse: Vec<SparseColumn>,
    #[cfg(feature = "kernels")]
    residency: Option<Box<resident::Residency>>,
    any_drop: bool,
    watched: bool,
    /// Whether queries visit it. That is so whenever it has rows.
    pub(super) is_listed: bool,
    /// Rows that have left.
    pub removes: u64,
    /// Those of them whose place was filled by the last row.
    pub swap_removes: u64,
    /// Its world's epoch, and its id there. `None` for a snapshot's tables, which no query reads.
    pub(super) epoch: Option<(Epoch, TableId)>,
}

impl Table {
    pub(super) fn new(mut components: Vec<(ComponentId, ColumnType)>) -> Self {
        // Hooks and destructors run in column order, so it must not follow the ids.
        cold_sort_by_key(&mut components, |&(id, kind)| (kind.name, id));
        let narrow = |index: usize| {
            let index = u16::try_from(index).ok().filter(|&index| index != NONE);
            index.expect("an entity has at most 65,535 components and as many split fields")
        };

        let ids = components.iter().map(|(id, _)| id.0 as usize + 1).max().unwrap_or(0);
        let mut by_component = vec![ColumnIndex::ABSENT; ids];
        let (mut lanes, mut columns, mut side) = (Vec::new(), Vec::new(), Vec::new());
        for (component, kind) in components {
            let first = lanes.len();
            lanes.extend((0..kind.fields.len()).map(|field| Lane::new(component, &kind, field, first + field)));
            let ticks = if kind.tracked { narrow(side.len()) } else { NONE };
            side.extend(kind.tracked.then(|| SideColumn::Ticks(component, Box::default())));
            by_component[component.0 as usize] =
                ColumnIndex { column: narrow(columns.len()), first_lane: narrow(first), ticks, sparse: NONE };
            columns.push(Column { component, kind, lanes: first..lanes.len(), borrow: Default::default() });
        }
        Self {
            entities: Vec::new(),
            capacity: 0,
            any_drop: columns.iter().any(|column| column.kind.drop.is_some()),
            watched: columns.iter().any(|column| column.kind.watched),
            lanes: lanes.into(),
            columns: columns.into(),
            by_component: by_component.into(),
            moves: BlockVersions::default(),
            side,
            sparse: Vec::new(),
            #[cfg(feature = "kernels")]
            residency: None,
            is_listed: false,
            removes: 0,
            swap_removes: 0,
            epoch: None,
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    #[inline]
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }

    #[inline]
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    pub fn components(&self) -> impl Iterator<Item = ComponentId> {
        self.columns.iter().map(|column| column.component)
    }

    /// The version at which rows last arrived in the block of `row`, or changed places there.
    #[inline]
    pub fn moved_at(&self, row: usize) -> super::Version {
        self.moves.of_row(row)
    }

    /// The version at which each lane of a column was last written in place, in the block of `row`.
    #[inline]
    pub fn written_at(&self, index: ColumnIndex, row: usize) -> impl Iterator<Item = super::Version> {
        self.column(index).lanes.clone().map(move |lane| {
            #[cfg(feature = "kernels")]
            if let Some(version) = self.written_on_device_at(lane, row) {
                return version;
            }
            self.lanes[lane].versions.of_row(row)
        })
    }

    #[inline]
    pub fn realm(&self) -> Realm {
        if self.has(ComponentId::COSMETIC) { Realm::Cosmetic } else { Realm::Simulation }
    }

    /// Whether any of its components is [watched](ColumnType::watched) or resident.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.watched
    }

    pub(super) fn watch(&mut self, component: ComponentId) {
        self.watched |= self.has(component) || self.sparse.iter_mut().any(|column| column.watch(component));
    }

    #[inline]
    pub fn find(&self, component: ComponentId) -> Option<ColumnIndex> {
        let index = *self.by_component.get(component.0 as usize)?;
        (index.column != ColumnIndex::ABSENT.column).then_some(index)
    }

    #[inline]
    pub fn has(&self, component: ComponentId) -> bool {
        self.find(component).is_some()
    }

    #[inline]
    pub fn column(&self, index: ColumnIndex) -> &Column {
        &self.columns[usize::from(index.column)]
    }

    /// The `count` lanes of a column. Typed callers know the count at compile time.
    ///
    /// # Safety
    /// `index` must come from this table, and its column have `count` lanes.
    #[inline(always)]
    pub unsafe fn lanes_unchecked(&self, index: ColumnIndex, count: usize) -> &[Lane] {
        debug_assert_eq!(count, self.column(index).lanes.len());
        let first = usize::from(index.first_lane);
        // SAFETY: the column's `count` lanes start at `first`.
        unsafe { self.lanes.get_unchecked(first..first + count) }
    }

    /// The memory held for rows, used or not.
    pub fn bytes(&self) -> usize {
        let row = size_of::<Entity>() + self.lanes.iter().map(Lane::item_size).sum::<usize>();
        let others = self.side.iter().map(SideColumn::bytes).chain(self.sparse.iter().map(SparseColumn::bytes));
        row * self.capacity + others.sum::<usize>()
    }

    /// About how much memory each row takes.
    pub fn row_bytes(&self) -> usize {
        size_of::<Entity>()
            + self.lanes.iter().map(Lane::item_size).sum::<usize>()
            + self.side.iter().map(SideColumn::row_bytes).sum::<usize>()
            + self.sparse.iter().map(SparseColumn::row_bytes).sum::<usize>()
    }

    /// Makes sure that there are `additional` spare rows. Whatever was in them may be lost.
    #[inline]
    pub fn reserve(&mut self, additional: usize) {
        if additional > self.capacity - self.len() {
            self.grow(additional);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        self.free_empty_sparse();
        if self.capacity > self.len() {
            self.set_capacity(self.len());
        }
    }

    pub fn check_invariants(&mut self) {
        let len = self.len();
        assert!(self.is_listed || self.is_empty(), "a table has rows, but is not listed");
        assert!(len <= self.capacity && self.capacity <= self.entities.capacity());
        for (position, column) in self.columns.iter().enumerate() {
            assert_eq!(self.find(column.component).map(|index| usize::from(index.column)), Some(position));
            for (lane, field) in self.lanes[column.lanes.clone()].iter().zip(column.kind.fields) {
                let occupied = self.capacity * lane.item_size() > 0;
                let align = field.layout.align().max(if occupied { 64 } else { 1 });
                assert_eq!(lane.data().addr().get() % align, 0, "a lane of {} is misaligned", column.kind.name);
            }
        }
        self.side.iter_mut().for_each(|column| column.check_invariants(len));
        self.sparse.iter_mut().for_each(|column| column.check_invariants(len, self.capacity));
        #[cfg(feature = "kernels")]
        self.check_residency();
    }

    #[cold]
    fn grow(&mut self, additional: usize) {
        const MAX_ROWS: usize = 1 << 31;
        let needed = self.len().saturating_add(additional);
        assert!(needed <= MAX_ROWS, "a table holds at most 2^31 entities");
        self.set_capacity(needed.max(self.capacity.saturating_mul(2)).clamp(4, MAX_ROWS));
    }

    /// Must go with every change to a lane's address, since queries hold those.
    fn raise_epoch(&self) {
        if let Some((epoch, id)) = &self.epoch {
            epoch.raise(Some(*id));
        }
    }

    /// Must follow every removal of rows, so that empty tables are taken off the list in time.
    #[inline]
    fn count_if_emptied(&self) {
        if let (true, Some((epoch, _))) = (self.is_empty(), &self.epoch) {
            epoch.count_emptied();
        }
    }

    fn set_capacity(&mut self, capacity: usize) {
        let len = self.len();
        // What may be too large and panic comes first. A restore counts on every lane having the table's capacity.
        self.lanes.iter().for_each(|lane| _ = lane.allocation(capacity));
        self.sparse.iter().for_each(|column| column.check_capacity(capacity));
        self.entities.reserve_exact(capacity - len);
        self.side.iter_mut().for_each(|column| column.set_capacity(capacity));
        self.raise_epoch();
        self.lanes.iter_mut().for_each(|lane| lane.set_capacity(capacity, len));
        self.sparse.iter_mut().for_each(|column| column.set_capacity(capacity, len));
        self.entities.shrink_to(capacity);
        self.moves.set_capacity(capacity);
        self.capacity = capacity;
    }

    /// Drops the first `count` spare rows of the columns that `picks` is true of.
    ///
    /// # Safety
    /// Those rows of those columns must hold values unless they are sparse, which nothing else may use or drop afterwards.
    #[inline]
    pub unsafe fn drop_spare(&mut self, count: usize, picks: impl Fn(ComponentId) -> bool, panics: &mut FirstPanic) {
        if !self.any_drop {
            return;
        }
        for column in self.columns.iter().filter(|column| picks(column.component)) {
            if let Some(drop) = column.kind.drop {
                let first = self.lanes[column.lanes.start].item(self.len());
                // SAFETY: a type with a destructor is whole in one lane, so these are `count` aligned values of it,
                // which the caller gives up.
                unsafe { drop(first, count, panics) };
            }
        }
        if !self.sparse.is_empty() {
            self.drop_spare_sparse(count, &picks, panics);
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        let len = self.len();
        self.entities.clear();
        // SAFETY: what were the rows are now the first spare ones, and the table is not used again.
        unsafe { self.drop_spare(len, |_| true, &mut panics) };
        // A table that is being built, or that stages values, has sparse ones in spare rows.
        self.drop_spare_sparse(usize::MAX, &|_| true, &mut panics);
        panics.resume_unless_unwinding();
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};

    use super::*;
    use crate::storage::FieldInfo;

    /// On a 32-bit target, ordinary components are large enough for this.
    #[test]
    fn a_lane_that_is_too_large_keeps_the_others_from_growing() {
        const FIELDS: &[FieldInfo] = &[FieldInfo::new::<u8>(0), FieldInfo::new::<[u8; usize::MAX >> 8]>(1)];
        let kind =
            ColumnType { name: "Vast", fields: FIELDS, drop: None, tracked: false, sparse: false, watched: false };
        let [mut table, mut fresh] = [(); 2].map(|()| Table::new(vec![(ComponentId(0), kind)]));
        assert!(catch_unwind(AssertUnwindSafe(|| table.reserve(1000))).is_err());
        assert!(table.lanes[0].try_swap_memory(&mut fresh.lanes[0]));
    }
}
