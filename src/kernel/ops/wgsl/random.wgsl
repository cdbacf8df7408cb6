// `Random` and `Rng`.

const GOLDEN_GAMMA = u64(0x7f4a7c15u, 0x9e3779b9u);

fn splitmix64(state: u64) -> u64 {
    var value = u64_add(state, GOLDEN_GAMMA);
    value = u64_mul(value ^ u64_shr__u32(value, 30u), u64(0x1ce4e5b9u, 0xbf58476du));
    value = u64_mul(value ^ u64_shr__u32(value, 27u), u64(0x133111ebu, 0x94d049bbu));
    return value ^ u64_shr__u32(value, 31u);
}

// One byte of the name of a stream.
fn absorb(random: Random, byte: u32) -> Random { return Random(splitmix64(random.xy ^ u64(byte, 0u)), random.zw); }

pub fn Random_keyed(random: Random, key: u64) -> Rng { return splitmix64(splitmix64(random.xy ^ random.zw) ^ key); }
pub fn Random_of(random: Random, entity: Entity) -> Rng { return Random_keyed(random, entity); }
pub fn Random_rng(random: Random) -> Rng { return Random_keyed(random, u64()); }

pub fn Rng_bits(rng: ptr<function, Rng>) -> u64 {
    let state = *rng;
    *rng = u64_add(state, GOLDEN_GAMMA);
    return splitmix64(state);
}

pub fn Rng_fraction(rng: ptr<function, Rng>) -> f32 { return times(f32(Rng_bits(rng).y >> 8u), 0x1p-24f); }

pub fn Rng_range__f32(rng: ptr<function, Rng>, start: f32, end: f32) -> f32 {
    let value = f32_add(start, f32_mul(f32_sub(end, start), Rng_fraction(rng)));
    return select(start, value, f32_le(start, value) & f32_lt(value, end));
}

pub fn Rng_chance(rng: ptr<function, Rng>, probability: f32) -> bool {
    let draw = Rng_bits(rng);
    let coarse = u32_as_f32(draw.y >> 8u);
    let fine = u32_as_f32(u64_shr__u32(draw, 16u).x & 0xffffffu);
    return fine < times(minus(times(unflushable(probability), 0x1p24f), coarse), 0x1p24f);
}

pub fn Rng_direction(rng: ptr<function, Rng>) -> Vec2 { return on_unit_circle(times(Rng_fraction(rng), 2.0 * PI)); }

// libm's cosine and sine, which it works out in `f64`, from its coefficients in 64 bits of fixed point. The two round
// alike for each of the 2^24 angles that `Rng::direction` can draw.
fn on_unit_circle(angle: f32) -> Vec2 {
    if angle < 0x1p-12f { return Vec2(1.0, angle); }
    let unpacked = unpack(angle);
    let is_past = UVec4(bits(angle)) > UVec4(0x3f490fdau, 0x4016cbe3u, 0x407b53d1u, 0x40afeddfu);
    let quarter_turns = UVec4_element_sum(UVec4(is_past));
    // Three bits are before the point until the quarter turns are taken out, and then none.
    let turned = u64_mul(u64(0x885a3000u, 0x3243f6a8u), u64(quarter_turns, 0u));
    let rest = u64_sub(u64_shl__i32(u64(unpacked.mantissa, 0u), unpacked.exponent - 89), turned);
    let sign = rest.y & SIGN;
    let x = u64_shl__u32(select(rest, u64_sub(u64(), rest), sign != 0u), 3u);

    let square = high_product(x, x);
    let sine = alternating_series(square, array(
        u64(0x9758ee00u, 0x2aaaaaa9u), u64(0x2ddf7640u, 0x02222211u),
        u64(0xf16573bau, 0x000d007cu), u64(0x0f18768du, 0x00002d9bu),
    ));
    let cosine = alternating_series(square, array(
        u64(0x317a0400u, 0x7ffffff4u), u64(0x829d2100u, 0x0aaaa9f0u),
        u64(0xa03c789cu, 0x005b021fu), u64(0x2e0ee506u, 0x00019934u),
    ));
    let point = Vec2(pack_wide(0u, 126, cosine), pack_wide(sign, 126, high_product(x, sine)));
    let turned_once = select(point, Vec2_perp(point), (quarter_turns & 1u) != 0u);
    return select(turned_once, Vec2_neg(turned_once), (quarter_turns & 2u) != 0u);
}

// `1 - x * (c[0] - x * (c[1] - ...))`, where 1 wraps to 0.
fn alternating_series(x: u64, c: array<u64, 4>) -> u64 {
    let high = u64_sub(c[1], high_product(x, u64_sub(c[2], high_product(x, c[3]))));
    return u64_sub(u64(), high_product(x, u64_sub(c[0], high_product(x, high))));
}

#[i32 u32]
pub fn Rng_range__Self(rng: ptr<function, Rng>, start: Self, end: Self) -> Self {
    return start + Self(high_product(Rng_bits(rng), u64(u32(max(start, end) - start), 0u)).x);
}
