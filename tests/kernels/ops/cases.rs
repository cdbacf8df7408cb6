//! What each operation is in Rust. Integers wrap, as they do in a release build.

use std::ops::{Add, BitAnd, BitOr, BitXor, Div, Mul, Neg, Not, Rem, Sub};
use std::sync::Arc;

use stoa::__private::ops::{self, Builtin, Op};
use stoa::glam::{BVec2, BVec3, BVec4, FloatExt, IVec2, IVec3, IVec4, UVec2, UVec3, UVec4, Vec2, Vec3, Vec4};
use stoa::math::{self, simd};
use stoa::{Entity, Random, Rng};

use super::words::{MOST_OPERANDS, Value, Words};

/// The result, and the first operand afterwards if it is `&mut`.
pub type Outcome = [Words; 2];

#[derive(Clone)]
pub struct Case {
    pub op: &'static Op,
    pub reference: Arc<dyn Fn([Words; MOST_OPERANDS]) -> Outcome + Send + Sync>,
    /// The operands that are written in the shader, where its compiler can see them.
    pub literals: [Option<Words>; MOST_OPERANDS],
}

impl Case {
    fn new(
        path: &str,
        operands: &[Builtin],
        result: Builtin,
        reference: Arc<dyn Fn([Words; MOST_OPERANDS]) -> Outcome + Send + Sync>,
    ) -> Self {
        let op = ops::find(path, operands).unwrap_or_else(|| panic!("there is no `{path}` of {operands:?}"));
        assert_eq!(op.result, result, "{path}");
        Self { op, reference, literals: Default::default() }
    }
}

macro_rules! constructors {
    ($($name:ident($($type:ident $at:literal),*);)*) => {$(
        fn $name<$($type: Value,)* R: Value>(path: &str, function: fn($($type),*) -> R) -> Case {
            let reference = move |words: [Words; MOST_OPERANDS]| {
                [function($($type::from_words(words[$at])),*).to_words(), [0; 4]]
            };
            Case::new(path, &[$($type::builtin()),*], R::builtin(), Arc::new(reference))
        }
    )*};
}

constructors! {
    one(A 0);
    two(A 0, B 1);
    three(A 0, B 1, C 2);
    four(A 0, B 1, C 2, D 3);
    five(A 0, B 1, C 2, D 3, E 4);
}

/// A method of `Rng` that has `count` more operands.
fn draw<T: Value, R: Value>(name: &str, count: usize, method: fn(&mut Rng, T, T) -> R) -> Case {
    let reference = move |words: [Words; MOST_OPERANDS]| {
        let mut rng = Rng::from_words(words[0]);
        [method(&mut rng, T::from_words(words[1]), T::from_words(words[2])).to_words(), rng.to_words()]
    };
    let operands = [Builtin::Rng, T::builtin(), T::builtin()];
    Case::new(&format!("Rng::{name}"), &operands[..=count], R::builtin(), Arc::new(reference))
}

/// For each type, as `T`: a constructor and the names of functions of `T`, or a name and what it stands for.
macro_rules! cases {
    ($cases:ident for $($type:ident)+: $list:tt) => {$({
        type T = $type;
        cases!(@list $cases $list);
    })+};
    (@list $cases:ident { $($constructor:ident $($name:ident $(= $function:expr)?),+;)+ }) => {
        $($($cases.push($constructor(&path::<T>(stringify!($name)), cases!(@function $name $($function)?)));)+)+
    };
    (@function $name:ident) => { T::$name };
    (@function $name:ident $function:expr) => { $function };
}

fn path<T: Value>(name: &str) -> String {
    format!("{}::{name}", T::NAME)
}

pub fn floats() -> Vec<Case> {
    let mut cases = vec![
        one("simd::sin", simd::sin),
        one("simd::cos", simd::cos),
        one("simd::exp", simd::exp),
        one("simd::ln", simd::ln),
        two("simd::atan2", simd::atan2),
        two("simd::rem_floor", simd::rem_floor),
    ];
    cases!(cases for f32: {
        two add = |a: T, b: T| a + b, sub = |a: T, b: T| a - b, mul = |a: T, b: T| a * b, div = |a: T, b: T| a / b;
        two rem = |a: T, b: T| a % b, eq = |a: T, b: T| a == b, ne = |a: T, b: T| a != b, lt = |a: T, b: T| a < b;
        two le = |a: T, b: T| a <= b, gt = |a: T, b: T| a > b, ge = |a: T, b: T| a >= b;
        one neg, abs, signum, sqrt, recip, floor, ceil, trunc, round, round_ties_even, fract, to_degrees, to_radians;
        one is_nan, is_infinite, is_finite, is_normal, is_subnormal, is_sign_negative, is_sign_positive;
        one to_bits, from_bits, as_f32 = |a: T| a, as_i32 = |a: T| a as i32, as_u32 = |a: T| a as u32;
        one from = |a: bool| T::from(a), fract_gl, saturate;
        two copysign, min, max, div_euclid, rem_euclid, powi, step;
        three clamp, mul_add, lerp, lerp_monotonic, inverse_lerp, smoothstep, move_towards;
        five remap;
    });
    cases
}

#[expect(clippy::unnecessary_cast, reason = "each type is cast to every type")]
pub fn integers() -> Vec<Case> {
    let mut cases = Vec::new();
    cases!(cases for i32 u32 u64: {
        two add = T::wrapping_add, sub = T::wrapping_sub, mul = T::wrapping_mul, wrapping_add, wrapping_sub, wrapping_mul;
        two div = |a: T, b: T| a / b, rem = |a: T, b: T| a % b;
        two shl = T::wrapping_shl, shl = |a: T, b: i32| a.wrapping_shl(b as u32);
        two shr = T::wrapping_shr, shr = |a: T, b: i32| a.wrapping_shr(b as u32);
        one leading_zeros, as_f32 = |a: T| a as f32, as_i32 = |a: T| a as i32, as_u32 = |a: T| a as u32;
        one as_u64 = |a: T| a as u64;
    });
    cases!(cases for i32 u32 u64 Entity: {
        two lt = |a: T, b: T| a < b, le = |a: T, b: T| a <= b, gt = |a: T, b: T| a > b, ge = |a: T, b: T| a >= b;
    });
    cases!(cases for i32 u32 u64 Entity bool BVec2 BVec3 BVec4: { two eq = |a: T, b: T| a == b, ne = |a: T, b: T| a != b; });
    cases!(cases for i32 u32 u64 bool BVec2 BVec3 BVec4 IVec2 IVec3 IVec4 UVec2 UVec3 UVec4: {
        one not;
        two bitand = <T as BitAnd>::bitand, bitor = <T as BitOr>::bitor, bitxor = <T as BitXor>::bitxor;
    });
    cases!(cases for i32 u32: {
        one wrapping_neg, reverse_bits, count_ones, count_zeros, trailing_zeros, from = |a: bool| T::from(a);
        two pow = T::wrapping_pow, wrapping_pow, wrapping_shl, wrapping_shr, rotate_left, rotate_right, min, max, abs_diff;
        two div_euclid, rem_euclid, saturating_add, saturating_sub, saturating_mul;
        three clamp;
    });
    cases!(cases for i32: {
        one neg = T::wrapping_neg, abs = T::wrapping_abs, wrapping_abs, unsigned_abs, signum, is_negative, is_positive;
        one cast_unsigned;
    });
    cases!(cases for u32: { one is_power_of_two, isqrt, cast_signed; two div_ceil, is_multiple_of, wrapping_add_signed; });
    cases!(cases for u64: { one from = |a: u32| T::from(a); two is_multiple_of, min, max, saturating_sub; });
    cases!(cases for bool: { one as_i32 = |a: T| a as i32, as_u32 = |a: T| a as u32; });
    cases!(cases for BVec2 BVec3 BVec4: { one splat, any, all, bitmask; });
    cases!(cases for BVec2: { two new; });
    cases!(cases for BVec3: { three new; });
    cases!(cases for BVec4: { four new; });
    cases!(cases for Entity: { one to_bits; });
    cases
}

pub fn random() -> Vec<Case> {
    vec![
        one("Random::rng", |random: Random| random.rng()),
        two("Random::of", |random: Random, entity| random.of(entity)),
        two("Random::keyed", |random: Random, key| random.keyed(key)),
        draw("bits", 0, |rng, _: u32, _| rng.bits()),
        draw("fraction", 0, |rng, _: u32, _| rng.fraction()),
        draw("direction", 0, |rng, _: u32, _| rng.direction()),
        draw("chance", 1, |rng, probability, _| rng.chance(probability)),
        draw("range", 2, |rng, start: f32, end| rng.range(start..end)),
        draw("range", 2, |rng, start: i32, end| rng.range(start..end)),
        draw("range", 2, |rng, start: u32, end| rng.range(start..end)),
    ]
}

/// What all vectors of numbers have, and does not overflow.
macro_rules! common_cases {
    ($cases:ident for $($type:ident)+, $lane:ident) => {
        cases!($cases for $($type)+: {
            one splat, min_element, max_element;
            two div = <T as Div>::div, div = <T as Div<$lane>>::div, rem = <T as Rem>::rem, rem = <T as Rem<$lane>>::rem;
            two eq = |a: T, b: T| a == b, ne = |a: T, b: T| a != b, cmpeq, cmpne, cmplt, cmple, cmpgt, cmpge;
            two min, max, with_x, with_y;
            three select, clamp;
        });
        $(
            $cases.push(two(&path::<$lane>("div"), <$lane as Div<$type>>::div));
            $cases.push(two(&path::<$lane>("rem"), <$lane as Rem<$type>>::rem));
        )+
    };
}

macro_rules! cases_by_size {
    ($cases:ident for $two:ident $three:ident $four:ident) => {
        cases!($cases for $two: { two new, extend; });
        cases!($cases for $three: { one truncate; two extend, with_z; three new; });
        cases!($cases for $four: { one truncate; two with_z, with_w; four new; });
    };
}

pub fn float_vectors() -> Vec<Case> {
    let mut cases = vec![
        one("simd::length", |a: Vec2| simd::length(a)),
        one("simd::length", |a: Vec3| simd::length(a)),
        one("simd::normalize", simd::normalize::<Vec2>),
        one("simd::normalize", simd::normalize::<Vec3>),
        one("simd::normalize_or_zero", simd::normalize_or_zero::<Vec2>),
        one("simd::normalize_or_zero", simd::normalize_or_zero::<Vec3>),
        one("math::length4", math::length4),
        two("math::dot4", math::dot4),
    ];
    common_cases!(cases for Vec2 Vec3 Vec4, f32);
    cases_by_size!(cases for Vec2 Vec3 Vec4);
    macro_rules! scalar_first {
        ($($type:ident)+) => {$(cases!(cases for f32: {
            two add = <T as Add<$type>>::add, sub = <T as Sub<$type>>::sub, mul = <T as Mul<$type>>::mul;
        });)+};
    }
    scalar_first!(Vec2 Vec3 Vec4);
    cases!(cases for Vec2 Vec3 Vec4: {
        two add = <T as Add>::add, sub = <T as Sub>::sub, mul = <T as Mul>::mul;
        two add = <T as Add<f32>>::add, sub = <T as Sub<f32>>::sub, mul = <T as Mul<f32>>::mul;
        one neg, abs, signum, floor, ceil, round, trunc, fract, fract_gl, sqrt, recip, saturate;
        one is_finite, is_finite_mask, is_nan, is_nan_mask, is_normalized, element_sum, element_product;
        one length, length_squared, length_recip, normalize, normalize_or_zero, is_negative_mask, is_negative_bitmask;
        two dot_into_vec;
        two dot, distance, distance_squared, div_euclid, rem_euclid, copysign, step, normalize_or, midpoint, reflect;
        two clamp_length_min, clamp_length_max, project_onto, project_onto_normalized, reject_from, reject_from_normalized;
        three mul_add, smoothstep, abs_diff_eq, clamp_length, lerp, lerp_monotonic, move_towards, refract;
    });
    cases!(cases for Vec2: { one as_ivec2, as_uvec2, perp; two perp_dot, rotate, angle_to; });
    cases!(cases for Vec3: { one as_ivec3, as_uvec3, any_orthogonal_vector; two cross, angle_between; });
    cases!(cases for Vec3: { one any_orthonormal_vector, from_homogeneous, to_homogeneous; });
    cases!(cases for Vec4: { one as_ivec4, as_uvec4, project; });
    cases
}

pub fn integer_vectors() -> Vec<Case> {
    let mut cases = Vec::new();
    macro_rules! family {
        ($two:ident $three:ident $four:ident, $lane:ident) => {
            common_cases!(cases for $two $three $four, $lane);
            cases_by_size!(cases for $two $three $four);
            family!(@each $two $lane);
            family!(@each $three $lane);
            family!(@each $four $lane);
            cases!(cases for $three: {
                two cross = |a: T, b: T| {
                    let turn = |v: T| T::new(v.y, v.z, v.x);
                    turn(a.wrapping_mul(turn(b)).wrapping_sub(b.wrapping_mul(turn(a))))
                };
            });
        };
        (@each $type:ident $lane:ident) => {
            cases!(cases for $type: {
                two add = T::wrapping_add, sub = T::wrapping_sub, mul = T::wrapping_mul;
                two wrapping_add, wrapping_sub, wrapping_mul, saturating_add, saturating_sub, saturating_mul;
                two add = |a: T, b| a.wrapping_add(T::splat(b)), sub = |a: T, b| a.wrapping_sub(T::splat(b));
                two mul = |a: T, b| a.wrapping_mul(T::splat(b));
                two bitand = |a: T, b: $lane| a & b, bitor = |a: T, b: $lane| a | b, bitxor = |a: T, b: $lane| a ^ b;
                two shl = |a: T, b: i32| a << (b & 31), shl = |a: T, b: u32| a << (b & 31);
                two shr = |a: T, b: i32| a >> (b & 31), shr = |a: T, b: u32| a >> (b & 31);
                one element_sum = |a: T| sum(a) as $lane, length_squared = |a: T| sum(a.wrapping_mul(a)) as $lane;
                one element_product = |a: T| a.to_array().into_iter().fold(1, $lane::wrapping_mul);
                two dot = |a: T, b: T| sum(a.wrapping_mul(b)) as $lane, chebyshev_distance;
                two dot_into_vec = |a: T, b: T| T::splat(sum(a.wrapping_mul(b)) as $lane);
                two manhattan_distance = |a: T, b: T| sum(a.max(b).wrapping_sub(a.min(b)));
            });
            cases!(cases for $lane: {
                two add = |a, b| $type::splat(a).wrapping_add(b), sub = |a, b| $type::splat(a).wrapping_sub(b);
                two mul = |a, b| $type::splat(a).wrapping_mul(b);
            });
        };
    }
    family!(IVec2 IVec3 IVec4, i32);
    family!(UVec2 UVec3 UVec4, u32);
    cases!(cases for IVec2 IVec3 IVec4: {
        one neg = |a: T| a.map(i32::wrapping_neg), abs = |a: T| a.map(i32::wrapping_abs), signum;
        one is_negative_mask, is_negative_bitmask;
        two div_euclid, rem_euclid;
        two distance_squared = |a: T, b: T| sum(a.wrapping_sub(b).map(|x| x.wrapping_mul(x))).cast_signed();
    });
    cases!(cases for IVec2: {
        one as_vec2, as_uvec2, perp = perp;
        two perp_dot = |a: T, b: T| sum(perp(a).wrapping_mul(b)).cast_signed();
        two rotate = |a: T, b: T| a.wrapping_mul(T::splat(b.x)).wrapping_add(perp(a).wrapping_mul(T::splat(b.y)));
    });
    cases!(cases for IVec3: { one as_vec3, as_uvec3; });
    cases!(cases for IVec4: { one as_vec4, as_uvec4; });
    cases!(cases for UVec2: { one as_vec2, as_ivec2; });
    cases!(cases for UVec3: { one as_vec3, as_ivec3; });
    cases!(cases for UVec4: { one as_vec4, as_ivec4; });
    cases
}

fn sum(vector: impl Value) -> u32 {
    vector.to_words().into_iter().fold(0, u32::wrapping_add)
}

fn perp(vector: IVec2) -> IVec2 {
    IVec2::new(vector.y.wrapping_neg(), vector.x)
}
