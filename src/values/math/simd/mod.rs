//! Functions that keep a loop on SIMD, and give the same bits at every SIMD level and on every platform.
//!
//! Most functions of [`math`](super), glam's `length` and `%` on floats make a loop take one row at a time. These
//! are a few dozen `f32` and 32-bit integer operations with no branch, table or call, so the compiler vectorises them
//! with the code around them.
//!
//! Each states its error. An *ulp* is the distance between the two `f32` values on either side of the true result.
//! Every argument has a defined result, and none panics. The sign and payload of a NaN may vary.
//!
//! ```
//! use stoa::math::simd;
//! use stoa::prelude::*;
//!
//! #[derive(Component, Clone, Copy)]
//! #[component(soa)]
//! struct Ship {
//!     velocity: Vec2,
//!     heading: f32,
//! }
//!
//! let mut world = World::new();
//! let ship = world.spawn(Ship { velocity: Vec2::new(0.0, 8.0), heading: 0.0 });
//! world.query::<&mut Ship>().for_each(|mut ship| {
//!     ship.velocity = simd::normalize_or_zero(ship.velocity);
//!     ship.heading = simd::atan2(ship.velocity.y, ship.velocity.x);
//! });
//! assert_eq!(world.get::<Ship>(ship).unwrap().heading, std::f32::consts::FRAC_PI_2);
//! ```

// The bits are promised, so no operation here may be changed or reordered. None may be `mul_add`, `floor` or `round`,
// which are calls under SSE2, nor `min` or `max`, whose zeros differ between platforms. An `if` only chooses between
// values that are already computed. Everything is `#[inline(always)]`, since one call takes a whole loop off SIMD.
//
// Each polynomial minimises the greatest relative error of its function. It was fitted by Lawson's reweighted least
// squares on 600 Chebyshev nodes, rounding the coefficients to `f32` from the lowest up and refitting the rest each time.

mod exponential;
mod remainder;
mod trigonometry;
mod vector;

pub use exponential::{exp, ln};
pub use remainder::rem_floor;
pub use trigonometry::{atan2, cos, sin};
pub use vector::{Vector, length, normalize, normalize_or_zero};

// Kernels may call these.
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub use crate::{
    __kernel_mark as atan2, __kernel_mark as cos, __kernel_mark as exp, __kernel_mark as length, __kernel_mark as ln,
    __kernel_mark as normalize, __kernel_mark as normalize_or_zero, __kernel_mark as rem_floor, __kernel_mark as sin,
};

const SIGN_BIT: u32 = 1 << 31;

/// 2²², the greatest magnitude that [`round`] takes.
pub(crate) const MAX_ROUNDED: f32 = 4_194_304.0;

/// The nearest whole number, in both types. A tie goes to the even one.
#[inline(always)]
pub(crate) fn round(x: f32) -> (f32, i32) {
    // Floats this large are 1 apart, so the sum is rounded, and its low bits count the steps from `SHIFT`.
    const SHIFT: f32 = 3.0 * MAX_ROUNDED;
    let shifted = x + SHIFT;
    (shifted - SHIFT, shifted.to_bits().wrapping_sub(SHIFT.to_bits()).cast_signed())
}

/// `x`, negated if the top bit of `sign` is set.
#[inline(always)]
fn flip_sign(x: f32, sign: u32) -> f32 {
    f32::from_bits(x.to_bits() ^ (sign & SIGN_BIT))
}

/// The polynomial in `x` with these coefficients, lowest first, by Horner's rule. A loop over an array would
/// vectorise only where the optimiser had unrolled it first.
macro_rules! polynomial {
    ($x:ident; $last:literal) => { $last };
    ($x:ident; $first:literal, $($rest:literal),+) => { $first + $x * polynomial!($x; $($rest),+) };
}
use polynomial;
