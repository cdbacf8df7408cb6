//! The remainder of a division that rounds down.

use super::{MAX_ROUNDED, flip_sign, round};

/// The nearest multiple of the divisor may be twice the dividend, and must not overflow.
const MAX_DIVIDEND: f32 = 1e38;

/// What is left of `x` after taking away the multiple of `divisor` that a division rounding down gives.
///
/// It has the sign of `divisor` and a smaller magnitude, so it wraps a position or an angle. It is the nearest `f32` to
/// the true remainder, except that it is 0 where that would be `divisor` itself. Otherwise it equals
/// [`f32::rem_euclid`] for a positive divisor.
///
/// It is also 0 if the magnitude of `x / divisor` is 2²² or more, or that of `x` is over 10³⁸. It is NaN if `divisor`
/// is zero, or if either argument is infinite or NaN.
///
/// ```
/// use stoa::math::simd::rem_floor;
///
/// assert_eq!([370.0, -10.0, -1e-9].map(|degrees| rem_floor(degrees, 360.0)), [10.0, 350.0, 0.0]);
/// ```
#[inline(always)]
#[must_use]
pub fn rem_floor(x: f32, divisor: f32) -> f32 {
    let (x, period) = (flip_sign(x, divisor.to_bits()), divisor.abs());
    let quotient = x / period;
    let (periods, _) = round(quotient);

    // Halves have 12 bits, so each product is exact. So is each difference, since it cancels the leading bits.
    let ((many, few), (coarse, fine)) = (halves(periods), halves(period));
    let nearest = x - many * coarse - many * fine - few * coarse - few * fine;
    let remainder = nearest + if nearest < 0.0 { period } else { 0.0 };

    let is_in_range = (quotient.abs() < MAX_ROUNDED) & (x.abs() <= MAX_DIVIDEND) & (remainder < period);
    let is_defined = x.is_finite() & period.is_finite() & (period != 0.0);
    let otherwise = if is_defined { 0.0 } else { f32::NAN };
    if is_in_range { remainder } else { otherwise }.copysign(divisor)
}

/// The leading 12 bits of a number, and the rest.
#[inline(always)]
fn halves(x: f32) -> (f32, f32) {
    let leading = f32::from_bits(x.to_bits() & !0xFFF);
    (leading, x - leading)
}
