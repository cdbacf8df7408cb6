// What only `i32` has, what only `u32` has, and `bool`.

pub fn i32_neg(a: i32) -> i32 { return 0 - a; }
pub fn i32_abs(a: i32) -> i32 { return i32(i32_unsigned_abs(a)); }
pub fn i32_wrapping_abs(a: i32) -> i32 { return i32_abs(a); }
pub fn i32_unsigned_abs(a: i32) -> u32 { return select(u32(a), 0u - u32(a), a < 0); }
pub fn i32_signum(a: i32) -> i32 { return clamp(a, -1, 1); }
pub fn i32_is_negative(a: i32) -> bool { return a < 0; }
pub fn i32_is_positive(a: i32) -> bool { return a > 0; }
pub fn i32_cast_unsigned(a: i32) -> u32 { return u32(a); }

pub fn i32_div(a: i32, b: i32) -> i32 {
    if b == 0 { raise(DIVISION_BY_ZERO); }
    if (u32(a) == SIGN) & (b == -1) { raise(DIVISION_OVERFLOW); }
    return a / b;
}

pub fn i32_div_euclid(a: i32, b: i32) -> i32 {
    let quotient = i32_div(a, b);
    return quotient - select(0, i32_signum(b), a - quotient * b < 0);
}

pub fn i32_rem_euclid(a: i32, b: i32) -> i32 { return a - i32_div_euclid(a, b) * b; }

// The least `i32` if `sign` is negative, or else the greatest.
fn extreme(sign: i32) -> i32 { return (sign >> 31u) ^ 0x7fffffff; }

pub fn i32_saturating_add(a: i32, b: i32) -> i32 { return select(a + b, extreme(a), ((a ^ (a + b)) & ~(a ^ b)) < 0); }
pub fn i32_saturating_sub(a: i32, b: i32) -> i32 { return select(a - b, extreme(a), ((a ^ (a - b)) & (a ^ b)) < 0); }

pub fn i32_saturating_mul(a: i32, b: i32) -> i32 {
    return select(a * b, extreme(a ^ b), u32_saturating_mul(i32_unsigned_abs(a), i32_unsigned_abs(b)) >= SIGN);
}

pub fn u32_div(a: u32, b: u32) -> u32 {
    if b == 0u { raise(DIVISION_BY_ZERO); }
    return a / b;
}

pub fn u32_div_euclid(a: u32, b: u32) -> u32 { return u32_div(a, b); }
pub fn u32_rem_euclid(a: u32, b: u32) -> u32 { return u32_rem(a, b); }
pub fn u32_div_ceil(a: u32, b: u32) -> u32 { return u32_div(a, b) + u32(a % b != 0u); }
pub fn u32_is_multiple_of(a: u32, b: u32) -> bool { return select(a % b, a, b == 0u) == 0u; }
pub fn u32_is_power_of_two(a: u32) -> bool { return countOneBits(a) == 1u; }
pub fn u32_saturating_add(a: u32, b: u32) -> u32 { return a + min(b, ~a); }
pub fn u32_saturating_sub(a: u32, b: u32) -> u32 { return a - min(a, b); }
pub fn u32_saturating_mul(a: u32, b: u32) -> u32 { return select(a * b, ~0u, wide_product(a, b).y != 0u); }
pub fn u32_wrapping_add_signed(a: u32, b: i32) -> u32 { return a + u32(b); }
pub fn u32_cast_signed(a: u32) -> i32 { return i32(a); }

// The float's root is within one of the answer.
pub fn u32_isqrt(a: u32) -> u32 {
    let root = min(u32(sqrt(f32(a)) + 0.5), 0xffffu);
    return root - u32(root * root > a);
}

pub fn bool_not(a: bool) -> bool { return !a; }
pub fn bool_bitand(a: bool, b: bool) -> bool { return a & b; }
pub fn bool_bitor(a: bool, b: bool) -> bool { return a | b; }
pub fn bool_bitxor(a: bool, b: bool) -> bool { return a != b; }
pub fn bool_eq(a: bool, b: bool) -> bool { return a == b; }
pub fn bool_ne(a: bool, b: bool) -> bool { return a != b; }

// Lavapipe allows the loops of a shader 65,535 turns in all, and from then on leaves each after its first.
fn check_loops() {
    var turns = 0u;
    while turns < 3u + opaque_zero() { turns++; }
    if turns < 3u { raise(LOOP_LIMIT); }
}
