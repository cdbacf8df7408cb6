//! Slots in snapshots.
//!
//! A snapshot holds a copy of them only while enough are in use. Otherwise it holds which pages are open, and a restore
//! finds every slot that differs from the rows that it reassigns.

use super::{Location, PAGE_SLOTS, Slot, Slots, page_of, slot_in};
use crate::storage::reassigned::ReassignedRow;
use crate::storage::{ReassignedRows, TableId};

#[derive(Default)]
pub struct SavedSlots {
    /// Unless `is_whole`, this is out of date and only kept for its memory. It is never flattened.
    copy: Slots,
    is_whole: bool,
    /// Unless `is_whole`, whether each page is open.
    open_pages: Vec<bool>,
}

impl SavedSlots {
    pub(in crate::storage) fn whole(&self) -> Option<&Slots> {
        self.is_whole.then_some(&self.copy)
    }
}

impl From<Slots> for SavedSlots {
    fn from(copy: Slots) -> Self {
        Self { copy, is_whole: true, open_pages: Vec::new() }
    }
}

impl Slots {
    /// Whether a copy is small enough beside so many living entities.
    pub fn are_worth_saving(&self, alive: usize) -> bool {
        const MOST_SLOTS_FOR_AN_ENTITY: usize = 8;
        let slots = self.open_pages() * PAGE_SLOTS + self.aliases.bytes() / size_of::<Slot>();
        slots <= alive * MOST_SLOTS_FOR_AN_ENTITY + 2 * PAGE_SLOTS
    }

    /// From so many reassigned rows on, it is faster to copy every slot.
    pub fn rows_worth_following(&self) -> usize {
        /// Following one row may miss the cache twice, and so costs about as much as copying this many slots.
        const SLOTS_FOR_A_ROW: usize = 32;
        self.open_pages() * PAGE_SLOTS / SLOTS_FOR_A_ROW
    }

    pub fn save(&self, saved: &mut SavedSlots, alive: usize, reassigned: &ReassignedRows) {
        saved.is_whole = self.are_worth_saving(alive);
        saved.open_pages.clear();
        if saved.is_whole {
            saved.copy.copy_from(self, reassigned);
        } else {
            saved.open_pages.extend((0..self.pages.len()).map(|page| self.pages.is_open(page)));
        }
    }

    pub fn restore(&mut self, saved: &SavedSlots, reassigned: &ReassignedRows) {
        if saved.is_whole {
            self.copy_from(&saved.copy, reassigned);
        } else {
            self.rebuild(&saved.open_pages, reassigned);
        }
        self.pages.flatten(0);
    }

    fn rebuild(&mut self, open_pages: &[bool], reassigned: &ReassignedRows) {
        let rows = reassigned.all().expect("without a copy of the slots, every row is listed");
        rows.iter().for_each(|&(table, change)| self.reassign(table, change));
        self.pages.set_len(open_pages.len());
        for (page, &is_open) in open_pages.iter().enumerate() {
            if !is_open {
                self.pages.close(page);
            } else if !self.pages.is_open(page) {
                self.pages.open(page);
            }
        }
    }

    /// Makes these equal to `source`, given the rows whose entities differ between the two.
    fn copy_from(&mut self, source: &Self, reassigned: &ReassignedRows) {
        let few = reassigned.all();
        match few {
            Some(rows) => rows.iter().for_each(|&(table, change)| self.reassign(table, change)),
            None => self.aliases.copy_from(&source.aliases),
        }

        self.pages.set_len(source.pages.len());
        for page in 0..source.pages.len() {
            match source.pages.page(page) {
                None => self.pages.close(page),
                Some(_) if few.is_some() && self.pages.is_open(page) => {}
                // If rows were followed, none has opened it, so no slot of it is in use, and its aliases do not matter.
                Some(original) => self.pages.write(page, original),
            }
        }
    }

    fn reassign(&mut self, table: TableId, ReassignedRow { row, old, new }: ReassignedRow) {
        let address = self.address(Location::new(table, row));
        // The old entity's slot may have gone to a new one elsewhere already.
        if let Some(slot) = old.map(|old| slot_in(&mut self.pages, old))
            && slot.address == address
        {
            slot.generation = 0;
        }
        if let Some(new) = new {
            if !self.pages.is_open(page_of(new)) {
                self.pages.open(page_of(new));
            }
            *slot_in(&mut self.pages, new) = Slot { generation: new.generation(), address };
        }
    }
}
