use std::fmt;
use std::path::{Path, PathBuf};

/// Why bindings, a replay, a saved game or a screenshot could not be loaded or saved.
///
/// It displays the file, the line and the cause.
///
/// ```
/// # use stoa::{FileErrorKind, Replay};
/// let error = Replay::load("no/such.replay").unwrap_err();
/// assert_eq!(error.kind(), FileErrorKind::NotFound);
/// assert!(error.to_string().contains("such.replay"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct FileError {
    kind: FileErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

/// The kinds of [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FileErrorKind {
    /// There is no such file to load.
    NotFound,
    /// The file could not be read or written.
    Io,
    /// It is over one of the limits of its format.
    TooLarge,
    /// It is in a later version of the format.
    NewerVersion,
    /// It is cut short, damaged or in another format, or has a name or a value that means nothing to this program.
    Invalid,
}

impl FileError {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> FileErrorKind {
        self.kind
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn new(kind: FileErrorKind, message: impl Into<String>) -> Self {
        Self { kind, path: None, line: None, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(FileErrorKind::Invalid, message)
    }

    /// Places it at a byte of the text.
    #[cfg_attr(not(feature = "bindings"), allow(dead_code, reason = "only text formats have lines"))]
    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        self.on_line(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count())
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Shortens a message that quotes a long stretch of the file.
    #[cfg(feature = "serde")]
    pub(crate) fn abridged(mut self) -> Self {
        if let Some((end, _)) = self.message.char_indices().nth(400) {
            self.message.replace_range(end.., "...");
        }
        self
    }

    pub(crate) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, self.line) {
            (Some(path), Some(line)) => write!(f, "{}, line {line}: ", path.display())?,
            (Some(path), None) => write!(f, "{}: ", path.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// Reads as `Display` does, because this is what a `main` that returns the error prints.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for FileError {}
