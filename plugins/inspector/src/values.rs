//! Comparing and printing values.

use std::fmt::{self, Write};

use stoa::{Reflected, Value};

/// The most characters of a value that are printed.
const LONGEST: usize = 100;

/// The path of the first part that differs, which is empty if that is the whole. As in a checksum, all NaNs are one.
pub fn first_difference(a: &Value, b: &Value) -> Option<String> {
    match (a, b) {
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            let mut pairs = a.iter().zip(b).enumerate();
            pairs.find_map(|(index, (a, b))| first_difference(a, b).map(|rest| join(&format!("[{index}]"), &rest)))
        }
        (Value::Variant(a, _), Value::Variant(b, _)) if a != b => Some(String::new()),
        (Value::Struct(a), Value::Struct(b)) | (Value::Variant(_, a), Value::Variant(_, b)) if a.len() == b.len() => {
            a.iter().zip(b).find_map(|((name, a), (_, b))| Some(join(name, &first_difference(a, b)?)))
        }
        _ if [a, b].iter().all(|value| number(value).is_some_and(f64::is_nan)) => None,
        _ => (a != b).then(String::new),
    }
}

/// The path of a part of a part.
pub fn join(path: &str, rest: &str) -> String {
    let dot = if path.is_empty() || rest.is_empty() || rest.starts_with('[') { "" } else { "." };
    format!("{path}{dot}{rest}")
}

pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(value) => Some(value as f64),
        Value::F32(value) => Some(value.into()),
        Value::F64(value) => Some(value),
        _ => None,
    }
}

/// As `Debug` would have it, cut short.
pub fn brief(value: Reflected<'_>) -> String {
    struct Limited(String);

    impl Write for Limited {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            let fitting = text.floor_char_boundary(LONGEST - self.0.len());
            self.0.push_str(&text[..fitting]);
            if fitting == text.len() { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut text = Limited(String::new());
    if write!(text, "{value:?}").is_err() {
        text.0.push_str("...");
    }
    text.0
}

/// A field's value, which it lacks while its entity, component or variant is not there.
pub fn brief_or_nothing(value: Option<&Value>) -> String {
    value.map_or_else(|| "nothing".to_owned(), |value| brief(Reflected::of(value)))
}

/// Whether a value has come, gone or changed.
#[cfg(feature = "ui")]
pub fn differ(a: Option<&Value>, b: Option<&Value>) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => first_difference(a, b).is_some(),
        _ => a.is_some() != b.is_some(),
    }
}

/// In the binary unit that suits it.
#[cfg(feature = "ui")]
pub fn memory(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{:.1} KiB", bytes as f64 / 1024.0),
        _ => format!("{:.1} MiB", bytes as f64 / 1_048_576.0),
    }
}
