//! A device that keeps its lanes in lists, and spoils the CPU's copy of what it writes.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::prelude::*;
use crate::storage::{BLOCK_ROWS, Device, LaneId, LaneRows, Table};
use crate::world::Layout;

const POISON: u32 = 0xDEAD_BEEF;

#[derive(Default)]
pub struct MockDevice(Mutex<State>);

#[derive(Default)]
pub struct State {
    /// The words in a row of each lane, and all its rows.
    pub lanes: HashMap<LaneId, (usize, Vec<u32>)>,
    pub is_lost: bool,
    pub traffic: Traffic,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traffic {
    pub round_trips: usize,
    /// Each counts once for each lane.
    pub blocks_down: usize,
    pub rows_up: usize,
}

impl MockDevice {
    pub fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What has moved since the last call.
    pub fn take_traffic(&self) -> Traffic {
        std::mem::take(&mut self.state().traffic)
    }

    /// Shows `kernel` the words of each `T`, lane after lane, and keeps what it does to the first lane.
    pub fn run<T: Component>(&self, world: &mut World, kernel: fn(&mut [u32])) {
        let component = world.register_component::<T>();
        let mut query = world.query::<&mut T>();
        let (mut access, mut state) = (query.device_access().unwrap(), self.state());
        let State { lanes, traffic, .. } = &mut *state;
        for (id, table) in access.tables() {
            let ids = Vec::from_iter((0..T::Layout::FIELDS.len()).map(|field| LaneId { table: id, component, field }));
            for &lane in &ids {
                let (width, words) = lanes.entry(lane).or_insert((access.format(lane).unwrap().words(), Vec::new()));
                words.resize(words.len().max(table.len() * *width), POISON);
                access.upload(lane, |rows, new| {
                    traffic.rows_up += rows.len();
                    words[rows.start * *width..rows.end * *width].copy_from_slice(new);
                });
            }
            let (width, mut written) = lanes.remove(&ids[0]).unwrap();
            let others = Vec::from_iter(ids[1..].iter().map(|lane| &lanes[lane].1));
            let mut row = Vec::new();
            for (index, words) in written.chunks_mut(width).take(table.len()).enumerate() {
                row.clear();
                row.extend_from_slice(words);
                row.extend(others.iter().map(|lane| lane[index]));
                kernel(&mut row);
                words.copy_from_slice(&row[..width]);
            }
            lanes.insert(ids[0], (width, written));
            access.mark_written(ids[0]);
            access.mark_changed(id, component, 0..table.len());
            // SAFETY: each of these tests' components starts with a `u32`, and the query that writes it is borrowed.
            unsafe { poison::<T>(table, ids[0]) };
        }
    }
}

/// # Safety
/// The lane must be the first of `T` in `table`, its items must start with a `u32`, and nothing may be using them.
unsafe fn poison<T: Component>(table: &Table, lane: LaneId) {
    // SAFETY: the column is `T`'s, and each row that is in use starts with a `u32` that has no other user.
    unsafe {
        let lane = &table.lanes_unchecked(table.find(lane.component).unwrap(), T::Layout::FIELDS.len())[0];
        (0..table.len()).for_each(|row| lane.item(row).cast::<u32>().write(POISON));
    }
}

impl State {
    pub fn words(&self, LaneRows { lane, rows }: &LaneRows) -> &[u32] {
        let (width, words) = &self.lanes[lane];
        &words[rows.start * width..rows.end * width]
    }
}

impl Device for MockDevice {
    fn download(&self, wanted: &[LaneRows], deliver: &mut dyn FnMut(LaneRows, &[u32])) -> Result<(), String> {
        let mut state = self.state();
        if state.is_lost {
            return Err("the device is lost".into());
        }
        state.traffic.round_trips += 1;
        for rows in wanted {
            state.traffic.blocks_down += rows.rows.len().div_ceil(BLOCK_ROWS);
            deliver(rows.clone(), state.words(rows));
        }
        Ok(())
    }
}
