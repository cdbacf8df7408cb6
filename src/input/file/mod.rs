//! Bindings as TOML. The manual's page on input defines the format, and a file that loads must always load.

mod error;
mod names;
mod read;
mod write;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

pub use error::{BindingsError, BindingsErrorKind};

use super::ActionMap;

/// The newest version of the format.
const VERSION: u64 = 1;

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
    /// # Ok::<(), stoa::BindingsError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is too large, of a newer version or not valid, or names a context that has not been added.
    /// The map is then unchanged.
    pub fn load_toml(&mut self, text: &str) -> Result<(), BindingsError> {
        check_size(text.len())?;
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
    /// As `load_toml`, or if the file cannot be read. A first run can ignore [`BindingsErrorKind::NotFound`].
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<(), BindingsError> {
        let path = path.as_ref();
        read_text(path).and_then(|text| self.load_toml(&text)).map_err(|error| error.in_file(path))
    }

    /// Writes [`to_toml`](Self::to_toml) to a file, whole or not at all, and makes its folder if need be.
    ///
    /// # Errors
    /// If the file cannot be written or would be too large to load. An old file is then unchanged.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BindingsError> {
        let (path, text) = (path.as_ref(), self.to_toml());
        let failed = |error| BindingsError::new(BindingsErrorKind::Io, format!("cannot save the bindings: {error}"));
        check_size(text.len()).and_then(|()| replace(path, &text).map_err(failed)).map_err(|error| error.in_file(path))
    }
}

fn check_size(size: usize) -> Result<(), BindingsError> {
    if size > ActionMap::MAX_FILE_SIZE {
        let message = format!("bindings can take at most {} KiB", ActionMap::MAX_FILE_SIZE / 1024);
        return Err(BindingsError::new(BindingsErrorKind::TooLarge, message));
    }
    Ok(())
}

fn read_text(path: &Path) -> Result<String, BindingsError> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(ActionMap::MAX_FILE_SIZE as u64 + 1).read_to_end(&mut bytes));
    check_size(read.map_err(|error| {
        let kind =
            if error.kind() == io::ErrorKind::NotFound { BindingsErrorKind::NotFound } else { BindingsErrorKind::Io };
        BindingsError::new(kind, format!("cannot read the bindings: {error}"))
    })?)?;

    // A byte that cannot be decoded is harmless in a comment, and anywhere else is reported with its line.
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    Ok(match bytes[..] {
        [0xFF, 0xFE, ..] => utf16(u16::from_le_bytes),
        [0xFE, 0xFF, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8_lossy(&bytes).into_owned(),
    })
}

/// Writes a draft beside the file, and renames that over it.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    static DRAFTS: AtomicU32 = AtomicU32::new(0);

    // Through a link, so that the link stays.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;

    let draft =
        path.with_added_extension(format!("{}-{}.tmp", std::process::id(), DRAFTS.fetch_add(1, Ordering::Relaxed)));
    let written = File::create(&draft).and_then(|mut file| {
        file.write_all(text.as_bytes())?;
        permissions.map_or(Ok(()), |permissions| file.set_permissions(permissions))?;
        file.sync_all()
    });
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
