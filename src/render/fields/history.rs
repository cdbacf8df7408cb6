//! Where each entity's row was when the latest tick began.

use crate::storage::{Entity, Location, PAGE_SLOTS, TableId, Version, page_of, runs_of_blocks};
use crate::world::World;

#[derive(Default)]
pub struct RowHistory {
    /// By the table's index.
    tables: Vec<PastRows>,
    /// Where the entity of each slot was last seen. It is in pages for each realm, because ids may be sparse.
    locations: [Vec<Option<Box<LocationPage>>>; 2],
}

type LocationPage = [Option<Location>; PAGE_SLOTS];

#[derive(Default)]
struct PastRows {
    taken: Version,
    entities: Vec<Entity>,
}

impl RowHistory {
    /// Notes the rows of a table as a tick begins, and returns when that was last done.
    pub fn record(&mut self, world: &World, id: TableId, version: Version) -> Version {
        self.tables.resize_with(self.tables.len().max(id.index() + 1), Default::default);
        let (table, past) = (&world.tables()[id], &mut self.tables[id.index()]);
        let since = std::mem::replace(&mut past.taken, version);
        // Rows that are new are in blocks that have moved, which are overwritten below.
        past.entities.truncate(table.len());
        past.entities.extend(&table.entities()[past.entities.len()..]);
        for row in runs_of_blocks(table.len(), |row| table.moved_at(row) > since).flatten() {
            let entity = table.entities()[row];
            past.entities[row] = entity;
            let pages = &mut self.locations[entity.realm() as usize];
            pages.resize(pages.len().max(page_of(entity) + 1), None);
            let page = pages[page_of(entity)].get_or_insert_with(|| Box::new([None; PAGE_SLOTS]));
            page[entity.slot() as usize % PAGE_SLOTS] = Some(Location::new(id, row));
        }
        since
    }

    /// When a table was last recorded.
    pub fn taken(&self, table: TableId) -> Option<Version> {
        self.tables.get(table.index()).map(|past| past.taken)
    }

    /// Whether the block of `row` still has the rows that it had.
    pub fn is_unmoved(&self, world: &World, table: TableId, row: usize) -> bool {
        self.taken(table).is_some_and(|taken| world.tables()[table].moved_at(row) <= taken)
    }

    pub fn locate(&self, entity: Entity) -> Option<Location> {
        let page = self.locations[entity.realm() as usize].get(page_of(entity))?.as_ref()?;
        let location = page[entity.slot() as usize % PAGE_SLOTS]?;
        (self.tables[location.table.index()].entities.get(location.row()) == Some(&entity)).then_some(location)
    }
}
