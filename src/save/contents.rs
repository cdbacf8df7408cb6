//! A saved game that has been read, and is not yet in a world.

use std::any::TypeId;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::SavedTypes;
use super::edges::LoadedEdges;
use super::references::EntityNumbers;
use super::states::LoadedState;
use crate::file::FileError;
use crate::storage::{Entity, HashMap};
use crate::world::{Component, IndexHooks, Resource, ResourceId, StagedEntity, World};

/// Whatever here has one item for each saved type is in the order of [`SavedTypes`].
pub struct Contents {
    pub version: u64,
    pub tick: Option<u64>,
    pub states: Vec<Option<Box<dyn LoadedState>>>,
    pub resources: Vec<Option<Box<dyn LoadedResource>>>,
    /// For each resource, whether the saved world is known to have lacked it.
    pub absent: Vec<bool>,
    /// The ids that the world will hand out next.
    pub entities: Vec<Entity>,
    pub columns: Vec<Box<dyn LoadedColumn>>,
    /// For each component, whether the game saved that type, so that an entity which is not given one had none.
    pub complete: Vec<bool>,
    /// Sorted.
    pub cells: Vec<ComponentSlot>,
    /// Each entity that had lost a required component, with that component, by positions and sorted.
    pub without: Vec<(u32, u32)>,
    /// Entities that go to the back of their groups, one after another.
    pub orders: Vec<Option<(Option<IndexHooks>, Vec<Entity>)>>,
    pub edges: Vec<Option<Box<dyn LoadedEdges>>>,
}

/// One component of one entity, by positions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ComponentSlot {
    pub entity: u32,
    pub column: u32,
    pub row: u32,
}

/// A resource, by what the file, Rust and the world each call it.
pub struct ResourceKey {
    pub name: &'static str,
    pub type_id: TypeId,
    pub id: ResourceId,
}

impl Contents {
    pub fn new(types: &SavedTypes, version: u64, entities: Vec<Entity>) -> Self {
        Self {
            version,
            tick: None,
            states: types.states.entries.iter().map(|_| None).collect(),
            resources: types.resources.entries.iter().map(|_| None).collect(),
            absent: vec![false; types.resources.entries.len()],
            entities,
            columns: types.components.entries.iter().map(|kind| (kind.methods.new_column)(kind.methods.ty)).collect(),
            complete: vec![false; types.components.entries.len()],
            cells: Vec::new(),
            without: Vec::new(),
            orders: vec![None; types.components.entries.len()],
            edges: types.edges.entries.iter().map(|_| None).collect(),
        }
    }

    /// Gives siblings, and entities that share a key, their saved order. They must be in the order of their numbers.
    pub fn order_groups(&self, world: &mut World) {
        for (index, members) in self.orders.iter().flatten() {
            index.iter().for_each(|index| members.iter().for_each(|&member| index.move_last(world, member)));
        }
    }

    /// Finds dangling and cyclic relations, which would otherwise fail when the world is half loaded.
    pub fn check_relations(&self, types: &SavedTypes, numbers: &EntityNumbers) -> Result<(), FileError> {
        let mut positions = HashMap::default();
        let mut targets = vec![Vec::new(); self.columns.len()];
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
                targets[column as usize].push((entity, target));
            }
        }

        for (links, kind) in targets.into_iter().zip(&types.components.entries) {
            if let Some(entity) = find_cycle(links) {
                let (name, number) = (kind.name, numbers.0[entity as usize]);
                return Err(FileError::invalid(format!("`{name}` makes entity {number} its own ancestor")));
            }
        }
        Ok(())
    }
}

/// An entity that is its own ancestor, among these sources and their targets.
pub fn find_cycle<E: Copy + Eq + std::hash::Hash>(links: Vec<(E, E)>) -> Option<E> {
    let (mut targets, mut walk) = (links.iter().copied().collect::<HashMap<_, _>>(), Vec::new());
    // Each walk removes the links that it follows, so all of them together take linear time.
    links.into_iter().find_map(|(mut end, _)| {
        while let Some(target) = targets.remove(&end) {
            walk.push(std::mem::replace(&mut end, target));
        }
        walk.drain(..).any(|passed| passed == end).then_some(end)
    })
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

    fn get(&self, row: u32) -> &dyn erased_serde::Serialize;

    /// The type must be registered with the entity's world.
    fn move_into(&mut self, row: u32, staged: &mut StagedEntity<'_>);
}

pub struct TypedColumn<T>(Vec<Option<T>>);

impl<T> Default for TypedColumn<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Component + Serialize + DeserializeOwned> LoadedColumn for TypedColumn<T> {
    fn read(&mut self, input: ValueInput<'_, '_>) -> Result<u32, String> {
        self.0.push(Some(input.read()?));
        Ok(self.0.len() as u32 - 1)
    }

    fn target(&self, row: u32) -> Option<(Entity, bool)> {
        (T::HOOKS.index?.target)(self.0[row as usize].as_ref()?)
    }

    fn get(&self, row: u32) -> &dyn erased_serde::Serialize {
        self.0[row as usize].as_ref().expect("the value has not been moved")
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
        world.insert_resource_as_added(self.clone());
    }
}
