//! A map in the world: the [`Level`] component, the entities of its objects, its collision shapes and its scenery.

mod classes;
mod depth;
mod deserialize;
mod pieces;
mod plugin;
mod scenery;
mod solids;
mod spawn;
mod spelling;

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use stoa::{AssetError, Component, Entity, Handle, World};

use crate::{ColliderError, Colliders, TiledMap};
pub use plugin::LevelPlugin;
use solids::ColliderCache;
pub use solids::ShapeSource;

/// Shows a [`TiledMap`] for as long as an entity has it, and holds the map's collision shapes.
///
/// It is only a handle and a few choices, so it rolls back and is saved as any other component.
///
/// ```no_run
/// # use stoa::prelude::*;
/// use stoa_levels::{Level, LevelError, LevelPlugin};
///
/// fn enter_forest(world: &mut World) -> Result<(), LevelError> {
///     let map = world.resource::<Assets>().load_as("forest.tmx");
///     Level::new(map).sorted("Trees").solid("Walls").spawn(world)?;
///     Ok(())
/// }
///
/// App::new().add_plugin(LevelPlugin::new()).add_systems(Startup, enter_forest);
/// ```
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Level {
    map: Handle<TiledMap>,
    sorted: Vec<String>,
    solid: Vec<String>,
    is_as_exported: bool,
    #[serde(skip)]
    colliders: ColliderCache,
}

/// Is on the entity of each object of a level.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LevelObject {
    /// What [`TiledMap::object`] finds its shape and its properties by.
    pub id: u32,
}

/// Points at the entity of a [`Level`], and is despawned with it. Each object has one, and so may anything else.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[component(relation(cascade))]
pub struct InLevel(pub Entity);

/// Why a [`Level`] could not be spawned.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LevelError {
    /// The map did not load.
    #[error(transparent)]
    Load(#[from] AssetError),
    /// The map does not fit the game: it lacks a layer, or a property does not fit its component.
    #[error("cannot spawn {}: {reason}", path.display())]
    #[non_exhaustive]
    Mismatch {
        /// That of the map.
        path: PathBuf,
        /// Names the layer, or the object and its property.
        reason: String,
    },
    /// The map's collision shapes are past a limit.
    #[error("cannot spawn {}: {error}", path.display())]
    #[non_exhaustive]
    Colliders {
        /// That of the map.
        path: PathBuf,
        /// Which limit it is.
        error: ColliderError,
    },
    /// The app lacks the [`LevelPlugin`].
    #[error("cannot spawn a level: add `LevelPlugin` to the app first")]
    NoPlugin,
}

impl Level {
    /// A level of this map, which need not have loaded yet.
    pub fn new(map: Handle<TiledMap>) -> Self {
        Self { map, sorted: Vec::new(), solid: Vec::new(), is_as_exported: false, colliders: ColliderCache::default() }
    }

    /// Puts the layer or group of this name at `z` = 0, where its tiles are sorted by `y` with the game's sprites.
    ///
    /// A layer's bool property `sorted` does the same.
    #[must_use]
    pub fn sorted(mut self, layer: impl Into<String>) -> Self {
        self.sorted.push(layer.into());
        self
    }

    /// Makes the layer or group of this name collide: its shapes, and the whole of each tile that has no shapes.
    ///
    /// The bool property `solid` does the same, for a layer, an object or a tile.
    #[must_use]
    pub fn solid(mut self, layer: impl Into<String>) -> Self {
        self.solid.push(layer.into());
        Self { colliders: ColliderCache::default(), ..self }
    }

    /// Draws it as in an image that Tiled exports: layer over layer, with no parallax and no animation.
    #[must_use]
    pub fn as_exported(self) -> Self {
        Self { is_as_exported: true, ..self }
    }

    /// Waits for the map, and spawns the level and then an entity for each object, in the order of the file.
    ///
    /// To show a map without its objects, spawn the component by itself.
    ///
    /// # Errors
    /// If the map does not load, lacks a layer that was named, or has a property that does not fit its component.
    /// Nothing is then left in the world.
    pub fn spawn(self, world: &mut World) -> Result<Entity, LevelError> {
        spawn::spawn(self, world)
    }

    /// The handle of its map.
    pub fn map(&self) -> &Handle<TiledMap> {
        &self.map
    }

    /// Its collision shapes, which follow the map when that is reloaded. Take them once for a system, not for each row.
    ///
    /// It waits for a map that is still loading, as after a saved game is loaded, so a tick never depends on the disk.
    /// A map that has failed to load has none.
    pub fn colliders(&self) -> Arc<Colliders<ShapeSource>> {
        self.colliders.get(self).unwrap_or_else(|error| {
            stoa::warn(format_args!("{} keeps the collision shapes that it had: {error}", self.map.path().display()));
            self.colliders.last()
        })
    }
}
