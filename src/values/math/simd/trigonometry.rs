//! The sine, the cosine and the angle of a point.

use std::f32::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use super::{MAX_ROUNDED, flip_sign, polynomial, round};

/// These add up to π/2. The first two have 8 bits, so their products with up to 2¹⁶ quarter turns are exact.
const QUARTER_TURN: [f32; 3] = [201.0 / 128.0, 127.0 / 262_144.0, -6.397_578_4e-7];

/// The sine of an angle in radians. It is never outside -1 to 1.
///
/// | Magnitude of the angle | Result |
/// |---|---|
/// | Up to π/4 | Within 1 ulp. Zeros and subnormals are returned as they are |
/// | Up to 100,000 | Within 10⁻⁷ |
/// | Up to 2²² | Within the distance from the angle to the next `f32` |
/// | Greater, where `f32` angles are half a radian apart | 0, with the angle's sign |
/// | Infinite or NaN | NaN |
///
/// The sine and the [cosine](cos) of one angle share nearly all of their work.
#[inline(always)]
#[must_use]
pub fn sin(angle: f32) -> f32 {
    flip_sign(sin_ahead(angle.abs(), 0), angle.to_bits())
}

/// The cosine of an angle in radians. It is never outside -1 to 1.
///
/// | Magnitude of the angle | Result |
/// |---|---|
/// | Up to 100,000 | Within 10⁻⁷. Zeros and subnormals give 1 |
/// | Up to 2²² | Within the distance from the angle to the next `f32` |
/// | Greater, where `f32` angles are half a radian apart | 1 |
/// | Infinite or NaN | NaN |
#[inline(always)]
#[must_use]
pub fn cos(angle: f32) -> f32 {
    sin_ahead(angle.abs(), 1)
}

/// The sine of the angle that is so many quarter turns ahead of `angle`, which must not be negative.
#[inline(always)]
fn sin_ahead(angle: f32, quarter_turns: i32) -> f32 {
    // The product is NaN for an infinity, and zero for any other number.
    let angle = angle * if angle <= MAX_ROUNDED { 1.0 } else { 0.0 };
    let (turns, quadrant) = round(angle * FRAC_2_PI);
    let rest = angle - turns * QUARTER_TURN[0] - turns * QUARTER_TURN[1] - turns * QUARTER_TURN[2];

    // Fitted from -0.8 to 0.8, since rounding can leave a little more than an eighth of a turn.
    let square = rest * rest;
    let sin = rest + rest * square * polynomial!(square; -0.166_666_54, 0.008_332_095, -0.000_195_055_4);
    let cos = 1.0 + square * polynomial!(square; -0.5, 0.041_666_64, -0.001_388_713, 2.441_208e-5);

    let quadrant = quadrant.wrapping_add(quarter_turns).cast_unsigned();
    flip_sign(if quadrant & 1 == 0 { sin } else { cos }, quadrant << 30)
}

/// The angle from the x axis to the point (`x`, `y`), from -π to π, within 2.5 ulps.
///
/// Zeros and infinities give what they do in [`f32::atan2`]: the origin's angle is 0, or π if `x` is -0, with the sign
/// of `y`. The result is NaN only if an argument is.
#[inline(always)]
#[must_use]
pub fn atan2(y: f32, x: f32) -> f32 {
    let (rise, run) = (y.abs(), x.abs());
    let is_steep = rise > run;
    let slope = if is_steep { run } else { rise } / if is_steep { rise } else { run };
    // Two zeros or two infinities have no quotient.
    let slope_if_equal = if run == 0.0 { 0.0 } else { 1.0 };
    let slope = if rise == run { slope_if_equal } else { slope };

    // Fitted from 0 to 1.
    let square = slope * slope;
    let series = polynomial!(square;
        -0.333_331_53, 0.199_937_69, -0.142_110_24, 0.106_658_93,
        -0.075_519_934, 0.043_209_426, -0.016_366_52, 0.002_920_359_8
    );
    let from_axis = slope + slope * square * series;

    let level_axis = if x.is_sign_negative() { PI } else { 0.0 };
    let axis = if is_steep { FRAC_PI_2 } else { level_axis };
    let turn = flip_sign(if is_steep { -from_axis } else { from_axis }, x.to_bits());
    (axis + turn).copysign(y)
}
