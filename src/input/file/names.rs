//! Matching what a person typed against the names that there are.

use std::sync::LazyLock;

use crate::input::actions::BindingShape;
use crate::input::{Binding, Control, KeyCode, Modifier};

/// No name is nearly this long, and comparing or quoting a longer one would be slow and no help.
pub const QUOTED_CHARS: usize = 48;

/// Names, each with what it stands for.
pub struct NameTable<T> {
    what: &'static str,
    entries: Vec<KnownName<T>>,
}

struct KnownName<T> {
    exact: String,
    folded: String,
    meaning: T,
}

impl<T: Copy> NameTable<T> {
    pub fn new(what: &'static str, names: impl IntoIterator<Item = (impl Into<String>, T)>) -> Self {
        let name = |exact: String, meaning| KnownName { folded: fold(&exact), exact, meaning };
        Self { what, entries: names.into_iter().map(|(exact, meaning)| name(exact.into(), meaning)).collect() }
    }

    /// What a name stands for, or else a message with the nearest one.
    pub fn find(&self, typed: &str) -> Result<T, String> {
        let (folded, names) = (fold(typed), || self.entries.iter());
        let found = names().find(|name| name.exact == typed).or_else(|| names().find(|name| name.folded == folded));
        found.map(|name| name.meaning).ok_or_else(|| self.unknown(typed))
    }

    fn unknown(&self, typed: &str) -> String {
        let (what, typed) = (self.what, typed.trim().chars().take(QUOTED_CHARS).collect::<String>());
        let folded = fold(&typed);
        // Edit distance catches typing errors, and Jaro-Winkler favours a name that starts the same.
        let distance = |name: &KnownName<T>| {
            -strsim::normalized_damerau_levenshtein(&folded, &name.folded) - strsim::jaro_winkler(&folded, &name.folded)
        };
        match self.entries.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            Some(nearest) => format!("unknown {what} `{typed}`; the nearest is `{}`", nearest.exact),
            None => format!("unknown {what} `{typed}`; the game has added none"),
        }
    }
}

/// Removes letter case, spaces, `_` and `-`. A name with nothing else in it, such as the key `-`, is kept.
pub fn fold(name: &str) -> String {
    let letters: String = name.chars().filter(|&c| !c.is_whitespace() && c != '_' && c != '-').collect();
    if letters.is_empty() { name.trim().to_owned() } else { letters.to_lowercase() }
}

/// The controls and the sticks, under their own names and the others that people know them by.
pub static INPUTS: LazyLock<NameTable<BindingShape>> = LazyLock::new(|| {
    let own = Control::all().map(|control| (control.to_string(), control));
    let in_code = KeyCode::ALL.iter().map(|&key| (format!("{key:?}"), key.into()));
    let keys = KEY_ALIASES.iter().map(|&(name, key)| (name.to_owned(), key.into()));
    let modifiers = MODIFIER_ALIASES.iter().map(|&(name, modifier)| (name.to_owned(), modifier.into()));
    let controls = own.chain(in_code).chain(keys).chain(modifiers);
    NameTable::new(
        "input",
        controls.map(|(name, control)| (name, BindingShape::Button(control))).chain(Binding::named_shapes()),
    )
});

const MODIFIER_ALIASES: &[(&str, Modifier)] = &[
    ("Control", Modifier::Ctrl),
    ("Option", Modifier::Alt),
    ("Cmd", Modifier::Super),
    ("Win", Modifier::Super),
    ("Meta", Modifier::Super),
];

const KEY_ALIASES: &[(&str, KeyCode)] = &[
    ("Up", KeyCode::ArrowUp),
    ("Down", KeyCode::ArrowDown),
    ("Left", KeyCode::ArrowLeft),
    ("Right", KeyCode::ArrowRight),
    ("Esc", KeyCode::Escape),
    ("Return", KeyCode::Enter),
    ("Del", KeyCode::Delete),
    ("LeftShift", KeyCode::ShiftLeft),
    ("RightShift", KeyCode::ShiftRight),
    ("LeftCtrl", KeyCode::ControlLeft),
    ("RightCtrl", KeyCode::ControlRight),
    ("LeftAlt", KeyCode::AltLeft),
    ("RightAlt", KeyCode::AltRight),
    ("`", KeyCode::Backquote),
    ("-", KeyCode::Minus),
    ("=", KeyCode::Equal),
    ("[", KeyCode::BracketLeft),
    ("]", KeyCode::BracketRight),
    ("\\", KeyCode::Backslash),
    (";", KeyCode::Semicolon),
    ("'", KeyCode::Quote),
    (",", KeyCode::Comma),
    (".", KeyCode::Period),
    ("/", KeyCode::Slash),
];
