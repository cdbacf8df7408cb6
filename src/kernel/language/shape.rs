//! What a type is made of, as far as kernels can use it.

use std::any::{Any, TypeId, type_name};
use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Arc;

use super::value::{Enum, Group, Primitive};
use crate::kernel::fold::Fold;
use crate::kernel::ops::Builtin;
use crate::storage::{FieldInfo, Plain};

/// Each item of an array becomes variables of its own, so a longer one would make a shader that compiles for minutes.
pub(super) const MAX_ARRAY_LEN: usize = 256;

type PushWords = Arc<dyn Fn(&dyn Any, &mut Vec<u32>) + Send + Sync>;

/// The description of a type.
#[derive(Clone)]
pub struct Shape {
    pub(super) id: TypeId,
    pub(super) name: &'static str,
    pub(super) form: Form,
    push_words: PushWords,
    /// What lets a device hold the type as part of a component. A built-in type needs none.
    plain: Option<Arc<Plain>>,
}

#[derive(Clone)]
pub(super) enum Form {
    /// With the bytes that hold each of its words.
    Primitive(Primitive, Vec<Range<usize>>),
    /// With the offset of each part.
    Group(Group, Vec<(usize, Shape)>),
    Reference(Borrow, Box<Shape>),
    /// A `Res` or a `Single`.
    Shared,
    Filter,
    /// The row's subtotal, which a `Reduce` refers to, and the words that it starts with.
    Subtotal(Fold, Box<Shape>, Vec<u32>),
    Neighbors(Box<Searched>),
    /// A field that a kernel must leave alone.
    Opaque,
}

/// What a `Neighbors` parameter finds.
#[derive(Clone)]
pub struct Searched {
    pub position: Builtin,
    /// In bytes, from the start of the payload's first component.
    pub position_offset: usize,
    pub payload: Shape,
    /// The name of its filter, if that picks rows one by one.
    pub row_filter: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Borrow {
    Shared,
    Mutable,
    /// A `Mut`, which counts as changed only once it is dereferenced mutably.
    Tracking,
}

/// Gives the part of a `T` at a position.
type Pick<T> = fn(&T, usize) -> &dyn Any;

impl Shape {
    /// That of a type that has no words.
    pub(super) fn new<T: ?Sized>(form: Form) -> Self {
        Self { id: typeid::of::<T>(), name: type_name::<T>(), form, push_words: Arc::new(|_, _| ()), plain: None }
    }

    pub(super) fn with_words<T: 'static>(form: Form, push: impl Fn(&T, &mut Vec<u32>) + Send + Sync + 'static) -> Self {
        let push_words: PushWords =
            Arc::new(move |value, words| push(value.downcast_ref().expect("a value has the type of its shape"), words));
        Self { push_words, ..Self::new::<T>(form) }
    }

    pub(super) fn opaque<T>() -> Self {
        Self::new::<T>(if size_of::<T>() == 0 { Form::Group(Group::Tuple, Vec::new()) } else { Form::Opaque })
    }

    pub(super) fn group<T: 'static>(group: Group, parts: &[(usize, Self)], pick: Pick<T>) -> Self {
        let parts = parts.to_vec();
        Self::with_words(Form::Group(group, parts.clone()), move |value, words| {
            for (position, (_, part)) in parts.iter().enumerate() {
                part.push_words(pick(value, position), words);
            }
        })
    }

    /// That of a struct with these fields, each of which has an offset and a shape.
    pub fn of_struct<T: 'static>(fields: &'static [&'static str], parts: &[(usize, Self)], pick: Pick<T>) -> Self {
        Self::group(Group::Struct { id: TypeId::of::<T>(), name: type_name::<T>(), fields }, parts, pick)
    }

    /// That of a tuple.
    pub fn of_tuple<T: 'static>(parts: &[(usize, Self)], pick: Pick<T>) -> Self {
        Self::group(Group::Tuple, parts, pick)
    }

    /// That of an array.
    pub fn of_array<T: 'static, const N: usize>(_: PhantomData<[T; N]>, item: Self) -> Self {
        if size_of::<T>() == 0 || N > MAX_ARRAY_LEN {
            return Self::opaque::<[T; N]>();
        }
        let parts = Vec::from_iter((0..N).map(|position| (position * size_of::<T>(), item.clone())));
        let shape = Self::group::<[T; N]>(Group::Array, &parts, |array, position| &array[position]);
        Self { plain: Plain::array::<T, N>(item.plain()).map(Arc::new), ..shape }
    }

    /// That of an enum whose variants have no fields. `equals` is its `==`, if it has one.
    pub fn of_enum<T: 'static>(variants: &[T], number: fn(&T) -> i64, equals: Option<fn(&T, &T) -> bool>) -> Self {
        let size = size_of::<T>();
        if !(1..=4).contains(&size) {
            return Self::opaque::<T>();
        }
        let mut pairs = variants.iter().flat_map(|a| variants.iter().map(move |b| (a, b)));
        let enumeration = Enum {
            id: TypeId::of::<T>(),
            name: type_name::<T>(),
            size,
            is_signed: variants.iter().any(|variant| number(variant) < 0),
            compares_variants: equals
                .is_some_and(|equals| pairs.all(|(a, b)| equals(a, b) == (number(a) == number(b)))),
        };
        let form = Form::Primitive(Primitive::Enum(enumeration), vec![Range { start: 0, end: size }]);
        Self::with_words(form, move |value, words| words.push(number(value) as u32 & u32::MAX >> (32 - 8 * size)))
    }

    /// That of a `Neighbors` parameter.
    pub(crate) fn neighbors(searched: Searched) -> Self {
        Self { name: "Neighbors", ..Self::new::<()>(Form::Neighbors(Box::new(searched))) }
    }

    /// That of a `Reduce` parameter, whose values have the shape `value`.
    pub(crate) fn reduce<T>(fold: Fold, value: Self, identity: &dyn Any) -> Self {
        let mut words = Vec::new();
        value.push_words(identity, &mut words);
        let subtotal = Self::new::<T>(Form::Subtotal(fold, Box::new(value), words));
        Self::new::<T>(Form::Reference(Borrow::Mutable, Box::new(subtotal)))
    }

    /// Those `fields` of a struct or a tuple that a device can hold, each with its proof.
    pub fn proofs_of_parts(&self, fields: &[FieldInfo]) -> Vec<(FieldInfo, Plain)> {
        fields
            .iter()
            .zip(self.members())
            .filter_map(|(&field, (_, part))| Plain::of_field(field, part.plain()))
            .collect()
    }

    /// Adds the proof of where its scalars are.
    pub fn proven_by(self, plain: Plain) -> Self {
        Self { plain: Some(Arc::new(plain)), ..self }
    }

    pub(crate) fn plain(&self) -> Option<&Plain> {
        self.plain.as_deref().filter(|plain| plain.described_type() == self.id)
    }

    pub(crate) fn id(&self) -> TypeId {
        self.id
    }

    /// The offset and the shape of each field of a struct, or of each part of a tuple.
    pub(crate) fn members(&self) -> &[(usize, Self)] {
        if let Form::Group(_, parts) = &self.form { parts } else { &[] }
    }

    /// The offset and the size of each word, in the order that they are declared.
    pub(crate) fn scalars(&self) -> Vec<(usize, usize)> {
        if let Form::Primitive(_, words) = &self.form {
            return words.iter().map(|bytes| (bytes.start, bytes.len())).collect();
        }
        let shifted =
            |(by, part): &(usize, Self)| Vec::from_iter(part.scalars().iter().map(|word| (by + word.0, word.1)));
        self.members().iter().flat_map(shifted).collect()
    }

    /// Appends the words of `value`, which has this shape.
    pub(super) fn push_words(&self, value: &dyn Any, words: &mut Vec<u32>) {
        (self.push_words)(value, words);
    }
}
