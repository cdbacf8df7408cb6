//! The four kinds of position, and the arithmetic that the grid needs of them.

use std::fmt::Debug;
use std::ops::{Add, Index, Mul, Neg, Sub};

use glam::{DVec2, DVec3, DVec4, Vec2, Vec3, Vec4};

use crate::world::Checksum;

/// How many candidates are tested at once. Most runs are no longer, so a loop over one is well predicted.
pub const LANES: usize = 4;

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

    /// A bit for each of `others` whose squared distance is within its limit, the shortest way round any `period`.
    fn within_lanes(self, others: &[Self; LANES], period: Option<Self>, limits: [Self::Output; LANES]) -> u32;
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
    const HALF: Self;
    const INFINITY: Self;
    const NAN: Self;
    /// A relative error that a few roundings stay below.
    const ROUNDING: Self;
    /// No less than any length whose square underflows.
    const TINY: Self;

    fn from_f64(value: f64) -> Self;

    fn magnitude(self) -> Self;

    /// The nearest whole number, or the even one of two, for a value from zero to `1 / EPSILON`. A cast would be slower.
    fn rounded(self) -> u32;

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
    ($real:ident, $lanes:ident, $tiny:literal, $($vector:ident [$($axis:literal),*]),*) => {
        impl Real for $real {
            const ZERO: Self = 0.0;
            const HALF: Self = 0.5;
            const INFINITY: Self = $real::INFINITY;
            const NAN: Self = $real::NAN;
            const ROUNDING: Self = 16.0 * $real::EPSILON;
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
            fn rounded(self) -> u32 {
                // From this number up, the last bit counts in ones.
                let whole = $real::EPSILON.recip();
                ((self + whole).to_bits() - whole.to_bits()) as u32
            }
        }

        $(
            impl Coordinates for $vector {
                type Scalar = $real;
            }

            impl Axes for $vector {
                const AXES: usize = [$($axis),*].len();

                #[inline(always)]
                fn from_axes(coordinate: impl Fn(usize) -> $real) -> Self {
                    Self::new($(coordinate($axis)),*)
                }

                #[inline(always)]
                fn within_lanes(self, others: &[Self; LANES], period: Option<Self>, limits: [$real; LANES]) -> u32 {
                    // The coordinates are squared as they lie in memory, and only then sorted into lanes.
                    const AXES: usize = <$vector as Axes>::AXES;
                    let (others, center) = (others.map(|other| other.to_array()), [self.to_array(); LANES]);
                    let squares = [$({
                        let lanes = |all: &[[$real; AXES]]| $lanes::from_slice(&all.as_flattened()[$axis * LANES..]);
                        let mut along = lanes(&others) - lanes(&center);
                        if let Some(period) = period {
                            along = (lanes(&[period.to_array(); LANES]) - along.abs()).min(along.abs());
                        }
                        (along * along).to_array()
                    }),*];
                    let (squares, mut sum) = (squares.as_flattened(), $lanes::splat(-0.0));
                    $(
                        let square = |other: usize| squares[other * AXES + $axis];
                        sum += $lanes::new(square(0), square(1), square(2), square(3));
                    )*
                    // glam has SIMD only for `f32`. By way of that, the compiler uses it for `f64` too.
                    let sign = |lane: usize| f32::from_bits(if sum[lane] <= limits[lane] { !0 } else { 0 });
                    Vec4::new(sign(0), sign(1), sign(2), sign(3)).is_negative_bitmask()
                }
            }
        )*
    };
}

implement!(f32, Vec4, 1e-18, Vec2 [0, 1], Vec3 [0, 1, 2]);
implement!(f64, DVec4, 1e-153, DVec2 [0, 1], DVec3 [0, 1, 2]);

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

/// Without a branch for each, so that they can be one vector comparison.
#[inline(always)]
pub fn on_all_axes<V: Coordinates>(holds: impl Fn(usize) -> bool) -> bool {
    (0..V::AXES).fold(true, |all, axis| all & holds(axis))
}

#[inline(always)]
pub fn is_finite<V: Coordinates>(position: V) -> bool {
    on_all_axes::<V>(|axis| position[axis].magnitude() < V::Scalar::INFINITY)
}
