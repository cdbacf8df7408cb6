// The rest of `f32`, with glam's `FloatExt`.

pub fn f32_to_bits(a: f32) -> u32 { return bits(a); }
pub fn f32_from_bits(a: u32) -> f32 { return opaque(a); }

// These are done on the bits, since the hardware's own may flush a subnormal.
pub fn f32_neg(a: f32) -> f32 { return opaque(bits(a) ^ SIGN); }
pub fn f32_abs(a: f32) -> f32 { return opaque(magnitude(a)); }
pub fn f32_copysign(a: f32, b: f32) -> f32 { return opaque(magnitude(a) | sign_bit(b)); }
pub fn f32_signum(a: f32) -> f32 { return opaque(select(sign_bit(a) | ONE, NAN, f32_is_nan(a))); }

pub fn f32_is_nan(a: f32) -> bool { return magnitude(a) > INFINITY; }
pub fn f32_is_infinite(a: f32) -> bool { return magnitude(a) == INFINITY; }
pub fn f32_is_finite(a: f32) -> bool { return magnitude(a) < INFINITY; }
pub fn f32_is_normal(a: f32) -> bool { return magnitude(a) - LEADING < INFINITY - LEADING; }
pub fn f32_is_subnormal(a: f32) -> bool { return magnitude(a) - 1u < LEADING - 1u; }
pub fn f32_is_sign_negative(a: f32) -> bool { return sign_bit(a) != 0u; }
pub fn f32_is_sign_positive(a: f32) -> bool { return sign_bit(a) == 0u; }

pub fn f32_min(a: f32, b: f32) -> f32 { return select(a, b, f32_lt(b, a) | f32_is_nan(a)); }
pub fn f32_max(a: f32, b: f32) -> f32 { return select(a, b, f32_gt(b, a) | f32_is_nan(a)); }

pub fn f32_clamp(a: f32, low: f32, high: f32) -> f32 {
    if !f32_le(low, high) { raise(CLAMP_BOUNDS); }
    return select(select(a, high, f32_gt(a, high)), low, f32_lt(a, low));
}

// A normal number that rounds as `a` does.
fn unflushable(a: f32) -> f32 { return bitcast<f32>(bits(a) | select(0u, LEADING, f32_is_subnormal(a))); }

pub fn f32_floor(a: f32) -> f32 { return f32_copysign(floor(unflushable(a)), a); }
pub fn f32_ceil(a: f32) -> f32 { return f32_copysign(ceil(unflushable(a)), a); }
pub fn f32_trunc(a: f32) -> f32 { return f32_copysign(trunc(a), a); }
pub fn f32_round_ties_even(a: f32) -> f32 { return f32_copysign(round(a), a); }
// Adding a full half would take the float just under a half up to 1.
pub fn f32_round(a: f32) -> f32 { return f32_copysign(trunc(plus(abs(a), 0.49999997)), a); }
pub fn f32_fract(a: f32) -> f32 { return f32_sub(a, f32_trunc(a)); }

pub fn f32_recip(a: f32) -> f32 { return f32_div(1.0, a); }
pub fn f32_to_degrees(a: f32) -> f32 { return f32_mul(a, 57.29578); }
pub fn f32_to_radians(a: f32) -> f32 { return f32_mul(a, 0.017453292); }

pub fn f32_div_euclid(a: f32, b: f32) -> f32 {
    let quotient = f32_trunc(f32_div(a, b));
    return select(quotient, plus(quotient, f32_copysign(1.0, f32_neg(b))), f32_lt(f32_rem(a, b), 0.0));
}

pub fn f32_rem_euclid(a: f32, b: f32) -> f32 {
    let rest = f32_rem(a, b);
    if f32_lt(rest, 0.0) { return f32_add(rest, f32_abs(b)); }
    return rest;
}

// By squaring, in the order of LLVM and its runtime library.
pub fn f32_powi(a: f32, exponent: i32) -> f32 {
    var power = 1.0;
    var square = a;
    for (var left = i32_unsigned_abs(exponent); left != 0u; left >>= 1u) {
        if (left & 1u) != 0u { power = f32_mul(power, square); }
        square = f32_mul(square, square);
    }
    if exponent < 0 { return f32_recip(power); }
    return power;
}

// A cast saturates, and makes 0 of a NaN.
pub fn f32_as_i32(a: f32) -> i32 {
    let limit = select(bitcast<i32>(~SIGN + (bits(a) >> 31u)), 0, f32_is_nan(a));
    return select(limit, i32(a), magnitude(a) < bits(0x1p31f));
}

pub fn f32_as_u32(a: f32) -> u32 { return select(select(0u, ~0u, bits(a) <= INFINITY), u32(a), bits(a) < bits(0x1p32f)); }
pub fn f32_as_f32(a: f32) -> f32 { return a; }
pub fn f32_from(a: bool) -> f32 { return opaque(select(0u, ONE, a)); }

pub fn f32_lerp(a: f32, b: f32, t: f32) -> f32 { return f32_add(f32_mul(a, f32_sub(1.0, t)), f32_mul(b, t)); }
pub fn f32_lerp_monotonic(a: f32, b: f32, t: f32) -> f32 { return f32_add(a, f32_mul(f32_sub(b, a), t)); }
pub fn f32_inverse_lerp(a: f32, b: f32, value: f32) -> f32 { return f32_div(f32_sub(value, a), f32_sub(b, a)); }
pub fn f32_fract_gl(a: f32) -> f32 { return f32_sub(a, f32_floor(a)); }
pub fn f32_step(edge: f32, value: f32) -> f32 { return f32_from(!f32_lt(value, edge)); }
pub fn f32_saturate(a: f32) -> f32 { return f32_clamp(a, opaque(0u), 1.0); }
pub fn f32_smoothstep(a: f32, low: f32, high: f32) -> f32 { return ease(f32_saturate(f32_inverse_lerp(low, high, a))); }

fn ease(t: f32) -> f32 { return f32_mul(f32_mul(t, t), minus(3.0, times(2.0, t))); }

pub fn f32_remap(a: f32, in_start: f32, in_end: f32, out_start: f32, out_end: f32) -> f32 {
    return f32_lerp(out_start, out_end, f32_inverse_lerp(in_start, in_end, a));
}

pub fn f32_move_towards(a: f32, b: f32, reach: f32) -> f32 {
    let offset = f32_sub(b, a);
    if f32_le(f32_abs(offset), reach) { return b; }
    return f32_add(a, f32_mul(f32_signum(offset), reach));
}
