//! How values become the cells of a CSV row.

use std::any::type_name;
use std::collections::BTreeSet;
use std::fmt::{self, Write as _};
use std::io::{self, Write};

use stoa::{ReflectKind, Reflected, Value};

use crate::error::{Result, invalid};

/// Without it, Excel does not read a file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A row that is being built. The first one also collects the names of the columns, which depend only on types.
#[derive(Clone, Default)]
pub struct Row {
    /// Each cell, and a comma after it.
    line: Vec<u8>,
    starts: Vec<usize>,
    names: Vec<String>,
    has_all_names: bool,
    text: String,
}

impl Row {
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn truncate(&mut self, len: usize) {
        self.line.truncate(self.starts.get(len).copied().unwrap_or(usize::MAX));
        self.starts.truncate(len);
        self.names.truncate(if self.has_all_names { usize::MAX } else { len });
    }

    /// Adds a cell, or for a struct one for each field at any depth.
    pub fn push(&mut self, name: &str, value: Reflected<'_>) -> Result<()> {
        if !self.has_all_names {
            self.push_names(name, value)?;
        }
        self.push_cells(value);
        Ok(())
    }

    /// The start of the file, if this is the first complete row.
    pub fn take_header(&mut self) -> Result<Option<Vec<u8>>> {
        if self.has_all_names {
            return Ok(None);
        }
        let header = self.header_with([])?;
        self.has_all_names = true;
        Ok(Some(header))
    }

    /// The start of a file that has this row's columns so far, and then some more.
    pub fn header_with<'a>(&'a self, more: impl IntoIterator<Item = &'a str>) -> Result<Vec<u8>> {
        let (mut seen, mut header) = (BTreeSet::new(), Self::default());
        for name in self.names.iter().map(String::as_str).chain(more) {
            if !seen.insert(name) {
                return Err(invalid!("two columns of one file are named `{name}`: rename the column or the parameter"));
            }
            header.push_name(name);
        }
        let mut bytes = Vec::from(BYTE_ORDER_MARK);
        header.write(&mut bytes).expect("a vector takes any bytes");
        Ok(bytes)
    }

    pub fn write(&self, output: &mut impl Write) -> io::Result<()> {
        output.write_all(self.line.strip_suffix(b",").unwrap_or_default())?;
        output.write_all(b"\n")
    }

    fn push_names(&mut self, name: &str, value: Reflected<'_>) -> Result<()> {
        if value.kind() == ReflectKind::Opaque {
            let ty = value.type_name();
            return Err(invalid!(
                "cannot record `{name}`, which is a `{ty}`: derive `Reflect` for it, or choose the values by closures"
            ));
        }
        if !is_spread(value) {
            self.names.push(name.into());
            return Ok(());
        }
        value.fields().try_for_each(|(field, part)| match field {
            "0" if value.fields().len() == 1 => self.push_names(name, part),
            _ if name.is_empty() => self.push_names(field, part),
            _ => self.push_names(&format!("{name}.{field}"), part),
        })
    }

    fn push_cells(&mut self, value: Reflected<'_>) {
        if is_spread(value) {
            value.fields().for_each(|(_, field)| self.push_cells(field));
        } else {
            self.push_cell(value);
        }
    }

    fn push_cell(&mut self, value: Reflected<'_>) {
        if let Some(text) = value.downcast_ref::<String>().map(String::as_str).or(value.downcast_ref().copied()) {
            return self.push_text(format_args!("{text}"));
        }
        match (value.kind(), value.variant(), value.fields().next()) {
            (ReflectKind::Scalar, ..) => match value.to_value() {
                Value::Text(text) => self.push_text(format_args!("{text}")),
                // `Debug` gives a float the fewest digits that read back as the same one.
                _ => self.push_plain(format_args!("{value:?}")),
            },
            (_, Some("None"), _) if is_option(value) => self.push_plain(format_args!("")),
            (_, Some("Some"), Some((_, content))) if is_option(value) => self.push_cell(content),
            (_, Some(variant), None) => self.push_name(variant),
            _ => self.push_text(format_args!("{value:?}")),
        }
    }

    /// A name of a column or a variant needs no quotes if it is an identifier or a path.
    fn push_name(&mut self, name: &str) {
        if name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter)) {
            self.push_plain(format_args!("{name}"));
        } else {
            self.push_text(format_args!("{name}"));
        }
    }

    fn push_plain(&mut self, content: fmt::Arguments<'_>) {
        self.starts.push(self.line.len());
        write!(self.line, "{content},").expect("a vector takes any bytes");
    }

    /// An apostrophe keeps a spreadsheet from running text as a formula. Text that begins with one gets another, so
    /// that taking one away always gives the original.
    fn push_text(&mut self, content: fmt::Arguments<'_>) {
        let Self { line, starts, text, .. } = self;
        text.clear();
        text.write_fmt(content).expect("a string takes any text");
        if text.starts_with(['\'', '\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) {
            text.insert(0, '\'');
        }
        starts.push(line.len());
        line.push(b'"');
        let inside = line.len();
        line.resize(inside + 2 * text.len(), 0);
        let (.., written) = csv_core::quote(text.as_bytes(), &mut line[inside..], b'"', b'\\', true);
        line.truncate(inside + written);
        line.extend(b"\",");
    }
}

/// Whether each field gets a column. Those of a `Value` may differ from row to row.
fn is_spread(value: Reflected<'_>) -> bool {
    value.kind() == ReflectKind::Struct && value.type_name() != type_name::<Value>()
}

fn is_option(value: Reflected<'_>) -> bool {
    value.variants().eq(["None", "Some"])
}

/// The name of a type, without its module or its generic arguments.
pub fn plain_type_name<T>() -> &'static str {
    let path = type_name::<T>().split('<').next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default()
}
