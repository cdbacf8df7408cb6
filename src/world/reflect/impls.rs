use std::any::{Any, type_name};
use std::borrow::Cow;
use std::collections::VecDeque;
use std::marker::PhantomData;
use std::time::Duration;

use glam::*;
use smallvec::SmallVec;

use super::{FieldShape, Form, Parts, Reflect, ReflectError, Shape, ShapeProbe, TypeName, Value, VariantShape, assign};
use crate::storage::Entity;
use crate::world::CopyProof;

const fn shape_of<T: Reflect>(form: Form) -> Shape {
    Shape { name: TypeName::Rust(type_name::<T>), form, assign: Some(assign::<T>) }
}

const fn field<T: Reflect>(name: &'static str) -> FieldShape {
    FieldShape { name, shape: ShapeProbe::<T>::shape, read_only: false }
}

fn cast<T: Any>(value: &dyn Any) -> &T {
    value.downcast_ref().expect("a shape is used for its own type")
}

fn integer<T: TryFrom<i128>>(value: &Value) -> Option<T> {
    let whole = match *value {
        Value::Int(whole) => whole,
        _ => float(value).filter(|number| number.fract() == 0.0 && number.abs() < i128::MAX as f64)? as i128,
    };
    whole.try_into().ok()
}

fn float(value: &Value) -> Option<f64> {
    match *value {
        Value::Int(number) => Some(number as f64),
        Value::F32(number) => Some(number.into()),
        Value::F64(number) => Some(number),
        _ => None,
    }
}

fn single(value: &Value) -> Option<f32> {
    match *value {
        // By way of `f64`, a NaN could lose its bits.
        Value::F32(number) => Some(number),
        _ => float(value).filter(|&wide| wide.is_finite() == (wide as f32).is_finite()).map(|wide| wide as f32),
    }
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Text(text) = value { Some(text) } else { None }
}

macro_rules! scalars {
    ($($($ty:ty),* => $read:expr, $write:expr, $copy:expr;)*) => {$($(
        impl Reflect for $ty {
            const OWN_SHAPE: &'static Shape = &shape_of::<Self>(Form::Scalar(|value| {
                let read: fn(&Self) -> Value = $read;
                read(cast(value))
            }));

            const COPY_PROOF: Option<CopyProof<Self>> = $copy;

            #[inline]
            fn from_reflected_value(value: &Value) -> Result<Self, ReflectError> {
                let write: fn(&Value) -> Option<Self> = $write;
                write(value).ok_or_else(|| value.mismatch(type_name::<Self>()))
            }
        }
    )*)*};
}

scalars! {
    u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize => |&number| number.into(), integer, Some(CopyProof::new());
    f32 => |&number| number.into(), single, Some(CopyProof::new());
    f64 => |&number| number.into(), float, Some(CopyProof::new());
    bool => |&flag| flag.into(), |value| if let Value::Bool(flag) = *value { Some(flag) } else { None }, Some(CopyProof::new());
    char => |&letter| letter.into(), |value| text(value)?.parse().ok(), Some(CopyProof::new());
    String, Box<str> => |text| Value::Text(text.to_string()), |value| text(value).map(Self::from), None;
    Cow<'static, str> => |text| Value::Text(text.to_string()), |value| Some(text(value)?.to_owned().into()), None;
    Entity => |&entity| entity.into(), |value| if let Value::Entity(entity) = *value { Some(entity) } else { None }, Some(CopyProof::new());
    Duration => |time| time.as_secs_f64().into(), |value| Duration::try_from_secs_f64(float(value)?).ok(), Some(CopyProof::new());
}

/// It can be read, but nothing could make one that lasts for ever.
impl Reflect for &'static str {
    const OWN_SHAPE: &'static Shape =
        &Shape { assign: None, ..shape_of::<Self>(Form::Scalar(|text| Value::from(*cast::<Self>(text)))) };

    fn from_reflected_value(_: &Value) -> Result<Self, ReflectError> {
        Err(ReflectError::NotReflect(type_name::<Self>()))
    }
}

impl Reflect for Value {
    const OWN_SHAPE: &'static Shape = &shape_of::<Self>(Form::Dynamic);

    fn from_reflected_value(value: &Value) -> Result<Self, ReflectError> {
        Ok(value.clone())
    }
}

/// A struct whose fields are at `$place`s of `$this`, and which `$make` builds of them.
macro_rules! record {
    (
        [$($generics:tt)*] $ty:ty, |$this:ident| { $($name:tt: $field:ty = $place:expr),* },
        |$next:ident| $make:expr, $copy:expr
    ) => {
        #[allow(unused_variables, unused_mut, unused_assignments, reason = "it may have no fields")]
        impl<$($generics)*> Reflect for $ty {
            const OWN_SHAPE: &'static Shape = &shape_of::<Self>(Form::Record {
                variants: const { &[VariantShape { name: "", fields: &[$(field::<$field>(stringify!($name))),*] }] },
                pick: |value, position| {
                    let $this = cast::<Self>(value);
                    let fields: &[&dyn Any] = &[$(&$place),*];
                    (0, fields.get(position).copied())
                },
                pick_mut: Some(|value, mut position| {
                    let $this = value.downcast_mut::<Self>()?;
                    $(
                        let Some(later) = position.checked_sub(1) else { return Some(&mut $place) };
                        position = later;
                    )*
                    None
                }),
            });

            const COPY_PROOF: Option<CopyProof<Self>> = $copy;

            #[inline]
            fn from_reflected_value(value: &Value) -> Result<Self, ReflectError> {
                let (parts, mut positions) = (Parts::of(Self::OWN_SHAPE, value)?, 0..usize::MAX);
                let mut $next = || parts.field(positions.next().unwrap_or_default());
                Ok($make)
            }
        }
    };
}

macro_rules! glam_records {
    ($($make:ident $names:tt: $($ty:ty = $field:ty),*;)*) => {$($(glam_records!(@one $make $names $ty, $field);)*)*};
    (@one $make:ident ($($name:ident)*) $ty:ty, $field:ty) => {
        record!(
            [] $ty, |this| { $($name: $field = this.$name) ,* },
            |next| Self::$make($(next()?.to::<glam_records!(@type $name $field)>()?),*), Some(CopyProof::new())
        );
    };
    (@type $name:ident $field:ty) => { $field };
}

glam_records! {
    new (x y): Vec2 = f32, DVec2 = f64, IVec2 = i32, UVec2 = u32, BVec2 = bool;
    new (x y z): Vec3 = f32, Vec3A = f32, DVec3 = f64, IVec3 = i32, UVec3 = u32, BVec3 = bool;
    new (x y z w): Vec4 = f32, DVec4 = f64, IVec4 = i32, UVec4 = u32, BVec4 = bool;
    from_xyzw (x y z w): Quat = f32, DQuat = f64;
    from_cols (x_axis y_axis): Mat2 = Vec2, DMat2 = DVec2;
    from_cols (x_axis y_axis z_axis): Mat3 = Vec3, Mat3A = Vec3A, DMat3 = DVec3, Affine2 = Vec2, DAffine2 = DVec2;
    from_cols (x_axis y_axis z_axis w_axis): Mat4 = Vec4, DMat4 = DVec4, Affine3A = Vec3A, DAffine3 = DVec3;
}

record!([T: ?Sized + 'static] PhantomData<T>, |this| {}, |next| PhantomData, Some(CopyProof::new()));
record!([T: Reflect] Box<T>, |this| { 0: T = **this }, |next| Box::new(next()?.to()?), None);

macro_rules! tuple_record {
    ($($member:ident $index:tt),*) => {
        record!(
            [$($member: Reflect),*] ($($member,)*), |this| { $($index: $member = this.$index),* },
            |next| ($(next()?.to::<$member>()?,)*),
            // SAFETY: a tuple is `Copy` if its members are.
            unsafe { CopyProof::only_if(true $(&& $member::COPY_PROOF.is_some())*) }
        );
    };
}
for_each_tuple!(tuple_record);

impl<T: Reflect> Reflect for Option<T> {
    const OWN_SHAPE: &'static Shape = &shape_of::<Self>(Form::Record {
        variants: const {
            &[VariantShape { name: "None", fields: &[] }, VariantShape { name: "Some", fields: &[field::<T>("0")] }]
        },
        pick: |value, _| cast::<Self>(value).as_ref().map_or((0, None), |content| (1, Some(content))),
        pick_mut: Some(|value, _| Some(value.downcast_mut::<Self>()?.as_mut()?)),
    });

    // SAFETY: an `Option` is `Copy` if its content is.
    const COPY_PROOF: Option<CopyProof<Self>> = unsafe { CopyProof::only_if(T::COPY_PROOF.is_some()) };

    fn from_reflected_value(value: &Value) -> Result<Self, ReflectError> {
        let parts = Parts::of(Self::OWN_SHAPE, value)?;
        (parts.variant == 1).then(|| parts.field(0)?.to()).transpose()
    }
}

/// A list of `T`s, which `$make` builds of a `Vec` unless that has the wrong length.
macro_rules! lists {
    ($([$($generics:tt)*] $ty:ty => $fixed_len:expr, $make:expr, $copy:expr;)*) => {$(
        impl<T: Reflect, $($generics)*> Reflect for $ty {
            const OWN_SHAPE: &'static Shape = &shape_of::<Self>(Form::List {
                item: ShapeProbe::<T>::shape,
                fixed_len: $fixed_len,
                pick: |value, index| {
                    let list = cast::<Self>(value);
                    (list.len(), list.get(index).map(|item| item as _))
                },
                pick_mut: |value, index| Some(value.downcast_mut::<Self>()?.get_mut(index)?),
            });

            const COPY_PROOF: Option<CopyProof<Self>> = $copy;

            fn from_reflected_value(value: &Value) -> Result<Self, ReflectError> {
                let make: fn(Vec<T>) -> Option<Self> = $make;
                let list = match value {
                    Value::List(items) => make(items.iter().map(Value::to).collect::<Result<_, _>>()?),
                    _ => None,
                };
                list.ok_or_else(|| value.mismatch(type_name::<Self>()))
            }
        }
    )*};
}

lists! {
    [] Vec<T> => None, Some, None;
    [] VecDeque<T> => None, |items| Some(items.into()), None;
    [] Box<[T]> => None, |items| Some(items.into()), None;
    [const N: usize] SmallVec<[T; N]> => None, |items| Some(items.into()), None;
    // SAFETY: an array is `Copy` if its items are.
    [const N: usize] [T; N] => Some(N), |items| items.try_into().ok(), unsafe { CopyProof::only_if(T::COPY_PROOF.is_some()) };
}
