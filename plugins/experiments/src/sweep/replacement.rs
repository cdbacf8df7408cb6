//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::error::{AtPath, Result};

/// A file that is written under another name, and renamed once it is whole.
pub struct Replacement {
    pub file: BufWriter<File>,
    pub target: PathBuf,
    partial: PathBuf,
}

impl Replacement {
    /// Starts the file in the folder `scratch`.
    pub fn new(target: PathBuf, scratch: &Path) -> Result<Self> {
        let partial = scratch.join(target.file_name().unwrap_or_default()).with_added_extension("partial");
        Ok(Self { file: BufWriter::new(File::create(&partial).at(&partial)?), partial, target })
    }

    pub fn commit(mut self) -> Result<()> {
        self.file.flush().and_then(|()| self.file.get_ref().sync_all()).at(&self.target)?;
        fs::rename(&self.partial, &self.target).at(&self.target)
    }
}

impl Drop for Replacement {
    fn drop(&mut self) {
        // After a failure this frees the disk. After a commit there is nothing to remove.
        _ = fs::remove_file(&self.partial);
    }
}
