use std::error::Error;
use std::path::{Path, PathBuf};

use stoa_derive::Event;

/// What an [`Asset`](crate::Asset)'s loader fails with: any error or string. It becomes an [`AssetError`] that names the file.
pub type LoadError = Box<dyn Error + Send + Sync>;

/// Why an asset did not load. It is sent once as an event, and stays on the [`Handle`](crate::Handle).
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::AssetErrorKind;
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let logo = assets.load_bytes("logo.png", b"not an image");
/// assets.wait();
/// assert_eq!(logo.error().unwrap().kind(), AssetErrorKind::Invalid);
/// ```
#[derive(Event, Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[event(transient)]
#[error("cannot load {}: {}", path.display(), fault.reason)]
pub struct AssetError {
    pub(super) path: PathBuf,
    pub(super) fault: Fault,
}

impl AssetError {
    /// The path or name that was asked for.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> AssetErrorKind {
        self.fault.kind
    }

    /// Blames the file at `path`. An error in another file that it reads keeps its kind, and both files are named.
    pub(super) fn from_loader(path: &Path, error: &(dyn Error + 'static)) -> Self {
        let fault = match error.downcast_ref::<Self>() {
            Some(own) if own.path == path => own.fault.clone(),
            Some(other) => Fault::new(other.kind(), format!("it needs {}: {}", other.path.display(), other.fault)),
            None => error.downcast_ref::<Fault>().cloned().unwrap_or_else(|| {
                let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
                let kind = causes.find_map(|cause| cause.downcast_ref().map(Self::kind));
                Fault::new(kind.unwrap_or(AssetErrorKind::Invalid), error)
            }),
        };
        fault.in_file(path)
    }

    pub(super) fn with_note(mut self, note: &str) -> Self {
        self.fault.reason = format!("{}. {note}", self.fault.reason.trim_end_matches('.'));
        self
    }
}

/// The sorts of [`AssetError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssetErrorKind {
    /// The file is missing or cannot be read.
    Unreadable,
    /// The content is corrupt, or of a format that is not supported.
    Invalid,
    /// The file or the image is over its limit.
    TooLarge,
}

/// An [`AssetError`] as a decoder knows it, without the path.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct Fault {
    kind: AssetErrorKind,
    pub(super) reason: String,
}

impl Fault {
    pub fn new(kind: AssetErrorKind, reason: impl ToString) -> Self {
        Self { kind, reason: reason.to_string() }
    }

    pub fn invalid(reason: impl ToString) -> Self {
        Self::new(AssetErrorKind::Invalid, reason)
    }

    pub fn in_file(self, path: &Path) -> AssetError {
        AssetError { path: path.to_owned(), fault: self }
    }
}
