//! What bindings, replays and saved games share: limits, errors, atomic writing and the frame of a binary file.
//!
//! A file is read whole, and only if it is within its format's limit. A count in a file is checked against the bytes
//! that are left before anything is allocated for it, so a damaged file cannot exhaust memory.

#![forbid(unsafe_code)]

mod binary;
#[cfg_attr(all(target_family = "wasm", feature = "player-files"), path = "local_storage.rs")]
mod disk;
#[cfg(not(all(target_family = "wasm", feature = "player-files")))]
mod draft;
mod error;
#[cfg(feature = "player-files")]
mod player;
#[cfg(any(feature = "bindings", feature = "serde", feature = "svg"))]
mod text;

use std::io;
use std::path::Path;

pub use binary::{BinaryReader, BinaryWriter, Signature};
#[cfg(feature = "assets-core")]
pub use disk::read;
pub use error::{FileError, FileErrorKind};
#[cfg(feature = "player-files")]
pub use player::PlayerFiles;
#[cfg(any(feature = "bindings", feature = "serde", feature = "svg"))]
pub use text::as_utf8;

/// One kind of file.
pub struct FileFormat {
    /// What errors call it.
    pub noun: &'static str,
    /// The newest version, which is the one that is written.
    pub version: u32,
    pub max_size: usize,
}

impl FileFormat {
    pub fn load<T>(&self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, FileError>) -> Result<T, FileError> {
        parse(&self.read(path)?).map_err(|error| error.in_file(path))
    }

    pub fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        let bytes = match disk::read(path, self.max_size) {
            Ok(bytes) => bytes.ok_or_else(|| self.too_large()),
            Err(error) => {
                let is_absent = error.kind() == io::ErrorKind::NotFound;
                let kind = if is_absent { FileErrorKind::NotFound } else { FileErrorKind::Io };
                Err(FileError::new(kind, format!("cannot read the {}: {error}", self.noun)))
            }
        };
        bytes.map_err(|error| error.in_file(path))
    }

    /// Writes the file whole or not at all, and never one that is too large to load.
    pub fn save(&self, path: &Path, content: Result<impl AsRef<[u8]>, FileError>) -> Result<(), FileError> {
        let bytes = content.and_then(|bytes| self.check_size(bytes.as_ref().len()).map(|()| bytes));
        save(self.noun, path, bytes.map_err(|error| error.in_file(path))?.as_ref())
    }

    pub fn check_size(&self, size: usize) -> Result<(), FileError> {
        if size > self.max_size { Err(self.too_large()) } else { Ok(()) }
    }

    pub fn check_count(&self, count: usize, limit: usize, things: &str) -> Result<(), FileError> {
        if count > limit {
            let message = format!("a {} can hold at most {limit} {things}, not {count}", self.noun);
            return Err(FileError::new(FileErrorKind::TooLarge, message));
        }
        Ok(())
    }

    pub fn check_version(&self, version: u64) -> Result<(), FileError> {
        let Self { noun, version: newest, .. } = *self;
        match version {
            0 => Err(FileError::invalid("there is no version 0 of the format")),
            _ if version <= newest.into() => Ok(()),
            _ => Err(FileError::new(
                FileErrorKind::NewerVersion,
                format!("the {noun} is in version {version} of the format, and this program reads up to {newest}"),
            )),
        }
    }

    fn too_large(&self) -> FileError {
        let kib = self.max_size / 1024;
        let size = if kib < 1024 { format!("{kib} KiB") } else { format!("{} MiB", kib / 1024) };
        FileError::new(FileErrorKind::TooLarge, format!("a {} can take at most {size}", self.noun))
    }
}

/// Writes the file whole or not at all. Errors call it `noun`.
pub fn save(noun: &str, path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    let failed = |error| FileError::new(FileErrorKind::Io, format!("cannot save the {noun}: {error}")).in_file(path);
    disk::replace(path, bytes).map_err(failed)
}
