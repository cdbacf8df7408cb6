//! The exponential function and its inverse.

use std::f32::consts::{FRAC_1_SQRT_2, LOG2_E};

use super::{polynomial, round};

/// These add up to ln 2. The first has 16 bits, so its product with any exponent is exact.
const LN_2: [f32; 2] = [45_426.0 / 65_536.0, 1.428_606_8e-6];

const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: i32 = f32::MAX_EXP - 1;

/// e to the power `x`, within 1.1 ulps.
///
/// Zeros and subnormals give 1. The result is infinite from about 88.73 up, subnormal from about -87.34 down, and 0
/// from about -103.98 down. It is NaN only if `x` is.
#[inline(always)]
#[must_use]
pub fn exp(x: f32) -> f32 {
    // The result has already underflowed or overflowed at these limits. A NaN passes both.
    let x = if x < -104.0 { -104.0 } else { x };
    let x = if x > 89.0 { 89.0 } else { x };
    let (doublings, exponent) = round(x * LOG2_E);
    let rest = x - doublings * LN_2[0] - doublings * LN_2[1];

    // Fitted from -ln 2 / 2 to ln 2 / 2.
    let series = polynomial!(rest; 0.499_999_94, 0.166_665_21, 0.041_668_262, 0.008_368_672, 0.001_382_096_7);
    let fraction = 1.0 + (rest + rest * rest * series);

    // In two steps, since the whole power may be outside the normal range.
    let half = exponent >> 1;
    fraction * power_of_two(half) * power_of_two(exponent - half)
}

/// The natural logarithm, within 1.5 ulps for every positive number, subnormals included.
///
/// Either zero gives -∞, 1 gives 0, and ∞ gives ∞. A negative number or a NaN gives NaN.
#[inline(always)]
#[must_use]
pub fn ln(x: f32) -> f32 {
    // A subnormal is first scaled into the normal range.
    let scaling = if x < f32::MIN_POSITIVE { FRACTION_BITS.cast_signed() } else { 0 };
    let bits = (x * power_of_two(scaling)).to_bits().cast_signed();

    // Takes out the power of two that leaves a number from √½ to √2.
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
    let rest = f32::from_bits(bits.wrapping_sub(exponent << FRACTION_BITS).cast_unsigned()) - 1.0;
    let doublings = (exponent - scaling) as f32;

    // ln(1 + rest) is 2 atanh(ratio), whose series is short. Its first term is written as `rest - ratio * rest`, so that
    // the largest part is exact. Fitted for `rest` from √½ - 1 to √2 - 1.
    let ratio = rest / (2.0 + rest);
    let square = ratio * ratio;
    let series = square * polynomial!(square; 0.666_667_76, 0.399_775_9, 0.298_705_73);
    let logarithm = doublings * LN_2[0] + (rest - (ratio * (rest - series) - doublings * LN_2[1]));

    let if_positive = if x == f32::INFINITY { x } else { logarithm };
    let otherwise = if x == 0.0 { f32::NEG_INFINITY } else { f32::NAN };
    if x > 0.0 { if_positive } else { otherwise }
}

/// For an exponent from -126 to 127. Any other gives some number, without a panic.
#[inline(always)]
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits((exponent + EXPONENT_BIAS).cast_unsigned() << FRACTION_BITS)
}
