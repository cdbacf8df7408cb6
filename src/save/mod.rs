//! Saved games. `docs/saves.md` specifies the formats, and a file that loads must always load.
//!
//! Both formats hold one document in serde's data model, which [`write`] makes of a world and [`read`]
//! turns into values. Only when all of it has been read and checked does [`apply`] touch the world.
//! The game's hooks run then, and [`hooks`] undoes what they do to the saved values.
//!
//! In the document, entities are numbered in row order. [`references`] translates the `Entity`
//! fields of the game's types to those numbers and back.

#![forbid(unsafe_code)]

mod apply;
mod binary;
mod checkpoint;
mod contents;
mod defined;
mod edges;
mod file_bytes;
#[cfg(feature = "assets-core")]
mod handles;
mod hooks;
mod read;
mod references;
mod reflected;
mod states;
mod text;
mod types;
mod write;

use std::fmt;
use std::path::Path;

pub use checkpoint::Checkpoint;
use file_bytes::FileBytes;
#[cfg(feature = "assets-core")]
use handles::with_assets_of;
pub use types::SavedTypes;

use crate::file::{FileError, FileErrorKind, FileFormat};
use crate::world::World;

const FORMAT: FileFormat = FileFormat { noun: "saved game", version: 2, max_size: SavedGame::MAX_FILE_SIZE };

/// The content of a save file, in either format.
///
/// [`App::load`](crate::App::load), [`World::load`] and [`World::merge`] check it and put it into a world.
///
/// ```
/// # use stoa::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// #[derive(Component, Serialize, Deserialize)]
/// struct Health(u32);
///
/// let mut world = World::new();
/// world.saved_types().component::<Health>("Health");
/// let hero = world.spawn(Health(70));
/// let game = SavedGame::binary(&world)?;
///
/// world.despawn(hero).unwrap();
/// world.load(&game)?;
/// assert!(world.query::<&Health>().iter().map(|health| health.0).eq([70]));
/// # Ok::<(), stoa::FileError>(())
/// ```
#[derive(Clone)]
pub struct SavedGame {
    file: FileBytes,
}

impl SavedGame {
    /// The largest saved game, in bytes: 256 MiB.
    pub const MAX_FILE_SIZE: usize = 256 << 20;

    /// The most entities in a saved game: 16,777,216.
    pub const MAX_ENTITIES: usize = 1 << 24;

    /// Saves the simulation's entities, the [`SavedTypes`] and the fixed clock, compactly and with a checksum.
    ///
    /// # Errors
    /// If an entity has a component that is not registered, skipped or transient, a `Serialize` fails,
    /// or the result would be over a limit. Also if serde writes a value that it cannot read: a 128-bit integer in a
    /// flattened field or in an enum that is not externally tagged, or a `skip_serializing_if` with no default.
    pub fn binary(world: &World) -> Result<Self, FileError> {
        write::document(world, write::Encoding::Binary).map(Self::from_bytes)
    }

    /// Saves the same as [`binary`](Self::binary), as RON that people can read and edit.
    ///
    /// # Errors
    /// As for `binary`, or if the text would not load. It is read back to find out, because RON cannot read
    /// every untagged enum and flattened field that it writes.
    pub fn text(world: &World) -> Result<Self, FileError> {
        write::document(world, write::Encoding::Text).map(Self::from_bytes)
    }

    /// Reads a file. Its content tells the format, not its extension.
    ///
    /// # Errors
    /// If it cannot be read, or is over [`MAX_FILE_SIZE`](Self::MAX_FILE_SIZE).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        FileBytes::read(&FORMAT, path.as_ref()).map(|file| Self { file })
    }

    /// Writes a file, whole or not at all, and makes its folder if need be. It also removes the drafts of that file
    /// that a killed process has left.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # let folder = tempfile::tempdir().unwrap();
    /// let path = folder.path().join("saves/slot-1.save");
    /// let game = SavedGame::binary(&World::new())?;
    /// game.write(&path)?;
    /// assert_eq!(SavedGame::read(&path)?.as_bytes(), game.as_bytes());
    /// # Ok::<(), stoa::FileError>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be written. An old file is then unchanged.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        FORMAT.save(path.as_ref(), Ok(&self.file.bytes))
    }

    /// Takes the content of a file.
    pub fn from_bytes(bytes: impl Into<Vec<u8>>) -> Self {
        Self { file: FileBytes::new(bytes.into()) }
    }

    /// The content of the file.
    pub fn as_bytes(&self) -> &[u8] {
        &self.file.bytes
    }
}

impl fmt::Debug for SavedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.debug_as("SavedGame", f)
    }
}

#[cfg(not(feature = "assets-core"))]
fn with_assets_of<R>(_: &World, scope: impl FnOnce() -> R) -> R {
    scope()
}

fn too_deep() -> FileError {
    FileError::new(FileErrorKind::TooLarge, "values are nested more deeply than a saved game allows")
}
