//! What a saved game and a checkpoint both are until they are used: the unchecked content of a file.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::file::{FileError, FileFormat};

#[derive(Clone)]
pub struct FileBytes {
    pub bytes: Vec<u8>,
    /// Where it was read from, for errors to name.
    path: Option<PathBuf>,
}

impl FileBytes {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, path: None }
    }

    pub fn read(format: &FileFormat, path: &Path) -> Result<Self, FileError> {
        Ok(Self { bytes: format.read(path)?, path: Some(path.to_owned()) })
    }

    /// Names the file, if there is one, in an error about its content.
    pub fn blame(&self, error: FileError) -> FileError {
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }

    pub fn debug_as(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name).field("len", &self.bytes.len()).field("path", &self.path).finish()
    }
}
