//! The entities that have one set of components.
//!
//! Every lane has room for `capacity` items, of which the first `len` are initialised. The *spare*
//! rows after them are a workbench: a new row is written there before it is counted, and a row on
//! its way out is parked there and dropped last. So the user's destructors only ever run, and
//! panic, while the table is whole.

mod bulk;
mod copy;
mod moves;
mod rows;

pub use bulk::ReorderScratch;
pub use copy::Transfer;
pub use moves::{MAX_RUN, Route};

use super::{BlockVersions, Column, ColumnType, ComponentId, Entity, FirstPanic, Lane, RowBits, prefetch_bytes};

/// Where a component is within one table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ColumnIndex {
    column: u16,
    first_lane: u16,
}

impl ColumnIndex {
    const ABSENT: Self = Self { column: u16::MAX, first_lane: 0 };
}

pub struct Table {
    entities: Vec<Entity>,
    capacity: usize,
    lanes: Box<[Lane]>,
    columns: Box<[Column]>,
    by_component: Box<[ColumnIndex]>,
    /// When rows last arrived or were replaced by others, which changes every lane at once.
    moves: BlockVersions,
    /// What culling last said of each row. As a component it would move rows, and so reach the simulation.
    pub in_view: RowBits,
    any_tracked: bool,
    any_drop: bool,
    any_hooked: bool,
    /// Rows that have left.
    pub removes: u64,
    /// Those of them whose place was filled by the last row.
    pub swap_removes: u64,
}

impl Table {
    pub(super) fn new(mut components: Vec<(ComponentId, ColumnType)>) -> Self {
        // Hooks and destructors run in column order, so it must not follow the ids.
        components.sort_by_key(|&(id, kind)| (kind.name, id));
        let narrow = |index: usize| {
            let index = u16::try_from(index).ok().filter(|&index| index != u16::MAX);
            index.expect("an entity has at most 65,535 components and as many split fields")
        };

        let ids = components.iter().map(|(id, _)| id.0 as usize + 1).max().unwrap_or(0);
        let mut by_component = vec![ColumnIndex::ABSENT; ids];
        let (mut lanes, mut columns) = (Vec::new(), Vec::new());
        for (component, kind) in components {
            let first = lanes.len();
            lanes.extend((0..kind.fields.len()).map(|field| Lane::new(component, &kind, field, first + field)));
            by_component[component.0 as usize] =
                ColumnIndex { column: narrow(columns.len()), first_lane: narrow(first) };
            columns.push(Column {
                component,
                kind,
                lanes: first..lanes.len(),
                ticks: kind.tracked.then(Box::default),
                borrow: Default::default(),
            });
        }
        Self {
            entities: Vec::new(),
            capacity: 0,
            any_tracked: columns.iter().any(|column| column.kind.tracked),
            any_drop: columns.iter().any(|column| column.kind.drop.is_some()),
            any_hooked: columns.iter().any(|column| column.kind.hooked),
            lanes: lanes.into(),
            columns: columns.into(),
            by_component: by_component.into(),
            moves: BlockVersions::default(),
            in_view: RowBits::default(),
            removes: 0,
            swap_removes: 0,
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
    #[cfg(any(test, feature = "render"))]
    #[inline]
    pub fn moved_at(&self, row: usize) -> super::Version {
        self.moves.of_row(row)
    }

    /// The version at which each lane of a column was last written in place, in the block of `row`.
    #[cfg(any(test, feature = "render"))]
    #[inline]
    pub fn written_at(&self, index: ColumnIndex, row: usize) -> impl Iterator<Item = super::Version> {
        self.lanes[self.column(index).lanes.clone()].iter().map(move |lane| lane.versions.of_row(row))
    }

    /// What culling last said of each row.
    #[inline]
    pub fn in_view(&self) -> &RowBits {
        &self.in_view
    }

    /// Takes a bit for each row, 64 to a word.
    #[cfg(feature = "render")]
    pub fn set_in_view(&mut self, words: &[u64]) {
        let len = self.len();
        self.in_view.words_mut(len).copy_from_slice(words);
        self.in_view.truncate(len);
    }

    #[inline]
    pub fn any_hooked(&self) -> bool {
        self.any_hooked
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
    /// It must be a column of this table, with so many lanes.
    #[inline(always)]
    pub unsafe fn lanes_unchecked(&self, index: ColumnIndex, count: usize) -> &[Lane] {
        debug_assert_eq!(count, self.column(index).lanes.len());
        let first = usize::from(index.first_lane);
        // SAFETY: the caller's promise.
        unsafe { self.lanes.get_unchecked(first..first + count) }
    }

    /// Asks for what it takes to find a column's rows.
    #[inline]
    pub fn prefetch_layout(&self) {
        prefetch_bytes(self.by_component.as_ptr().cast(), 1);
        prefetch_bytes(self.lanes.as_ptr().cast(), size_of_val(&*self.lanes).min(512));
    }

    /// The memory held for rows, used or not.
    pub fn bytes(&self) -> usize {
        let row = size_of::<Entity>() + self.lanes.iter().map(Lane::item_size).sum::<usize>();
        let ticks = self.columns.iter().flat_map(|column| &column.ticks);
        row * self.capacity + ticks.map(|ticks| ticks.added.bytes() + ticks.changed.bytes()).sum::<usize>()
    }

    /// Makes sure that there are `additional` spare rows. Whatever was in them may be lost.
    #[inline]
    pub fn reserve(&mut self, additional: usize) {
        if additional > self.capacity - self.len() {
            self.grow(additional);
        }
    }

    pub fn shrink_to_fit(&mut self) {
        if self.capacity > self.len() {
            self.set_capacity(self.len());
        }
    }

    pub fn check_invariants(&mut self) {
        let len = self.len();
        assert!(len <= self.capacity && self.capacity <= self.entities.capacity());
        for (position, column) in self.columns.iter().enumerate() {
            assert_eq!(self.find(column.component).map(|index| usize::from(index.column)), Some(position));
            for (lane, field) in self.lanes[column.lanes.clone()].iter().zip(column.kind.fields) {
                let occupied = self.capacity * lane.item_size() > 0;
                let align = field.layout.align().max(if occupied { 64 } else { 1 });
                assert_eq!(lane.data().addr().get() % align, 0, "a lane of {} is misaligned", column.kind.name);
            }
        }
        self.tick_lanes().for_each(|ticks| ticks.check_invariants(len));
        assert_eq!(self.in_view.starting_at(len), 0, "a row past the last is in view");
    }

    #[cold]
    fn grow(&mut self, additional: usize) {
        const MAX_ROWS: usize = 1 << 31;
        let needed = self.len().saturating_add(additional);
        assert!(needed <= MAX_ROWS, "a table holds at most 2^31 entities");
        self.set_capacity(needed.max(self.capacity.saturating_mul(2)).clamp(4, MAX_ROWS));
    }

    fn set_capacity(&mut self, capacity: usize) {
        let len = self.len();
        // What may be too large and panic comes first. A restore counts on every lane having the table's capacity.
        self.lanes.iter().for_each(|lane| _ = lane.allocation(capacity));
        self.entities.reserve_exact(capacity - len);
        self.tick_lanes().for_each(|ticks| ticks.set_capacity(capacity));
        self.lanes.iter_mut().for_each(|lane| lane.set_capacity(capacity, len));
        self.entities.shrink_to(capacity);
        self.moves.set_capacity(capacity);
        self.capacity = capacity;
    }

    #[inline]
    fn tick_lanes(&mut self) -> impl Iterator<Item = &mut super::TickLane> {
        self.columns.iter_mut().flat_map(|column| &mut column.ticks).flat_map(|ticks| ticks.lanes_mut())
    }

    /// Drops the first `count` spare rows of the columns that `parked` picks.
    ///
    /// # Safety
    /// They must hold values that nothing else owns.
    #[inline]
    pub unsafe fn drop_spare(&mut self, count: usize, parked: impl Fn(ComponentId) -> bool, panics: &mut FirstPanic) {
        if !self.any_drop {
            return;
        }
        for column in self.columns.iter().filter(|column| parked(column.component)) {
            if let Some(drop) = column.kind.drop {
                let first = self.lanes[column.lanes.start].item(self.len());
                // SAFETY: the caller's promise, and a type with a destructor is whole in one lane.
                unsafe { drop(first, count, panics) };
            }
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        let mut panics = FirstPanic::default();
        let len = self.len();
        self.entities.clear();
        // SAFETY: what were the rows are now the first spare ones.
        unsafe { self.drop_spare(len, |_| true, &mut panics) };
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
        let kind = ColumnType { name: "Vast", fields: FIELDS, drop: None, tracked: false, hooked: false };
        let [mut table, mut fresh] = [(); 2].map(|()| Table::new(vec![(ComponentId(0), kind)]));
        assert!(catch_unwind(AssertUnwindSafe(|| table.reserve(1000))).is_err());
        assert!(table.lanes[0].try_swap_memory(&mut fresh.lanes[0]));
    }
}
