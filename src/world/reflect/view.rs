use std::any::Any;
use std::borrow::Cow;
use std::fmt;

use super::shape::PickMut;
use super::{FieldShape, Form, Reflect, ReflectError, Shape, Value, VariantShape};
use crate::storage::{ColumnIndex, Table};
use crate::world::short_name;

/// A borrowed component, resource or field, of a type that need not be known.
///
/// Walking it allocates nothing and copies nothing. It prints as a derived `Debug` would, and with the `serde` feature
/// it serialises as plain maps and lists.
///
/// ```
/// # use stoa::prelude::*;
/// use stoa::{ComponentType, Value};
///
/// #[derive(Component)]
/// struct Patrol { stops: Vec<Vec2>, speed: f32 }
///
/// let mut world = World::new();
/// let guard = world.spawn(Patrol { stops: vec![Vec2::ZERO, Vec2::new(4.0, 2.0)], speed: 1.5 });
/// let patrol = world.reflect(guard, ComponentType::of::<Patrol>())?;
/// assert!(patrol.fields().map(|(name, _)| name).eq(["stops", "speed"]));
/// assert_eq!(patrol.get("stops[1].x")?.to_value(), Value::F32(4.0));
/// assert_eq!(patrol.get("speed")?.downcast_ref(), Some(&1.5_f32));
/// # Ok::<(), stoa::ReflectError>(())
/// ```
#[derive(Clone, Copy)]
pub struct Reflected<'a> {
    pub(super) shape: &'static Shape,
    source: Source<'a>,
    /// Whether every step on the way here allows writing.
    is_unlocked: bool,
    is_simulated: bool,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Whole(&'a dyn Any),
    /// A row of a split component. It holds a value, which nothing writes during `'a`.
    Lanes(&'a Table, ColumnIndex, usize),
}

/// What sort of value a [`Reflected`] is, and so which of its methods have something to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReflectKind {
    /// A number, a `bool`, text or an entity, which [`to_value`](Reflected::to_value) reads.
    Scalar,
    /// A struct or a tuple, with [`fields`](Reflected::fields).
    Struct,
    /// An enum, with a [`variant`](Reflected::variant) and that one's fields.
    Enum,
    /// An array or a vector, with [`items`](Reflected::items).
    List,
    /// Of a type that is not [`Reflect`](trait@Reflect). Only its name is known.
    Opaque,
}

/// The way from a value to one of its parts.
pub(super) struct Step<'a> {
    pub name: &'a str,
    pub part: Reflected<'a>,
    pub pick_mut: Option<PickMut>,
    /// The field, if the derive has marked it.
    pub read_only: Option<&'static str>,
}

impl<'a> Reflected<'a> {
    /// A view of a value that is not in a world.
    pub fn of<T: Reflect>(value: &'a T) -> Self {
        Self::new(T::OWN_SHAPE, value)
    }

    pub(in crate::world) fn new(shape: &'static Shape, value: &'a dyn Any) -> Self {
        Self { shape, source: Source::Whole(value), is_unlocked: true, is_simulated: false }
    }

    /// # Safety
    /// `column` must be one of `table`, and hold at `row` a value that nothing writes during `'a`.
    pub(in crate::world) unsafe fn of_lanes(
        shape: &'static Shape,
        table: &'a Table,
        column: ColumnIndex,
        row: usize,
    ) -> Self {
        Self { shape, source: Source::Lanes(table, column, row), is_unlocked: true, is_simulated: false }
    }

    /// The full name of its type.
    pub fn type_name(self) -> &'static str {
        self.shape.name()
    }

    /// What sort of value it is.
    pub fn kind(self) -> ReflectKind {
        match (&self.shape.form, self.dynamic()) {
            (Form::Record { variants: [VariantShape { name: "", .. }], .. }, _) | (_, Some(Value::Struct(_))) => {
                ReflectKind::Struct
            }
            (Form::Record { .. }, _) | (_, Some(Value::Variant(..))) => ReflectKind::Enum,
            (Form::List { .. }, _) | (_, Some(Value::List(_))) => ReflectKind::List,
            (Form::Opaque, _) | (_, Some(Value::Opaque)) => ReflectKind::Opaque,
            (Form::Scalar(_) | Form::Dynamic, _) => ReflectKind::Scalar,
        }
    }

    /// The field or item at a path such as `"stops[1].x"`. An empty path gives the value itself.
    ///
    /// # Errors
    /// If there is no such part.
    pub fn get(self, path: &str) -> Result<Self, ReflectError> {
        self.walk(path, |_, _, _| Ok(()))
    }

    /// The fields of a struct, or of an enum's present variant, each with its name.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a str, Self)> + use<'a> {
        let count = if self.kind() == ReflectKind::List { 0 } else { self.count() };
        (0..count).map(move |position| self.step(position)).map(|step| (step.name, step.part))
    }

    /// The items of a list. To reach one far into a long list, [`get`](Self::get) it by its index.
    pub fn items(self) -> impl ExactSizeIterator<Item = Self> + use<'a> {
        let count = if self.kind() == ReflectKind::List { self.count() } else { 0 };
        (0..count).map(move |position| self.step(position).part)
    }

    /// The name of an enum's present variant.
    pub fn variant(self) -> Option<&'a str> {
        match self.dynamic() {
            Some(Value::Variant(name, _)) => Some(name),
            _ => self.variant_shape().map(|variant| variant.name).filter(|name| !name.is_empty()),
        }
    }

    /// The names of all the variants of an enum's type.
    pub fn variants(self) -> impl Iterator<Item = &'static str> + use<> {
        let variants = if let Form::Record { variants, .. } = self.shape.form { variants } else { &[] };
        variants.iter().map(|variant| variant.name).filter(|name| !name.is_empty())
    }

    /// Whether its type, and all that it is a part of, have opted in to writing. A part of it may not have.
    pub fn is_writable(self) -> bool {
        self.is_unlocked && self.shape.assign.is_some()
    }

    /// Whether it is a part of a world's simulation, which snapshots hold: neither transient nor on a cosmetic entity.
    pub fn is_simulated(self) -> bool {
        self.is_simulated
    }

    pub(in crate::world) fn simulated_if(self, is_simulated: bool) -> Self {
        Self { is_simulated, ..self }
    }

    /// The value as a `T`, if it is one. A split or defined component is never one, though its fields are.
    ///
    /// A field is lent only if it is a scalar, or if it and all that it is in have opted in to writing. A private one
    /// could otherwise be changed through a lock or a cell.
    pub fn downcast_ref<T: Any>(self) -> Option<&'a T> {
        self.whole().filter(|_| self.is_unlocked || matches!(self.shape.form, Form::Scalar(_)))?.downcast_ref()
    }

    /// A copy, however deep. Only text and what has parts allocate.
    pub fn to_value(self) -> Value {
        if let Some(value) = self.dynamic() {
            return value.clone();
        }
        if let (Form::Scalar(read), Some(value)) = (&self.shape.form, self.whole()) {
            return read(value);
        }
        if self.kind() == ReflectKind::List {
            return Value::List(self.items().map(Self::to_value).collect());
        }
        let Some(VariantShape { name, fields }) = self.variant_shape() else { return Value::Opaque };
        let values = self.fields().map(|(_, field)| field.to_value());
        let fields = fields.iter().map(|field| Cow::Borrowed(field.name)).zip(values).collect();
        if name.is_empty() { Value::Struct(fields) } else { Value::Variant(Cow::Borrowed(name), fields) }
    }

    /// The position of the part that one segment of a path names.
    pub(super) fn position(self, segment: &str) -> Option<usize> {
        match (self.variant_shape(), self.dynamic()) {
            (Some(variant), _) => variant.fields.iter().position(|field| field.name == segment),
            _ if self.kind() == ReflectKind::List => segment.parse().ok().filter(|&index| index < self.count()),
            (None, value) => value?.fields().iter().position(|(name, _)| name == segment),
        }
    }

    /// `position` must be that of a part.
    pub(super) fn step(self, position: usize) -> Step<'a> {
        let (name, shape, value, pick_mut, read_only): (&str, _, Option<&dyn Any>, Option<PickMut>, _) =
            match (&self.shape.form, self.source, self.dynamic()) {
                (&Form::Record { pick, pick_mut, .. }, source, _) => {
                    let variant = self.variant_shape().expect("a record has a variant");
                    let FieldShape { name, shape, read_only } = variant.fields[position];
                    let value = match source {
                        Source::Whole(value) => pick(value, position).1,
                        // SAFETY: `of_lanes` requires a value in this row of this column, with no writer during `'a`.
                        Source::Lanes(table, column, row) => Some(unsafe { table.field(column, position, row) }),
                    };
                    (name, shape(), value, pick_mut, read_only.then_some(name))
                }
                (&Form::List { item, pick, pick_mut, .. }, Source::Whole(list), _) => {
                    ("", item(), pick(list, position).1, Some(pick_mut), None)
                }
                (.., Some(Value::List(items))) => ("", self.shape, Some(&items[position]), Some(Value::part_mut), None),
                (.., value) => {
                    let (name, field) = &value.map_or(&[][..], Value::fields)[position];
                    (name, self.shape, Some(field), Some(Value::part_mut), None)
                }
            };
        let source = Source::Whole(value.expect("a shape has each part that it lists"));
        let is_unlocked = self.is_unlocked && pick_mut.is_some() && read_only.is_none();
        Step { name, part: Self { shape, source, is_unlocked, ..self }, pick_mut, read_only }
    }

    /// How many fields or items it has.
    fn count(self) -> usize {
        match (&self.shape.form, self.whole(), self.dynamic()) {
            (Form::List { pick, .. }, Some(list), _) => pick(list, 0).0,
            (.., Some(Value::List(items))) => items.len(),
            (.., Some(value)) => value.fields().len(),
            _ => self.variant_shape().map_or(0, |variant| variant.fields.len()),
        }
    }

    fn variant_shape(self) -> Option<&'static VariantShape> {
        match self.shape.form {
            Form::Record { variants: [only], .. } => Some(only),
            Form::Record { variants, pick, .. } => variants.get(pick(self.whole()?, 0).0),
            _ => None,
        }
    }

    fn dynamic(self) -> Option<&'a Value> {
        if let Form::Dynamic = self.shape.form { self.whole()?.downcast_ref() } else { None }
    }

    pub(in crate::world) fn whole(self) -> Option<&'a dyn Any> {
        if let Source::Whole(value) = self.source { Some(value) } else { None }
    }
}

impl fmt::Debug for Reflected<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = || match self.variant() {
            Some(variant) => variant.to_owned(),
            None if self.type_name().starts_with('(') && self.count() > 0 => String::new(),
            None => short_name(self.type_name()),
        };
        match self.kind() {
            ReflectKind::Opaque => write!(f, "<{}>", short_name(self.type_name())),
            ReflectKind::List => f.debug_list().entries(self.items()).finish(),
            ReflectKind::Struct if self.dynamic().is_some() => f.debug_map().entries(self.fields()).finish(),
            ReflectKind::Struct | ReflectKind::Enum if self.position("0").is_some() => {
                self.fields().fold(&mut f.debug_tuple(&name()), |tuple, (_, field)| tuple.field(&field)).finish()
            }
            ReflectKind::Struct | ReflectKind::Enum => {
                self.fields().fold(&mut f.debug_struct(&name()), |all, (name, field)| all.field(name, &field)).finish()
            }
            ReflectKind::Scalar => match self.to_value() {
                Value::Bool(value) => value.fmt(f),
                Value::Int(value) => value.fmt(f),
                Value::F32(value) => value.fmt(f),
                Value::F64(value) => value.fmt(f),
                Value::Text(value) => value.fmt(f),
                Value::Entity(value) => value.fmt(f),
                other => other.fmt(f),
            },
        }
    }
}
