//! Undoes what hooks do to the saved components while they are loaded.
//!
//! The hooks have to run, to rebuild what is not saved. But they ran in the saved game too, so its values include their
//! effects already. Components need not be `Clone`, so a value that a hook has changed is read from the file again. One
//! that would still be saved alike is left alone, with whatever a hook has put in the fields that serde skips.

use super::binary::Fingerprinter;
use super::contents::{ComponentSlot, Contents};
use super::types::ComponentCodec;
use super::{SavedGame, SavedTypes, read, with_assets_of};
use crate::storage::{ComponentId, Entity, HashMap, TableId};
use crate::world::{Components, IndexHooks, World};

/// The entities of a save as they arrived, before any hook had changed them.
pub struct Arrival<'a> {
    types: &'a SavedTypes,
    fingerprinter: Fingerprinter,
    /// Each cell with the fingerprint of its value. A retired component is not here, since a hook may replace it.
    cells: Vec<(ComponentSlot, Option<u64>)>,
    tables: Vec<(Entity, TableId)>,
    /// The sparse components that each had, which its table does not tell.
    sparse: HashMap<(Entity, ComponentId), ()>,
    /// Each sibling, or entity with a key, and the one after it in its group.
    neighbours: Vec<(IndexHooks, Entity, Entity)>,
}

impl<'a> Arrival<'a> {
    /// `None` if no hook or observer can run. The saved components must be registered with the world.
    pub fn record_values(world: &World, types: &'a SavedTypes, contents: &Contents) -> Option<Self> {
        // That of `Prefab` has nothing to do, since the descendants were saved with the mark.
        let mut infos = world.components().infos().iter().zip(0..).filter(|&(_, id)| id != Components::PREFAB.0);
        if !world.has_edit_observers() && infos.all(|(info, _)| info.hooks.on_add.is_none()) {
            return None;
        }
        let retired = Vec::from_iter(types.components.entries.iter().map(|kind| types.skips(kind)));
        let mut fingerprinter = Fingerprinter::default();
        let cells = contents.cells.iter().filter(|cell| !retired[cell.column as usize]);
        let cells = cells.map(|&cell| (cell, fingerprinter.of(contents.columns[cell.column as usize].get(cell.row))));
        let cells = with_assets_of(world, || cells.collect());
        Some(Self {
            types,
            fingerprinter,
            cells,
            tables: Vec::new(),
            sparse: HashMap::default(),
            neighbours: Vec::new(),
        })
    }

    /// Records what only a hook's commands can change. They must still be waiting.
    pub fn record_structure(&mut self, world: &World, contents: &Contents) {
        let table_of = |&entity| Some((entity, world.locate(entity).ok()?.table));
        self.tables = contents.entities.iter().filter_map(table_of).collect();
        for (entity, location) in contents.entities.iter().filter_map(|&id| Some((id, world.locate(id).ok()?))) {
            let sparse = world.tables()[location.table].columns_at(location.row()).filter(|column| column.kind.sparse);
            self.sparse.extend(sparse.map(|column| ((entity, column.component), ())));
        }
        let with_next = |(index, member): (IndexHooks, _)| Some((index, member, next_after(index, world, member)?));
        self.neighbours = self.members(contents).filter_map(with_next).collect();
    }

    /// Removes the components that an entity is known to have been saved without. `components` has each column's id.
    pub fn remove_additions(&self, world: &mut World, contents: &Contents, components: &[ComponentId]) {
        let columns = self.types.components.entries.iter().zip(&contents.complete).zip(components);
        let complete = columns.filter(|&((kind, &is_complete), _)| is_complete && !self.types.skips(kind));
        let complete = Vec::from_iter(complete.map(|(_, &id)| id));
        world.holding_reactions(|world| {
            for &(entity, before) in &self.tables {
                let Ok(now) = world.locate(entity) else { continue };
                let had = |id| world.tables()[before].has(id) || self.sparse.contains_key(&(entity, id));
                let has = |id| world.tables()[now.table].has_at(id, now.row());
                let added = Vec::from_iter(complete.iter().copied().filter(|&id| has(id) && !had(id)));
                if !added.is_empty() {
                    world.fill(entity, |staged| added.into_iter().for_each(|id| staged.remove(id)));
                }
            }
        });
    }

    /// Puts back the values that have been changed or removed, and the order of groups. No hook may run meanwhile.
    pub fn undo_changes(&mut self, world: &mut World, game: &SavedGame, contents: &Contents) {
        let changed = with_assets_of(world, || self.changed_cells(world, contents));
        if !changed.is_empty() {
            let mut again = read::contents_with_ids(game.as_bytes(), world, |_| Ok(contents.entities.clone()))
                .unwrap_or_else(|error| panic!("a value of the saved game could be read once, but not twice: {error}"));
            for cells in changed.chunk_by(|a, b| a.entity == b.entity) {
                world.fill(contents.entities[cells[0].entity as usize], |staged| {
                    cells.iter().for_each(|cell| again.columns[cell.column as usize].move_into(cell.row, staged));
                });
            }
        }
        if self.neighbours.iter().any(|&(index, member, next)| next_after(index, world, member) != Some(next)) {
            self.members(contents).for_each(|(index, member)| index.move_last(world, member));
            contents.order_groups(world);
        }
    }

    fn changed_cells(&mut self, world: &World, contents: &Contents) -> Vec<ComponentSlot> {
        let changed = self.cells.iter().filter(|&&(cell, before)| {
            let ComponentCodec { ty, with_value, .. } = self.types.components.entries[cell.column as usize].methods;
            let (entity, mut now) = (contents.entities[cell.entity as usize], None);
            with_value(world, entity, ty, &mut |value| now = Some(self.fingerprinter.of(value)));
            now != Some(before) && world.contains(entity)
        });
        changed.map(|&(cell, _)| cell).collect()
    }

    /// Each relation and key with its entity, in the order of their numbers.
    fn members(&self, contents: &Contents) -> impl Iterator<Item = (IndexHooks, Entity)> {
        contents.cells.iter().filter_map(|cell| {
            let index = self.types.components.entries[cell.column as usize].methods.index?;
            Some((index, contents.entities[cell.entity as usize]))
        })
    }
}

fn next_after(index: IndexHooks, world: &World, member: Entity) -> Option<Entity> {
    index.later_members(world, member).find(|later| !later.is_cosmetic())
}
