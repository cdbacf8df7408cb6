//! The temporary file that is written beside a file, and then renamed over it.
//!
//! The draft of `slot.save` is `slot.save.PROCESS-COUNT.tmp`. Its writer holds a lock on it, which the system releases
//! when the process ends, however it ends. So a draft that can be locked has been abandoned.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};

pub struct Draft<'a> {
    file: File,
    path: PathBuf,
    target: &'a Path,
}

impl<'a> Draft<'a> {
    pub fn create(target: &'a Path) -> io::Result<Self> {
        static COUNT: AtomicU32 = AtomicU32::new(0);

        loop {
            let suffix = format!("{}-{}.tmp", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
            let path = target.with_added_extension(suffix);
            let file = match File::create_new(&path) {
                // A process on another machine, or in another container, can have the same id.
                Err(error) if error.kind() == ErrorKind::AlreadyExists && target.file_name().is_some() => continue,
                created => created?,
            };
            // Until it is locked, another writer may take it for abandoned. Where there are no locks, none does.
            if !matches!(file.try_lock(), Err(TryLockError::WouldBlock)) && fs::exists(&path)? {
                return Ok(Self { file, path, target });
            }
        }
    }

    /// Fills the draft, calls `sync` on it and renames it to its target. If any of that fails, the draft is removed.
    pub fn publish(
        mut self,
        bytes: &[u8],
        permissions: Option<Permissions>,
        sync: impl FnOnce(&File) -> io::Result<()>,
    ) -> io::Result<()> {
        (self.file.write_all(bytes))
            .and_then(|()| permissions.map_or(Ok(()), |permissions| self.file.set_permissions(permissions)))
            .and_then(|()| sync(&self.file).or_else(|error| if cannot_sync(&error) { Ok(()) } else { Err(error) }))
            .and_then(|()| fs::rename(&self.path, self.target))
            .inspect_err(|_| _ = fs::remove_file(&self.path))
    }
}

/// Removes the drafts of `target` that nobody is writing. One that cannot be removed does no harm, and stays.
pub fn remove_abandoned(target: &Path) {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else { return };
    // The folder of a bare name is the empty path, which cannot be listed.
    for entry in fs::read_dir(folder.join(".")).into_iter().flatten().flatten() {
        if is_draft_of(name, &entry.file_name())
            && entry.file_type().is_ok_and(|kind| kind.is_file())
            // NFS gives such a lock only to a writer.
            && let Ok(file) = File::options().write(true).open(entry.path())
            && file.try_lock().is_ok()
        {
            _ = fs::remove_file(entry.path());
        }
    }
}

fn is_draft_of(target: &OsStr, name: &OsStr) -> bool {
    let is_number = |digits: &str| digits.parse::<u32>().is_ok_and(|number| number.to_string() == digits);
    let suffix =
        name.as_encoded_bytes().strip_prefix(target.as_encoded_bytes()).and_then(|rest| str::from_utf8(rest).ok());
    let numbers = suffix.and_then(|suffix| suffix.strip_prefix('.')?.strip_suffix(".tmp")?.split_once('-'));
    numbers.is_some_and(|(process, count)| is_number(process) && is_number(count))
}

/// The codes for "not supported" that std may give no `ErrorKind`.
const UNSUPPORTED_CODES: &[i32] = cfg_select! {
    // `ENOTTY` and `ENOTSUP`. There std syncs with `F_FULLFSYNC`, which SMB lacks.
    target_vendor = "apple" => &[25, 45],
    // `ERROR_INVALID_FUNCTION` and `ERROR_NOT_SUPPORTED`.
    windows => &[1, 50],
    _ => &[],
};

/// Whether the file system has no way to sync, as against having failed to store the data.
fn cannot_sync(error: &io::Error) -> bool {
    // POSIX gives `EINVAL` for a file that cannot be synced.
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || error.raw_os_error().is_some_and(|code| UNSUPPORTED_CODES.contains(&code))
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use super::*;

    /// Saves over an old file. Returns whether that succeeded, and what the folder's only file then holds.
    fn save_with_sync_failing(error: io::Error) -> (bool, String) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot");
        fs::write(&path, "old").unwrap();
        let outcome = Draft::create(&path).unwrap().publish(b"new", None, |_| Err(error));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        (outcome.is_ok(), fs::read_to_string(path).unwrap())
    }

    #[test]
    fn a_file_system_that_cannot_sync_is_written_to() {
        // `EINVAL`, `ENOSYS` and `ENOTSUP`.
        let linux = if cfg!(target_os = "linux") { &[22, 38, 95][..] } else { &[] };
        let errors = linux.iter().chain(UNSUPPORTED_CODES).map(|&code| io::Error::from_raw_os_error(code));
        for error in errors.chain([ErrorKind::Unsupported.into()]) {
            assert_eq!(save_with_sync_failing(error), (true, "new".into()));
        }
    }

    #[test]
    fn a_sync_that_fails_keeps_the_old_file() {
        for error in [io::Error::from_raw_os_error(5), ErrorKind::StorageFull.into()] {
            assert_eq!(save_with_sync_failing(error), (false, "old".into()));
        }
    }

    #[test]
    fn a_draft_is_removed_only_once_its_writer_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("slot");
        let Draft { file, path: draft, .. } = Draft::create(&path).unwrap();
        remove_abandoned(&path);
        assert!(draft.exists());
        drop(file);
        remove_abandoned(&path);
        assert!(!draft.exists());
    }
}
