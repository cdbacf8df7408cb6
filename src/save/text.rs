//! A saved game as RON.

use std::borrow::Cow;
use std::cell::Cell;
use std::str::Utf8Error;

use ron::error::SpannedResult;
use ron::ser::PrettyConfig;
use ron::value::RawValue;
use serde::Serialize;
use serde::de::DeserializeSeed;

use super::{FORMAT, too_deep};
use crate::file::{self, FileError};

/// RON counts most levels more than once.
const MAX_RECURSION: usize = 256;

pub fn encode(document: &impl Serialize) -> Result<Vec<u8>, FileError> {
    // A line for each component, on any platform.
    let layout = PrettyConfig::new().depth_limit(3).compact_arrays(true).new_line("\n");
    let options = ron::Options::default().with_recursion_limit(MAX_RECURSION);
    let text = options.to_string_pretty(document, layout).map_err(explain)? + "\n";
    FORMAT.check_size(text.len()).map(|()| text.into_bytes())
}

pub struct RonDocument<'a> {
    text: Cow<'a, str>,
    /// Where the parser of a single value failed, since the document's parser is past that.
    error_position: Cell<Option<usize>>,
}

impl<'a> RonDocument<'a> {
    pub fn open(file: &'a [u8]) -> Result<Self, FileError> {
        let not_text = |error: Utf8Error| {
            let line = 1 + file[..error.valid_up_to()].iter().filter(|&&byte| byte == b'\n').count();
            FileError::invalid("this is not a saved game, or is one that an editor did not save as UTF-8").on_line(line)
        };
        let text = match file::as_utf8(file) {
            Cow::Borrowed(bytes) => str::from_utf8(bytes).map_err(not_text)?.into(),
            Cow::Owned(converted) => String::from_utf8_lossy(&converted).into_owned().into(),
        };
        let text = Self { text, error_position: Cell::new(None) };
        if text.as_str().trim_ascii().is_empty() {
            return Err(FileError::invalid("the saved game is empty"));
        }
        Ok(text)
    }

    pub fn read<'de, S: DeserializeSeed<'de>>(&'de self, seed: S) -> Result<S::Value, FileError> {
        let text = self.as_str();
        let mut parser = parser(text).map_err(|error| explain(error.code).on_line(error.span.end.line))?;
        let value = seed.deserialize(&mut parser).and_then(|value| parser.end().map(|()| value));
        value.map_err(|error| {
            let is_at_end = parser.remainder().trim_ascii().is_empty() && !text.trim_ascii_end().ends_with("\n)");
            let error = match error {
                ron::Error::Message(_) | ron::Error::ExceededRecursionLimit => explain(error),
                _ if is_at_end => FileError::invalid(format!("the saved game may be cut short: {error}")),
                _ => explain(error),
            };
            error.at(text, self.error_position.take().unwrap_or_else(|| self.position_of(&parser)))
        })
    }

    /// Hands `read` a parser of its own for a value of this text.
    pub fn read_value<T>(
        &self,
        value: &RawValue,
        read: impl FnOnce(&mut ron::Deserializer<'_>) -> Result<T, String>,
    ) -> Result<T, String> {
        let mut parser = parser(value.get_ron()).map_err(|error| error.code.to_string())?;
        read(&mut parser)
            .and_then(|value| parser.end().map(|()| value).map_err(|error| error.to_string()))
            .inspect_err(|_| self.error_position.set(Some(self.position_of(&parser))))
    }

    fn position_of(&self, parser: &ron::Deserializer<'_>) -> usize {
        parser.remainder().as_ptr().addr() - self.as_str().as_ptr().addr()
    }

    fn as_str(&self) -> &str {
        self.text.trim_start_matches('\u{FEFF}')
    }
}

fn parser(text: &str) -> SpannedResult<ron::Deserializer<'_>> {
    ron::Deserializer::from_str_with_options(text, &ron::Options::default().with_recursion_limit(MAX_RECURSION))
}

fn explain(error: ron::Error) -> FileError {
    match error {
        ron::Error::ExceededRecursionLimit => too_deep(),
        _ => FileError::invalid(error.to_string()),
    }
}
