//! Reading a file within a limit, and replacing one atomically.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::draft::{self, Draft};

/// The file's content, or `None` if that is over the limit.
pub fn read(path: &Path, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > limit as u64 {
        return Ok(None);
    }
    // A pipe, or a file that is growing, holds more than it claims.
    let mut bytes = Vec::with_capacity(size as usize);
    Ok((file.take(limit as u64 + 1).read_to_end(&mut bytes)? <= limit).then_some(bytes))
}

/// Writes a draft beside the old one and renames it, so a crash leaves one or the other whole.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Asking for the id of the process would panic.
    if cfg!(target_family = "wasm") {
        return Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "a web page has no files without the `player-files` feature",
        ));
    }
    // Through a link, so that the link stays.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "it is a folder or a device, not a file"));
    }
    let permissions = old.map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;

    draft::remove_abandoned(&path);
    Draft::create(&path)?.publish(bytes, permissions, File::sync_all)
}

#[cfg(feature = "player-files")]
pub fn exists(path: &Path) -> bool {
    path.is_file()
}

#[cfg(feature = "player-files")]
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}
