//! The bits that every platform must give.

use stoa::math;

/// A name, the function, a precise version of it, and a digest of its results over [`arguments`].
type Case = (&'static str, fn(f32) -> f32, fn(f64) -> f64, u32);

const CASES: [Case; 20] = [
    ("sin", math::sin, f64::sin, 0x4563_E4A0),
    ("cos", math::cos, f64::cos, 0xEEE4_6D40),
    ("sin_cos.0", |x| math::sin_cos(x).0, f64::sin, 0x4563_E4A0),
    ("sin_cos.1", |x| math::sin_cos(x).1, f64::cos, 0xEEE4_6D40),
    ("tan", math::tan, f64::tan, 0xC6E6_A7F0),
    ("asin", math::asin, f64::asin, 0x71F7_F228),
    ("acos", math::acos, f64::acos, 0x6FB2_2377),
    ("atan", math::atan, f64::atan, 0xF78F_7680),
    ("atan2", |y| math::atan2(y, -0.75), |y| y.atan2(-0.75), 0x0CCF_4411),
    ("sinh", math::sinh, f64::sinh, 0x850F_6858),
    ("cosh", math::cosh, f64::cosh, 0xCC99_F158),
    ("tanh", math::tanh, f64::tanh, 0xC1FD_E540),
    ("exp", math::exp, f64::exp, 0x7479_93DE),
    ("exp2", math::exp2, f64::exp2, 0x5A97_A54F),
    ("powf", |x| math::powf(x, 1.75), |x| x.powf(1.75), 0xF7AC_9A94),
    ("ln", math::ln, f64::ln, 0x0BD2_1F8D),
    ("log2", math::log2, f64::log2, 0x8298_B73F),
    ("log10", math::log10, f64::log10, 0x80C1_824F),
    ("cbrt", math::cbrt, f64::cbrt, 0xDCC8_2A10),
    ("hypot", |x| math::hypot(x, 0.75), |x| x.hypot(0.75), 0x2A13_FBB0),
];

/// From -64 to 64, and dense near zero.
fn arguments() -> impl Iterator<Item = f32> {
    (-1000_i16..=1000).map(|step| f32::from(step) / 250.0).map(|x| x * x * x)
}

/// If an update of libm fails this, it also breaks users' recorded replays.
#[test]
fn results_have_the_pinned_bits() {
    for (name, function, _, pinned) in CASES {
        let results = arguments().map(function).filter(|result| !result.is_nan());
        let digest = results.fold(0_u32, |digest, result| (digest ^ result.to_bits()).wrapping_mul(0x0100_0193));
        assert_eq!(digest, pinned, "`{name}` has changed");
    }
}

#[test]
fn results_are_close_to_the_true_values() {
    for (name, function, precise, _) in CASES {
        for x in arguments() {
            let (actual, expected) = (function(x), precise(x.into()) as f32);
            let close = actual == expected || (actual - expected).abs() <= 2.0 * f32::EPSILON * expected.abs();
            assert!(close || actual.is_nan() && expected.is_nan(), "`{name}` of {x} is {actual}, not {expected}");
        }
    }
}
