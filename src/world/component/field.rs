//! The types that a split component can be made of.

use std::mem::transmute;

use crate::storage::Entity;
use crate::world::Checksum;

/// A type that can be a field of a `#[component(soa)]` struct.
///
/// Numbers, `bool`, `char`, glam vectors, `Duration`, [`Entity`], `Option<Entity>`, Stoa's plain values such as
/// `Timer`, `Tween` and `Color`, and arrays of these are fields.
/// Derive it for a fieldless enum, or for a `Copy` struct of fields that belong together.
/// That derives [`Checksum`] too.
///
/// ```
/// use stoa::prelude::*;
/// use stoa::Field;
///
/// #[derive(Field, Clone, Copy)]
/// enum Team { Red, Blue }
///
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Soldier { at: Vec2, team: Team, target: Option<Entity> }
///
/// let mut world = World::new();
/// let scout = world.spawn(Soldier { at: Vec2::ZERO, team: Team::Blue, target: None });
/// assert!(matches!(world.get::<Soldier>(scout).unwrap().team, Team::Blue));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a `#[component(soa)]` struct",
    note = "use a number, a `bool`, a glam vector, an `Entity` or an array, or add `#[derive(Field)]` to `{Self}`"
)]
pub trait Field: Checksum + Copy + Send + Sync + 'static {
    /// Zero if the two are the same, bit for bit. A number, so that a loop can OR them on SIMD.
    #[doc(hidden)]
    fn difference(self, other: Self) -> u32;

    /// Returns `new`, given that `self` is the same as `old`.
    ///
    /// It is worked out so that if `new` is plainly a copy of `old`, the result is plainly `self`. Storing back what was
    /// loaded just before is no work at all, and the compiler sees so without knowing which pointers may overlap.
    #[doc(hidden)]
    #[inline(always)]
    fn patch(self, old: Self, new: Self) -> Self {
        if old.difference(new) == 0 { self } else { new }
    }
}

macro_rules! integers {
    (|$bits:ident| $narrowed:expr => $($ty:ty),*) => {$(
        impl Field for $ty {
            #[inline(always)]
            fn difference(self, other: Self) -> u32 {
                let $bits = self ^ other;
                $narrowed as u32
            }

            #[inline(always)]
            fn patch(self, old: Self, new: Self) -> Self {
                self ^ (old ^ new)
            }
        }
    )*};
}
integers!(|bits| bits => bool, u8, u16, u32, i8, i16, i32);
integers!(|bits| bits as u64 | bits as u64 >> 32 => u64, i64, usize, isize);
integers!(|bits| bits | bits >> 32 | bits >> 64 | bits >> 96 => u128, i128);

macro_rules! float {
    (|$flipped:ident: $bits:ty| $narrowed:expr => $ty:ty) => {
        #[expect(unnecessary_transmutes, reason = "unoptimised, `to_bits` is a call for each field of each row")]
        impl Field for $ty {
            #[inline(always)]
            fn difference(self, other: Self) -> u32 {
                // SAFETY: any bits are a valid integer.
                let $flipped = unsafe { transmute::<Self, $bits>(self) ^ transmute::<Self, $bits>(other) };
                $narrowed
            }

            #[inline(always)]
            fn patch(self, old: Self, new: Self) -> Self {
                // SAFETY: any bits are a valid integer, and a valid float.
                unsafe {
                    let flipped = transmute::<Self, $bits>(old) ^ transmute::<Self, $bits>(new);
                    transmute::<$bits, Self>(transmute::<Self, $bits>(self) ^ flipped)
                }
            }
        }
    };
}
float!(|bits: u32| bits => f32);
float!(|bits: u64| (bits | bits >> 32) as u32 => f64);

/// Implements `Field` by way of another field type that tells the same values apart.
macro_rules! by_proxy {
    (|$value:ident| $proxy:expr => $ty:ty) => {
        impl Field for $ty {
            #[inline(always)]
            fn difference(self, other: Self) -> u32 {
                let proxy = |$value: Self| $proxy;
                proxy(self).difference(proxy(other))
            }
        }
    };
}
by_proxy!(|letter| letter as u32 => char);
by_proxy!(|entity| entity.to_bits() => Entity);
by_proxy!(|entity| entity.map_or(0, Entity::to_bits) => Option<Entity>);
by_proxy!(|time| [time.as_secs(), time.subsec_nanos().into()] => std::time::Duration);

macro_rules! by_members {
    ($members:tt => $($ty:ident),*) => { $(by_members!($members $ty);)* };
    ([$($member:ident),*] $ty:ident) => {
        impl Field for glam::$ty {
            #[inline(always)]
            fn difference(self, other: Self) -> u32 {
                $(self.$member.difference(other.$member))|*
            }

            #[inline(always)]
            fn patch(mut self, old: Self, new: Self) -> Self {
                $(self.$member = self.$member.patch(old.$member, new.$member);)*
                self
            }
        }
    };
}
by_members!([x, y] => Vec2, DVec2, IVec2, UVec2);
by_members!([x, y, z] => Vec3, Vec3A, DVec3, IVec3, UVec3);
by_members!([x, y, z, w] => Vec4, DVec4, IVec4, UVec4, Quat, DQuat);
by_members!([x_axis, y_axis] => Mat2);
by_members!([x_axis, y_axis, z_axis] => Mat3);
by_members!([x_axis, y_axis, z_axis, w_axis] => Mat4);
by_members!([matrix2, translation] => Affine2);

impl<F: Field, const N: usize> Field for [F; N] {
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        let mut bits = 0;
        for i in 0..N {
            bits |= self[i].difference(other[i]);
        }
        bits
    }

    #[inline(always)]
    fn patch(mut self, old: Self, new: Self) -> Self {
        for i in 0..N {
            self[i] = self[i].patch(old[i], new[i]);
        }
        self
    }
}

impl<T: Send + Sync + ?Sized + 'static> Field for std::marker::PhantomData<T> {
    #[inline(always)]
    fn difference(self, _: Self) -> u32 {
        0
    }
}
