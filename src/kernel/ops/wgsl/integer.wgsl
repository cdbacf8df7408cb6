// What `i32` and `u32` have in common. They wrap, as in a release build.

#[i32 u32]
pub fn Self_add(a: Self, b: Self) -> Self { return a + b; }
pub fn Self_sub(a: Self, b: Self) -> Self { return a - b; }
pub fn Self_mul(a: Self, b: Self) -> Self { return a * b; }
pub fn Self_wrapping_add(a: Self, b: Self) -> Self { return a + b; }
pub fn Self_wrapping_sub(a: Self, b: Self) -> Self { return a - b; }
pub fn Self_wrapping_mul(a: Self, b: Self) -> Self { return a * b; }
pub fn Self_wrapping_neg(a: Self) -> Self { return 0 - a; }

// Vulkan leaves `%` of a negative number undefined.
pub fn Self_rem(a: Self, b: Self) -> Self { return a - Self_div(a, b) * b; }

pub fn Self_pow(a: Self, exponent: u32) -> Self {
    var power = Self(1);
    var square = a;
    for (var left = exponent; left != 0u; left >>= 1u) {
        if (left & 1u) != 0u { power *= square; }
        square *= square;
    }
    return power;
}

pub fn Self_wrapping_pow(a: Self, exponent: u32) -> Self { return Self_pow(a, exponent); }

pub fn Self_not(a: Self) -> Self { return ~a; }
pub fn Self_bitand(a: Self, b: Self) -> Self { return a & b; }
pub fn Self_bitor(a: Self, b: Self) -> Self { return a | b; }
pub fn Self_bitxor(a: Self, b: Self) -> Self { return a ^ b; }
pub fn Self_shl__u32(a: Self, b: u32) -> Self { return a << (b & 31u); }
pub fn Self_shr__u32(a: Self, b: u32) -> Self { return a >> (b & 31u); }
pub fn Self_shl__i32(a: Self, b: i32) -> Self { return a << u32(b & 31); }
pub fn Self_shr__i32(a: Self, b: i32) -> Self { return a >> u32(b & 31); }
pub fn Self_wrapping_shl(a: Self, b: u32) -> Self { return Self_shl__u32(a, b); }
pub fn Self_wrapping_shr(a: Self, b: u32) -> Self { return Self_shr__u32(a, b); }
pub fn Self_rotate_left(a: Self, b: u32) -> Self { return Self_shl__u32(a, b) | Self(u32_shr__u32(u32(a), 0u - b)); }
pub fn Self_rotate_right(a: Self, b: u32) -> Self { return Self_rotate_left(a, 0u - b); }
pub fn Self_reverse_bits(a: Self) -> Self { return reverseBits(a); }
pub fn Self_count_ones(a: Self) -> u32 { return countOneBits(u32(a)); }
pub fn Self_count_zeros(a: Self) -> u32 { return countOneBits(~u32(a)); }
pub fn Self_leading_zeros(a: Self) -> u32 { return countLeadingZeros(u32(a)); }
pub fn Self_trailing_zeros(a: Self) -> u32 { return countTrailingZeros(u32(a)); }

pub fn Self_eq(a: Self, b: Self) -> bool { return a == b; }
pub fn Self_ne(a: Self, b: Self) -> bool { return a != b; }
pub fn Self_lt(a: Self, b: Self) -> bool { return a < b; }
pub fn Self_le(a: Self, b: Self) -> bool { return a <= b; }
pub fn Self_gt(a: Self, b: Self) -> bool { return a > b; }
pub fn Self_ge(a: Self, b: Self) -> bool { return a >= b; }
pub fn Self_min(a: Self, b: Self) -> Self { return min(a, b); }
pub fn Self_max(a: Self, b: Self) -> Self { return max(a, b); }
pub fn Self_abs_diff(a: Self, b: Self) -> u32 { return u32(max(a, b)) - u32(min(a, b)); }

pub fn Self_clamp(a: Self, low: Self, high: Self) -> Self {
    if low > high { raise(CLAMP_BOUNDS); }
    return min(max(a, low), high);
}

// A cast may round either way, and SwiftShader's rounds twice. Each half is exact, so only their sum rounds.
pub fn Self_as_f32(a: Self) -> f32 { return plus(f32(a >> 16u) * 65536.0, f32(a & 0xffff)); }
pub fn Self_as_i32(a: Self) -> i32 { return i32(a); }
pub fn Self_as_u32(a: Self) -> u32 { return u32(a); }
pub fn Self_from(a: bool) -> Self { return Self(a); }
pub fn bool_as_Self(a: bool) -> Self { return Self(a); }
