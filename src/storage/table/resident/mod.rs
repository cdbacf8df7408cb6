//! Lanes that a device holds too.
//!
//! Each block of such a lane is [`Newest`] on the CPU, on the device or on both. That is kept in the block's version
//! stamp, so the stamp of any write on the CPU also says that the device's copy is stale, at no further cost.
//!
//! While a block is newest on the device, the CPU's memory holds stale but valid values, and *nothing refers to it*:
//! every route to a row fetches its block first. So a fetch may write it through `&Table`, under the link's lock.
//!
//! A row that is added to such a block is past those that the device has, so spawning needs to know nothing of this.

mod fetch;
mod upload;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Acquire, Ordering::Relaxed};

use super::Table;
use crate::storage::device::DeviceLink;
use crate::storage::{BLOCK_ROWS, ComponentId, Lane, LaneId, Newest, RowFormat, TableId, Version};

/// What a table with a resident lane keeps besides.
pub(super) struct Residency {
    id: TableId,
    link: Arc<DeviceLink>,
    /// One for each lane of the table.
    lanes: Box<[Option<ResidentLane>]>,
    /// How many single rows have had to be fetched since the device last wrote here.
    misses: AtomicUsize,
}

struct ResidentLane {
    format: Arc<RowFormat>,
    /// The device has none of the rows from this one on, whatever their block's stamp says.
    uploaded_rows: AtomicUsize,
    /// Nor has it written any from this one on.
    written_rows: AtomicUsize,
    /// The version of the device's last write, which stands for the stamp of each block that is newest there.
    written_at: AtomicU64,
    /// The link's count of writes after that one.
    last_write: AtomicU64,
    blocks_on_device: AtomicUsize,
}

/// A resident lane, with all that goes with it.
#[derive(Clone, Copy)]
struct SharedLane<'t> {
    id: LaneId,
    memory: &'t Lane,
    state: &'t ResidentLane,
    link: &'t DeviceLink,
}

impl SharedLane<'_> {
    fn has_blocks_on_device(self) -> bool {
        self.state.blocks_on_device.load(Acquire) > 0
    }

    fn newest(self, block: usize) -> Newest {
        self.memory.versions.newest(block)
    }

    /// The rows that fetching a block brings.
    fn written_rows_of(self, block: usize) -> Range<usize> {
        block * BLOCK_ROWS..self.state.written_rows.load(Relaxed).min((block + 1) * BLOCK_ROWS)
    }
}

/// The blocks that have any of `rows`.
fn blocks_of(rows: Range<usize>) -> Range<usize> {
    if rows.is_empty() { 0..0 } else { rows.start / BLOCK_ROWS..rows.end.div_ceil(BLOCK_ROWS) }
}

impl Table {
    /// Makes resident the lanes of a component that have a format, if the table has it.
    pub(in crate::storage) fn make_resident(
        &mut self,
        id: TableId,
        component: ComponentId,
        formats: &[Option<Arc<RowFormat>>],
        link: &Arc<DeviceLink>,
    ) {
        let Some(index) = self.find(component) else { return };
        // A despawn has to fetch first, which it does on the path for tables that are watched.
        self.watched = true;
        let residency = self.residency.get_or_insert_with(|| {
            let lanes = self.lanes.iter().map(|_| None).collect();
            Box::new(Residency { id, link: link.clone(), lanes, misses: AtomicUsize::new(0) })
        });
        for (lane, format) in residency.lanes[usize::from(index.first_lane)..].iter_mut().zip(formats) {
            if let (None, Some(format)) = (&lane, format.clone()) {
                let (uploaded_rows, written_rows, written_at, last_write, blocks_on_device) = Default::default();
                *lane = Some(ResidentLane {
                    format,
                    uploaded_rows,
                    written_rows,
                    written_at,
                    last_write,
                    blocks_on_device,
                });
            }
        }
    }

    /// `None` unless the table has such a lane, and it is resident.
    pub fn row_format(&self, lane: LaneId) -> Option<&RowFormat> {
        self.shared_lane(lane).map(|lane| &*lane.state.format)
    }

    /// The version at which the device wrote a block of the `position`th lane, if that is newest there.
    pub(super) fn written_on_device_at(&self, position: usize, row: usize) -> Option<Version> {
        let lane = self.shared_lane_at(position)?;
        (lane.newest(row / BLOCK_ROWS) == Newest::Device).then(|| Version(lane.state.written_at.load(Relaxed)))
    }

    /// Gives up the device's copy of the rows from `len` on, which have left.
    pub(super) fn forget_on_device(&mut self, len: usize) {
        for lane in self.shared_lanes(0..self.lanes.len()) {
            let uploaded_rows = lane.state.uploaded_rows.fetch_min(len, Relaxed).min(self.capacity);
            lane.state.written_rows.fetch_min(len, Relaxed);
            for block in len.div_ceil(BLOCK_ROWS)..uploaded_rows.div_ceil(BLOCK_ROWS) {
                let was_on_device = lane.newest(block) == Newest::Device;
                lane.state.blocks_on_device.fetch_sub(was_on_device.into(), Relaxed);
                lane.memory.versions.set_newest(block, Newest::Cpu);
            }
        }
    }

    /// Gives up what the device has written, and stamps it with `version`, so that a restore overwrites it.
    pub(super) fn discard_device_writes(&mut self, version: Version) {
        if !self.is_resident() {
            return;
        }
        for lane in self.shared_lanes(0..self.lanes.len()).filter(|lane| lane.has_blocks_on_device()) {
            for block in blocks_of(0..self.len()).filter(|&block| lane.newest(block) == Newest::Device) {
                lane.memory.versions.stamp_rows(lane.written_rows_of(block), version);
            }
            lane.state.blocks_on_device.store(0, Relaxed);
        }
    }

    pub(super) fn check_fetched(&self, lanes: Range<usize>, row: usize) {
        for lane in self.shared_lanes(lanes).filter(|lane| row < lane.state.written_rows.load(Relaxed).min(self.len()))
        {
            let name = self.name_of(lane.id.component);
            assert!(lane.newest(row / BLOCK_ROWS) != Newest::Device, "`{name}` is used without having been fetched");
        }
    }

    pub(super) fn check_reclaimed(&self, row: usize) {
        let is_reclaimed = self.shared_lanes(0..self.lanes.len()).all(|it| it.newest(row / BLOCK_ROWS) == Newest::Cpu);
        assert!(is_reclaimed, "a row moves without having been reclaimed from the device");
    }

    pub(super) fn check_residency(&self) {
        for lane in self.shared_lanes(0..self.lanes.len()) {
            let on_device = || blocks_of(0..self.capacity).filter(|&block| lane.newest(block) == Newest::Device);
            assert_eq!(on_device().count(), lane.state.blocks_on_device.load(Relaxed));
            for rows in on_device().map(|block| lane.written_rows_of(block)) {
                assert!(!rows.is_empty() && rows.end <= self.len().min(lane.state.uploaded_rows.load(Relaxed)));
            }
        }
    }

    pub(in crate::storage) fn name_of(&self, component: ComponentId) -> &'static str {
        self.column(self.find(component).expect("the table has the component")).kind.name
    }

    /// The positions of a component's lanes. There are none if the table lacks it.
    fn lanes_of(&self, component: ComponentId) -> Range<usize> {
        self.find(component).map_or(0..0, |index| self.column(index).lanes.clone())
    }

    fn shared_lane(&self, id: LaneId) -> Option<SharedLane<'_>> {
        self.shared_lane_at(self.lanes_of(id.component).nth(id.field)?).filter(|lane| lane.id == id)
    }

    fn shared_lane_at(&self, position: usize) -> Option<SharedLane<'_>> {
        let (residency, memory) = (self.residency.as_deref()?, &self.lanes[position]);
        let id = LaneId { table: residency.id, component: memory.component, field: memory.field.into() };
        Some(SharedLane { id, memory, state: residency.lanes[position].as_ref()?, link: &residency.link })
    }

    fn shared_lanes(&self, positions: Range<usize>) -> impl Iterator<Item = SharedLane<'_>> + Clone {
        positions.filter_map(|position| self.shared_lane_at(position))
    }
}
