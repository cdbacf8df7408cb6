//! The four kinds of position, and the arithmetic that the grid needs of them.

use std::fmt::Debug;
use std::ops::{Add, Index, Mul, Neg, Sub};

use glam::{DVec2, DVec3, Vec2, Vec3};

use crate::world::Checksum;

/// A position in a [`NeighborGrid`](super::NeighborGrid): glam's `Vec2`, `Vec3`, `DVec2` or `DVec3`.
///
/// It is sealed.
pub trait Coordinates: Axes + Index<usize, Output = <Self as Coordinates>::Scalar> {
    /// The type of one coordinate and of a distance: `f32` or `f64`.
    type Scalar: Real;
}

pub trait Axes: Copy + Debug + PartialEq + Checksum + Index<usize, Output: Sized> + Send + Sync + 'static {
    const AXES: usize;

    fn from_axes(coordinate: impl Fn(usize) -> Self::Output) -> Self;
}

pub trait Real:
    Copy
    + Debug
    + PartialOrd
    + Checksum
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Into<f64>
    + Send
    + Sync
    + 'static
{
    const ZERO: Self;
    const INFINITY: Self;
    const NAN: Self;
    /// A relative error that a few roundings stay below.
    const ROUNDING: Self;
    /// No less than any length whose square underflows.
    const TINY: Self;

    fn from_f64(value: f64) -> Self;

    fn magnitude(self) -> Self;

    fn truncated(self) -> u32;

    /// One instruction, unlike `min`. It gives `other` if either is NaN.
    #[inline(always)]
    fn at_most(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    /// One instruction, unlike `max`. It gives `other` if either is NaN.
    #[inline(always)]
    fn at_least(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
}

macro_rules! implement {
    ($real:ident, $tiny:literal, $($vector:ident $axes:literal),*) => {
        impl Real for $real {
            const ZERO: Self = 0.0;
            const INFINITY: Self = $real::INFINITY;
            const NAN: Self = $real::NAN;
            const ROUNDING: Self = 8.0 * $real::EPSILON;
            const TINY: Self = $tiny;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as _
            }

            #[inline(always)]
            fn magnitude(self) -> Self {
                self.abs()
            }

            #[inline(always)]
            fn truncated(self) -> u32 {
                self as i32 as u32
            }
        }

        $(
            impl Coordinates for $vector {
                type Scalar = $real;
            }

            impl Axes for $vector {
                const AXES: usize = $axes;

                #[inline(always)]
                fn from_axes(coordinate: impl Fn(usize) -> $real) -> Self {
                    Self::from_array(std::array::from_fn(coordinate))
                }
            }
        )*
    };
}

implement!(f32, 1e-18, Vec2 2, Vec3 3);
implement!(f64, 1e-153, DVec2 2, DVec3 3);

/// Adds in the order of glam's `length_squared`.
#[inline(always)]
pub fn sum_of_squares<V: Coordinates>(term: impl Fn(usize) -> V::Scalar) -> V::Scalar {
    let (x, y) = (term(0), term(1));
    if V::AXES == 2 {
        return x * x + y * y;
    }
    let z = term(2);
    x * x + y * y + z * z
}

#[inline(always)]
pub fn is_finite<V: Coordinates>(position: V) -> bool {
    (0..V::AXES).fold(true, |all, axis| all & (position[axis].magnitude() < V::Scalar::INFINITY))
}
