//! Lending a query's columns to a device.

use std::ops::Range;

use super::matching::{Matches, Spans};
use super::{AccessMode, Query, QueryData, QueryFilter};
use crate::storage::{ComponentId, LaneId, RowFormat, Table, TableId, Tick};
use crate::world::{World, WorldCell};

/// What a query may do to whole tables, with its types erased, for a device to do in its place.
///
/// Its methods panic on a table that the query does not match, or a use that it has not declared.
pub struct DeviceAccess<'a> {
    cell: WorldCell<'a>,
    /// Those of a query that is borrowed exclusively, and has its rights to every row of its tables. `None` stands for a
    /// shared world, which may be read all over.
    matches: Option<&'a Matches>,
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// `None` if it names a sparse component or an ancestor, since it may then share a table with another query.
    pub(crate) fn device_access(&mut self) -> Option<DeviceAccess<'_>> {
        (!Spans::<D, F>::MATCHES_BY_ROW).then_some(DeviceAccess { cell: self.cell, matches: Some(&self.state.matches) })
    }
}

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// [`device_access`](Self::device_access), for as long as the query could have lived.
    pub(crate) fn into_device_access(self) -> Option<DeviceAccess<'w>> {
        (!Spans::<D, F>::MATCHES_BY_ROW).then_some(DeviceAccess { cell: self.cell, matches: Some(&self.state.matches) })
    }
}

impl World {
    /// Reads every column, and writes none.
    pub(crate) fn device_access(&self) -> DeviceAccess<'_> {
        DeviceAccess { cell: self.cell(), matches: None }
    }
}

impl<'a> DeviceAccess<'a> {
    /// The tables that match and have rows, in the order of visiting.
    pub fn tables(&self) -> impl Iterator<Item = (TableId, &'a Table)> + Clone + use<'a> {
        let tables = self.cell.tables();
        let ids = self.matches.map_or(tables.list(), Matches::tables);
        ids.iter().map(move |&id| (id, &tables[id])).filter(|(_, table)| !table.is_empty())
    }

    pub fn table(&self, id: TableId) -> &'a Table {
        assert!(self.matches.is_none_or(|matches| matches.contains(id)), "the query does not match the table");
        &self.cell.tables()[id]
    }

    /// `None` if the table lacks the lane, or it is not resident.
    pub fn format(&self, lane: LaneId) -> Option<&'a RowFormat> {
        self.table(lane.table).row_format(lane)
    }

    /// Shows `write` each run of rows that is newer on the CPU, which the device then counts as having. Returns their
    /// bytes. It never calls the device.
    pub fn upload(&self, lane: LaneId, mut write: impl FnMut(Range<usize>, &[u32])) -> usize {
        // SAFETY: the lane may be read, so only this could write it, and this is shared meanwhile.
        unsafe { self.table_for(lane.table, lane.component, AccessMode::Read).upload(lane, &mut write) }
    }

    /// [`upload`](Self::upload), for a table's ids. Each is two words, the low one first.
    pub fn upload_entities(&self, table: TableId, mut write: impl FnMut(Range<usize>, &[u32])) -> usize {
        self.table(table).upload_entities(&mut write)
    }

    /// Records that the device has written all the rows of a lane, which must have been uploaded.
    pub fn mark_written(&mut self, lane: LaneId) {
        let table = self.table_for(lane.table, lane.component, AccessMode::Write);
        // SAFETY: the lane may be written, so only this could refer to it, and this is borrowed exclusively.
        unsafe { table.mark_written(lane, self.cell.now().version) };
    }

    /// Counts some rows of a component as changed, if it is tracked.
    pub fn mark_changed(&mut self, table: TableId, component: ComponentId, rows: Range<usize>) {
        let table = self.table_for(table, component, AccessMode::Write);
        assert!(rows.end <= table.len());
        if let Some(index) = table.find(component).filter(|&index| table.column(index).kind.tracked) {
            // SAFETY: whoever may write a component may write its ticks, none of which is later than the cell's.
            unsafe { table.ticks(index).changed.set_shared(rows, self.cell.now().tick) };
        }
    }

    /// Fetches a lane, and forgets that the device has it.
    pub fn evict(&self, lane: LaneId) -> Result<(), String> {
        // SAFETY: the lane may be read, so only this could write it, and this is shared meanwhile.
        unsafe { self.table_for(lane.table, lane.component, AccessMode::Read).evict(lane) }
    }

    pub fn evict_entities(&self, table: TableId) {
        self.table(table).evict_entities();
    }

    /// The place of the query's system in the serial order.
    pub fn tick(&self) -> Tick {
        self.cell.now().tick
    }

    pub fn is_profiled(&self) -> bool {
        self.cell.is_profiled()
    }

    /// Counts rows as visited, for the profiler.
    pub fn count_rows(&self, count: usize) {
        self.cell.count_rows(count);
    }

    fn table_for(&self, table: TableId, component: ComponentId, needed: AccessMode) -> &'a Table {
        let declared = self.matches.map_or(Some(AccessMode::Read), |matches| matches.access.mode_of(component));
        assert!(declared >= Some(needed), "the query has not declared this use of the component");
        self.table(table)
    }
}
