use std::fmt;
use std::path::{Path, PathBuf};

/// Why bindings could not be loaded or saved. It displays the file, the line and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct BindingsError {
    kind: BindingsErrorKind,
    path: Option<PathBuf>,
    line: Option<usize>,
    message: String,
}

/// The kinds of [`BindingsError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindingsErrorKind {
    /// There is no such file to load.
    NotFound,
    /// The file could not be read or written.
    Io,
    /// It is over [`ActionMap::MAX_FILE_SIZE`](crate::ActionMap::MAX_FILE_SIZE).
    TooLarge,
    /// It is in a later version of the format.
    NewerVersion,
    /// It is not TOML, or has a name or a value that means nothing.
    Invalid,
}

impl BindingsError {
    /// What kind of thing went wrong.
    pub fn kind(&self) -> BindingsErrorKind {
        self.kind
    }

    /// The line at fault, counted from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(super) fn new(kind: BindingsErrorKind, message: String) -> Self {
        Self { kind, path: None, line: None, message }
    }

    /// Places it at a byte of the text.
    pub(super) fn at(self, text: &str, offset: usize) -> Self {
        Self { line: Some(1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()), ..self }
    }

    pub(super) fn in_file(self, path: &Path) -> Self {
        Self { path: Some(path.to_owned()), ..self }
    }
}

impl fmt::Display for BindingsError {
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
impl fmt::Debug for BindingsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BindingsError {}
