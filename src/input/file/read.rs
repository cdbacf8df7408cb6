use std::ops::Range;

use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::FORMAT;
use super::names::{INPUTS, NameTable, QUOTED_CHARS, fold};
use crate::file::FileError;
use crate::input::actions::BindingShape;
use crate::input::{ActionMap, Binding, Control};

/// The new bindings of one action.
pub struct ActionBindings {
    pub context: usize,
    pub action: usize,
    pub bindings: Vec<Binding>,
}

type Result<T> = std::result::Result<T, FileError>;
type TomlKey<'a> = Spanned<DeString<'a>>;
type TomlValue<'a> = Spanned<DeValue<'a>>;

const FIELDS: [&str; 10] =
    ["input", "negative", "positive", "up", "down", "left", "right", "with", "dead_zone", "sensitivity"];

pub fn entries(text: &str, map: &ActionMap) -> Result<Vec<ActionBindings>> {
    let parser = BindingsParser(text.trim_start_matches('\u{FEFF}'));
    let root = DeTable::parse(parser.0).map_err(|error| parser.not_toml(&error))?.into_inner();
    let is_version =
        |key: &TomlKey<'_>, value: &TomlValue<'_>| fold(key.get_ref()) == "version" && !value.get_ref().is_table();
    // First, since a later version may have changed all the rest.
    for (_, value) in root.iter().filter(|(key, value)| is_version(key, value)) {
        parser.check_version(value)?;
    }

    let contexts = NameTable::new("context", map.contexts.iter().map(|context| context.name).zip(0..));
    let mut entries = Vec::<ActionBindings>::new();
    for (key, value) in root.iter().filter(|(key, value)| !is_version(key, value)) {
        let Some(table) = value.get_ref().as_table() else {
            return Err(parser.invalid(key.span(), "this belongs under the name of a context, in square brackets"));
        };
        let context: usize = parser.look_up(&contexts, key)?;
        let actions = NameTable::new("action", map.contexts[context].action_names.iter().copied().zip(0..));
        for (key, value) in table {
            let action = parser.look_up(&actions, key)?;
            if entries.iter().any(|entry| (entry.context, entry.action) == (context, action)) {
                return Err(parser.repeated(key));
            }
            entries.push(ActionBindings { context, action, bindings: parser.bindings(value)? });
        }
    }
    Ok(entries)
}

/// The whole text, which errors count their lines in.
struct BindingsParser<'a>(&'a str);

impl BindingsParser<'_> {
    fn check_version(&self, value: &TomlValue<'_>) -> Result<()> {
        let version = self.number(value)?;
        if version < 1.0 {
            return Err(self.invalid(value.span(), format!("there is no version {version}; write `version = 1`")));
        }
        FORMAT.check_version(version.ceil() as u64).map_err(|error| error.at(self.0, value.span().start))
    }

    fn bindings(&self, value: &TomlValue<'_>) -> Result<Vec<Binding>> {
        let binding = |value: &TomlValue<'_>| match value.get_ref() {
            DeValue::Table(table) => self.detailed(table, value.span()),
            _ => self.chord(value),
        };
        match value.get_ref() {
            DeValue::Array(values) => values.iter().map(binding).collect(),
            _ => Ok(vec![binding(value)?]),
        }
    }

    /// A binding written as a table.
    fn detailed(&self, table: &DeTable<'_>, span: Range<usize>) -> Result<Binding> {
        let (names, mut fields) = (NameTable::new("setting", FIELDS.into_iter().zip(0_usize..)), [None; FIELDS.len()]);
        for (key, value) in table {
            if fields[self.look_up(&names, key)?].replace(value).is_some() {
                return Err(self.repeated(key));
            }
        }
        let [input, negative, positive, up, down, left, right, with, dead_zone, sensitivity] = fields;
        let mut binding = match (input, [negative, positive], [up, down, left, right]) {
            (Some(input), [None, None], [None, None, None, None]) => self.chord(input)?,
            (None, [Some(negative), Some(positive)], [None, None, None, None]) => {
                Binding::axis(self.control(negative)?, self.control(positive)?)
            }
            (None, [None, None], [Some(up), Some(down), Some(left), Some(right)]) => {
                Binding::axis2(self.control(up)?, self.control(down)?, self.control(left)?, self.control(right)?)
            }
            _ => {
                let forms = "`input`, or `negative` and `positive`, or all of `up`, `down`, `left` and `right`";
                return Err(self.invalid(span, format!("a binding needs either {forms}")));
            }
        };
        if let Some(with) = with {
            binding = self.hold(binding, self.name(with)?, with)?;
        }
        if let Some(value) = dead_zone {
            let dead_zone = self.number(value)?;
            if !(0.0..=1.0).contains(&dead_zone) {
                return Err(self.invalid(value.span(), format!("a dead zone is from 0 to 1, not {dead_zone}")));
            }
            binding = binding.dead_zone(dead_zone);
        }
        sensitivity.map_or(Ok(binding), |value| Ok(binding.sensitivity(self.number(value)?)))
    }

    /// A binding written as `Space` or `Ctrl+S`.
    fn chord(&self, value: &TomlValue<'_>) -> Result<Binding> {
        let name = self.name(value)?;
        match name.rsplit_once('+') {
            Some((held, last)) => self.hold(Binding::new(self.shape(last, value)?), held, value),
            None => self.shape(name, value).map(Binding::new),
        }
    }

    fn hold(&self, binding: Binding, held: &str, value: &TomlValue<'_>) -> Result<Binding> {
        let too_many = || self.invalid(value.span(), format!("a chord can hold at most {} inputs", Binding::MAX_HELD));
        held.split('+')
            .try_fold(binding, |binding, name| binding.try_with(self.single(name, value)?).ok_or_else(too_many))
    }

    fn control(&self, value: &TomlValue<'_>) -> Result<Control> {
        self.single(self.name(value)?, value)
    }

    fn single(&self, name: &str, value: &TomlValue<'_>) -> Result<Control> {
        match self.shape(name, value)? {
            BindingShape::Button(control) => Ok(control),
            _ => Err(self.invalid(value.span(), "a stick needs a direction here, as in `LeftStickUp`")),
        }
    }

    fn shape(&self, name: &str, value: &TomlValue<'_>) -> Result<BindingShape> {
        if name.trim().is_empty() {
            let hint = "a name is missing; write `[]` for no binding, and `Equal` or `NumpadAdd` for a plus key";
            return Err(self.invalid(value.span(), hint));
        }
        INPUTS.find(name).map_err(|message| self.invalid(value.span(), message))
    }

    fn name<'v>(&self, value: &'v TomlValue<'_>) -> Result<&'v str> {
        match value.get_ref() {
            DeValue::String(name) => Ok(name),
            // A digit key without its quotes.
            DeValue::Integer(digit) if digit.radix() == 10 => Ok(digit.as_str()),
            other => Err(self.mistyped(value, "the name of an input", other.type_str())),
        }
    }

    fn number(&self, value: &TomlValue<'_>) -> Result<f32> {
        let number = match value.get_ref() {
            DeValue::Integer(integer) => i64::from_str_radix(integer.as_str(), integer.radix()).ok().map(|n| n as f32),
            DeValue::Float(float) => float.as_str().parse().ok(),
            DeValue::String(quoted) => quoted.trim().parse().ok(),
            _ => None,
        };
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.mistyped(value, "a number, such as 1 or 0.25", "value"))
    }

    fn look_up<T: Copy>(&self, names: &NameTable<T>, key: &TomlKey<'_>) -> Result<T> {
        names.find(key.get_ref()).map_err(|message| self.invalid(key.span(), message))
    }

    fn repeated(&self, key: &TomlKey<'_>) -> FileError {
        self.invalid(key.span(), format!("`{}` is given twice", key.get_ref()))
    }

    fn mistyped(&self, value: &TomlValue<'_>, expected: &str, found: &str) -> FileError {
        self.invalid(value.span(), format!("expected {expected}, not the {found} `{}`", self.quote(value.span())))
    }

    fn not_toml(&self, error: &toml::de::Error) -> FileError {
        let message = format!("not valid TOML: {}", error.message());
        match error.span() {
            Some(span) => self.invalid(span.clone(), message + self.look_alike_in_line(span.start)),
            None => FileError::invalid(message),
        }
    }

    /// Word processors and web pages put these in, and they are hard to see.
    fn look_alike_in_line(&self, offset: usize) -> &'static str {
        let (before, after) = self.0.split_at_checked(offset).unwrap_or_default();
        let line = before.chars().rev().take_while(|&c| c != '\n').chain(after.chars().take_while(|&c| c != '\n'));
        let mut hints = line.filter_map(|c| match c {
            '‘' | '’' | '“' | '”' | '„' => Some("; retype the line's curly quotes as straight ones"),
            _ if c.is_whitespace() && !c.is_ascii() => {
                Some("; retype the line's spaces, of which one is not a plain one")
            }
            _ => None,
        });
        hints.next().unwrap_or_default()
    }

    /// The start of a piece of the text.
    fn quote(&self, span: Range<usize>) -> String {
        self.0.get(span).unwrap_or_default().chars().take_while(|c| !c.is_control()).take(QUOTED_CHARS).collect()
    }

    fn invalid(&self, span: Range<usize>, message: impl Into<String>) -> FileError {
        FileError::invalid(message).at(self.0, span.start)
    }
}
