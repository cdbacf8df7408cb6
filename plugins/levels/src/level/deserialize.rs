//! Lets serde read a component from properties.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt::Display;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeSeed, Deserializer, Error, IntoDeserializer, MapAccess, Visitor};
use serde::forward_to_deserialize_any;
use stoa::{Color, Entity};

use super::classes::SETTINGS;
use super::spelling::is_misspelling;
use crate::{Properties, Property, TiledMap};

type Result<T> = std::result::Result<T, Mismatch>;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Mismatch(String);

impl Mismatch {
    pub fn of(self, property: &str) -> Self {
        Self(format!("in the property `{property}`, {}", self.0))
    }
}

impl Error for Mismatch {
    fn custom<T: Display>(message: T) -> Self {
        Self(message.to_string())
    }

    fn missing_field(field: &'static str) -> Self {
        let cure = "Tiled does not save the defaults of a class, so set it or give the field `#[serde(default)]`";
        Self(format!("it has no property `{field}`. {cure}"))
    }
}

/// What all the properties of one level are read with.
pub struct Context<'a> {
    map: &'a TiledMap,
    /// One for each object.
    entities: &'a [Entity],
    warnings: RefCell<BTreeSet<String>>,
}

impl<'a> Context<'a> {
    pub fn new(map: &'a TiledMap, entities: &'a [Entity]) -> Self {
        Self { map, entities, warnings: RefCell::default() }
    }

    pub fn warn(&self, warning: String) {
        self.warnings.borrow_mut().insert(warning);
    }

    pub fn into_warnings(self) -> BTreeSet<String> {
        self.warnings.into_inner()
    }

    fn entity(&self, id: u32) -> Result<Entity> {
        match self.map.object_indices.get(&id) {
            Some(&index) => Ok(self.entities[index]),
            None if id == 0 => Err(Mismatch::custom("no object is chosen: choose one, or make the field an `Option`")),
            None => Err(Mismatch::custom(format_args!("object {id} is named, which the map does not have"))),
        }
    }
}

/// Properties, as the fields of a struct.
#[derive(Clone, Copy)]
pub struct Members<'a> {
    pub properties: &'a Properties,
    pub context: &'a Context<'a>,
    /// Gathers the names that are read, where several components share the properties.
    pub taken: Option<&'a RefCell<Vec<&'static str>>>,
}

impl<'a> Members<'a> {
    fn visit<'de, V: Visitor<'de>>(self, is_wanted: impl Fn(&str) -> bool, visitor: V) -> Result<V::Value> {
        let entries = self.properties.iter().filter(|(name, _)| is_wanted(name));
        visitor.visit_map(Entries { entries, next: None, context: self.context })
    }
}

impl<'de> Deserializer<'de> for Members<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        self.visit(|_| true, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        of: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        for (name, _) in self.properties.iter().filter(|(name, _)| !fields.contains(name)) {
            let mut unset = fields.iter().filter(|field| self.properties.get(field).is_none());
            if let Some(field) = unset.find(|field| is_misspelling(name, field) && !SETTINGS.contains(&name)) {
                return Err(Mismatch::custom(format_args!("it has the property `{name}`, but the field is `{field}`")));
            } else if self.taken.is_none() {
                self.context.warn(format!("`{of}` has no field for the member `{name}`"));
            }
        }
        self.taken.inspect(|taken| taken.borrow_mut().extend(fields));
        self.visit(|name| fields.contains(&name) || !SETTINGS.contains(&name), visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    /// A vector is a class with the members `x`, `y` and so on.
    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, len: usize, visitor: V) -> Result<V::Value> {
        static ZERO: Property = Property::Int(0);
        let axes = ["x", "y", "z", "w"];
        let Some(axes) = axes.get(..len).filter(|axes| self.properties.iter().all(|(name, _)| axes.contains(&name)))
        else {
            return self.deserialize_any(visitor);
        };
        let value = |axis: &&str| Value { property: self.properties.get(axis).unwrap_or(&ZERO), context: self.context };
        SeqDeserializer::new(axes.iter().map(value)).deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option unit seq tuple map enum
        identifier ignored_any
    }
}

/// Puts the name of a property on its errors.
struct Entries<'a, I> {
    entries: I,
    next: Option<(&'a str, &'a Property)>,
    context: &'a Context<'a>,
}

impl<'de, 'a, I: Iterator<Item = (&'a str, &'a Property)>> MapAccess<'de> for Entries<'a, I> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        self.next = self.entries.next();
        self.next.map(|(name, _)| seed.deserialize(name.into_deserializer())).transpose()
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let (name, property) = self.next.take().ok_or_else(|| Mismatch::custom("a value is read before its name"))?;
        seed.deserialize(Value { property, context: self.context }).map_err(|mismatch| mismatch.of(name))
    }
}

/// One property, as a field.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub property: &'a Property,
    pub context: &'a Context<'a>,
}

impl<'a> Value<'a> {
    fn members(self) -> Option<Members<'a>> {
        let Property::Class { members, .. } = self.property else { return None };
        Some(Members { properties: members, context: self.context, taken: None })
    }
}

impl<'de> Deserializer<'de> for Value<'_> {
    type Error = Mismatch;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        let context = self.context;
        match self.property {
            Property::Bool(flag) => visitor.visit_bool(*flag),
            Property::Int(number) => visitor.visit_i32(*number),
            Property::Float(number) => visitor.visit_f32(*number),
            Property::String(text) => visitor.visit_str(text),
            Property::File(path) => visitor.visit_str(&path.to_string_lossy()),
            Property::Object(id) => visitor.visit_u32(*id),
            &Property::Color(Color { red, green, blue, alpha }) => {
                let channels = [("red", red), ("green", green), ("blue", blue), ("alpha", alpha)];
                MapDeserializer::new(channels.into_iter()).deserialize_any(visitor)
            }
            Property::Class { members, .. } => {
                Members { properties: members, context, taken: None }.deserialize_any(visitor)
            }
            Property::List(items) => {
                SeqDeserializer::new(items.iter().map(|property| Value { property, context })).deserialize_any(visitor)
            }
        }
    }

    /// An `Entity` is read as its bits.
    fn deserialize_u64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.property {
            Property::Object(id) => visitor.visit_u64(self.context.entity(*id)?.to_bits()),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match self.property {
            Property::Object(0) => visitor.visit_none(),
            Property::File(path) if path.as_os_str().is_empty() => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        match *self.property {
            Property::String(ref variant) => visitor.visit_enum(variant.as_str().into_deserializer()),
            Property::Int(index) if u32::try_from(index).is_ok() => {
                visitor.visit_enum((index as u32).into_deserializer())
            }
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        match self.members() {
            Some(members) => members.deserialize_struct(name, fields, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, name: &'static str, len: usize, visitor: V) -> Result<V::Value> {
        match self.members() {
            Some(members) => members.deserialize_tuple_struct(name, len, visitor),
            None => self.deserialize_any(visitor),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u128 f32 f64 char str string bytes byte_buf unit seq tuple map identifier
    }
}

impl IntoDeserializer<'_, Mismatch> for Value<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
