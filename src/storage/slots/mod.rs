//! Where each living entity of one realm is.
//!
//! Slots come in pages, which are opened on demand, so ids may be sparse at little cost in memory.
//! A slot holds its entity's generation and location, or else generation 0, which no entity has.

mod pages;
mod saved;

use pages::Pages;
pub(super) use saved::SavedSlots;

use super::aliases::{Alias, Aliases};
use super::{Entity, Realm, TableId, prefetch};

pub const PAGE_SLOTS: usize = 1024;

/// Where an entity's components are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    pub table: TableId,
    row: u32,
}

impl Location {
    #[inline]
    pub fn new(table: TableId, row: usize) -> Self {
        Self { table, row: row as u32 }
    }

    #[inline]
    pub fn row(self) -> usize {
        self.row as usize
    }
}

/// A [`Location`] as a slot holds it.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Address {
    table: Alias,
    row: u32,
}

#[derive(Clone, Copy)]
struct Slot {
    generation: u32,
    address: Address,
}

impl Slot {
    const EMPTY: Self = Self { generation: 0, address: Address { table: Alias(0), row: 0 } };
}

/// The slots of the simulation that lie in one array, which are usually all of them.
#[derive(Clone, Copy)]
pub struct FlatSlots<'a>(&'a [Slot]);

impl FlatSlots<'_> {
    /// Finds no entity.
    pub const NONE: Self = Self(&[]);

    /// The index of the alias of the entity's table, and its row. `None` if it is dead, or its slot is elsewhere.
    #[inline(always)]
    pub fn alias_and_row(self, entity: Entity) -> Option<(usize, usize)> {
        let index = entity.slot() as usize;
        if index < self.0.len() && self.0[index].generation == entity.generation() {
            let Address { table, row } = self.0[index].address;
            return Some((table.index(), row as usize));
        }
        None
    }

    #[inline(always)]
    pub fn prefetch(self, entity: Entity) {
        let slot = self.0.as_ptr().wrapping_add(entity.slot() as usize);
        // A slot may straddle two cache lines.
        prefetch(slot);
        prefetch(slot.wrapping_add(1).wrapping_byte_sub(1));
    }
}

#[derive(Default)]
pub(super) struct Slots {
    pages: Pages,
    pub aliases: Aliases,
}

impl Slots {
    /// How many pages there are, open or closed.
    pub fn page_count(&self) -> usize {
        self.pages.len()
    }

    pub fn open_pages(&self) -> usize {
        self.pages.open_count()
    }

    #[inline(always)]
    pub fn flat(&self) -> FlatSlots<'_> {
        FlatSlots(self.pages.flat())
    }

    /// Finds the entity whose slot is the `index`th of this realm.
    #[inline(always)]
    pub fn locate(&self, index: usize, generation: u32) -> Option<Location> {
        self.find(index, generation).map(|Address { table, row }| Location { table: self.aliases.table(table), row })
    }

    /// What [`locate`](Self::locate) would give, with the table as the index of its alias.
    #[inline(always)]
    pub fn alias_and_row(&self, index: usize, generation: u32) -> Option<(usize, usize)> {
        self.find(index, generation).map(|address| (address.table.index(), address.row as usize))
    }

    #[inline]
    pub fn occupy(&mut self, reserved: Entity, location: Location) {
        let address = self.address(location);
        let slot = slot_in(&mut self.pages, reserved);
        debug_assert_eq!(slot.generation, 0, "the slot of {reserved} is in use");
        *slot = Slot { generation: reserved.generation(), address };
    }

    /// Adds reserved entities to the `entities` of a table, and gives them those rows.
    pub fn occupy_all(&mut self, reserved: impl Iterator<Item = Entity>, table: TableId, entities: &mut Vec<Entity>) {
        let (pages, table) = (&mut self.pages, self.aliases.of(table));
        entities.extend(reserved.zip(entities.len() as u32..u32::MAX).map(|(entity, row)| {
            *slot_in(pages, entity) = Slot { generation: entity.generation(), address: Address { table, row } };
            entity
        }));
    }

    #[inline]
    pub fn vacate(&mut self, alive: Entity) {
        slot_in(&mut self.pages, alive).generation = 0;
    }

    #[inline]
    pub fn relocate(&mut self, alive: Entity, location: Location) {
        slot_in(&mut self.pages, alive).address = self.address(location);
    }

    #[inline]
    pub fn set_row(&mut self, alive: Entity, row: usize) {
        slot_in(&mut self.pages, alive).address.row = row as u32;
    }

    /// Swap-removes the first few of `run` from the `entities` of `table`, for as long as they are among them and
    /// `rows` has room for where each was. They get the locations from `to` on. Returns how many that was.
    #[inline(always)]
    pub fn relocate_run(
        &mut self,
        run: &[Entity],
        table: TableId,
        entities: &mut Vec<Entity>,
        to: Location,
        rows: &mut [u32],
    ) -> usize {
        let (table, to) = (self.aliases.of(table), self.address(to));
        let (pages, first_slot, list) = (&mut self.pages, run[0].realm().first_slot(), &mut entities[..]);
        let mut count = 0;
        for (&entity, row) in run.iter().zip(rows) {
            let index = entity.slot().wrapping_sub(first_slot) as usize;
            let Some(slot) = pages.slot_mut(index) else { break };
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
        entities.truncate(entities.len() - count);
        count
    }

    pub fn swap_tables(&mut self, a: TableId, b: TableId) {
        self.aliases.swap(a, b);
    }

    pub fn add_closed_page(&mut self) {
        self.pages.set_len(self.pages.len() + 1);
    }

    /// Opens a closed page, or one past the last, with no slot in use.
    #[cold]
    pub fn open(&mut self, page: usize) {
        self.pages.flatten(page + 1);
        self.pages.open(page);
    }

    /// Closes a page that has no slot in use.
    pub fn close(&mut self, page: usize) {
        self.pages.close(page);
    }

    pub fn shrink_to_fit(&mut self) {
        self.pages.shrink_to_fit();
    }

    pub fn count_in_use(&self) -> usize {
        self.pages.slots().filter(|slot| slot.generation != 0).count()
    }

    #[inline(always)]
    fn find(&self, index: usize, generation: u32) -> Option<Address> {
        let slot = self.pages.slot(index)?;
        (slot.generation == generation).then_some(slot.address)
    }

    #[inline]
    fn address(&self, location: Location) -> Address {
        Address { table: self.aliases.of(location.table), row: location.row }
    }
}

#[inline]
pub fn page_of(entity: Entity) -> usize {
    entity.slot() as usize % Realm::SLOTS / PAGE_SLOTS
}

#[inline]
fn slot_in(pages: &mut Pages, entity: Entity) -> &mut Slot {
    const OPEN: &str = "an id that was handed out is on an open page";
    debug_assert!(pages.is_open(page_of(entity)), "{OPEN}");
    pages.slot_mut(entity.slot() as usize % Realm::SLOTS).expect(OPEN)
}
