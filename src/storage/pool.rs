//! The entity slots of one realm.
//!
//! Slots come in pages, which are opened on demand, so ids may be sparse at no cost in memory.
//! A slot of an open page is in one of four states:
//!
//! - alive: it holds its entity's generation and location;
//! - free: its next entity is on the free list;
//! - reserved: its next entity has been handed out, but has no row yet;
//! - retired: its generations have run out.
//!
//! All but the first hold generation 0, which no entity has.

use std::num::NonZeroU32;

use super::aliases::Alias;
use super::free_list::FreeList;
use super::{Entity, Realm, Transfer};

pub(super) const PAGE_SLOTS: usize = 1024;

/// A [`Location`](super::Location) as a slot holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub table: Alias,
    pub row: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    generation: u32,
    address: Address,
}

impl Slot {
    const EMPTY: Self = Self { generation: 0, address: Address { table: Alias(0), row: 0 } };
}

/// A page that is not open, and the generation that its slots will start at.
#[derive(Clone, Copy)]
pub(super) struct Vacancy {
    page: usize,
    generation: NonZeroU32,
}

type Page = Box<[Slot; PAGE_SLOTS]>;

pub(super) struct Pool {
    realm: Realm,
    pages: Vec<Option<Page>>,
    /// The closed pages within `pages`. Both stacks are used from the end.
    pub vacancies: Vec<Vacancy>,
    pub free: FreeList,
    alive: usize,
    /// Pages that a restore has closed, which the next ticks are likely to open again.
    spare_pages: Vec<Page>,
}

/// All of a pool but its slots, which follow from the tables.
#[derive(Default)]
pub(super) struct SavedPool {
    pages: usize,
    vacancies: Vec<Vacancy>,
    free: Vec<Entity>,
    alive: usize,
}

impl Pool {
    pub fn new(realm: Realm) -> Self {
        Self {
            realm,
            pages: Vec::new(),
            vacancies: Vec::new(),
            free: FreeList::default(),
            alive: 0,
            spare_pages: Vec::new(),
        }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.alive
    }

    /// Finds the entity whose slot is the `index`th of this realm.
    #[inline]
    pub fn locate(&self, index: usize, generation: u32) -> Option<Address> {
        let slot = self.pages.get(index / PAGE_SLOTS)?.as_ref()?[index % PAGE_SLOTS];
        (slot.generation == generation).then_some(slot.address)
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
        let page = move |vacancy| (0..PAGE_SLOTS).map(move |index| self.first_entity(vacancy, index));
        self.free.iter().rev().copied().chain((0..).map(|n| self.nth_vacancy(n)).flat_map(page))
    }

    #[inline]
    pub fn bring_to_life(&mut self, reserved: Entity, address: Address) {
        let slot = self.slot_mut(reserved);
        debug_assert_eq!(slot.generation, 0, "the slot of {reserved} is in use");
        *slot = Slot { generation: reserved.generation(), address };
        self.alive += 1;
    }

    /// Brings `count` new entities to life in the rows of a table that follow `residents`, and adds them to those.
    pub fn populate(&mut self, table: Alias, residents: &mut Vec<Entity>, count: usize) {
        let end = residents.len() + count;
        while residents.len() < end {
            if self.free.is_empty() {
                self.open_next_page();
            }
            let first = residents.len();
            let ids = self.free.pop_up_to(end - first);
            let pages = &mut self.pages[..];
            self.alive += ids.len();
            residents.extend(ids.zip(first as u32..u32::MAX).map(|(entity, row)| {
                *slot_in(pages, entity) = Slot { generation: entity.generation(), address: Address { table, row } };
                entity
            }));
        }
    }

    /// Swap-removes the first few of `run` from `residents`, for as long as they are among them and `rows` has room
    /// for where each was. They get the addresses from `to` on. Returns how many that was.
    #[inline(always)]
    pub fn hand_over(
        &mut self,
        run: &[Entity],
        table: Alias,
        residents: &mut Vec<Entity>,
        to: Address,
        rows: &mut [u32],
    ) -> usize {
        let (pages, first_slot, list) = (&mut self.pages[..], self.realm.first_slot(), &mut residents[..]);
        let mut count = 0;
        for (&entity, row) in run.iter().zip(rows) {
            let index = entity.slot().wrapping_sub(first_slot) as usize;
            let Some(Some(page)) = pages.get_mut(index / PAGE_SLOTS) else { break };
            let slot = &mut page[index % PAGE_SLOTS];
            if slot.generation != entity.generation() || slot.address.table != table {
                break;
            }
            let (last, gap) = (list[list.len() - 1 - count], slot.address.row);
            slot.address = Address { row: to.row + count as u32, ..to };
            if last != entity {
                slot_in(pages, last).address.row = gap;
                list[gap as usize] = last;
            }
            *row = gap;
            count += 1;
        }
        residents.truncate(residents.len() - count);
        count
    }

    #[inline]
    pub fn address_mut(&mut self, alive: Entity) -> &mut Address {
        &mut self.slot_mut(alive).address
    }

    #[inline]
    pub fn kill(&mut self, alive: Entity) {
        self.slot_mut(alive).generation = 0;
        self.alive -= 1;
        self.abandon(alive);
    }

    #[inline]
    pub fn abandon(&mut self, reserved: Entity) {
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
        let free = self.free.edit();
        free[old..].chunks_mut(PAGE_SLOTS).for_each(<[Entity]>::reverse);
        free[old..].reverse();
        free.rotate_left(old);
    }

    /// The page that would be opened after `n` others.
    pub fn nth_vacancy(&self, n: usize) -> Vacancy {
        self.vacancies.iter().rev().nth(n).copied().unwrap_or_else(|| Vacancy {
            page: self.pages.len() + n - self.vacancies.len(),
            generation: NonZeroU32::MIN,
        })
    }

    pub fn pop_vacancy(&mut self) -> Vacancy {
        let next = self.nth_vacancy(0);
        if self.vacancies.pop().is_none() {
            self.pages.push(None);
        }
        next
    }

    /// The entity that the `index`th slot of a vacant page starts with.
    pub fn first_entity(&self, vacancy: Vacancy, index: usize) -> Entity {
        assert!(vacancy.page < Realm::SLOTS / PAGE_SLOTS, "{TOO_MANY}");
        let slot = self.realm.first_slot() + (vacancy.page * PAGE_SLOTS + index) as u32;
        Entity::new(slot, vacancy.generation)
    }

    /// Opens a page whose first `reserved` ids have been handed out.
    pub fn open(&mut self, vacancy: Vacancy, reserved: usize) {
        self.pages[vacancy.page] = Some(self.empty_page());
        for index in (reserved..PAGE_SLOTS).rev() {
            self.free.push(self.first_entity(vacancy, index));
        }
    }

    /// Closes the pages in which every slot is free.
    pub fn shrink_to_fit(&mut self) {
        let mut free_slots = vec![0; self.pages.len()];
        let mut generations = vec![0; self.pages.len()];
        for entity in self.free.iter() {
            let page = page_of(entity);
            free_slots[page] += 1;
            generations[page] = entity.generation().max(generations[page]);
        }
        for page in (0..self.pages.len()).rev().filter(|&page| free_slots[page] == PAGE_SLOTS) {
            self.pages[page] = None;
            let generation = NonZeroU32::new(generations[page]).expect("the page has free slots");
            self.vacancies.push(Vacancy { page, generation });
        }
        self.free.edit().retain(|entity| free_slots[page_of(entity)] < PAGE_SLOTS);
        self.free.edit().shrink_to_fit();
        self.spare_pages = Vec::new();
    }

    pub fn save(&mut self, saved: &mut SavedPool, transfer: Transfer) {
        (saved.pages, saved.alive) = (self.pages.len(), self.alive);
        saved.vacancies.clone_from(&self.vacancies);
        self.free.save(&mut saved.free, transfer);
    }

    /// Gives a row to another entity for a restore, which sees to the rest. Rows may come in any order.
    #[inline(always)]
    pub fn displace(&mut self, address: Address, leaver: Option<Entity>, arrival: Option<Entity>) {
        // The leaver's slot may have gone to an arrival elsewhere already.
        if let Some(slot) = leaver.map(|leaver| self.slot_mut(leaver)).filter(|slot| slot.address == address) {
            slot.generation = 0;
        }
        if let Some(arrival) = arrival {
            self.ensure_open(page_of(&arrival));
            *self.slot_mut(arrival) = Slot { generation: arrival.generation(), address };
        }
    }

    /// The rows whose entities differ must have been [displaced](Self::displace).
    pub fn restore(&mut self, saved: &SavedPool, transfer: Transfer) {
        self.spare_pages.extend(self.pages.drain(saved.pages.min(self.pages.len())..).flatten());
        (0..saved.pages).for_each(|page| self.ensure_open(page));
        self.spare_pages.extend(saved.vacancies.iter().filter_map(|vacancy| self.pages[vacancy.page].take()));
        self.vacancies.clone_from(&saved.vacancies);
        self.free.restore(&saved.free, transfer);
        self.alive = saved.alive;
    }

    pub fn check_invariants(&self) {
        let slots = self.pages.iter().flatten().flat_map(|page| page.iter());
        assert_eq!(slots.filter(|slot| slot.generation != 0).count(), self.alive);
        assert_eq!(self.pages.iter().filter(|page| page.is_none()).count(), self.vacancies.len());
        let mut listed = vec![false; self.pages.len() * PAGE_SLOTS];
        for entity in self.free.iter() {
            let index = entity.slot() as usize % Realm::SLOTS;
            assert!(self.locate(index, 0).is_some(), "{entity} is listed as free, but is not");
            assert!(!std::mem::replace(&mut listed[index], true), "{entity} is listed twice");
        }
    }

    #[cold]
    fn open_next_page(&mut self) {
        let vacancy = self.pop_vacancy();
        self.open(vacancy, 0);
    }

    #[inline]
    fn ensure_open(&mut self, page: usize) {
        if !matches!(self.pages.get(page), Some(Some(_))) {
            self.reopen(page);
        }
    }

    #[cold]
    fn reopen(&mut self, page: usize) {
        self.pages.resize_with(self.pages.len().max(page + 1), || None);
        self.pages[page] = Some(self.empty_page());
    }

    fn empty_page(&mut self) -> Page {
        self.spare_pages.pop().unwrap_or_else(|| Box::new([Slot::EMPTY; PAGE_SLOTS]))
    }

    #[inline]
    fn slot_mut(&mut self, entity: Entity) -> &mut Slot {
        slot_in(&mut self.pages, entity)
    }
}

#[inline]
fn page_of(entity: &Entity) -> usize {
    entity.slot() as usize % Realm::SLOTS / PAGE_SLOTS
}

#[inline]
fn slot_in(pages: &mut [Option<Page>], entity: Entity) -> &mut Slot {
    let page = pages[page_of(&entity)].as_mut();
    &mut page.expect("an id that was handed out is on an open page")[entity.slot() as usize % PAGE_SLOTS]
}

const TOO_MANY: &str = "a world holds at most 2^31 simulation entities and 2^31 cosmetic ones";

#[cfg(test)]
mod tests {
    use super::*;

    const SOMEWHERE: Address = Address { table: Alias(0), row: 0 };

    #[test]
    fn a_slot_retires_when_its_generations_run_out() {
        let mut pool = Pool::new(Realm::Simulation);
        pool.reserve(1);
        *pool.free.edit().last_mut().unwrap() = Entity::new(0, NonZeroU32::new(u32::MAX - 1).unwrap());

        let lives = [(); 3].map(|()| {
            let entity = pool.reserve_id();
            pool.bring_to_life(entity, SOMEWHERE);
            pool.kill(entity);
            (entity.slot(), entity.generation())
        });
        assert_eq!(lives, [(0, u32::MAX - 1), (0, u32::MAX), (1, 1)]);

        pool.shrink_to_fit();
        assert!((0..3 * PAGE_SLOTS).all(|_| pool.reserve_id().slot() != 0));
        assert_eq!(pool.locate(0, u32::MAX), None);
    }

    #[test]
    fn a_page_that_reopens_at_the_last_generation_is_used_once() {
        let mut pool = Pool::new(Realm::Cosmetic);
        pool.reserve(1);
        pool.free.edit()[0] = Entity::new(pool.free[0].slot(), NonZeroU32::MAX);
        pool.shrink_to_fit();

        for _ in 0..PAGE_SLOTS {
            let entity = pool.reserve_id();
            assert_eq!(entity.generation(), u32::MAX);
            pool.abandon(entity);
        }
        assert_eq!(pool.reserve_id(), Entity::new(Realm::Cosmetic.first_slot() + PAGE_SLOTS as u32, NonZeroU32::MIN));
        pool.check_invariants();
    }

    #[test]
    fn reserving_does_not_change_the_ids() {
        let ids = |reserve| {
            let mut pool = Pool::new(Realm::Cosmetic);
            pool.reserve_id();
            pool.reserve(reserve);
            (0..5000).map(|_| pool.reserve_id()).collect::<Vec<_>>()
        };
        assert_eq!(ids(0), ids(4000));
    }

    #[test]
    fn a_reopened_page_repeats_no_id() {
        let mut pool = Pool::new(Realm::Simulation);
        let old = pool.reserve_id();
        pool.bring_to_life(old, SOMEWHERE);
        pool.kill(old);
        pool.shrink_to_fit();
        assert!(pool.pages[0].is_none());

        let new = pool.reserve_id();
        assert_eq!(new.slot(), old.slot());
        assert!(new.generation() > old.generation());
    }
}
