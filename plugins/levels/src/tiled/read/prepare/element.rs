//! The elements of a file, while they are being mended.

use std::fmt::Display;
use std::str::FromStr;

use stoa::glam::{UVec2, Vec2};

use crate::tiled::read::fault::{Fault, MAX_COORDINATE, Result};

#[derive(Default)]
pub struct Element {
    pub tag: String,
    pub line: usize,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    /// The cells of a `<data>` or `<chunk>` that lists them one by one.
    pub gids: Vec<u32>,
}

impl Element {
    pub fn new(tag: &str) -> Self {
        Self { tag: tag.to_owned(), ..Self::default() }
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| &**value)
    }

    pub fn take(&mut self, name: &str) -> Option<String> {
        self.attributes.extract_if(.., |(key, _)| key == name).last().map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: impl Display) {
        self.take(name);
        self.attributes.push((name.to_owned(), value.to_string()));
    }

    /// Sets it if it is missing.
    pub fn supply(&mut self, name: &str, value: impl Display) {
        if self.get(name).is_none() {
            self.set(name, value);
        }
    }

    pub fn fault(&self, reason: impl Display) -> Fault {
        Fault::invalid(format!("the <{}> on line {} {reason}", self.tag, self.line))
    }

    pub fn parse<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let wrong = |text| self.fault(format_args!("has `{name}` = \"{text:.60}\", which is not {expected}"));
        self.get(name).map(|text| parse(text).ok_or_else(|| wrong(text))).transpose()
    }

    pub fn integer<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.parse(name, "a whole number in range", |text| text.parse().ok())
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        self.integer(name)?.ok_or_else(|| self.fault(format_args!("has no `{name}`")))
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>> {
        self.parse(name, "a number within the limit of ±16777216", parse_number)
    }

    pub fn position(&self) -> Result<Vec2> {
        Ok(Vec2::new(self.number("x")?.unwrap_or(0.0), self.number("y")?.unwrap_or(0.0)))
    }

    pub fn cell_size(&self, [width, height]: [&str; 2]) -> Result<UVec2> {
        match [self.required::<u16>(width)?, self.required(height)?] {
            [0, _] | [_, 0] => Err(self.fault(format_args!("has a `{width}` or a `{height}` of 0"))),
            sides => Ok(sides.map(u32::from).into()),
        }
    }

    /// The value that goes with the attribute's word.
    pub fn choice<T: Copy>(&self, name: &str, choices: &[(&str, T)]) -> Result<Option<T>> {
        let Some(word) = self.get(name) else { return Ok(None) };
        let found = choices.iter().find(|(choice, _)| *choice == word).ok_or_else(|| {
            let words = choices.iter().map(|(choice, _)| *choice).collect::<Vec<_>>().join(", ");
            self.fault(format_args!("has the {name} \"{word:.60}\", which is not supported: use one of {words}"))
        })?;
        Ok(Some(found.1))
    }
}

pub fn parse_number(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.abs() <= MAX_COORDINATE)
}
