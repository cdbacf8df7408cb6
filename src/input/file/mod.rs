//! Bindings as TOML. The manual's page on input defines the format, and a file that loads must always load.

mod names;
mod read;
mod write;

use std::path::Path;

use super::ActionMap;
use crate::file::{self, FileError, FileFormat};

const FORMAT: FileFormat = FileFormat { noun: "bindings file", version: 1, max_size: ActionMap::MAX_FILE_SIZE };

impl ActionMap {
    /// The largest bindings file, in bytes: 256 KiB.
    pub const MAX_FILE_SIZE: usize = 256 * 1024;

    /// Replaces the bindings of the actions that the text names. The others keep theirs.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Action, Clone, Copy)]
    /// enum Play { Jump }
    ///
    /// let mut map = ActionMap::default();
    /// map.add::<Play>().load_toml("[play]\njump = ['space', 'GamepadSouth']")?;
    /// assert_eq!(map.bindings(Play::Jump), [KeyCode::Space.into(), GamepadButton::South.into()]);
    ///
    /// let error = map.load_toml("[play]\njump = 'spcae'").unwrap_err();
    /// assert_eq!(error.to_string(), "line 2: unknown input `spcae`; the nearest is `Space`");
    /// # Ok::<(), stoa::FileError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is too large, of a newer version or not valid, or names a context that has not been added.
    /// The map is then unchanged.
    pub fn load_toml(&mut self, text: &str) -> Result<(), FileError> {
        FORMAT.check_size(text.len())?;
        for entry in read::entries(text, self)? {
            self.contexts[entry.context].bindings[entry.action] = entry.bindings;
        }
        Ok(())
    }

    /// Every action's bindings, as text that [`load_toml`](Self::load_toml) reads.
    pub fn to_toml(&self) -> String {
        write::document(self)
    }

    /// Does what [`load_toml`](Self::load_toml) does with a file, in UTF-8 or, with a BOM, UTF-16.
    ///
    /// # Errors
    /// As `load_toml`, or if the file cannot be read. A first run can ignore [`NotFound`](crate::FileErrorKind::NotFound).
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), FileError> {
        // A byte that cannot be decoded is harmless in a comment, and anywhere else is reported with its line.
        FORMAT.load(path.as_ref(), |bytes| self.load_toml(&String::from_utf8_lossy(&file::as_utf8(bytes))))
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, whole or not at all, and makes its folder if need be.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Action, Clone, Copy)] enum Play { Jump }
    /// # let folder = tempfile::tempdir().unwrap();
    /// let path = folder.path().join("bindings.toml");
    /// let mut map = ActionMap::default();
    /// map.bind(Play::Jump, KeyCode::Space).save(&path)?;
    ///
    /// map.unbind(Play::Jump).load(&path)?;
    /// assert_eq!(map.bindings(Play::Jump), [KeyCode::Space.into()]);
    /// # Ok::<(), stoa::FileError>(())
    /// ```
    ///
    /// # Errors
    /// If the file cannot be written or would be too large to load. An old file is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        FORMAT.save(path.as_ref(), Ok(self.to_toml().into_bytes()))
    }
}
