use std::any::Any;
use std::borrow::Cow;

use super::{Reflect, ReflectError, Reflected};
use crate::storage::Entity;
use crate::world::{Checksum, Digest};

/// An owned value of any shape: what [`Reflected::to_value`] gives, and what a write takes.
///
/// A number fits any numeric field that has room for it, though a fraction fits no integer. The fields of a tuple are
/// named `0`, `1` and so on. An `Option` is an enum like any other, and a `Duration` is a number of seconds.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::Value;
///
/// let written = Value::from_fields([("x", 3.into()), ("y", 0.5.into())]);
/// assert_eq!(written.to::<Vec2>()?, Vec2::new(3.0, 0.5));
/// assert_eq!(Value::of(&Some(7_u8)), Value::from_variant("Some", [("0", 7.into())]));
/// assert!(Value::from(300).to::<u8>().is_err());
/// # Ok::<(), stoa::ReflectError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Value {
    /// A `bool`.
    Bool(bool),
    /// An integer of any type.
    Int(i128),
    /// An `f32`. It is kept apart so that it prints with no more digits than it has.
    F32(f32),
    /// An `f64`.
    F64(f64),
    /// A string or a `char`.
    Text(String),
    /// An entity.
    Entity(Entity),
    /// The items of an array or a vector.
    List(Vec<Value>),
    /// The fields of a struct or a tuple, each with its name.
    Struct(Vec<(Cow<'static, str>, Value)>),
    /// The name of an enum's variant, and its fields.
    Variant(Cow<'static, str>, Vec<(Cow<'static, str>, Value)>),
    /// Stands for a value whose type is not [`Reflect`](trait@Reflect).
    Opaque,
}

impl Value {
    /// A copy of a Rust value.
    pub fn of(value: &impl Reflect) -> Self {
        Reflected::of(value).to_value()
    }

    /// A [`Struct`](Self::Struct).
    pub fn from_fields(fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Struct(named(fields))
    }

    /// A [`Variant`](Self::Variant).
    pub fn from_variant(name: &'static str, fields: impl IntoIterator<Item = (&'static str, Self)>) -> Self {
        Self::Variant(name.into(), named(fields))
    }

    /// Makes a Rust value of it.
    ///
    /// # Errors
    /// If it does not fit `T`, or `T` has a part that is opaque or read-only.
    pub fn to<T: Reflect>(&self) -> Result<T, ReflectError> {
        T::from_reflected_value(self)
    }

    pub(super) fn fields(&self) -> &[(Cow<'static, str>, Self)] {
        if let Self::Struct(fields) | Self::Variant(_, fields) = self { fields } else { &[] }
    }

    pub(super) fn part_mut(whole: &mut dyn Any, position: usize) -> Option<&mut dyn Any> {
        match whole.downcast_mut()? {
            Self::List(items) => Some(items.get_mut(position)?),
            Self::Struct(fields) | Self::Variant(_, fields) => Some(&mut fields.get_mut(position)?.1),
            _ => None,
        }
    }

    pub(in crate::world) fn mismatch(&self, type_name: &'static str) -> ReflectError {
        const LONGEST: usize = 80;
        let mut text = format!("{:?}", Reflected::of(self));
        if let Some((end, _)) = text.char_indices().nth(LONGEST) {
            text.replace_range(end.., "…");
        }
        ReflectError::Mismatch(type_name, text)
    }
}

fn named(fields: impl IntoIterator<Item = (&'static str, Value)>) -> Vec<(Cow<'static, str>, Value)> {
    fields.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

macro_rules! value_from {
    ($($variant:ident |$value:ident| $content:expr => $($ty:ty),*;)*) => {$($(
        impl From<$ty> for Value {
            fn from($value: $ty) -> Self {
                Self::$variant($content)
            }
        }
    )*)*};
}

value_from! {
    Bool |value| value => bool;
    Int |value| value as i128 => u8, u16, u32, u64, usize, i8, i16, i32, i64, isize;
    Int |value| value => i128;
    F32 |value| value => f32;
    F64 |value| value => f64;
    Text |value| value => String;
    Text |value| value.into() => &str, char;
    Entity |value| value => Entity;
}

impl Checksum for Value {
    fn feed(&self, digest: &mut Digest) {
        match self {
            Self::Bool(value) => (0_u8, value).feed(digest),
            Self::Int(value) => (1_u8, value).feed(digest),
            Self::F32(value) => (2_u8, value).feed(digest),
            Self::F64(value) => (3_u8, value).feed(digest),
            Self::Text(value) => (4_u8, value).feed(digest),
            Self::Entity(value) => (5_u8, value).feed(digest),
            Self::List(items) => (6_u8, items).feed(digest),
            Self::Struct(fields) => (7_u8, fields).feed(digest),
            Self::Variant(name, fields) => (8_u8, name, fields).feed(digest),
            Self::Opaque => 9_u8.feed(digest),
        }
    }
}
