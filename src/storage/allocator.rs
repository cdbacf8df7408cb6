//! The entity ids of one realm.
//!
//! A slot of an open page is in one of four states:
//!
//! - alive: it holds its entity's generation and location;
//! - free: its next entity is on the free list;
//! - reserved: its next entity has been handed out, but has no row yet;
//! - retired: its generations have run out.

use std::num::NonZeroU32;

use super::shared_stack::{SavedStack, SharedStack};
use super::slots::{PAGE_SLOTS, SavedSlots, Slots, page_of};
use super::{Entity, Location, Realm, ReassignedRows, TableId};

/// A page that is not open, and the generation that its slots will start at.
#[derive(Clone, Copy)]
pub(super) struct ClosedPage {
    pub page: usize,
    pub generation: NonZeroU32,
}

pub(super) struct IdAllocator {
    realm: Realm,
    pub slots: Slots,
    /// The closed pages of `slots`. Both stacks are used from the end.
    pub closed_pages: Vec<ClosedPage>,
    pub free: SharedStack<Entity>,
    alive: usize,
}

#[derive(Default)]
pub(super) struct SavedAllocator {
    pub slots: SavedSlots,
    closed_pages: Vec<ClosedPage>,
    free: SavedStack<Entity>,
    alive: usize,
}

impl IdAllocator {
    pub fn new(realm: Realm) -> Self {
        Self { realm, slots: Slots::default(), closed_pages: Vec::new(), free: SharedStack::default(), alive: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.alive
    }

    #[inline]
    pub fn reserve_id(&mut self) -> Entity {
        loop {
            match self.free.pop() {
                Some(entity) => return entity,
                None => self.open_next_page(),
            }
        }
    }

    /// What [`reserve_id`](Self::reserve_id) will return, in order.
    #[cfg(feature = "serde")]
    pub fn upcoming(&self) -> impl Iterator<Item = Entity> {
        let page = move |closed| (0..PAGE_SLOTS).map(move |index| self.first_entity(closed, index));
        self.free.iter().rev().chain((0..).map(|n| self.nth_closed_page(n)).flat_map(page))
    }

    #[inline]
    pub fn activate(&mut self, reserved: Entity, location: Location) {
        self.slots.occupy(reserved, location);
        self.alive += 1;
    }

    /// Activates `count` new entities in the rows of a table that follow `entities`, and adds them to those.
    pub fn populate(&mut self, table: TableId, entities: &mut Vec<Entity>, count: usize) {
        let end = entities.len() + count;
        while entities.len() < end {
            if self.free.len() == 0 {
                self.open_next_page();
            }
            let ids = self.free.pop_some(end - entities.len());
            self.alive += ids.len();
            self.slots.occupy_all(ids, table, entities);
        }
    }

    #[inline]
    pub fn free(&mut self, alive: Entity) {
        self.slots.vacate(alive);
        self.alive -= 1;
        self.release(alive);
    }

    #[inline]
    pub fn release(&mut self, reserved: Entity) {
        if let Some(next) = reserved.successor() {
            self.free.push(next);
        }
    }

    /// Makes sure that `additional` ids can be handed out and returned without allocating.
    pub fn reserve(&mut self, additional: usize) {
        let missing = additional.saturating_sub(self.free.len());
        assert!(missing <= Realm::SLOTS - self.alive, "{TOO_MANY}");
        if missing == 0 {
            return;
        }
        let old = self.free.len();
        (0..missing.div_ceil(PAGE_SLOTS)).for_each(|_| self.open_next_page());
        // The new ids go under the old ones, so they are handed out as if opened on demand.
        self.free.edit(|free| {
            free[old..].chunks_mut(PAGE_SLOTS).for_each(<[Entity]>::reverse);
            free[old..].reverse();
            free.rotate_left(old);
        });
    }

    /// The page that would be opened after `n` others.
    pub fn nth_closed_page(&self, n: usize) -> ClosedPage {
        self.closed_pages.iter().rev().nth(n).copied().unwrap_or_else(|| ClosedPage {
            page: self.slots.page_count() + n - self.closed_pages.len(),
            generation: NonZeroU32::MIN,
        })
    }

    pub fn pop_closed_page(&mut self) -> ClosedPage {
        let next = self.nth_closed_page(0);
        if self.closed_pages.pop().is_none() {
            self.slots.add_closed_page();
        }
        next
    }

    /// The entity that the `index`th slot of a closed page starts with.
    pub fn first_entity(&self, closed: ClosedPage, index: usize) -> Entity {
        assert!(closed.page < Realm::SLOTS / PAGE_SLOTS, "{TOO_MANY}");
        let slot = self.realm.first_slot() + (closed.page * PAGE_SLOTS + index) as u32;
        Entity::new(slot, closed.generation)
    }

    /// Opens a page whose first `reserved` ids have been handed out.
    pub fn open(&mut self, closed: ClosedPage, reserved: usize) {
        self.slots.open(closed.page);
        for index in (reserved..PAGE_SLOTS).rev() {
            self.free.push(self.first_entity(closed, index));
        }
    }

    /// Closes the pages in which every slot is free.
    pub fn shrink_to_fit(&mut self) {
        let mut free_slots = vec![0; self.slots.page_count()];
        let mut generations = vec![0; self.slots.page_count()];
        for entity in self.free.iter() {
            let page = page_of(entity);
            free_slots[page] += 1;
            generations[page] = entity.generation().max(generations[page]);
        }
        for page in (0..self.slots.page_count()).rev().filter(|&page| free_slots[page] == PAGE_SLOTS) {
            self.slots.close(page);
            let generation = NonZeroU32::new(generations[page]).expect("the page has free slots");
            self.closed_pages.push(ClosedPage { page, generation });
        }
        self.free.edit(|free| free.retain(|&entity| free_slots[page_of(entity)] < PAGE_SLOTS));
        self.free.shrink_to_fit();
        self.slots.shrink_to_fit();
    }

    pub fn save(&mut self, saved: &mut SavedAllocator, reassigned: &ReassignedRows) {
        self.slots.save(&mut saved.slots, self.alive, reassigned);
        saved.closed_pages.clone_from(&self.closed_pages);
        self.free.save(&mut saved.free);
        saved.alive = self.alive;
    }

    #[cfg(feature = "serde")]
    pub fn into_saved(self) -> SavedAllocator {
        let Self { slots, closed_pages, free, alive, .. } = self;
        SavedAllocator { slots: slots.into(), closed_pages, free: free.into_saved(), alive }
    }

    pub fn restore(&mut self, saved: &SavedAllocator, reassigned: &ReassignedRows) {
        self.slots.restore(&saved.slots, reassigned);
        self.closed_pages.clone_from(&saved.closed_pages);
        self.free.restore(&saved.free);
        self.alive = saved.alive;
    }

    pub fn check_invariants(&self) {
        assert_eq!(self.slots.count_in_use(), self.alive);
        assert_eq!(self.slots.open_pages() + self.closed_pages.len(), self.slots.page_count());
        let mut listed = vec![false; self.slots.page_count() * PAGE_SLOTS];
        for entity in self.free.iter() {
            let index = entity.slot() as usize % Realm::SLOTS;
            assert!(self.slots.locate(index, 0).is_some(), "{entity} is listed as free, but is not");
            assert!(!std::mem::replace(&mut listed[index], true), "{entity} is listed twice");
        }
    }

    #[cold]
    fn open_next_page(&mut self) {
        let closed = self.pop_closed_page();
        self.open(closed, 0);
    }
}

const TOO_MANY: &str = "a world holds at most 2^31 simulation entities and 2^31 cosmetic ones";

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_retires_when_its_generations_run_out() {
        let mut allocator = IdAllocator::new(Realm::Simulation);
        allocator.reserve(1);
        allocator.free.pop();
        allocator.free.push(Entity::new(0, NonZeroU32::new(u32::MAX - 1).unwrap()));

        let lives = [(); 3].map(|()| {
            let entity = allocator.reserve_id();
            allocator.activate(entity, Location::new(TableId::NONE, 0));
            allocator.free(entity);
            (entity.slot(), entity.generation())
        });
        assert_eq!(lives, [(0, u32::MAX - 1), (0, u32::MAX), (1, 1)]);

        allocator.shrink_to_fit();
        assert!((0..3 * PAGE_SLOTS).all(|_| allocator.reserve_id().slot() != 0));
        assert_eq!(allocator.slots.locate(0, u32::MAX), None);
    }

    #[test]
    fn a_page_that_reopens_at_the_last_generation_is_used_once() {
        let mut allocator = IdAllocator::new(Realm::Cosmetic);
        allocator.reserve(1);
        allocator.free.edit(|free| free[0] = Entity::new(free[0].slot(), NonZeroU32::MAX));
        allocator.shrink_to_fit();

        for _ in 0..PAGE_SLOTS {
            let entity = allocator.reserve_id();
            assert_eq!(entity.generation(), u32::MAX);
            allocator.release(entity);
        }
        assert_eq!(
            allocator.reserve_id(),
            Entity::new(Realm::Cosmetic.first_slot() + PAGE_SLOTS as u32, NonZeroU32::MIN)
        );
        allocator.check_invariants();
    }

    #[test]
    fn reserving_does_not_change_the_ids() {
        let ids = |reserve| {
            let mut allocator = IdAllocator::new(Realm::Cosmetic);
            allocator.reserve_id();
            allocator.reserve(reserve);
            (0..5000).map(|_| allocator.reserve_id()).collect::<Vec<_>>()
        };
        assert_eq!(ids(0), ids(4000));
    }

    #[test]
    fn a_reopened_page_repeats_no_id() {
        let mut allocator = IdAllocator::new(Realm::Simulation);
        let old = allocator.reserve_id();
        allocator.activate(old, Location::new(TableId::NONE, 0));
        allocator.free(old);
        allocator.shrink_to_fit();
        assert_eq!(allocator.slots.open_pages(), 0);

        let new = allocator.reserve_id();
        assert_eq!(new.slot(), old.slot());
        assert!(new.generation() > old.generation());
    }
}
