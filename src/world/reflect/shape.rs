//! What a derive says about a type's fields.
//!
//! It is constants, and one small function for each type, so that it adds little to a build.

use std::any::{Any, type_name};
use std::marker::PhantomData;

use super::{Reflect, ReflectError, Value};

/// A function, so that a type can contain itself.
pub type ShapeFn = fn() -> &'static Shape;

/// Gives a record's variant or a list's length, and the part at a position.
pub type Pick = fn(&dyn Any, usize) -> (usize, Option<&dyn Any>);

pub type PickMut = fn(&mut dyn Any, usize) -> Option<&mut dyn Any>;

/// [`assign`](super::assign), for some type.
pub type Assign = fn(&Value, &mut dyn Any) -> Result<(), ReflectError>;

/// Other crates can make one but not look into it, since its functions reach private fields.
#[doc(hidden)]
pub struct Shape {
    pub(crate) name: TypeName,
    pub(crate) form: Form,
    /// `None` if the type has not opted in to writing.
    pub(crate) assign: Option<Assign>,
}

pub enum TypeName {
    /// `type_name`, which cannot be called in a constant.
    Rust(fn() -> &'static str),
    Defined(&'static str),
}

pub enum Form {
    Opaque,
    Scalar(fn(&dyn Any) -> Value),
    /// A struct, which has one variant with no name, or an enum.
    Record {
        variants: &'static [VariantShape],
        pick: Pick,
        pick_mut: Option<PickMut>,
    },
    List {
        item: ShapeFn,
        fixed_len: Option<usize>,
        pick: Pick,
        pick_mut: PickMut,
    },
    /// A [`Value`], which describes itself.
    Dynamic,
}

#[doc(hidden)]
pub struct VariantShape {
    pub name: &'static str,
    pub fields: &'static [FieldShape],
}

#[doc(hidden)]
pub struct FieldShape {
    pub name: &'static str,
    pub shape: ShapeFn,
    pub read_only: bool,
}

#[doc(hidden)]
impl Shape {
    pub const fn opaque<T>() -> Self {
        Self { name: TypeName::Rust(type_name::<T>), form: Form::Opaque, assign: None }
    }

    pub const fn record(
        name: fn() -> &'static str,
        variants: &'static [VariantShape],
        pick: Pick,
        pick_mut: Option<PickMut>,
        assign: Option<Assign>,
    ) -> Self {
        Self { name: TypeName::Rust(name), form: Form::Record { variants, pick, pick_mut }, assign }
    }

    /// The [`Pick`] of every tag.
    pub fn no_fields(_: &dyn Any, _: usize) -> (usize, Option<&dyn Any>) {
        (0, None)
    }

    pub(crate) fn name(&self) -> &'static str {
        match self.name {
            TypeName::Rust(name) => name(),
            TypeName::Defined(name) => name,
        }
    }
}

/// Finds out whether a type is [`Reflect`], as `Probe` does for other traits.
#[doc(hidden)]
pub struct ShapeProbe<T>(PhantomData<T>);

#[doc(hidden)]
impl<T: Reflect> ShapeProbe<T> {
    pub const OWN: Option<&'static Shape> = Some(T::OWN_SHAPE);

    pub fn shape() -> &'static Shape {
        T::OWN_SHAPE
    }

    pub fn build(value: &Value) -> Result<T, ReflectError> {
        T::from_reflected_value(value)
    }
}

/// The answers for a type that is not.
#[doc(hidden)]
pub trait Unreflected<T> {
    const OWN: Option<&'static Shape> = None;

    fn shape() -> &'static Shape {
        const { &Shape::opaque::<T>() }
    }

    fn build(_: &Value) -> Result<T, ReflectError> {
        Err(ReflectError::NotReflect(type_name::<T>()))
    }
}

impl<T> Unreflected<T> for ShapeProbe<T> {}
