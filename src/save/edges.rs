//! Edges in saved games and checkpoints. Both hold a list of each type's, in order: the source, the target and the value.

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};

use super::SavedTypes;
use super::contents::Contents;
use super::references::is_in_save;
use super::types::{Registry, SingletonType, unreserved};
use crate::file::FileError;
use crate::storage::{Entity, HashMap};
use crate::world::{Edge, Edges, Graph, World};

impl SavedTypes {
    /// Saves the edges of this type.
    ///
    /// # Panics
    /// If the name is reserved or another edge has it, or this one has another name.
    #[track_caller]
    pub fn edge<E: Edge + Serialize + DeserializeOwned>(&mut self, name: &'static str) -> &mut Self {
        let methods = SingletonType::<dyn LoadedEdges> {
            get: |world| Some(Box::new(SimulationEdges(world.edges::<E>()))),
            read: |input| Ok(Box::new(Graph::<E>::of_saved(input.read()?, is_in_save)?)),
            removable: None,
        };
        self.edges.add::<E>(unreserved(name), methods);
        self.checkpoint.add_edge::<E>(name);
        self
    }
}

pub struct SimulationEdges<'w, E: Edge>(pub Edges<'w, E>);

impl<E: Edge + Serialize> Serialize for SimulationEdges<'_, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.0.iter().filter(|(source, ..)| !source.is_cosmetic())).serialize(serializer)
    }
}

/// Refuses a world that has edges of a type with no name.
pub fn check_named<M>(world: &World, types: &Registry<M>) -> Result<(), FileError> {
    let unnamed = world.exported_edges().into_iter().find(|&(_, type_id, _)| types.of_type(type_id).is_none());
    unnamed.map_or(Ok(()), |(name, ..)| {
        Err(FileError::invalid(format!("cannot save the edges of `{name}`: give it a name with `SavedTypes::edge`")))
    })
}

pub trait LoadedEdges {
    /// Makes these the only edges of their type between the `loaded` entities.
    fn put_into(&self, world: &mut World, loaded: &HashMap<Entity, ()>);
}

impl<E: Edge> LoadedEdges for Graph<E> {
    fn put_into(&self, world: &mut World, loaded: &HashMap<Entity, ()>) {
        let pairs = world.edges::<E>().iter().map(|(source, target, _)| (source, target));
        let old =
            Vec::from_iter(pairs.filter(|(source, target)| loaded.contains_key(source) && loaded.contains_key(target)));
        old.into_iter().for_each(|(source, target)| drop(world.remove_edge::<E>(source, target)));
        // It fails only if a hook has despawned one of the two.
        self.iter().for_each(|(source, target, value)| _ = world.insert_edge(source, target, value.clone()));
    }
}

impl Contents {
    /// Puts the edges in, and takes back whatever hooks have done to them since an earlier call.
    pub fn put_edges(&self, world: &mut World) {
        if self.edges.iter().any(Option::is_some) {
            let loaded = self.entities.iter().map(|&entity| (entity, ())).collect();
            self.edges.iter().flatten().for_each(|edges| edges.put_into(world, &loaded));
        }
    }
}
