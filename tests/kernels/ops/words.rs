//! Values as the words that a shader sees, and the rows of operands that every operation is given.

use stoa::__private::ops::{Builtin, Scalar};
use stoa::glam::{BVec2, BVec3, BVec4, BVec4A, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use stoa::{Entity, Random, Rng};

/// A value, padded with zeros.
pub type Words = [u32; 4];

pub trait Value: Sized + 'static {
    const NAME: &str;

    fn from_words(words: Words) -> Self;
    fn to_words(self) -> Words;

    fn builtin() -> Builtin {
        Builtin::named(Self::NAME).unwrap()
    }
}

macro_rules! values {
    ($($type:ident: |$words:ident| $from:expr, |$value:ident| $to:expr;)*) => {$(
        impl Value for $type {
            const NAME: &str = stringify!($type);

            fn from_words($words: Words) -> Self {
                $from
            }

            fn to_words(self) -> Words {
                let $value = self;
                $to
            }
        }
    )*};
}

values! {
    f32: |words| f32::from_bits(words[0]), |value| [value.to_bits(), 0, 0, 0];
    i32: |words| words[0].cast_signed(), |value| [value.cast_unsigned(), 0, 0, 0];
    u32: |words| words[0], |value| [value, 0, 0, 0];
    bool: |words| words[0] & 1 == 1, |value| [value.into(), 0, 0, 0];
    u64: |words| u64::from(words[1]) << 32 | u64::from(words[0]), |value| [value as u32, (value >> 32) as u32, 0, 0];
    Entity: |words| Entity::from_bits(u64::from_words(words)).unwrap(), |value| value.to_bits().to_words();
    BVec4A: |words| <[bool; 4]>::from(BVec4::from_words(words)).into(), |value| <[bool; 4]>::from(value).map(u32::from);
    // A generator depends on the key and the tick only through their exclusive or.
    Random: |words| Random::new(unmix(u64::from_words([words[0] ^ words[2], words[1] ^ words[3], 0, 0]))),
        |_value| unreachable!("no operation gives one");
    Rng: |words| Random::new(unmix(unmix(0))).keyed(unmix(u64::from_words(words))),
        |value| unmix({ value }.bits()).to_words();
}

macro_rules! vectors {
    ($($lane:ident: $($type:ident $count:literal),*;)*) => {$(values! {$(
        $type: |words| Self::from(std::array::from_fn::<_, $count, _>(|at| $lane::from_words([words[at]; 4]))),
            |value| std::array::from_fn(|at| <[$lane; $count]>::from(value).get(at).map_or(0, |x| x.to_words()[0]));
    )*})*};
}

vectors! {
    f32: Vec2 2, Vec3 3, Vec4 4;
    i32: IVec2 2, IVec3 3, IVec4 4;
    u32: UVec2 2, UVec3 3, UVec4 4;
    bool: BVec2 2, BVec3 3, BVec4 4;
}

/// The state from which SplitMix64 draws `bits`.
pub fn unmix(bits: u64) -> u64 {
    let unshift = |value: u64, by: u32| value ^ value >> by ^ value >> (2 * by);
    let value = unshift(bits, 31).wrapping_mul(0x3196_42B2_D24D_8EC3);
    let value = unshift(value, 27).wrapping_mul(0x96DE_1B17_3F11_9089);
    unshift(value, 30).wrapping_sub(0x9E37_79B9_7F4A_7C15)
}

pub const MOST_OPERANDS: usize = 5;

/// Floats for each position among the operands, then integers for each, then entities.
pub type Row = [Words; 2 * MOST_OPERANDS + 2];

/// Where a row has the operand of this type and position.
pub fn slot(operand: Builtin, position: usize) -> usize {
    match operand {
        Builtin::Entity => 2 * MOST_OPERANDS + position,
        _ if operand.lane() == Scalar::F32 => position,
        _ => MOST_OPERANDS + position,
    }
}

const SIGN: u32 = 1 << 31;

/// These stand with either sign.
#[rustfmt::skip]
const SPECIAL_FLOATS: [f32; 24] = [
    0.0, 0.0, 1e-45, 3e-45, 1.175_494_2e-38, f32::MIN_POSITIVE, 1e-4, 0.499_999_97, 0.5, 0.999_999_94, 1.0, 1.000_000_1,
    2.0, 88.8, 103.9, 4_194_304.0, 8_388_607.5, 2_147_483_520.0, 2_147_483_648.0, 4_294_967_296.0, 1e38, f32::MAX,
    f32::INFINITY, f32::NAN,
];

const SPECIAL_INTEGERS: [u32; 12] = [0, 0, 1, 2, 31, 32, 33, 0x100_0001, SIGN - 1, SIGN, !1, !0];

/// Each row draws its floats in one of several ways, so that the operands of a row meet their like.
pub fn row(index: usize) -> Row {
    let rng = &mut Random::new(1).keyed(index as u64);
    let (mut row, shared) = (Row::default(), rng.bits() as u32);
    let (floats, rest) = row.split_at_mut(MOST_OPERANDS);
    floats.as_flattened_mut().fill_with(|| float(index % 12, shared, rng));
    rest.as_flattened_mut().fill_with(|| integer(index / 12 % 6, shared, rng));
    if index % 5 == 4 {
        // The third operand all but cancels the product of the first two.
        let product = Vec4::from_words(row[0]) * Vec4::from_words(row[1]);
        row[2] = (-product).to_words().map(|bits| bits ^ rng.range(0..2));
    }
    for entity in &mut row[2 * MOST_OPERANDS..] {
        entity[1] |= 1;
    }
    row
}

fn float(kind: usize, shared: u32, rng: &mut Rng) -> u32 {
    let bits = rng.bits() as u32;
    let (sign, fraction) = (bits & SIGN, bits & 0x7F_FFFF);
    let size = match kind {
        // Ordinary numbers, and those under 1.
        0 => rng.range(120..138) << 23 | fraction,
        1 => rng.fraction().to_bits(),
        // Tiny numbers, and subnormals of every length.
        2 => rng.range(0..32) << 23 | fraction,
        3 => fraction >> rng.range(0..23),
        4 => SPECIAL_FLOATS[rng.range(0..SPECIAL_FLOATS.len())].to_bits(),
        // Products that are about to underflow, of few bits so that some are ties.
        5 => rng.range(48..68) << 23 | fraction & !0 << rng.range(0..24),
        // Whole numbers and halves, and their neighbours.
        6 => ((bits >> rng.range(6..30)) as f32 / 2.0).to_bits().saturating_add_signed(rng.range(-1..2)),
        // Numbers that are equal or nearly so.
        7 => shared & !SIGN ^ rng.range(0..3),
        8 | 9 => bits,
        _ => float(rng.range(0..9), shared, rng),
    };
    sign | size
}

fn integer(kind: usize, shared: u32, rng: &mut Rng) -> u32 {
    match kind {
        0 => rng.range(-40..40_i32).cast_unsigned(),
        1 => SPECIAL_INTEGERS[rng.range(0..SPECIAL_INTEGERS.len())],
        2 => rng.bits() as u32 >> rng.range(0..32),
        3 => shared ^ u32::from(rng.chance(0.2)),
        4 => rng.bits() as u32,
        _ => integer(rng.range(0..5), shared, rng),
    }
}
