//! Adding, moving, reordering and removing many rows at once.

use std::mem::MaybeUninit;
use std::ptr;

use super::Table;
use super::side::SideScratch;
use crate::storage::presence::Presence;
use crate::storage::{BLOCK_ROWS, Entities, Entity, Realm, TableId, Version};

/// Memory that [`Table::reorder`] keeps between calls.
#[derive(Default)]
pub struct ReorderScratch {
    items: Vec<MaybeUninit<u8>>,
    entities: Vec<Entity>,
    side: SideScratch,
    pub(super) presence: Presence,
}

impl Table {
    /// Counts the first `count` spare rows of table `id` as those of new entities.
    ///
    /// # Safety
    /// - `id` and `realm` must be this table's, in the world of `ids`.
    /// - It must have so many spare rows, and every column of them must have been written.
    pub unsafe fn populate(&mut self, id: TableId, count: usize, ids: &mut Entities, realm: Realm, version: Version) {
        if count > 0 {
            self.moves.stamp_rows(self.len()..self.len() + count, version);
            ids.populate(realm, id, &mut self.entities, count);
        }
    }

    /// Counts the spare rows of an empty table as those of `entities`.
    ///
    /// # Safety
    /// It must have so many spare rows, and every column of them must have been written.
    #[cfg(feature = "serde")]
    pub unsafe fn adopt(&mut self, mut entities: Vec<Entity>) {
        assert!(self.is_empty());
        entities.reserve_exact(self.capacity - entities.len());
        self.entities = entities;
    }

    /// Moves every row to the end of `target`, and leaves in the spare rows what `target` has no column for.
    ///
    /// # Safety
    /// - `target` must have a spare row for each row here.
    /// - The columns that only it has must be written in those before anything reads them or unwinds.
    /// - If it was empty, the two may swap lanes, so the epoch must rise for both before any query runs.
    pub unsafe fn move_all(&mut self, target: &mut Self, version: Version) {
        let (count, first) = (self.len(), target.len());
        debug_assert!(first + count <= target.capacity);
        if cfg!(debug_assertions) {
            let kept = self.components().filter(|&id| target.has(id)).filter_map(|id| self.find(id));
            kept.for_each(|index| (0..count).step_by(BLOCK_ROWS).for_each(|row| self.debug_assert_fetched(index, row)));
        }
        self.forget_rows_from(0);
        let swaps_memory = first == 0 && self.capacity == target.capacity;
        for lane in &mut self.lanes {
            if let Some(matching) = target.matching_lane(lane)
                && !(swaps_memory && lane.try_swap_memory(matching))
            {
                // SAFETY: the target has room, and matching lanes hold one type in separate memory.
                unsafe { ptr::copy_nonoverlapping(lane.item(0), matching.item(first), count * lane.item_size()) };
            }
        }
        for column in &mut self.side {
            match target.matching_side(column) {
                Some(matching) if swaps_memory => std::mem::swap(column, matching),
                Some(matching) => column.copy_rows(0..count, matching, first),
                None => {}
            }
            column.truncate(0);
        }
        for column in &mut self.sparse {
            // SAFETY: the target has room for these rows, and counts them below.
            unsafe { column.send_all(count, target, first, version) };
        }
        if swaps_memory {
            std::mem::swap(&mut self.entities, &mut target.entities);
        } else {
            target.entities.append(&mut self.entities);
        }
        target.moves.stamp_rows(first..first + count, version);
        self.removes += count as u64;
        self.count_if_emptied();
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
    /// It panics before anything has changed if a resident row cannot be fetched.
    ///
    /// # Safety
    /// `order` must name every row exactly once.
    pub unsafe fn reorder(&mut self, order: &[u32], scratch: &mut ReorderScratch, version: Version) -> usize {
        debug_assert_eq!(order.len(), self.len());
        let first = order.iter().zip(0..).take_while(|&(&from, to)| from == to).count();
        if first == order.len() {
            return first;
        }
        self.reclaim_from(first);
        // SAFETY: `order` names every row exactly once.
        unsafe {
            self.reorder_columns(order, first, scratch);
            self.sparse.iter_mut().for_each(|column| column.reorder(order, first, scratch));
        }
        scratch.entities.clear();
        scratch.entities.extend(order[first..].iter().map(|&from| self.entities[from as usize]));
        self.entities[first..].copy_from_slice(&scratch.entities);
        self.moves.stamp_rows(first..self.len(), version);
        first
    }

    /// Rearranges the lanes and side columns, from row `first` on.
    ///
    /// # Safety
    /// `order` must name each of its own indices exactly once, those before `first` in place, and fit the capacity.
    pub(super) unsafe fn reorder_columns(&mut self, order: &[u32], first: usize, scratch: &mut ReorderScratch) {
        self.side.iter_mut().for_each(|column| column.reorder(order, first, &mut scratch.side));
        let order = &order[first..];

        let widest = self.lanes.iter().map(|lane| lane.item_size()).max().unwrap_or(0);
        scratch.items.reserve(widest * order.len());
        let items = scratch.items.as_mut_ptr().cast::<u8>();
        for lane in &mut self.lanes {
            let size = lane.item_size();
            // SAFETY: `order` names only rows within the lane, and each once, so no value is lost or doubled. `items`
            // has room for an item of each.
            unsafe {
                for (to, &from) in order.iter().enumerate() {
                    lane.copy_item(lane.item(from as usize), items.add(to * size));
                }
                ptr::copy_nonoverlapping(items, lane.item(first), order.len() * size);
            }
        }
    }

    /// Removes the rows from `len` on, and leaves their components in the spare rows.
    pub fn truncate(&mut self, len: usize) {
        self.removes += (self.len() - len) as u64;
        self.sparse.iter_mut().for_each(|column| column.truncate(len..self.entities.len()));
        self.entities.truncate(len);
        self.forget_rows_from(len);
        self.count_if_emptied();
        self.side.iter_mut().for_each(|column| column.truncate(len));
    }
}
