// `math::simd`, operation for operation, and the sums over four lanes. See the Rust for how each works.
//
// Where an underflow could only lose a term that rounding would lose anyway, the arithmetic goes unguarded.

const PI = 3.1415927f;
const MAX_ROUNDED = 0x1p22f;
// Below this, the terms of an odd or even series after the first are lost in rounding.
const NEGLIGIBLE = 0x1p-13f;
const LN_2 = vec2(0.69314575f, 1.4286068e-6f);

struct Rounded { whole: f32, count: i32 }

fn nearest_whole(x: f32) -> Rounded {
    let shifted = plus(x, 3.0 * MAX_ROUNDED);
    return Rounded(minus(shifted, 3.0 * MAX_ROUNDED), i32(bits(shifted) - bits(3.0 * MAX_ROUNDED)));
}

fn flip_sign(x: f32, sign: u32) -> f32 { return opaque(bits(x) ^ (sign & SIGN)); }

// By Horner's rule, with the lowest coefficient first.
fn quadratic(x: f32, a: f32, b: f32, c: f32) -> f32 { return plus(a, times(x, plus(b, times(x, c)))); }
fn cubic(x: f32, a: f32, b: f32, c: f32, d: f32) -> f32 { return plus(a, times(x, quadratic(x, b, c, d))); }

pub fn simd_sin(angle: f32) -> f32 { return flip_sign(sin_ahead(f32_abs(angle), 0), bits(angle)); }
pub fn simd_cos(angle: f32) -> f32 { return sin_ahead(f32_abs(angle), 1); }

fn sin_ahead(angle: f32, quarter_turns: i32) -> f32 {
    if bits(angle) - bits(NEGLIGIBLE) > bits(MAX_ROUNDED) - bits(NEGLIGIBLE) {
        let sine = select(0u, bits(angle), bits(angle) < ONE);
        return opaque(select(NAN, select(ONE, sine, quarter_turns == 0), f32_is_finite(angle)));
    }
    let turns = nearest_whole(times(angle, 0.63661975));
    var rest = minus(angle, times(turns.whole, 201.0 / 128.0));
    rest = minus(rest, times(turns.whole, 127.0 / 262144.0));
    rest = minus(rest, times(turns.whole, -6.3975784e-7));

    let square = times(rest, rest);
    let sine = plus(rest, times(times(rest, square), quadratic(square, -0.16666654, 0.008332095, -0.0001950554)));
    let cosine = plus(1.0, times(square, cubic(square, -0.5, 0.04166664, -0.001388713, 2.441208e-5)));
    let quadrant = u32(turns.count + quarter_turns);
    return flip_sign(select(cosine, sine, (quadrant & 1u) == 0u), quadrant << 30u);
}

pub fn simd_atan2(y: f32, x: f32) -> f32 {
    let rise = magnitude(y);
    let run = magnitude(x);
    if max(rise, run) > INFINITY { return opaque(NAN); }
    let is_steep = rise > run;
    let slope = select(f32_div(opaque(min(rise, run)), opaque(max(rise, run))), f32_from(run != 0u), rise == run);

    let square = times(slope, slope);
    let high = cubic(square, -0.075519934, 0.043209426, -0.01636652, 0.0029203598);
    let series = cubic(square, -0.33333153, 0.19993769, -0.14211024, plus(0.10665893, times(square, high)));
    let from_axis = select(plus(slope, times(times(slope, square), series)), slope, slope < NEGLIGIBLE);

    let turn = flip_sign(from_axis, bits(x) ^ select(0u, SIGN, is_steep));
    let angle = select(plus(select(PI, 0.5 * PI, is_steep), turn), turn, !is_steep & f32_is_sign_positive(x));
    return f32_copysign(angle, y);
}

pub fn simd_exp(power: f32) -> f32 {
    if f32_is_nan(power) { return power; }
    let x = fence(clamp(power, -104.0, 89.0));
    let doublings = nearest_whole(times(x, 1.442695));
    let rest = minus(minus(x, times(doublings.whole, LN_2.x)), times(doublings.whole, LN_2.y));

    let series = cubic(rest, 0.49999994, 0.16666521, 0.041668262, plus(0.008368672, times(rest, 0.0013820967)));
    let fraction = plus(1.0, plus(rest, times(times(rest, rest), series)));
    let half = doublings.count >> 1u;
    return f32_mul(times(fraction, power_of_two(half)), power_of_two(doublings.count - half));
}

fn power_of_two(exponent: i32) -> f32 { return opaque(u32(exponent + 127) << 23u); }

pub fn simd_ln(x: f32) -> f32 {
    if magnitude(x) == 0u { return opaque(SIGN | INFINITY); }
    if bits(x) >= INFINITY { return opaque(select(NAN, INFINITY, bits(x) == INFINITY)); }
    let unpacked = unpack(x);
    let pattern = ((unpacked.exponent - 1) << 23u) + i32(unpacked.mantissa);
    let exponent = (pattern - i32(bits(0.70710677))) >> 23u;
    let rest = minus(opaque(u32(pattern - (exponent << 23u))), 1.0);
    let doublings = i32_as_f32(exponent);

    let ratio = f32_div(rest, plus(2.0, rest));
    let square = times(ratio, ratio);
    let series = times(square, quadratic(square, 0.66666776, 0.3997759, 0.29870573));
    let small = minus(times(ratio, minus(rest, series)), times(doublings, LN_2.y));
    return plus(times(doublings, LN_2.x), minus(rest, small));
}

pub fn simd_rem_floor(dividend: f32, divisor: f32) -> f32 {
    if !f32_is_finite(dividend) | is_special(divisor) { return opaque(NAN); }
    let x = flip_sign(dividend, bits(divisor));
    let period = f32_abs(divisor);
    let quotient = f32_div(x, period);
    if (magnitude(quotient) >= bits(MAX_ROUNDED)) | (magnitude(x) > bits(1e38)) { return opaque(sign_bit(divisor)); }

    var nearest = x;
    let periods = nearest_whole(quotient).whole;
    if periods != 0.0 {
        let parts = Vec4_mul(halves(periods).xxyy, halves(period).xyxy);
        nearest = f32_sub(f32_sub(f32_sub(f32_sub(x, parts.x), parts.y), parts.z), parts.w);
    }
    if f32_lt(nearest, 0.0) { nearest = f32_add(nearest, period); }
    return opaque(sign_bit(divisor) | select(0u, magnitude(nearest), f32_lt(nearest, period)));
}

fn halves(x: f32) -> Vec2 {
    let leading = opaque(bits(x) & ~0xfffu);
    return Vec2(leading, f32_sub(x, leading));
}

pub fn math_dot4(a: Vec4, b: Vec4) -> f32 { return Vec4_dot(a, b); }
pub fn math_length4(a: Vec4) -> f32 { return Vec4_length(a); }

#[Vec2 Vec3]
pub fn simd_length__Self(a: Self) -> f32 { return Self_length(a); }
pub fn simd_normalize__Self(a: Self) -> Self { return Self_normalize(a); }
pub fn simd_normalize_or_zero__Self(a: Self) -> Self { return Self_normalize_or_zero(a); }
