//! A saved game that has been read, and is not yet in a world.

use serde::de::DeserializeOwned;

use super::SavedTypes;
use super::references::EntityNumbers;
use super::states::LoadedState;
use crate::file::FileError;
use crate::storage::{Entity, HashMap};
use crate::world::{Component, IndexHooks, Resource, StagedEntity, World};

/// Whatever here has one item for each saved type is in the order of [`SavedTypes`].
pub struct Contents {
    pub tick: Option<u64>,
    pub states: Vec<Option<Box<dyn LoadedState>>>,
    pub resources: Vec<Option<Box<dyn LoadedResource>>>,
    pub removals: Vec<fn(&mut World)>,
    /// The ids that the world will hand out next.
    pub entities: Vec<Entity>,
    pub columns: Vec<Box<dyn LoadedColumn>>,
    pub cells: Vec<ComponentSlot>,
    /// Entities that go to the back of their groups, one after another.
    pub orders: Vec<Option<(Option<IndexHooks>, Vec<Entity>)>>,
}

/// One component of one entity, by positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentSlot {
    pub entity: u32,
    pub column: u32,
    pub row: u32,
}

impl Contents {
    pub fn new(types: &SavedTypes, entities: Vec<Entity>) -> Self {
        Self {
            tick: None,
            states: types.states.entries.iter().map(|_| None).collect(),
            resources: types.resources.entries.iter().map(|_| None).collect(),
            removals: Vec::new(),
            entities,
            columns: types.components.entries.iter().map(|kind| (kind.methods.new_column)()).collect(),
            cells: Vec::new(),
            orders: vec![None; types.components.entries.len()],
        }
    }

    /// Finds dangling and cyclic relations, which would otherwise fail when the world is half loaded.
    pub fn check_relations(&self, types: &SavedTypes, numbers: &EntityNumbers) -> Result<(), FileError> {
        let mut positions = HashMap::default();
        let mut targets = vec![HashMap::default(); self.columns.len()];
        for &ComponentSlot { entity, column, row } in &self.cells {
            let Some((target, cascades)) = self.columns[column as usize].target(row) else { continue };
            if positions.is_empty() {
                positions.extend(self.entities.iter().copied().zip(0..));
            }
            let Some(&target) = positions.get(&target) else {
                let (name, number) = (types.components.entries[column as usize].name, numbers.0[entity as usize]);
                return Err(FileError::invalid(format!("`{name}` of entity {number} points outside the saved game")));
            };
            if cascades {
                targets[column as usize].insert(entity, target);
            }
        }

        // Each walk removes the links that it follows, so all of them together take linear time.
        let mut walk = Vec::new();
        for &ComponentSlot { entity, column, .. } in &self.cells {
            let mut end = entity;
            while let Some(target) = targets[column as usize].remove(&end) {
                walk.push(std::mem::replace(&mut end, target));
            }
            if walk.drain(..).any(|passed| passed == end) {
                let (name, number) = (types.components.entries[column as usize].name, numbers.0[end as usize]);
                return Err(FileError::invalid(format!("`{name}` makes entity {number} its own ancestor")));
            }
        }
        Ok(())
    }
}

/// Where one value of the game's types is read from.
pub enum ValueInput<'a, 'de> {
    Binary(&'a mut dyn erased_serde::Deserializer<'de>),
    /// Not erased, because RON has to see the types to read tagged, untagged and flattened ones.
    Text(&'a mut ron::Deserializer<'de>),
}

impl ValueInput<'_, '_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T, String> {
        match self {
            Self::Binary(decoder) => erased_serde::deserialize(decoder).map_err(|error| error.to_string()),
            Self::Text(parser) => T::deserialize(parser).map_err(|error| error.to_string()),
        }
    }
}

/// The loaded values of one type of component.
pub trait LoadedColumn {
    /// Reads one more, and returns its row.
    fn read(&mut self, input: ValueInput<'_, '_>) -> Result<u32, String>;

    /// If this is a relation, what a row points at and whether it cascades.
    fn target(&self, row: u32) -> Option<(Entity, bool)>;

    fn move_into(&mut self, row: u32, staged: &mut StagedEntity<'_>);
}

pub struct TypedColumn<T>(Vec<Option<T>>);

impl<T> Default for TypedColumn<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Component + DeserializeOwned> LoadedColumn for TypedColumn<T> {
    fn read(&mut self, input: ValueInput<'_, '_>) -> Result<u32, String> {
        self.0.push(Some(input.read()?));
        Ok(self.0.len() as u32 - 1)
    }

    fn target(&self, row: u32) -> Option<(Entity, bool)> {
        (T::HOOKS.index?.target)(self.0[row as usize].as_ref()?)
    }

    fn move_into(&mut self, row: u32, staged: &mut StagedEntity<'_>) {
        staged.add(self.0[row as usize].take().expect("a row belongs to one cell"));
    }
}

pub trait LoadedResource {
    fn insert_into(&self, world: &mut World);
}

impl<R: Resource + Clone> LoadedResource for R {
    fn insert_into(&self, world: &mut World) {
        world.insert_resource(self.clone());
    }
}
