//! Lengths and directions. glam takes its square root from libm, where it is inline assembly, which cannot be vectorised.

use std::ops::Mul;

use glam::{Vec2, Vec3};

/// [`Vec2`] or [`Vec3`].
///
/// This trait cannot be implemented outside of Stoa.
pub trait Vector: Sealed {}

impl Vector for Vec2 {}
impl Vector for Vec3 {}

pub trait Sealed: Copy + Mul<f32, Output = Self> {
    const ZERO: Self;

    fn sum_of_squares(self) -> f32;
}

impl Sealed for Vec2 {
    const ZERO: Self = Self::ZERO;

    #[inline(always)]
    fn sum_of_squares(self) -> f32 {
        self.x * self.x + self.y * self.y
    }
}

impl Sealed for Vec3 {
    const ZERO: Self = Self::ZERO;

    #[inline(always)]
    fn sum_of_squares(self) -> f32 {
        self.x * self.x + self.y * self.y + self.z * self.z
    }
}

/// The length of a vector, with the bits of [`Vec2::length`] or [`Vec3::length`].
///
/// A length from 10⁻¹⁸ to 10¹⁹ is within 2 ulps. The squares of a shorter vector lose bits, until its length is 0
/// below about 3 × 10⁻²³. From about 1.8 × 10¹⁹ up it is infinite. It is NaN only if a coordinate is.
#[inline(always)]
#[must_use]
pub fn length(vector: impl Vector) -> f32 {
    vector.sum_of_squares().sqrt()
}

/// The vector scaled to a length of 1, with the bits of [`Vec2::normalize`] or [`Vec3::normalize`].
///
/// For a length from 10⁻¹⁸ to 10¹⁹, each coordinate is within 2.5 × 10⁻⁷. If the [`length`] is 0 or NaN, none is
/// finite. If it is infinite, each is 0 or NaN.
#[inline(always)]
#[must_use]
pub fn normalize<V: Vector>(vector: V) -> V {
    vector * (1.0 / length(vector))
}

/// [`normalize`], or the zero vector if the [`length`] is 0, infinite or NaN.
///
/// It has the bits of [`Vec2::normalize_or_zero`] or [`Vec3::normalize_or_zero`].
#[inline(always)]
#[must_use]
pub fn normalize_or_zero<V: Vector>(vector: V) -> V {
    let (length, direction) = (length(vector), normalize(vector));
    if (length > 0.0) & (length < f32::INFINITY) { direction } else { V::ZERO }
}
