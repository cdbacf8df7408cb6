//! Adding, moving, reordering and removing many rows at once.

use std::mem::MaybeUninit;
use std::ptr;

use super::{ColumnIndex, Table};
use crate::storage::{Entities, Entity, Realm, RowBits, TableId, Tick, Version};

/// Memory that [`Table::reorder`] keeps between calls.
#[derive(Default)]
pub struct ReorderScratch {
    items: Vec<MaybeUninit<u8>>,
    entities: Vec<Entity>,
    ticks: Vec<Tick>,
    in_view: RowBits,
}

impl Table {
    /// Counts the first `count` spare rows of table `id` as those of new entities.
    ///
    /// # Safety
    /// They must have been written in full.
    pub unsafe fn populate(&mut self, id: TableId, count: usize, ids: &mut Entities, realm: Realm, version: Version) {
        if count > 0 {
            self.moves.stamp_rows(self.len()..self.len() + count, version);
            ids.populate(realm, id, &mut self.entities, count);
        }
    }

    /// Records that the component in the first `count` spare rows was added at `now`, if it is tracked.
    pub fn set_spare_ticks(&mut self, index: ColumnIndex, count: usize, now: Tick) {
        if self.column(index).ticks.is_some() {
            (self.len()..self.len() + count).for_each(|row| self.set_ticks(index, row, now, true));
        }
    }

    /// Moves every row to the end of `target`, and parks the components that `target` has no column for.
    ///
    /// # Safety
    /// `target` must have the spare rows. The columns that only it has must be written for those
    /// rows before anything reads them or unwinds.
    pub unsafe fn move_all(&mut self, target: &mut Self, version: Version) {
        let (count, first) = (self.len(), target.len());
        debug_assert!(first + count <= target.capacity);
        let swaps_memory = first == 0 && self.capacity == target.capacity;
        for lane in &mut self.lanes {
            if let Some(twin) = target.matching_lane(lane)
                && !(swaps_memory && lane.try_swap_memory(twin))
            {
                // SAFETY: the caller's promise, and twin lanes hold one type in separate memory.
                unsafe { ptr::copy_nonoverlapping(lane.item(0), twin.item(first), count * lane.item_size()) };
            }
        }
        if swaps_memory {
            self.for_each_twin_ticks(target, std::mem::swap);
            std::mem::swap(&mut self.entities, &mut target.entities);
        } else {
            self.copy_ticks(0..count, target, first);
            target.entities.append(&mut self.entities);
        }
        if self.in_view.in_use() {
            self.in_view.copy_to(0..count, &mut target.in_view, first);
            self.in_view.truncate(0);
        }
        target.moves.stamp_rows(first..first + count, version);
        self.removes += count as u64;
    }

    /// Makes sure that `self` can take all of `source`, without a copy if it is empty.
    pub fn reserve_for(&mut self, source: &Self) {
        if self.is_empty() && self.capacity < source.capacity {
            self.set_capacity(source.capacity);
        } else {
            self.reserve(source.len());
        }
    }

    /// Rearranges the rows so that row `i` is what row `order[i]` was. Returns the first that moved.
    ///
    /// # Safety
    /// `order` must name every row exactly once.
    pub unsafe fn reorder(&mut self, order: &[u32], scratch: &mut ReorderScratch, version: Version) -> usize {
        debug_assert_eq!(order.len(), self.len());
        if self.in_view.in_use() {
            self.in_view.reorder(order, &mut scratch.in_view);
        }
        let first = order.iter().zip(0..).take_while(|&(&from, to)| from == to).count();
        let order = &order[first..];
        if order.is_empty() {
            return first;
        }

        let widest = self.lanes.iter().map(|lane| lane.item_size()).max().unwrap_or(0);
        scratch.items.reserve(widest * order.len());
        let items = scratch.items.as_mut_ptr().cast::<u8>();
        for lane in &mut self.lanes {
            let size = lane.item_size();
            // SAFETY: the rows are in use, and `items` has room for an item of each.
            unsafe {
                for (to, &from) in order.iter().enumerate() {
                    lane.copy_item(lane.item(from as usize), items.add(to * size));
                }
                ptr::copy_nonoverlapping(items, lane.item(first), order.len() * size);
            }
        }

        scratch.entities.clear();
        scratch.entities.extend(order.iter().map(|&from| self.entities[from as usize]));
        self.entities[first..].copy_from_slice(&scratch.entities);
        for lane in self.tick_lanes() {
            scratch.ticks.clear();
            scratch.ticks.extend(order.iter().map(|&from| lane.get(from as usize)));
            (first..).zip(&scratch.ticks).for_each(|(row, &tick)| lane.set(row, tick));
        }
        self.moves.stamp_rows(first..self.len(), version);
        first
    }

    /// Removes the rows from `len` on, and parks their components.
    pub fn truncate(&mut self, len: usize) {
        self.removes += (self.len() - len) as u64;
        self.entities.truncate(len);
        self.in_view.truncate(len);
    }
}
