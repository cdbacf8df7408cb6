//! Functions of `f32` that give the same bits on every platform.
//!
//! [`f32::sin`] and the like call the system's library, whose last bit differs from one system to the
//! next. That is enough to make two copies of a simulation diverge. Arithmetic, `sqrt` and rounding are
//! exact everywhere, and the glam that Stoa exports already uses the code behind this module.
//!
//! The exceptions are sums over four lanes, which glam adds in an order that depends on the platform: the dot product and
//! length of a `Vec4`, and most of `Quat`. Use [`dot4`], [`length4`], [`quat_product`] and [`quat_rotate`] for those.
//!
//! Angles are in radians. An argument outside a function's domain gives a NaN, whose bits may vary.
//!
//! Most of these take a loop off SIMD. Those in [`simd`] do not, and are slightly less precise.
//!
//! ```
//! use stoa::math;
//!
//! assert_eq!(math::sin(1.0).to_bits(), 0x3F57_6AA4);
//! assert_eq!(math::atan2(1.0, 0.0), std::f32::consts::FRAC_PI_2);
//! ```

mod four_lanes;
pub mod simd;

pub use four_lanes::{dot4, length4, quat_product, quat_rotate};

// Kernels may call these.
#[cfg(feature = "kernels")]
#[doc(hidden)]
pub use crate::{__kernel_mark as dot4, __kernel_mark as length4};

macro_rules! from_libm {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),*) -> $output:ty = $source:ident;)*) => {$(
        $(#[$doc])*
        #[inline]
        #[must_use]
        pub fn $name($($argument: f32),*) -> $output {
            libm::$source($($argument),*)
        }
    )*};
}

from_libm! {
    /// The sine.
    sin(angle) -> f32 = sinf;
    /// The cosine.
    cos(angle) -> f32 = cosf;
    /// The sine and the cosine, for less than the cost of both.
    sin_cos(angle) -> (f32, f32) = sincosf;
    /// The tangent.
    tan(angle) -> f32 = tanf;
    /// The angle from -π/2 to π/2 whose sine is `x`.
    asin(x) -> f32 = asinf;
    /// The angle from 0 to π whose cosine is `x`.
    acos(x) -> f32 = acosf;
    /// The angle from -π/2 to π/2 whose tangent is `x`.
    atan(x) -> f32 = atanf;
    /// The angle from the x axis to the point (`x`, `y`), from -π to π.
    atan2(y, x) -> f32 = atan2f;
    /// The hyperbolic sine.
    sinh(x) -> f32 = sinhf;
    /// The hyperbolic cosine.
    cosh(x) -> f32 = coshf;
    /// The hyperbolic tangent.
    tanh(x) -> f32 = tanhf;
    /// e to the power `x`.
    exp(x) -> f32 = expf;
    /// 2 to the power `x`.
    exp2(x) -> f32 = exp2f;
    /// `base` to the power `exponent`.
    powf(base, exponent) -> f32 = powf;
    /// The natural logarithm.
    ln(x) -> f32 = logf;
    /// The logarithm to base 2.
    log2(x) -> f32 = log2f;
    /// The logarithm to base 10.
    log10(x) -> f32 = log10f;
    /// The cube root.
    cbrt(x) -> f32 = cbrtf;
    /// The length of (`x`, `y`), even where their squares would overflow.
    hypot(x, y) -> f32 = hypotf;
}
