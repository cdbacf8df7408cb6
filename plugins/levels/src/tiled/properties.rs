//! Tiled's custom properties.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use stoa::Color;

/// The value of a custom property.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Property {
    /// A `bool`.
    Bool(bool),
    /// An `int`, or an enum that is saved as a number.
    Int(i32),
    /// A `float`.
    Float(f32),
    /// A `string`, or an enum that is saved as one.
    String(String),
    /// A `color`, which is transparent if it is not set.
    Color(Color),
    /// A `file`, as a path to give to [`Assets`](stoa::Assets). It is empty if it is not set.
    File(PathBuf),
    /// The [id](crate::MapObject::id) of an `object`, or 0 for none.
    Object(u32),
    /// A value of a custom class.
    #[non_exhaustive]
    Class {
        /// The name of the class.
        class: String,
        /// Only those that differ from the class's defaults, since Tiled saves no others.
        members: Properties,
    },
    /// A `list`.
    List(Vec<Property>),
}

impl Property {
    fn weight(&self) -> u64 {
        size_of::<u64>() as u64
            + match self {
                Self::String(text) => text.len() as u64,
                Self::Class { members, .. } => members.weight(),
                Self::List(items) => items.iter().map(Self::weight).sum(),
                _ => 0,
            }
    }
}

/// The custom properties of a map, a layer, a tile or an object, by name.
#[derive(Clone, Default)]
pub struct Properties {
    /// The nearest first. What is inherited is shared, and not copied.
    sources: Vec<Arc<BTreeMap<String, Property>>>,
}

impl Properties {
    /// The property of this name.
    pub fn get(&self, name: &str) -> Option<&Property> {
        self.sources.iter().find_map(|source| source.get(name))
    }

    /// All of them, in the order of their names.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Property)> {
        let mut merged = BTreeMap::new();
        merged.extend(self.sources.iter().rev().flat_map(|source| source.iter()).map(|(name, value)| (&**name, value)));
        merged.into_iter()
    }

    pub(crate) fn new(own: BTreeMap<String, Property>) -> Self {
        Self { sources: if own.is_empty() { Vec::new() } else { vec![Arc::new(own)] } }
    }

    pub(crate) fn empty() -> &'static Self {
        static EMPTY: Properties = Properties { sources: Vec::new() };
        &EMPTY
    }

    pub(crate) fn over(mut self, inherited: &Self) -> Self {
        self.sources.extend_from_slice(&inherited.sources);
        self
    }

    /// About how many bytes they have.
    pub(crate) fn weight(&self) -> u64 {
        self.iter().map(|(name, value)| name.len() as u64 + value.weight()).sum()
    }

    pub(crate) fn flag(&self, name: &str) -> Option<bool> {
        if let Property::Bool(flag) = self.get(name)? { Some(*flag) } else { None }
    }

    pub(crate) fn number(&self, name: &str) -> Option<f32> {
        match *self.get(name)? {
            Property::Int(number) => Some(number as f32),
            Property::Float(number) => Some(number),
            _ => None,
        }
    }
}

impl PartialEq for Properties {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for Properties {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
