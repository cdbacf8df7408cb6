// IEEE 754 arithmetic on a GPU that may fuse, reorder, approximate and flush subnormals to zero.
//
// It needs only this of the hardware: sums and products of normal numbers are rounded to the nearest, and division
// and `inverseSqrt` are within a few ulps. Whatever may involve a subnormal is worked out again in integers.

const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;
const ONE = 0x3f800000u;
// The leading bit of a mantissa, and the bits of the least normal number.
const LEADING = 0x800000u;

// A subnormal cannot change a sum as great as this.
const LEAST_SAFE_SUM = 0x1p-99f;
// A product as great as this was not flushed, and nor was either factor.
const LEAST_SAFE_PRODUCT = 0x1p-125f;

fn bits(x: f32) -> u32 { return bitcast<u32>(x); }
fn magnitude(x: f32) -> u32 { return bits(x) & ~SIGN; }
fn sign_bit(x: f32) -> u32 { return bits(x) & SIGN; }

// A float of which the driver knows nothing, so that it cannot simplify `x * 0.0` or `x + 0.0`. With `^` in place
// of `|`, two of these in a row would cancel.
fn opaque(pattern: u32) -> f32 { return bitcast<f32>(pattern | opaque_zero()); }

// Keeps the driver from merging the operation that made `x` with the next.
fn fence(x: f32) -> f32 { return opaque(bits(x)); }

// These are exact if no operand or result is subnormal.
fn plus(a: f32, b: f32) -> f32 { return fence(a + b); }
fn minus(a: f32, b: f32) -> f32 { return fence(a - b); }
fn times(a: f32, b: f32) -> f32 { return fence(a * b); }

// Zero, infinite or NaN.
fn is_special(x: f32) -> bool { return magnitude(x) - 1u >= INFINITY - 1u; }

// `mantissa * 2^(exponent - 150)`, where the mantissa has 24 bits. A subnormal's exponent is under 1.
struct Unpacked { mantissa: u32, exponent: i32 }

// The magnitude of a number that is not special.
fn unpack(x: f32) -> Unpacked {
    let size = magnitude(x);
    let shift = max(countLeadingZeros(size), 8u) - 8u;
    return Unpacked(((size << shift) & (LEADING - 1u)) | LEADING, i32(max(size >> 23u, 1u)) - i32(shift));
}

// Rounds to the nearest float, and a tie to the even one. `long` is a mantissa with two more bits, of which the last
// is set if any after it would be.
fn pack(sign: u32, exponent: i32, long: u32) -> f32 {
    let extra = u32(clamp(3 - exponent, 2, 28));
    let mantissa = (long + (1u << (extra - 1u)) - 1u + ((long >> extra) & 1u)) >> extra;
    return opaque(sign | min((u32(clamp(exponent, 1, 255) - 1) << 23u) + mantissa, INFINITY));
}

// The same for `wide * 2^(exponent - 190)`, which is not zero.
fn pack_wide(sign: u32, exponent: i32, wide: u64) -> f32 {
    let shift = u64_leading_zeros(wide);
    return pack(sign, exponent - i32(shift), shift_right_sticky(u64_shl__u32(wide, shift), 38u).x);
}

// Sets the last bit if any that was shifted out was set.
fn shift_right_sticky(wide: u64, distance: u32) -> u64 {
    let shift = min(distance, 63u);
    let kept = u64_shr__u32(wide, shift);
    return u64(kept.x | u32(any(u64_shl__u32(kept, shift) != wide)), kept.y);
}

pub fn f32_add(a: f32, b: f32) -> f32 {
    let sum = plus(a, b);
    if abs(sum) >= LEAST_SAFE_SUM { return sum; }
    // Larger numbers have cancelled, which is exact, or the sum is NaN.
    if max(magnitude(a), magnitude(b)) >= bits(LEAST_SAFE_SUM) { return sum; }
    let units = plus(in_least_units(a), in_least_units(b));
    let size = select(magnitude(units) - (149u << 23u), u32(abs(units)), abs(units) < f32(LEADING));
    return opaque(sign_bit(units) | size);
}

// A tiny number as a multiple of the least subnormal, 2^-149.
fn in_least_units(x: f32) -> f32 {
    let size = magnitude(x);
    return opaque(sign_bit(x) | select(size + (149u << 23u), bits(f32(size)), size < LEADING));
}

pub fn f32_sub(a: f32, b: f32) -> f32 { return f32_add(a, f32_neg(b)); }

pub fn f32_mul(a: f32, b: f32) -> f32 {
    let product = times(a, b);
    if abs(product) >= LEAST_SAFE_PRODUCT { return product; }
    let sign = sign_bit(a) ^ sign_bit(b);
    let least = min(magnitude(a), magnitude(b));
    let greatest = max(magnitude(a), magnitude(b));
    if greatest >= INFINITY { return opaque(sign | select(greatest, NAN, least == 0u)); }
    if least == 0u { return opaque(sign); }

    // The hardware rounds the product of the mantissas, and the low bits of the true one say which way it went.
    let x = unpack(a);
    let y = unpack(b);
    let rounded = bits(f32(x.mantissa) * f32(y.mantissa));
    let mantissa = (rounded & (LEADING - 1u)) | LEADING;
    let shift = (rounded >> 23u) - 150u;
    let rest = bitcast<i32>(x.mantissa * y.mantissa - (mantissa << shift));
    return pack(sign, x.exponent + y.exponent + i32(shift) - 150, lengthen(mantissa, rest));
}

// What `pack` takes, from a mantissa that was rounded already and left `rest`.
fn lengthen(mantissa: u32, rest: i32) -> u32 { return 4u * mantissa + bitcast<u32>(clamp(rest, -1, 1)); }

// Given roughly how far an estimate is from the truth, the step to the nearest whole number or to the one below that.
fn correction(error: f32) -> u32 { return bitcast<u32>(i32(error + 64.25) - 64); }

pub fn f32_div(a: f32, b: f32) -> f32 {
    let sign = sign_bit(a) ^ sign_bit(b);
    if is_special(a) | is_special(b) {
        let is_nan = (magnitude(a) == magnitude(b)) | (max(magnitude(a), magnitude(b)) > INFINITY);
        return opaque(select(sign | select(0u, INFINITY, magnitude(a) > magnitude(b)), NAN, is_nan));
    }
    let x = unpack(a);
    let y = unpack(b);
    let borrow = u32(x.mantissa < y.mantissa);
    let dividend = x.mantissa << borrow;

    // The hardware estimates the quotient. The remainder is small, so its low 32 bits are the whole of it.
    let reciprocal = 1.0 / f32(y.mantissa);
    var quotient = u32(f32(dividend) * reciprocal * f32(LEADING));
    quotient += correction(f32(bitcast<i32>((dividend << 23u) - quotient * y.mantissa)) * reciprocal);
    quotient += u32(2 * bitcast<i32>((dividend << 23u) - quotient * y.mantissa) > i32(y.mantissa));

    let exponent = x.exponent - y.exponent + 127 - i32(borrow);
    if bitcast<u32>(exponent - 1) < 254u { return opaque(sign | ((u32(exponent - 1) << 23u) + quotient)); }
    return pack(sign, exponent, lengthen(quotient, bitcast<i32>((dividend << 23u) - quotient * y.mantissa)));
}

pub fn f32_sqrt(a: f32) -> f32 {
    if bits(a) - 1u >= INFINITY - 1u { return opaque(select(bits(a), NAN, bits(a) > SIGN)); }
    let x = unpack(a);
    let square = x.mantissa << u32(~x.exponent & 1);

    // As in a division.
    let scaled = f32(square) * f32(LEADING);
    let reciprocal = inverseSqrt(scaled);
    var root = u32(scaled * reciprocal);
    root += correction(f32(bitcast<i32>((square << 23u) - root * root)) * 0.5 * reciprocal);
    root += u32(bitcast<i32>((square << 23u) - root * root) > i32(root));
    return opaque(((u32(x.exponent + 125) >> 1u) << 23u) + root);
}

pub fn f32_rem(a: f32, b: f32) -> f32 {
    if !f32_is_finite(a) | f32_is_nan(b) | (magnitude(b) == 0u) { return opaque(NAN); }
    if magnitude(a) < magnitude(b) { return a; }
    let x = unpack(a);
    let y = unpack(b);
    // Long division, by the eight bits at a time for which a word has room.
    var rest = x.mantissa % y.mantissa;
    for (var left = x.exponent - y.exponent; left > 0; left -= 8) {
        rest = (rest << u32(min(left, 8))) % y.mantissa;
    }
    if rest == 0u { return opaque(sign_bit(a)); }
    let shift = countLeadingZeros(rest) - 8u;
    return pack(sign_bit(a), y.exponent - i32(shift), rest << (shift + 2u));
}

// WGSL's `fma` may round twice.
pub fn f32_mul_add(a: f32, b: f32, c: f32) -> f32 {
    if is_special(a) | is_special(b) { return f32_add(f32_mul(a, b), c); }
    if !f32_is_finite(c) { return c; }
    let x = unpack(a);
    let y = unpack(b);
    let z = unpack(c);
    let sign = sign_bit(a) ^ sign_bit(b);

    // Both terms have their unit at bit 60, and then the one with the lesser exponent is shifted to match the other.
    let product_exponent = x.exponent + y.exponent - 127;
    let is_zero = magnitude(c) == 0u;
    let addend_exponent = select(z.exponent, product_exponent, is_zero);
    let exponent = max(product_exponent, addend_exponent);
    let product = shift_right_sticky(wide_product(x.mantissa << 7u, y.mantissa << 7u), u32(exponent - product_exponent));
    let addend = shift_right_sticky(u64(0u, select(z.mantissa << 5u, 0u, is_zero)), u32(exponent - addend_exponent));

    let sum = select(u64_sub(product, addend), u64_add(product, addend), sign == sign_bit(c));
    if all(sum == u64()) { return opaque(0u); }
    let flip = sum.y & SIGN;
    return pack_wide(sign ^ flip, exponent + 3, select(sum, u64_sub(u64(), sum), flip != 0u));
}

// The hardware may take two different subnormals for equal, and it may take one for zero.

pub fn f32_eq(a: f32, b: f32) -> bool { return (a == b) & ((bits(a) == bits(b)) | are_zeros(a, b)); }
pub fn f32_lt(a: f32, b: f32) -> bool { return (a < b) | ((a == b) & (raised(a) < raised(b)) & !are_zeros(a, b)); }
pub fn f32_le(a: f32, b: f32) -> bool { return (a < b) | ((a == b) & ((raised(a) <= raised(b)) | are_zeros(a, b))); }
pub fn f32_ne(a: f32, b: f32) -> bool { return !f32_eq(a, b); }
pub fn f32_gt(a: f32, b: f32) -> bool { return f32_lt(b, a); }
pub fn f32_ge(a: f32, b: f32) -> bool { return f32_le(b, a); }

fn are_zeros(a: f32, b: f32) -> bool { return ((bits(a) | bits(b)) & ~SIGN) == 0u; }

// Makes subnormals normal, in the same order. It makes no NaN of a number.
fn raised(x: f32) -> f32 { return bitcast<f32>((bits(x) & ~INFINITY) | ONE); }
