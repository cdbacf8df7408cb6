//! Bringing blocks back from the device.

use std::ops::Range;
use std::sync::atomic::Ordering::{Relaxed, Release};

use super::{SharedLane, Table, blocks_of};
use crate::storage::device::DeviceLink;
use crate::storage::{
    BLOCK_ROWS, ComponentId, Entities, Entity, Fetch, LaneId, LaneRows, Location, Newest, TableId, Version,
};

/// A round trip takes about as long as copying this much, so to fetch further ahead could not halve the time.
const MAX_AHEAD_BYTES: usize = 1 << 20;

impl<'t> Fetch<'t> {
    /// Asks for the blocks of a component that have any of `rows`, if the table has it.
    pub fn add(&mut self, table: &'t Table, component: ComponentId, rows: Range<usize>) {
        if table.residency.is_some() {
            table
                .shared_lanes(table.lanes_of(component))
                .for_each(|lane| self.add_blocks(lane, blocks_of(rows.clone())));
        }
    }

    /// Asks for all the rows of the columns that `picks` is true of.
    pub fn add_columns(&mut self, table: &'t Table, picks: impl Fn(ComponentId) -> bool) {
        table.components().filter(|&id| picks(id)).for_each(|id| self.add(table, id, 0..table.len()));
    }

    fn add_blocks(&mut self, lane: SharedLane<'t>, blocks: impl Iterator<Item = usize>) {
        if !lane.has_blocks_on_device() {
            return;
        }
        for block in blocks.filter(|&block| lane.newest(block) == Newest::Device) {
            let (wanted, rows) = (self.wanted(lane.link), lane.written_rows_of(block));
            match wanted.last_mut() {
                // Another thread has fetched it while this one waited.
                _ if lane.newest(block) != Newest::Device => {}
                Some(run) if run.lane == lane.id && run.rows.end == rows.start => run.rows.end = rows.end,
                _ => wanted.push(LaneRows { lane: lane.id, rows }),
            }
        }
    }
}

impl Table {
    /// Whether any of these components is newest on the device in the block of `row`.
    pub fn is_on_device(&self, mut components: impl Iterator<Item = ComponentId>, row: usize) -> bool {
        let is_on_device = |lane: SharedLane<'_>| lane.newest(row / BLOCK_ROWS) == Newest::Device;
        components.any(|component| self.shared_lanes(self.lanes_of(component)).any(is_on_device))
    }

    /// Fetches some components of one row, and returns how many bytes that took.
    ///
    /// # Panics
    /// If the device cannot serve it.
    pub fn fetch_components(&self, components: impl Iterator<Item = ComponentId> + Clone, row: usize) -> u64 {
        let lanes = components.flat_map(|component| self.shared_lanes(self.lanes_of(component)));
        self.fetch_scattered(lanes, std::iter::once(row))
    }

    #[cold]
    #[inline(never)]
    pub(in crate::storage::table) fn fetch_lanes_at(&self, lanes: Range<usize>, row: usize) {
        self.fetch_scattered(self.shared_lanes(lanes), std::iter::once(row));
    }

    #[cold]
    #[inline(never)]
    pub(in crate::storage::table) fn fetch_lanes(&self, lanes: Range<usize>, rows: Range<usize>) {
        let mut fetch = Fetch::default();
        self.shared_lanes(lanes).for_each(|lane| fetch.add_blocks(lane, blocks_of(rows.clone())));
        fetch.finish(&|_| self);
    }

    #[cold]
    #[inline(never)]
    pub(in crate::storage::table) fn reclaim_row(&mut self, row: usize) {
        self.reclaim_with_last(std::iter::once(row));
    }

    #[cold]
    #[inline(never)]
    pub(in crate::storage::table) fn reclaim_entities(&mut self, ids: &Entities, id: TableId, entities: &[Entity]) {
        let row_of = |&entity: &Entity| ids.locate(entity).filter(|at| at.table == id).map(Location::row);
        self.reclaim_with_last(entities.iter().map_while(row_of));
    }

    /// Fetches every lane of `rows` and of as many at the table's end, and counts the device's copy of them as stale.
    fn reclaim_with_last(&mut self, rows: impl Iterator<Item = usize> + Clone) {
        let last = self.len().saturating_sub(rows.clone().count())..self.len();
        let rows = rows.chain(last);
        self.fetch_scattered(self.shared_lanes(0..self.lanes.len()), rows.clone());
        rows.for_each(|row| self.mark_stale_on_device(row..row + 1));
    }

    /// The rows must have been fetched.
    pub(in crate::storage::table) fn mark_stale_on_device(&mut self, rows: Range<usize>) {
        for lane in self.shared_lanes(0..self.lanes.len()) {
            blocks_of(rows.clone()).for_each(|block| lane.memory.versions.set_newest(block, Newest::Cpu));
        }
    }

    /// Fetches single rows. A caller that keeps missing is likely to be on its way through the table, so from the
    /// eighth miss on this takes ever more of the following blocks too.
    fn fetch_scattered<'t>(
        &'t self,
        lanes: impl Iterator<Item = SharedLane<'t>> + Clone,
        rows: impl Iterator<Item = usize> + Clone,
    ) -> u64 {
        let blocks = rows.map(|row| row / BLOCK_ROWS);
        let lanes = lanes.filter(|lane| lane.has_blocks_on_device());
        let is_missing = |&block: &usize| lanes.clone().any(|lane| lane.newest(block) == Newest::Device);
        let (Some(residency), Some(first)) = (&self.residency, blocks.clone().find(is_missing)) else { return 0 };

        let block_bytes = lanes.clone().map(|lane| lane.memory.item_size() * BLOCK_ROWS).sum::<usize>();
        let misses = residency.misses.fetch_add(1, Relaxed);
        let reach = (misses / 4).saturating_pow(2).min(MAX_AHEAD_BYTES / block_bytes.max(1));
        let mut fetch = Fetch::default();
        for lane in lanes {
            let onward = (first..self.len().div_ceil(BLOCK_ROWS)).chain((0..first).rev());
            let ahead = onward.filter(|&block| lane.newest(block) == Newest::Device).take(reach);
            fetch.add_blocks(lane, blocks.clone().chain(ahead));
        }
        fetch.finish(&|_| self)
    }

    /// Whether any of these rows is still newest on the device.
    pub(in crate::storage) fn lacks(&self, LaneRows { lane, rows }: &LaneRows) -> bool {
        self.shared_lane(*lane).is_some_and(|lane| blocks_of(rows.clone()).any(|it| lane.newest(it) == Newest::Device))
    }

    pub(in crate::storage) fn last_device_write(&self, lane: LaneId) -> u64 {
        self.shared_lane(lane).map_or(0, |lane| lane.state.last_write.load(Relaxed))
    }

    /// Stores each block that is newest on the device and that `rows` cover.
    ///
    /// # Safety
    /// The caller must hold the lock for fetching of `link`.
    pub(in crate::storage) unsafe fn store_delivered(
        &self,
        link: &DeviceLink,
        lane: LaneId,
        rows: Range<usize>,
        words: &[u32],
    ) -> Result<(), String> {
        let lane = self.shared_lane(lane).filter(|lane| std::ptr::eq(lane.link, link));
        let lane = lane.filter(|lane| rows.len().checked_mul(lane.state.format.words()) == Some(words.len()));
        let lane = lane.ok_or("the device delivered other rows than it was asked for")?;
        let format = &lane.state.format;
        for block in blocks_of(rows.start..rows.end.min(self.len())) {
            if lane.newest(block) != Newest::Device {
                continue;
            }
            let Range { start, end } = lane.written_rows_of(block);
            if rows.start <= start && end <= rows.end {
                let words = &words[(start - rows.start) * format.words()..(end - rows.start) * format.words()];
                // SAFETY: the rows that the device has written are in use. Nothing refers to a block that is newest
                // there, and the lock keeps other fetches out.
                unsafe { format.unpack(words, lane.memory.item(start)) }
                    .map_err(|expected| format!("the device delivered a value that is not {expected}"))?;
                lane.memory.versions.mark_fetched(block, Version(lane.state.written_at.load(Relaxed)));
                lane.state.blocks_on_device.fetch_sub(1, Release);
            }
        }
        Ok(())
    }
}
