//! What the documentation of each function states, against `f64`.
//!
//! These take a sample of the arguments. With `STOA_EXHAUSTIVE=1` and `--release` they take every `f32`, and 500 times
//! as many pairs and vectors, which needs a few minutes.

use std::f32::consts::FRAC_PI_4;

use stoa::glam::Vec3;
use stoa::math::simd;

use super::{bits_of, special_values, triples};

fn is_exhaustive() -> bool {
    std::env::var_os("STOA_EXHAUSTIVE").is_some()
}

fn numbers() -> impl Iterator<Item = f32> {
    (0..=u32::MAX).step_by(if is_exhaustive() { 1 } else { 4099 }).map(f32::from_bits).chain(special_values())
}

fn vectors() -> impl Iterator<Item = Vec3> {
    triples(if is_exhaustive() { 25_000_000 } else { 50_000 })
}

fn error(actual: f32, expected: f64) -> f64 {
    (f64::from(actual) - expected).abs()
}

/// Where `expected` rounds to a zero, an infinity or a NaN, `actual` must be just that.
#[track_caller]
fn assert_within_ulps(limit: f64, actual: f32, expected: f64, argument: impl std::fmt::Debug) {
    let power_of_two_below = f64::from_bits(expected.abs().to_bits() >> 52 << 52);
    let ulp = power_of_two_below.max(f32::MIN_POSITIVE.into()) * f64::from(f32::EPSILON);
    let is_close = expected != 0.0 && error(actual, expected) <= limit * ulp;
    assert!(is_close || bits_of(actual) == bits_of(expected as f32), "{argument:?} gives {actual:e}, not {expected:e}");
}

#[test]
fn sin_and_cos() {
    for angle in numbers().filter(|angle| angle.is_sign_positive()) {
        let (sin, cos) = (simd::sin(angle), simd::cos(angle));
        assert_eq!([simd::sin(-angle), simd::cos(-angle)].map(bits_of), [-sin, cos].map(bits_of), "of {angle:e}");
        if !angle.is_finite() {
            assert!(sin.is_nan() && cos.is_nan());
        } else if angle > 4_194_304.0 {
            assert_eq!([sin, cos].map(bits_of), [0.0, 1.0].map(bits_of), "of {angle:e}");
        } else if !angle.is_normal() {
            assert_eq!([sin, cos].map(bits_of), [angle, 1.0].map(bits_of), "of {angle:e}");
        } else {
            let (true_sin, true_cos) = f64::from(angle).sin_cos();
            let limit = if angle <= 1e5 { 1e-7 } else { f64::from(angle.next_up() - angle) };
            assert!(error(sin, true_sin) <= limit && error(cos, true_cos) <= limit, "{angle:e} gives {sin}, {cos}");
            assert!(sin.abs() <= 1.0 && cos.abs() <= 1.0, "{angle:e} gives {sin}, {cos}");
            if angle <= FRAC_PI_4 {
                assert_within_ulps(1.0, sin, true_sin, angle);
            }
        }
    }
}

#[test]
fn atan2() {
    for Vec3 { x, y, .. } in vectors() {
        let (actual, expected) = (simd::atan2(y, x), f64::from(y).atan2(x.into()));
        let is_special = [x, y].iter().any(|it| *it == 0.0 || it.is_infinite());
        assert_within_ulps(if is_special { 0.0 } else { 2.5 }, actual, expected, (y, x));
    }
}

#[test]
fn exp() {
    for x in numbers() {
        assert_within_ulps(if x.is_normal() { 1.1 } else { 0.0 }, simd::exp(x), f64::from(x).exp(), x);
    }
    assert_eq!([88.73, -103.98].map(simd::exp), [f32::INFINITY, 0.0]);
}

#[test]
fn ln() {
    for x in numbers() {
        assert_within_ulps(1.5, simd::ln(x), f64::from(x).ln(), x);
    }
}

#[test]
fn rem_floor() {
    // Those next to a multiple of the divisor are the hardest.
    let near_multiple = |Vec3 { x, y, .. }| (x / y).round() * y;
    for (x, divisor) in vectors().flat_map(|it| [(it.x, it.y), (near_multiple(it), it.y)]) {
        let expected = if divisor == 0.0 || !divisor.is_finite() || !x.is_finite() {
            f32::NAN
        } else if (x / divisor).abs() >= 4_194_304.0 || x.abs() > 1e38 {
            0.0
        } else {
            let rounded = f64::from(x * divisor.signum()).rem_euclid(divisor.into()) as f32;
            if rounded == divisor.abs() { 0.0 } else { rounded }
        };
        assert_eq!(bits_of(simd::rem_floor(x, divisor)), bits_of(expected.copysign(divisor)), "{x:e} by {divisor:e}");
    }
}

macro_rules! vector_test {
    ($name:ident, $from_triple:expr, $widen:ident) => {
        #[test]
        fn $name() {
            for vector in vectors().map($from_triple) {
                let (length, direction) = (simd::length(vector), simd::normalize(vector));
                assert_eq!(bits_of(length), bits_of(vector.length()), "of {vector:?}");
                let ours = [direction, simd::normalize_or_zero(vector)].map(|it| it.to_array().map(bits_of));
                let glams = [vector.normalize(), vector.normalize_or_zero()].map(|it| it.to_array().map(bits_of));
                assert_eq!(ours, glams, "of {vector:?}");

                let precise = vector.$widen();
                if (1e-18..=1e19).contains(&precise.length()) {
                    assert_within_ulps(2.0, length, precise.length(), vector);
                    assert!(direction.$widen().abs_diff_eq(precise.normalize(), 2.5e-7), "of {vector:?}");
                }
            }
        }
    };
}
vector_test!(vectors_in_2d, Vec3::truncate, as_dvec2);
vector_test!(vectors_in_3d, Vec3::from, as_dvec3);
