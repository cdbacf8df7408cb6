//! How a component that is defined at run time is stored.
//!
//! If every field is `Copy`, each has a lane, and a staged value is its fields end to end. Otherwise the one lane holds
//! a [`BoxedFields`], since storage drops only whole components.

use std::any::Any;
use std::ops::Range;
use std::panic::RefUnwindSafe;

use super::component_type::Origin;
use super::{ColumnMethods, CopyMethod, TrackingOff, Whole};
use super::{Component, ComponentDescriptor, ComponentType, Components, Layout, SnapshotInfo, StagedValues};
use crate::storage::{
    ColumnIndex, ColumnType, ComponentId, Entity, FieldInfo, Now, Payloads, Table, drop_payload, drop_slice,
};
use crate::world::reflect::{FieldShape, Form, Parts, Shape, ShapeProbe, TypeName, VariantShape, WritePlan};
use crate::world::{Checksum, Digest, Reflect, ReflectError, Reflected, Value};

pub struct Definition {
    pub(in crate::world) column: ColumnType,
    pub(super) shape: Shape,
    fields: Vec<DefinedField>,
}

/// Its defaults are only ever cloned.
impl RefUnwindSafe for Definition {}

type EntityMap<'a> = &'a mut dyn FnMut(Entity) -> Entity;

/// One field, with the functions of its type.
pub(super) struct DefinedField {
    pub default: Box<dyn FieldValue>,
    pub shape: fn() -> &'static Shape,
    pub lane: FieldInfo,
    pub map_entities: Option<fn(&mut dyn Any, EntityMap<'_>)>,
    is_copy: bool,
}

/// A value of a field's type. Each `other` is of that type too.
pub(super) trait FieldValue: Any + Send + Sync {
    fn boxed_clone_of(&self, other: &dyn Any) -> Box<dyn FieldValue>;

    /// Pushes a clone, once `change` has had it.
    fn push_clone_of(&self, other: &dyn Any, change: &mut dyn FnMut(&mut dyn Any), payloads: &mut Payloads);

    fn feed_other(&self, other: &dyn Any, digest: &mut Digest);
}

const SAME_TYPE: &str = "a field holds values of one type";

impl<T: Checksum + Clone + Send + Sync + 'static> FieldValue for T {
    fn boxed_clone_of(&self, other: &dyn Any) -> Box<dyn FieldValue> {
        Box::new(other.downcast_ref::<T>().expect(SAME_TYPE).clone())
    }

    fn push_clone_of(&self, other: &dyn Any, change: &mut dyn FnMut(&mut dyn Any), payloads: &mut Payloads) {
        let mut value = other.downcast_ref::<T>().expect(SAME_TYPE).clone();
        change(&mut value);
        payloads.push(value);
    }

    fn feed_other(&self, other: &dyn Any, digest: &mut Digest) {
        other.downcast_ref::<T>().expect(SAME_TYPE).feed(digest);
    }
}

impl DefinedField {
    pub fn new<T: Reflect + Checksum + Clone + Send + Sync>(default: T) -> Self {
        Self {
            default: Box::new(default),
            shape: ShapeProbe::<T>::shape,
            lane: FieldInfo::new::<T>(0),
            map_entities: None,
            is_copy: T::COPY_PROOF.is_some(),
        }
    }

    pub fn assign(&self, value: &Value, place: &mut dyn Any) -> Result<(), ReflectError> {
        let shape = (self.shape)();
        shape.assign.ok_or(ReflectError::NotReflect(shape.name()))?(value, place)
    }
}

struct BoxedFields(Box<[Box<dyn FieldValue>]>);

impl Clone for BoxedFields {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|field| field.boxed_clone_of(&**field)).collect())
    }
}

/// Never registered. It lends a column of [`BoxedFields`] the way that a whole component gets into a snapshot.
#[derive(Clone)]
#[repr(transparent)]
struct AsComponent<const SPARSE: bool>(BoxedFields);

impl<const SPARSE: bool> Component for AsComponent<SPARSE> {
    type Layout = Whole;
    type Tracking = TrackingOff;
    const SPARSE: bool = SPARSE;

    const SNAPSHOT_INFO: SnapshotInfo<Self> = SnapshotInfo::UNCHECKED;
}

impl BoxedFields {
    fn pick(whole: &dyn Any, position: usize) -> (usize, Option<&dyn Any>) {
        (0, whole.downcast_ref::<Self>().and_then(|fields| Some(&**fields.0.get(position)? as _)))
    }

    fn pick_mut(whole: &mut dyn Any, position: usize) -> Option<&mut dyn Any> {
        Some(&mut **whole.downcast_mut::<Self>()?.0.get_mut(position)?)
    }
}

impl Definition {
    /// It leaks the names.
    pub(super) fn new(descriptor: ComponentDescriptor) -> Self {
        let ComponentDescriptor { name, fields, is_tracked: tracked, is_sparse: sparse } = descriptor;
        let (name, (names, fields)): (&str, (Vec<_>, Vec<_>)) = (name.leak(), fields.into_iter().unzip());
        let (lanes, drop): (&[_], _) = if fields.iter().all(|field| field.is_copy) {
            let lanes = fields.iter().scan(0, |end, field| {
                let offset = std::mem::replace(end, *end + field.lane.layout.size());
                Some(FieldInfo { offset, ..field.lane })
            });
            (Vec::from_iter(lanes).leak(), None)
        } else {
            (<Whole as Layout<BoxedFields>>::FIELDS, Some(drop_slice::<BoxedFields> as _))
        };
        let shapes = names.into_iter().zip(&fields);
        let shapes = shapes.map(|(name, field)| FieldShape { name: name.leak(), shape: field.shape, read_only: false });
        let variants = vec![VariantShape { name: "", fields: Vec::from_iter(shapes).leak() }].leak();
        Self {
            column: ColumnType { name, fields: lanes, drop, tracked, sparse, watched: false },
            shape: Shape {
                name: TypeName::Defined(name),
                form: Form::Record { variants, pick: BoxedFields::pick, pick_mut: Some(BoxedFields::pick_mut) },
                // A whole one is written by staging it.
                assign: Some(|_, _| Ok(())),
            },
            fields,
        }
    }

    pub(super) fn is_split(&self) -> bool {
        self.column.drop.is_none()
    }

    pub(super) fn check(&self, value: &Value) -> Result<(), ReflectError> {
        let parts = Parts::of(&self.shape, value)?;
        let mut given =
            self.fields.iter().enumerate().filter_map(|(position, field)| Some((field, parts.get(position)?)));
        given.try_for_each(|(field, value)| field.assign(value, &mut ()))
    }

    /// The value must have been [checked](Self::check). A field that it lacks gets its default.
    pub(super) fn stage_value(&'static self, value: &Value, components: &Components, values: &mut StagedValues) {
        const CHECKED: &str = "the value was checked";
        let parts = Parts::of(&self.shape, value).expect(CHECKED);
        let assign = |position: usize, place: &mut dyn Any| {
            parts
                .get(position)
                .into_iter()
                .for_each(|value| self.fields[position].assign(value, place).expect(CHECKED));
        };
        self.stage(self.fields.iter().map(|field| &*field.default as _), assign, components, values);
    }

    pub(in crate::world) fn stage_clone(
        &'static self,
        original: Reflected<'_>,
        map: EntityMap<'_>,
        components: &Components,
        values: &mut StagedValues,
    ) {
        let remap = |position: usize, place: &mut dyn Any| {
            self.fields[position].map_entities.into_iter().for_each(|map_entities| map_entities(place, map));
        };
        self.stage(original.fields().filter_map(|(_, field)| field.whole()), remap, components, values);
    }

    /// Stages a clone of each of `originals`, once `change` has had it with its position.
    fn stage<'a>(
        &'static self,
        mut originals: impl Iterator<Item = &'a dyn Any>,
        mut change: impl FnMut(usize, &mut dyn Any),
        components: &Components,
        values: &mut StagedValues,
    ) {
        let component = components.find(self.ty()).expect("the component is registered");
        let fields = self.fields.iter().map(|field| (&*field.default, originals.next().expect("each field has one")));
        if self.is_split() {
            let push = |payloads: &mut Payloads| {
                for (position, (kind, original)) in fields.enumerate() {
                    kind.push_clone_of(original, &mut |value| change(position, value), payloads);
                }
            };
            // SAFETY: that pushes a value of each field's type, in order. They lie end to end, which is where `new` told
            // the lanes to look, and all are `Copy`.
            unsafe { values.stage_untyped(component, drop_payload::<()>, push) };
        } else {
            let mut boxed = BoxedFields(fields.map(|(kind, original)| kind.boxed_clone_of(original)).collect());
            boxed.0.iter_mut().enumerate().for_each(|(position, value)| change(position, &mut **value));
            // SAFETY: the column of a definition that is not split holds a `BoxedFields`.
            unsafe {
                values.stage_untyped(component, drop_payload::<BoxedFields>, |payloads| _ = payloads.push(boxed))
            };
        }
    }

    /// Carries out a write to a field or a part of one, with the stamps that a `Mut` would leave.
    ///
    /// # Safety
    /// `column` must be one of `table`, and hold a value at `row` and no tick later than `now`.
    pub(in crate::world) unsafe fn write(
        &self,
        mut plan: WritePlan<'_>,
        table: &mut Table,
        column: ColumnIndex,
        row: usize,
        now: Now,
    ) {
        let lane = if self.is_split() { plan.take_first_step() } else { 0 };
        // SAFETY: the column is the table's, and has a value at `row` and no tick later than `now`.
        plan.apply(unsafe { table.field_mut(column, lane, row, now) });
    }

    /// # Safety
    /// `component` must be of this definition, the rows must be in use, and nothing may be writing the table.
    pub(super) unsafe fn feed(
        &'static self,
        table: &Table,
        component: ComponentId,
        rows: Range<usize>,
        digest: &mut Digest,
    ) {
        for row in rows.clone() {
            let Some((holder, column)) = table.find_at(component, row) else { continue };
            // SAFETY: the column is the holder's and of this definition, and the row has a value with no writer.
            let value = unsafe { self.ty().view(holder, column, row) };
            let fields = self.fields.iter().zip(value.fields().filter_map(|(_, field)| field.whole()));
            let hash = digest.part(|digest| fields.for_each(|(field, value)| field.default.feed_other(value, digest)));
            (row - rows.start, hash).feed(digest);
        }
    }

    pub(super) fn copy_method(&self) -> CopyMethod {
        match (self.is_split(), self.column.sparse) {
            (true, _) => CopyMethod::Bytes,
            (false, false) => ColumnMethods::of::<AsComponent<false>>().copy,
            (false, true) => ColumnMethods::of::<AsComponent<true>>().copy,
        }
    }

    pub(in crate::world) fn ty(&'static self) -> ComponentType {
        ComponentType(Origin::Defined(self))
    }
}
