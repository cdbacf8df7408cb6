//! Reads as much of a `Cargo.toml` as it takes to find a dependency.
//!
//! A TOML crate would be built before the derives in every project, for the sake of one name. Cargo has
//! accepted the file already, so nothing is validated here, and escapes are left as they are.

use std::iter;

/// Each plain value, with the whole path of keys that leads to it.
pub struct Manifest(Vec<(Vec<String>, String)>);

enum Token<'a> {
    /// A key or a value, without its quotes.
    Word(&'a str),
    Mark(char),
}

impl Manifest {
    pub fn parse(text: &str) -> Self {
        let (mut entries, mut path) = (Vec::new(), Vec::new());
        // The length of the path in the current table, and at each bracket that is open in a value.
        let (mut table, mut brackets) = (0, Vec::new());
        let mut in_value = false;
        for token in tokens(text) {
            match (token, brackets.last()) {
                (Token::Word(value), _) if in_value => entries.push((path.clone(), value.into())),
                (Token::Word(key), _) => path.push(key.to_owned()),
                (Token::Mark('='), _) => in_value = true,
                (Token::Mark('['), None) if !in_value => path.clear(),
                (Token::Mark(']'), None) => table = path.len(),
                (Token::Mark(bracket @ ('[' | '{')), _) => {
                    brackets.push((bracket, path.len()));
                    in_value = bracket == '[';
                }
                (Token::Mark(']' | '}'), _) => _ = brackets.pop(),
                (Token::Mark(','), Some(&(bracket, length))) => {
                    path.truncate(length);
                    in_value = bracket == '[';
                }
                (Token::Mark('\n'), None) => {
                    path.truncate(table);
                    in_value = false;
                }
                _ => {}
            }
        }
        Self(entries)
    }

    pub fn get(&self, keys: &[&str]) -> Option<&str> {
        self.0.iter().find(|(path, _)| path == keys).map(|(_, value)| value.as_str())
    }

    /// Whether there is any value in this top-level table.
    pub fn has_table(&self, name: &str) -> bool {
        self.0.iter().any(|(path, _)| path.first().is_some_and(|table| table == name))
    }

    /// The names of the package's dependencies, of any kind and target, that have `key = value`.
    pub fn dependencies_with(&self, key: &str, value: &str) -> impl Iterator<Item = &str> {
        self.0.iter().filter(move |(_, found)| found == value).filter_map(move |(path, _)| {
            let [table, name, last] = path.get(if path.first()? == "target" { 2 } else { 0 }..)? else { return None };
            (table.ends_with("dependencies") && last == key).then_some(name.as_str())
        })
    }
}

fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    let is_bare = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
    iter::from_fn(move || {
        if text.starts_with('#') {
            text = &text[text.find('\n')?..];
        }
        let (first, token) = (text.chars().next()?, text);
        if let Some(quote) = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| text.starts_with(quote)) {
            let word;
            (word, text) = split_string(&text[quote.len()..], quote)?;
            Some(Token::Word(word))
        } else if is_bare(first) {
            text = text.trim_start_matches(is_bare);
            Some(Token::Word(&token[..token.len() - text.len()]))
        } else {
            text = &text[first.len_utf8()..];
            Some(Token::Mark(first))
        }
    })
}

/// What comes before the closing quote, and what comes after.
fn split_string<'a>(text: &'a str, quote: &str) -> Option<(&'a str, &'a str)> {
    let mut letters = text.char_indices();
    loop {
        let (place, letter) = letters.next()?;
        if let Some(rest) = text[place..].strip_prefix(quote) {
            // A string of several lines may end in quotes of its own.
            return Some((&text[..place], rest.trim_start_matches(letter)));
        }
        if letter == '\\' && quote.starts_with('"') {
            letters.next();
        }
    }
}
