//! Values as the translator sees them: their structure is known, and their scalars are places in a shader.

use std::any::TypeId;
use std::ops::Range;

use super::place::Place;
use super::shape::{Form, Shape};
use crate::kernel::fold::Fold;
use crate::kernel::ops::{Builtin, Scalar};

#[derive(Clone, PartialEq)]
pub enum Value {
    /// With a place for each of its words.
    Primitive(Primitive, Vec<Place>),
    Group(Group, Vec<Value>),
    /// A `Neighbors` parameter, by its position among those.
    Neighbors(usize),
    /// Nothing can read it, so it may be copied as long as no component would have to change.
    Opaque {
        name: &'static str,
        is_in_component: bool,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Builtin(Builtin),
    /// It is held in 32 bits, and what would not fit is a fault.
    Usize,
    /// It is held as the bytes of its discriminant.
    Enum(Enum),
}

#[derive(Clone, Copy, PartialEq)]
pub struct Enum {
    pub id: TypeId,
    pub name: &'static str,
    pub size: usize,
    pub is_signed: bool,
    /// Its `==` is what a derive would write.
    pub compares_variants: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Tuple,
    Array,
    /// What a `Reduce` refers to. Its one part is what the row has included so far.
    Subtotal(Fold),
    Struct {
        id: TypeId,
        name: &'static str,
        fields: &'static [&'static str],
    },
    /// Its one part has the places of its target. Nothing changes behind a shared one, so that may also be a copy.
    Reference {
        is_mutable: bool,
    },
}

impl Primitive {
    pub const BOOL: Self = Self::Builtin(Builtin::BOOL);

    /// The type that holds it in a shader.
    pub fn held_as(self) -> Builtin {
        if let Self::Builtin(builtin) = self { builtin } else { Builtin::U32 }
    }

    pub fn lane(self) -> Scalar {
        self.held_as().lane()
    }
}

impl Value {
    pub const UNIT: Self = Self::Group(Group::Tuple, Vec::new());

    /// A value of this shape. `place` is asked for each word in turn, with its bytes.
    pub fn of_shape(shape: &Shape, is_in_component: bool, place: &mut dyn FnMut(Range<usize>) -> Place) -> Self {
        match &shape.form {
            Form::Primitive(primitive, words) => {
                Self::Primitive(*primitive, words.iter().cloned().map(place).collect())
            }
            Form::Group(group, parts) => {
                let part = |(by, part): &(usize, Shape)| {
                    Self::of_shape(part, is_in_component, &mut |bytes| place(by + bytes.start..by + bytes.end))
                };
                Self::Group(*group, parts.iter().map(part).collect())
            }
            Form::Subtotal(fold, value, _) => {
                Self::Group(Group::Subtotal(*fold), vec![Self::of_shape(value, is_in_component, place)])
            }
            Form::Filter => Self::UNIT,
            _ => Self::Opaque { name: shape.name, is_in_component },
        }
    }

    pub fn literal(primitive: Primitive, words: &[u32]) -> Self {
        Self::Primitive(primitive, words.iter().map(|&word| Place::Literal(word)).collect())
    }

    /// A scalar that the WGSL expression `code` always gives.
    pub fn fixed(primitive: Primitive, code: String) -> Self {
        Self::Primitive(primitive, vec![Place::Fixed(code)])
    }

    pub fn reference(is_mutable: bool, target: Self) -> Self {
        Self::Group(Group::Reference { is_mutable }, vec![target])
    }

    /// The one of `options` that the variable `index` selects. They have one type, and there is at least one.
    pub fn indexed(index: &str, options: &[&Self]) -> Self {
        match options[0] {
            Self::Primitive(primitive, words) => {
                let word =
                    |at: usize| Place::indexed(index, options.iter().map(|item| item.words()[at].clone()).collect());
                Self::Primitive(*primitive, (0..words.len()).map(word).collect())
            }
            Self::Group(group, parts) => {
                let part = |at| Self::indexed(index, &Vec::from_iter(options.iter().map(|item| &item.parts()[at])));
                Self::Group(*group, (0..parts.len()).map(part).collect())
            }
            other => other.clone(),
        }
    }

    fn words(&self) -> &[Place] {
        if let Self::Primitive(_, words) = self { words } else { &[] }
    }

    pub fn parts(&self) -> &[Self] {
        if let Self::Group(_, parts) = self { parts } else { &[] }
    }

    /// Whether this is a mutable reference, and its target.
    pub fn as_reference(&self) -> Option<(bool, &Self)> {
        if let Self::Group(Group::Reference { is_mutable }, target) = self {
            Some((*is_mutable, &target[0]))
        } else {
            None
        }
    }

    /// What is behind all references.
    pub fn peeled(&self) -> &Self {
        self.as_reference().map_or(self, |(_, target)| target.peeled())
    }

    pub fn primitive(&self) -> Option<Primitive> {
        if let Self::Primitive(primitive, _) = self.peeled() { Some(*primitive) } else { None }
    }

    pub fn builtin(&self) -> Option<Builtin> {
        if let Primitive::Builtin(builtin) = self.primitive()? { Some(builtin) } else { None }
    }

    /// Whether its type is one whose operators and methods are built in.
    pub fn has_operations(&self) -> bool {
        matches!(self.primitive(), Some(Primitive::Builtin(_) | Primitive::Usize))
    }

    /// The items of an array, or the lanes of a vector.
    pub fn items(&self) -> Option<Vec<Self>> {
        match self.peeled() {
            Self::Group(Group::Array, items) => Some(items.clone()),
            Self::Primitive(Primitive::Builtin(Builtin::Vector(lane, _)), words) => {
                let lane = Primitive::Builtin(Builtin::Scalar(*lane));
                Some(words.iter().map(|word| Self::Primitive(lane, vec![word.clone()])).collect())
            }
            _ => None,
        }
    }

    /// The vector of these scalars.
    pub fn vector(lanes: &[Self]) -> Option<Self> {
        let Builtin::Scalar(lane) = lanes.first()?.builtin()? else { return None };
        let vector = Primitive::Builtin(Builtin::Vector(lane, lanes.len() as u8));
        let is_uniform = lanes.iter().all(|other| other.builtin() == Some(Builtin::Scalar(lane)));
        let words = lanes.iter().flat_map(|lane| lane.peeled().words()).cloned().collect();
        (is_uniform && (2..=4).contains(&lanes.len())).then_some(Self::Primitive(vector, words))
    }

    pub fn field(&self, name: &str) -> Option<Self> {
        match self.peeled() {
            Self::Group(Group::Struct { fields, .. }, parts) => {
                parts.get(fields.iter().position(|field| *field == name)?)
            }
            Self::Group(Group::Tuple, parts) => parts.get(name.parse::<usize>().ok()?),
            vector => {
                return vector.items()?.into_iter().nth(["x", "y", "z", "w"].iter().position(|lane| *lane == name)?);
            }
        }
        .cloned()
    }

    /// Whether it has the type of `shape`, references aside.
    pub fn fits(&self, shape: &Shape) -> bool {
        match (self.peeled(), &shape.form) {
            (_, Form::Reference(_, target)) => self.fits(target),
            (Self::Primitive(primitive, _), Form::Primitive(expected, _)) => primitive == expected,
            (Self::Group(group, parts), Form::Group(expected, shapes)) => {
                group == expected
                    && parts.len() == shapes.len()
                    && parts.iter().zip(shapes).all(|(a, (_, b))| a.fits(b))
            }
            (Self::Group(Group::Subtotal(_), _), Form::Subtotal(..)) => true,
            (Self::Neighbors(_), Form::Neighbors(..)) | (Self::Opaque { .. }, Form::Opaque) | (_, Form::Filter) => true,
            _ => false,
        }
    }

    /// The type, if it is one that can have methods with `#[kernel]`.
    pub fn type_id(&self) -> Option<TypeId> {
        match self.peeled() {
            Self::Group(Group::Struct { id, .. }, _) | Self::Primitive(Primitive::Enum(Enum { id, .. }), _) => {
                Some(*id)
            }
            Self::Primitive(Primitive::Builtin(builtin), _) => super::described::type_id(*builtin),
            _ => None,
        }
    }

    /// The name of its type, for a message.
    pub fn type_name(&self) -> String {
        let names = |parts: &[Self]| Vec::from_iter(parts.iter().map(Self::type_name));
        match self.peeled() {
            Self::Primitive(Primitive::Builtin(builtin), _) => builtin.name().into(),
            Self::Primitive(Primitive::Usize, _) => "usize".into(),
            Self::Primitive(Primitive::Enum(Enum { name, .. }), _)
            | Self::Group(Group::Struct { name, .. }, _)
            | Self::Opaque { name, .. } => (*name).into(),
            Self::Group(Group::Array, items) => {
                format!("[{}; {}]", names(&items[..items.len().min(1)]).concat(), items.len())
            }
            Self::Group(Group::Subtotal(_), _) => "Reduce".into(),
            Self::Group(_, parts) => format!("({})", names(parts).join(", ")),
            Self::Neighbors(_) => "Neighbors".into(),
        }
    }
}
