//! The tree that both of Tiled's formats are read into, in the terms of the XML one.

use std::fmt::Display;
use std::str::FromStr;

use stoa::Color;
use stoa::glam::Vec2;

use super::fault::{Fault, MAX_COORDINATE, Result};

#[derive(Default)]
pub struct Element {
    pub tag: String,
    /// From 1, or 0 in JSON.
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

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// Tiled takes an empty attribute for a missing one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| &**value)
    }

    /// Tiled 1.9 wrote `class` where other versions write `type`.
    pub fn class(&self) -> Option<&str> {
        self.get("class").or_else(|| self.get("type"))
    }

    /// About how many bytes it has in its file.
    pub fn weight(&self) -> u64 {
        let attributes: usize = self.attributes.iter().map(|(name, value)| name.len() + value.len()).sum();
        (self.tag.len() + attributes + self.text.len()) as u64 + self.children.iter().map(Self::weight).sum::<u64>()
    }

    pub fn fault(&self, reason: impl Display) -> Fault {
        match self.line {
            0 => Fault::invalid(format!("the {} {reason}", self.tag)),
            line => Fault::invalid(format!("the <{}> on line {line} {reason}", self.tag)),
        }
    }

    pub fn parse<T>(&self, name: &str, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>> {
        let wrong = |text| self.fault(format_args!("has `{name}` = \"{text:.60}\", which is not {expected}"));
        self.get(name).map(|text| parse(text.trim()).ok_or_else(|| wrong(text))).transpose()
    }

    pub fn integer<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        self.parse(name, "a whole number in range", |text| text.strip_suffix(".0").unwrap_or(text).parse().ok())
    }

    pub fn required<T: FromStr>(&self, name: &str) -> Result<T> {
        self.integer(name)?.ok_or_else(|| self.fault(format_args!("has no `{name}`")))
    }

    pub fn number(&self, name: &str) -> Result<Option<f32>> {
        self.parse(name, "a number within the limit of ±16777216", parse_number)
    }

    pub fn vector(&self, [x, y]: [&str; 2], default: Vec2) -> Result<Vec2> {
        Ok(Vec2::new(self.number(x)?.unwrap_or(default.x), self.number(y)?.unwrap_or(default.y)))
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>> {
        self.parse(name, "true or false", parse_flag)
    }

    pub fn color(&self, name: &str) -> Result<Option<Color>> {
        self.parse(name, "a colour such as #RRGGBB or #AARRGGBB", parse_color)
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

fn parse_flag(text: &str) -> Option<bool> {
    match text {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

fn parse_color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Color::rgb(red, green, blue)),
        8 => Some(Color::rgba(red, green, blue, alpha)),
        _ => None,
    }
}
