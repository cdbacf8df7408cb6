// `u64`, which WGSL lacks, as two words with the low one first. An `Entity` is its bits.

// The whole product, from those of the halves.
fn wide_product(a: u32, b: u32) -> u64 {
    let low = (a & 0xffffu) * (b & 0xffffu);
    let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
    let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
    return u64(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

// The high 64 bits of the product.
fn high_product(a: u64, b: u64) -> u64 {
    let first = u64_add(wide_product(a.y, b.x), u64(wide_product(a.x, b.x).y, 0u));
    let second = u64_add(wide_product(a.x, b.y), u64(first.x, 0u));
    return u64_add(u64_add(wide_product(a.y, b.y), u64(first.y, 0u)), u64(second.y, 0u));
}

pub fn u64_add(a: u64, b: u64) -> u64 { return u64(a.x + b.x, a.y + b.y + u32(a.x + b.x < a.x)); }
pub fn u64_sub(a: u64, b: u64) -> u64 { return u64(a.x - b.x, a.y - b.y - u32(a.x < b.x)); }
pub fn u64_mul(a: u64, b: u64) -> u64 { return wide_product(a.x, b.x) + u64(0u, a.x * b.y + a.y * b.x); }
pub fn u64_wrapping_add(a: u64, b: u64) -> u64 { return u64_add(a, b); }
pub fn u64_wrapping_sub(a: u64, b: u64) -> u64 { return u64_sub(a, b); }
pub fn u64_wrapping_mul(a: u64, b: u64) -> u64 { return u64_mul(a, b); }

// Long division, a bit at a time. It gives the quotient and then the remainder.
fn wide_division(a: u64, b: u64) -> array<u64, 2> {
    if all(b == u64()) { raise(DIVISION_BY_ZERO); }
    if (a.y | b.y) == 0u { return array(u64(a.x / b.x, 0u), u64(a.x % b.x, 0u)); }
    var quotient = u64();
    var rest = a;
    for (var shift = i32(u64_leading_zeros(b)) - i32(u64_leading_zeros(a)); shift >= 0; shift--) {
        let multiple = u64_shl__i32(b, shift);
        let fits = u64_le(multiple, rest);
        quotient = u64_shl__u32(quotient, 1u) | u64(u32(fits), 0u);
        rest = select(rest, u64_sub(rest, multiple), fits);
    }
    return array(quotient, rest);
}

pub fn u64_div(a: u64, b: u64) -> u64 { return wide_division(a, b)[0]; }
pub fn u64_rem(a: u64, b: u64) -> u64 { return wide_division(a, b)[1]; }

pub fn u64_is_multiple_of(a: u64, b: u64) -> bool {
    if all(b == u64()) { return all(a == b); }
    return all(u64_rem(a, b) == u64());
}

pub fn u64_not(a: u64) -> u64 { return ~a; }
pub fn u64_bitand(a: u64, b: u64) -> u64 { return a & b; }
pub fn u64_bitor(a: u64, b: u64) -> u64 { return a | b; }
pub fn u64_bitxor(a: u64, b: u64) -> u64 { return a ^ b; }
pub fn u64_leading_zeros(a: u64) -> u32 { return countLeadingZeros(a.y) + select(0u, countLeadingZeros(a.x), a.y == 0u); }

// The bits that cross between the words are shifted in two steps, since no shift may be by 32.
pub fn u64_shl__u32(a: u64, b: u32) -> u64 {
    let shifted = a << vec2(b & 31u);
    return select(u64(shifted.x, shifted.y | ((a.x >> 1u) >> (~b & 31u))), u64(0u, shifted.x), (b & 32u) != 0u);
}

pub fn u64_shr__u32(a: u64, b: u32) -> u64 {
    let shifted = a >> vec2(b & 31u);
    return select(u64(shifted.x | ((a.y << 1u) << (~b & 31u)), shifted.y), u64(shifted.y, 0u), (b & 32u) != 0u);
}

pub fn u64_shl__i32(a: u64, b: i32) -> u64 { return u64_shl__u32(a, u32(b)); }
pub fn u64_shr__i32(a: u64, b: i32) -> u64 { return u64_shr__u32(a, u32(b)); }

pub fn u64_eq(a: u64, b: u64) -> bool { return all(a == b); }
pub fn u64_ne(a: u64, b: u64) -> bool { return any(a != b); }
pub fn u64_lt(a: u64, b: u64) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }
pub fn u64_le(a: u64, b: u64) -> bool { return !u64_lt(b, a); }
pub fn u64_gt(a: u64, b: u64) -> bool { return u64_lt(b, a); }
pub fn u64_ge(a: u64, b: u64) -> bool { return !u64_lt(a, b); }
pub fn u64_min(a: u64, b: u64) -> u64 { return select(a, b, u64_lt(b, a)); }
pub fn u64_max(a: u64, b: u64) -> u64 { return select(a, b, u64_gt(b, a)); }
pub fn u64_saturating_sub(a: u64, b: u64) -> u64 { return u64_sub(a, u64_min(a, b)); }

pub fn u64_as_u64(a: u64) -> u64 { return a; }
pub fn u64_as_u32(a: u64) -> u32 { return a.x; }
pub fn u64_as_i32(a: u64) -> i32 { return i32(a.x); }
pub fn u64_from(a: u32) -> u64 { return u64(a, 0u); }
pub fn u32_as_u64(a: u32) -> u64 { return u64(a, 0u); }
pub fn i32_as_u64(a: i32) -> u64 { return u64(u32(a), u32(a >> 31u)); }

pub fn u64_as_f32(a: u64) -> f32 {
    if all(a == u64()) { return opaque(0u); }
    return pack_wide(0u, 190, a);
}

pub fn Entity_to_bits(a: Entity) -> u64 { return a; }
pub fn Entity_eq(a: Entity, b: Entity) -> bool { return u64_eq(a, b); }
pub fn Entity_ne(a: Entity, b: Entity) -> bool { return u64_ne(a, b); }
pub fn Entity_lt(a: Entity, b: Entity) -> bool { return u64_lt(a, b); }
pub fn Entity_le(a: Entity, b: Entity) -> bool { return u64_le(a, b); }
pub fn Entity_gt(a: Entity, b: Entity) -> bool { return u64_gt(a, b); }
pub fn Entity_ge(a: Entity, b: Entity) -> bool { return u64_ge(a, b); }
