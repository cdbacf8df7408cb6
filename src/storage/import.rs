//! Entity ids as plain data, and their way back into a snapshot. What comes from a file is checked here.

use std::num::NonZeroU32;

use super::allocator::{ClosedPage, IdAllocator};
use super::slots::{PAGE_SLOTS, page_of};
use super::{Entities, Entity, LeaseId, Location, Realm, RowBits, SavedIds, Table, TableId};

/// All that decides which ids the simulation gets next.
pub struct UnusedIds {
    /// How many pages of slots there are, open or closed.
    pub pages: u32,
    /// Each with the generation that its slots will start at. Both lists are used from the end.
    pub closed_pages: Vec<(u32, NonZeroU32)>,
    pub free: Vec<Entity>,
}

impl Entities {
    pub fn unused_ids(&self) -> UnusedIds {
        let allocator = &self.allocators[Realm::Simulation as usize];
        UnusedIds {
            pages: allocator.slots.page_count() as u32,
            closed_pages: allocator.closed_pages.iter().map(|closed| (closed.page as u32, closed.generation)).collect(),
            free: allocator.free.iter().collect(),
        }
    }

    /// The most simulation ids that the lease's holder has taken at a time.
    pub fn lease_peak(&self, lease: LeaseId) -> usize {
        self.leases[Realm::Simulation as usize][lease.0].peak
    }
}

impl SavedIds {
    /// The ids of a world with these rows, unless some slot is out of range or used twice.
    pub fn new<'a>(
        unused: UnusedIds,
        tables: impl Iterator<Item = (TableId, &'a Table)> + Clone,
    ) -> Result<Self, String> {
        let UnusedIds { pages, closed_pages, free } = unused;
        let (pages, ids) = (pages as usize, free.len() + tables.clone().map(|(_, table)| table.len()).sum::<usize>());
        // Nearly every slot of an open page is alive or free, so this refuses only what would waste memory.
        if pages > (Realm::SLOTS / PAGE_SLOTS).min(closed_pages.len() + 2 * ids / PAGE_SLOTS + 64) {
            return Err(format!("{pages} pages are too many for {ids} entity ids"));
        }

        let (mut allocator, mut is_open) = (IdAllocator::new(Realm::Simulation), vec![true; pages]);
        for (page, generation) in closed_pages {
            let is_new = is_open.get_mut(page as usize).is_some_and(std::mem::take);
            is_new.then_some(()).ok_or_else(|| format!("page {page} of the entity ids cannot be closed"))?;
            allocator.closed_pages.push(ClosedPage { page: page as usize, generation });
        }
        for (page, &is_open) in is_open.iter().enumerate() {
            if is_open { allocator.slots.open(page) } else { allocator.slots.add_closed_page() }
        }

        let mut used = RowBits::default();
        let used = used.words_mut(pages * PAGE_SLOTS);
        let mut take_slot = |entity: Entity| {
            let (slot, is_on_page) = (entity.slot() as usize, is_open.get(page_of(entity)) == Some(&true));
            if entity.is_cosmetic() || !is_on_page || used[slot / 64] & 1 << (slot % 64) != 0 {
                return Err(format!("the slot of entity {entity} does not exist, or is used twice"));
            }
            used[slot / 64] |= 1 << (slot % 64);
            Ok(entity)
        };
        for (id, table) in tables {
            for (row, &entity) in table.entities().iter().enumerate() {
                allocator.activate(take_slot(entity)?, Location::new(id, row));
            }
        }
        for entity in free {
            allocator.free.push(take_slot(entity)?);
        }
        Ok(Self { allocator: allocator.into_saved(), lease_peaks: Vec::new() })
    }

    pub fn set_lease_peak(&mut self, lease: LeaseId, peak: usize) {
        self.lease_peaks.resize(self.lease_peaks.len().max(lease.0 + 1), 0);
        self.lease_peaks[lease.0] = peak.min(Realm::SLOTS);
    }

    /// Where an entity is, if it is alive. The ids must come from [`new`](Self::new).
    pub fn locate(&self, entity: Entity) -> Option<Location> {
        self.allocator.slots.whole()?.locate(entity.slot() as usize, entity.generation())
    }
}
