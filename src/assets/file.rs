//! A file that a loader reads, on disk or in memory.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::{fmt, str};

use super::{AssetError, AssetErrorKind, Assets, Fault};

/// A file that a [`LoadContext`](crate::LoadContext) offers, whether it is on disk or [embedded](Assets::embed).
///
/// An asset that is streamed keeps a clone of it, and [opens](Self::open) that when it is needed.
#[derive(Clone)]
pub struct AssetFile {
    pub(super) path: PathBuf,
    /// Where it is on disk, or would be.
    pub(super) location: PathBuf,
    /// Its content, unless that is on disk.
    pub(super) memory: Option<SharedBytes>,
    /// Whether another file named it. If it is then missing, the root is not to blame.
    pub(super) is_related: bool,
}

#[derive(Clone)]
pub struct SharedBytes(Arc<Cow<'static, [u8]>>);

impl From<Cow<'static, [u8]>> for SharedBytes {
    fn from(bytes: Cow<'static, [u8]>) -> Self {
        Self(Arc::new(bytes))
    }
}

impl AsRef<[u8]> for SharedBytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

trait Stream: Read + Seek + Send + Sync {}

impl<S: Read + Seek + Send + Sync> Stream for S {}

impl AssetFile {
    /// Its path from the assets' root.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Reads the whole file.
    ///
    /// # Errors
    /// If it cannot be read, or is over [`Assets::MAX_FILE_SIZE`]. Also if it is empty, as one is while it is being saved.
    pub fn bytes(&self) -> Result<Cow<'static, [u8]>, AssetError> {
        self.read().map_err(|fault| fault.in_file(&self.path))
    }

    /// Reads the whole file as UTF-8, or as UTF-16 if it begins with that byte order mark. The mark is left out.
    ///
    /// # Errors
    /// As for [`bytes`](Self::bytes), and if it is in another encoding.
    pub fn text(&self) -> Result<String, AssetError> {
        let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
            String::from_utf16(&units).map_err(|_| "it is not valid UTF-16".to_owned())
        };
        let text = match &*self.bytes()? {
            [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
            [0xEF, 0xBB, 0xBF, rest @ ..] | rest => str::from_utf8(rest).map(str::to_owned).map_err(|error| {
                let line = rest[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
                format!("line {line} is not UTF-8: save the file in that encoding")
            }),
        };
        text.map_err(|reason| Fault::invalid(reason).in_file(&self.path))
    }

    /// Opens the file to be read bit by bit. It may be of any size.
    ///
    /// # Errors
    /// If it is missing, forbidden, or not a regular file.
    pub fn open(&self) -> Result<impl Read + Seek + Send + Sync + use<>, AssetError> {
        let stream: Box<dyn Stream> = match &self.memory {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => {
                let file = self.length_on_disk().and_then(|_| File::open(&self.location));
                Box::new(BufReader::new(file.map_err(|error| self.unreadable(error).in_file(&self.path))?))
            }
        };
        Ok(stream)
    }

    pub(super) fn exists(&self) -> bool {
        self.memory.is_some() || self.location.exists()
    }

    fn read(&self) -> Result<Cow<'static, [u8]>, Fault> {
        let bytes = if let Some(SharedBytes(bytes)) = &self.memory {
            check_length(bytes.len() as u64)?;
            Cow::clone(bytes)
        } else {
            check_length(self.length_on_disk().map_err(|error| self.unreadable(error))?)?;
            let bytes = crate::file::read(&self.location, Assets::MAX_FILE_SIZE);
            let grown = || Fault::new(AssetErrorKind::TooLarge, "it grew past the limit as it was read");
            bytes.map_err(|error| self.unreadable(error))?.ok_or_else(grown)?.into()
        };
        if bytes.is_empty() { Err(Fault::invalid("it is empty")) } else { Ok(bytes) }
    }

    fn length_on_disk(&self) -> io::Result<u64> {
        let metadata = self.location.metadata()?;
        // Opening a pipe or a device could block for ever.
        if metadata.is_file() { Ok(metadata.len()) } else { Err(io::Error::other("it is not a file")) }
    }

    fn unreadable(&self, error: io::Error) -> Fault {
        const HINT: &str = ". To look in another folder, call `Assets::set_root` or `Assets::set_root_beside_program`";
        if cfg!(target_family = "wasm") && error.kind() == io::ErrorKind::Unsupported {
            return Fault::new(AssetErrorKind::Unreadable, "a web page has only the files given to `Assets::embed`");
        }
        let doubts_root = error.kind() == io::ErrorKind::NotFound && self.path.is_relative() && !self.is_related;
        let hint = if doubts_root { HINT } else { "" };
        Fault::new(AssetErrorKind::Unreadable, format!("{error}, at {}{hint}", self.location.display()))
    }
}

impl fmt::Debug for AssetFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("AssetFile").field(&self.path).finish()
    }
}

fn check_length(bytes: u64) -> Result<(), Fault> {
    if bytes <= Assets::MAX_FILE_SIZE as u64 {
        return Ok(());
    }
    let reason = format!("it has {bytes} bytes, and the limit is {} MiB", Assets::MAX_FILE_SIZE >> 20);
    Err(Fault::new(AssetErrorKind::TooLarge, reason))
}

/// Reads a backslash as a separator on every platform, since files are passed between them.
pub fn with_slashes(path: &Path) -> PathBuf {
    path.to_str().map_or_else(|| path.to_owned(), |path| path.replace('\\', "/").into())
}

/// The path with no `.`, and with each `..` cancelled against the folder before it. The disk is not asked.
pub fn normalized(path: &Path) -> PathBuf {
    let mut parts = Vec::new();
    for part in path.components() {
        match (part, parts.last()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.into_iter().collect()
}
