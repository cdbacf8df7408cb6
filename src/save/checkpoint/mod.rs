//! Checkpoints: all that a snapshot holds, as bytes for another process. `docs/checkpoints.md` specifies the format.
//!
//! Writing goes through the world and its schedules part by part. Reading checks each part and builds a snapshot of
//! them, so the app is touched only by the restore at the end.

mod header;
mod ids;
mod indexes;
mod resources;
mod stored;
mod stream;
mod systems;
mod tables;
mod types;

use std::fmt;
use std::path::Path;

use stream::{Input, Output};
pub(super) use types::CheckpointTypes;

use super::SavedTypes;
use super::binary::CodecError;
use super::file_bytes::FileBytes;
use super::references::with_context;
use crate::app::{App, Snapshot};
use crate::file::{FileError, FileFormat};
use crate::space::tile_map::saved::KEEPS_REVISION;
use crate::world::TablesBuilder;

const FORMAT: FileFormat = FileFormat { noun: "checkpoint", version: 1, max_size: Checkpoint::MAX_FILE_SIZE };

type Result<T = (), E = CodecError> = std::result::Result<T, E>;

/// A [`Snapshot`] as bytes, from which another process of the same program goes on bit for bit.
///
/// Unlike a [`SavedGame`](crate::SavedGame) it keeps entity ids, `Local`s, pending events and change ticks. Every type
/// in the simulation needs a name in [`SavedTypes`].
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Checkpoint;
/// #[derive(Component, Clone, serde::Serialize, serde::Deserialize)]
/// struct Drop(u32);
///
/// fn rain(mut commands: Commands, mut count: Local<u32>) {
///     *count += 1;
///     commands.spawn(Drop(*count));
/// }
///
/// let [mut first, mut second] = [(); 2].map(|()| {
///     let mut app = App::new();
///     app.add_systems(FixedUpdate, rain).saved_types().component::<Drop>("Drop");
///     app
/// });
/// first.tick();
/// let bytes = first.checkpoint()?.into_bytes();
/// second.resume(&Checkpoint::from_bytes(bytes))?;
///
/// first.tick();
/// second.tick();
/// assert_eq!(first.world().checksum(), second.world().checksum());
/// # Ok::<(), stoa::FileError>(())
/// ```
#[derive(Clone)]
pub struct Checkpoint {
    file: FileBytes,
}

impl Checkpoint {
    /// The largest checkpoint, in bytes: 4,095 MiB, or 2,047 on a 32-bit target.
    pub const MAX_FILE_SIZE: usize = if usize::BITS > 32 { 4095 << 20 } else { 2047 << 20 };

    /// Reads a file. [`App::resume`] checks its content.
    ///
    /// # Errors
    /// If it cannot be read, or is over [`MAX_FILE_SIZE`](Self::MAX_FILE_SIZE).
    pub fn read(path: impl AsRef<Path>) -> Result<Self, FileError> {
        FileBytes::read(&FORMAT, path.as_ref()).map(|file| Self { file })
    }

    /// Writes a file, whole or not at all, and makes its folder if need be.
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

    /// The same, without a copy.
    pub fn into_bytes(self) -> Vec<u8> {
        self.file.bytes
    }
}

impl fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.debug_as("Checkpoint", f)
    }
}

impl App {
    /// Writes down all that a [`snapshot`](Self::snapshot) would hold, after [`Startup`](crate::Startup) if that has not
    /// run.
    ///
    /// # Errors
    /// If a type in the simulation has no name in [`SavedTypes`] or is not `Clone`, a clean-up is a callback, a
    /// `Serialize` fails, or the result would be too large. The error says which.
    ///
    /// # Panics
    /// As [`step`](Self::step) does.
    #[track_caller]
    pub fn checkpoint(&mut self) -> Result<Checkpoint, FileError> {
        self.start_or_panic();
        let types = SavedTypes::of(self.world()).checkpoint.clone();
        let written = with_assets(self, |app| {
            let (bytes, may_not_load) = with_context(&KEEPS_REVISION, Some(()), || write(app, &types))?;
            if may_not_load {
                read(app, &types, &bytes).map_err(|error| format!("the checkpoint would not open: {error}"))?;
            }
            Ok(bytes)
        });
        written.map(Checkpoint::from_bytes)
    }

    /// Replaces the simulation with that of a checkpoint, after [`Startup`](crate::Startup) if that has not run.
    ///
    /// It is a [`restore`](Self::restore), so no hook runs. But the app leaves its states and enters the checkpoint's,
    /// so that their stages put up what is only for show. Whatever those do to the simulation is undone.
    ///
    /// # Errors
    /// If the checkpoint is cut short, damaged or of a newer version, or needs a type or a system that the app lacks.
    /// The app is then unchanged.
    ///
    /// # Panics
    /// As [`step`](Self::step) and `restore` do.
    #[track_caller]
    pub fn resume(&mut self, checkpoint: &Checkpoint) -> Result<(), FileError> {
        self.start_or_panic();
        let types = SavedTypes::of(self.world()).checkpoint.clone();
        let contents = with_assets(self, |app| read(app, &types, checkpoint.as_bytes()));
        let mut contents = contents.map_err(|error| checkpoint.file.blame(error))?;
        let _simulating = self.world().start_simulating();
        contents.states.iter().for_each(|state| state.leave(self));
        contents.restore(self);
        if !contents.states.is_empty() {
            contents.states.iter().for_each(|state| state.enter(self));
            contents.restore(self);
        }
        Ok(())
    }
}

/// A checkpoint that has been read and checked.
struct Contents {
    snapshot: Snapshot,
    indexes: Vec<indexes::Members>,
    states: Vec<Box<dyn resources::ResumedState>>,
}

impl Contents {
    fn restore(&mut self, app: &mut App) {
        self.snapshot.world.resources.keep_those_of_the_process(app.world_mut());
        app.restore_then(&self.snapshot, |world| {
            self.indexes.iter().for_each(|members| members.link(world));
            world.clear_simulation_scopes();
            self.states.iter().for_each(|state| state.scope(world));
        });
    }
}

/// Also says whether a value is of a kind that may not be read back.
fn write(app: &mut App, types: &CheckpointTypes) -> Result<(Vec<u8>, bool)> {
    if let Some(name) = app.world().find_uncloneable() {
        return Err(format!(
            "cannot write a checkpoint, because `{name}` is not `Clone`: derive that, or make it transient"
        )
        .into());
    }
    let mut output = Output::new(tables::expected_len(app.world()));
    header::write(app, &mut output)?;
    tables::write(app.world(), types, &mut output)?;
    indexes::write(app.world(), types, &mut output)?;
    resources::write(app.world(), types, &mut output)?;
    systems::write(app, types, &mut output)?;
    stored::write(app.world_mut(), types, &mut output)?;
    output.finish()
}

fn read(app: &mut App, types: &CheckpointTypes, file: &[u8]) -> Result<Contents> {
    stream::read(file, |input: &mut Input<'_, '_>| {
        let (header, unused_ids) = header::read(input)?;
        let mut builder = TablesBuilder::new(app.world_mut());
        let relations = tables::read(&mut builder, types, input)?;
        let mut snapshot = header.into_snapshot(builder.finish(unused_ids, input.now)?, input)?;
        let indexes = indexes::read(app.world(), &snapshot.world, &relations, types, input)?;
        let states = resources::read(app.world_mut(), &mut snapshot.world, types, input)?;
        systems::read(app, &mut snapshot, types, input)?;
        if input.has_more() {
            stored::read(app.world_mut(), snapshot.stored_mut(), types, input)?;
        }
        Ok(Contents { snapshot, indexes, states })
    })
}

/// Lets handles find the app's assets meanwhile.
fn with_assets<T>(app: &mut App, scope: impl FnOnce(&mut App) -> Result<T>) -> Result<T, FileError> {
    #[cfg(feature = "assets-core")]
    let scope = |app: &mut App| super::handles::with_assets(super::handles::assets_of(app.world()), || scope(app));
    scope(app).map_err(|error| error.0.abridged())
}

/// The error for a type in the world that has no name.
fn unnamed(type_name: &str, what: &str, method: &str) -> CodecError {
    format!(
        "cannot write a checkpoint, because {what} `{type_name}` has no name: give it one with `SavedTypes::{method}`"
    )
    .into()
}
