//! The types that a split component can be made of.

use crate::storage::Entity;
use crate::world::Checksum;

/// A type that can be a field of a `#[component(soa)]` struct.
///
/// Numbers, `bool`, `char`, glam vectors, [`Entity`], `Option<Entity>` and arrays of these are
/// fields. Derive it for a fieldless enum, or for a `Copy` struct of fields that belong together.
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
}

/// Implements `Field` by way of another field type that tells the same values apart.
macro_rules! fields {
    (|$value:ident| $proxy:expr => $($ty:ty),*) => {$(
        impl Field for $ty {
            #[inline(always)]
            fn difference(self, other: Self) -> u32 {
                let proxy = |$value: Self| $proxy;
                proxy(self).difference(proxy(other))
            }
        }
    )*};
}

impl Field for u32 {
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        self ^ other
    }
}

impl Field for u64 {
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        let bits = self ^ other;
        (bits | bits >> 32) as u32
    }
}

impl<F: Field, const N: usize> Field for [F; N] {
    #[inline(always)]
    fn difference(self, other: Self) -> u32 {
        (0..N).fold(0, |bits, i| bits | self[i].difference(other[i]))
    }
}

impl<T: Send + Sync + ?Sized + 'static> Field for std::marker::PhantomData<T> {
    #[inline(always)]
    fn difference(self, _: Self) -> u32 {
        0
    }
}

fields!(|n| n as u32 => bool, char, u8, u16, i8, i16, i32);
fields!(|n| n as u64 => i64, usize, isize);
fields!(|n| [n as u64, (n >> 64) as u64] => u128, i128);
fields!(|n| n.to_bits() => f32, f64, Entity);
fields!(|entity| entity.map_or(0, Entity::to_bits) => Option<Entity>);
fields!(|v| v.to_array() => glam::Vec2, glam::Vec3, glam::Vec3A, glam::Vec4, glam::Quat);
fields!(|v| v.to_array() => glam::DVec2, glam::DVec3, glam::DVec4, glam::DQuat);
fields!(|v| v.to_array() => glam::IVec2, glam::IVec3, glam::IVec4, glam::UVec2, glam::UVec3, glam::UVec4);
fields!(|m| m.to_cols_array() => glam::Mat2, glam::Mat3, glam::Mat4, glam::Affine2);
