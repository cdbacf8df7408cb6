//! The types that kernels can use.

use std::any::{TypeId, type_name};
use std::marker::PhantomData;
use std::mem::offset_of;

use glam::{BVec2, BVec3, BVec4, BVec4A, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};

use super::shape::{Borrow, Form, Shape};
use super::value::{Group, Primitive};
use crate::app::Time;
use crate::kernel::ops::Builtin;
use crate::query::{Added, Changed, InView, Or, OutOfView, QueryData, QueryFilter, With, Without};
use crate::schedule::{Res, Single};
use crate::storage::Entity;
use crate::values::{Random, Rng};
use crate::world::{Component, Mut, Resource};

/// A type that a kernel can use. `Via` says what wrote the impl, since one type may have several derives.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot use `{Self}`",
    label = "not a type that kernels have",
    note = "kernels have `f32`, `i32`, `u32`, `bool`, glam's vectors of those, `Entity`, tuples and arrays",
    note = "put `#[kernel]` on a struct or a fieldless enum of yours that derives none of `Component`, `Resource` and `Field`",
    note = "a float is an `f64` unless something makes it an `f32`, as the suffix of `1.0_f32` does"
)]
pub trait Described<Via> {
    /// What it is made of.
    fn shape() -> Shape;
}

/// What can write an impl of [`Described`].
pub mod via {
    /// This library, or `#[kernel]`.
    pub struct Direct;
    /// `#[derive(Component)]`.
    pub struct Component;
    /// `#[derive(Resource)]`.
    pub struct Resource;
    /// `#[derive(Field)]`.
    pub struct Field;
}

macro_rules! described {
    ($([$($generics:tt)*] $ty:ty, $via:ty => $shape:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Described<$via> for $ty {
            fn shape() -> Shape {
                $shape
            }
        }
    )*};
}

/// The shape of a `T` whose `N` words are side by side, and of one size.
fn builtin<T: 'static, const N: usize>(name: &str, words: fn(&T) -> [u32; N]) -> Shape {
    let (builtin, size) = (Builtin::named(name).expect("the operations know this type"), size_of::<T>() / N);
    let bytes = (0..N).map(|word| word * size..(word + 1) * size).collect();
    Shape::with_words(Form::Primitive(Primitive::Builtin(builtin), bytes), move |value, all| all.extend(words(value)))
}

fn halves(bits: u64) -> [u32; 2] {
    [bits as u32, (bits >> 32) as u32]
}

macro_rules! builtins {
    ($($($ty:ident)* => $words:expr;)*) => {
        described! { $($([] $ty, via::Direct => builtin::<$ty, _>(stringify!($ty), $words);)*)* }

        /// The Rust type, by which the user's extension methods are found.
        pub(super) fn type_id(builtin: Builtin) -> Option<TypeId> {
            let types = [
                ("Random", TypeId::of::<Random>()),
                ("Rng", TypeId::of::<Rng>()),
                $($((stringify!($ty), TypeId::of::<$ty>()),)*)*
            ];
            types.into_iter().find_map(|(name, id)| (name == builtin.name()).then_some(id))
        }
    };
}
builtins! {
    f32 => |value| [value.to_bits()];
    i32 => |value| [value.cast_unsigned()];
    u32 bool => |&value| [value].map(u32::from);
    u64 => |&value| halves(value);
    Entity => |entity| halves(entity.to_bits());
    Vec2 Vec3 Vec4 => |vector| vector.to_array().map(f32::to_bits);
    IVec2 IVec3 IVec4 => |vector| vector.to_array().map(i32::cast_unsigned);
    UVec2 UVec3 UVec4 => |vector| vector.to_array();
    BVec2 => |mask| [0, 1].map(|lane| mask.test(lane).into());
    BVec3 => |mask| [0, 1, 2].map(|lane| mask.test(lane).into());
    BVec4 BVec4A => |mask| [0, 1, 2, 3].map(|lane| mask.test(lane).into());
}

fn random() -> Shape {
    let halves_at = |offset| [offset..offset + 4, offset + 4..offset + 8];
    let bytes = [offset_of!(Random, key), offset_of!(Random, tick)].into_iter().flat_map(halves_at).collect();
    Shape::with_words(Form::Primitive(Primitive::Builtin(Builtin::Random), bytes), |random: &Random, words| {
        words.extend([random.key, random.tick].into_iter().flat_map(halves));
    })
}

fn index() -> Shape {
    let bytes = std::iter::once(0..size_of::<usize>()).collect();
    Shape::with_words(Form::Primitive(Primitive::Usize, bytes), |&value: &usize, words| {
        words
            .push(value.try_into().unwrap_or_else(|_| panic!("a `usize` in a kernel must be under 2^32, not {value}")));
    })
}

/// For a helper that is lent the time, it is a struct of what its methods return.
fn time() -> Shape {
    let fields = &["delta_secs()", "overstep()", "scale()", "is_paused()"];
    let group = Group::Struct { id: TypeId::of::<Time>(), name: type_name::<Time>(), fields };
    let parts = [f32::shape(), f32::shape(), f32::shape(), bool::shape()].map(|shape| (0, shape));
    Shape::with_words(Form::Group(group, parts.into()), |time: &Time, words| {
        words.extend([time.delta_secs(), time.overstep(), time.scale()].map(f32::to_bits));
        words.push(time.is_paused().into());
    })
}

fn reference<T>(borrow: Borrow, target: Shape) -> Shape {
    Shape::new::<T>(Form::Reference(borrow, Box::new(target)))
}

described! {
    [] Random, via::Direct => random().proven_by(Random::plain());
    [] Rng, via::Direct => builtin("Rng", |rng: &Rng| halves(rng.0)).proven_by(Rng::plain());
    [] usize, via::Direct => index();
    [] Time, via::Direct => time();
    [] (), via::Direct => Shape::opaque::<()>();
    [Via, T: Described<Via> + 'static, const N: usize] [T; N], Via => Shape::of_array(PhantomData::<Self>, T::shape());
    [R: Resource] Res<'_, R>, via::Direct => Shape::new::<Self>(Form::Shared);
    [D: QueryData, F: QueryFilter] Single<'_, D, F>, via::Direct => Shape::new::<Self>(Form::Shared);
    [T] With<T>, via::Direct => Shape::new::<Self>(Form::Filter);
    [T] Without<T>, via::Direct => Shape::new::<Self>(Form::Filter);
    [T] Added<T>, via::Direct => Shape::new::<Self>(Form::Filter);
    [T] Changed<T>, via::Direct => Shape::new::<Self>(Form::Filter);
    [T] Or<T>, via::Direct => Shape::new::<Self>(Form::Filter);
    [] InView, via::Direct => Shape::new::<Self>(Form::Filter);
    [] OutOfView, via::Direct => Shape::new::<Self>(Form::Filter);
    [Via, T: Described<Via>] &T, Via => reference::<Self>(Borrow::Shared, T::shape());
    [Via, T: Described<Via>] &mut T, Via => reference::<Self>(Borrow::Mutable, T::shape());
    [Via, T: Described<Via> + Component] Mut<'_, T>, Via => reference::<Self>(Borrow::Tracking, T::shape());
}

macro_rules! tuple {
    () => {};
    ($($part:ident $position:tt $via:ident),*) => {
        described! {
            [$($via, $part: Described<$via> + 'static),*] ($($part,)*), ($($via,)*) => Shape::of_tuple::<Self>(
                &[$((offset_of!(Self, $position), $part::shape())),*],
                |tuple, position| match position {
                    $($position => &tuple.$position,)*
                    _ => &(),
                },
            );
        }
    };
}
for_each_tuple!(tuple, paired);
