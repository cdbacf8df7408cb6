//! The bits that every platform and SIMD level must give. The loops are vectorised only with `--release`.

use std::hint::black_box;
use std::process::Command;

use stoa::glam::Vec3;
use stoa::math::simd;
use stoa::prelude::*;

use super::{bits_of, triples};

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Row {
    arguments: Vec3,
    result: Vec3,
}

/// Runs `function` in a split loop, checks each row against a call by itself, and returns a digest of the results.
fn digest(function: impl Fn(Vec3) -> Vec3) -> u32 {
    let mut world = World::new();
    world.spawn_batch(triples(5000).map(|arguments| Row { arguments, result: Vec3::ZERO }));
    world.query::<&mut Row>().for_each(|mut row| row.result = function(row.arguments));

    let mut digest = 0_u32;
    for row in &world.query::<&Row>() {
        let [in_loop, alone] = [row.result, function(black_box(row.arguments))].map(|it| it.to_array().map(bits_of));
        assert_eq!(in_loop, alone, "of {:?}", row.arguments);
        for bits in in_loop {
            digest = (digest.rotate_left(5) ^ bits.unwrap_or(u32::MAX)).wrapping_mul(0x0100_0193);
        }
    }
    digest
}

/// A change that fails this also breaks users' recorded replays.
#[test]
fn split_loops_give_the_pinned_bits() {
    let digests = [
        ("sin", digest(|it| Vec3::ZERO.with_x(simd::sin(it.x))), 0x8A2D_3055),
        ("cos", digest(|it| Vec3::ZERO.with_x(simd::cos(it.x))), 0x7E70_FF60),
        ("atan2", digest(|it| Vec3::ZERO.with_x(simd::atan2(it.y, it.x))), 0x1252_FA1A),
        ("exp", digest(|it| Vec3::ZERO.with_x(simd::exp(it.x))), 0xFF76_A47B),
        ("ln", digest(|it| Vec3::ZERO.with_x(simd::ln(it.x))), 0xFE4A_A6F4),
        ("rem_floor", digest(|it| Vec3::ZERO.with_x(simd::rem_floor(it.x, it.y))), 0x2178_A0EE),
        ("length", digest(|it| Vec3::new(simd::length(it.truncate()), simd::length(it), 0.0)), 0xEE23_B45E),
        ("normalize in 2D", digest(|it| simd::normalize(it.truncate()).extend(0.0)), 0x6A80_D88E),
        ("normalize in 3D", digest(simd::normalize), 0xE3C1_B089),
        ("normalize_or_zero in 2D", digest(|it| simd::normalize_or_zero(it.truncate()).extend(0.0)), 0xB32F_5734),
        ("normalize_or_zero in 3D", digest(simd::normalize_or_zero), 0xF4AE_FD35),
    ];
    let changed: Vec<_> = digests.iter().filter(|(_, actual, pinned)| actual != pinned).collect();
    assert!(changed.is_empty(), "these have changed: {changed:08X?}");
}

/// A process picks its level once, so each level needs its own. One that the CPU lacks gives way to the next lower.
#[test]
fn so_they_do_at_every_simd_level() {
    for level in ["baseline", "avx2", "avx512"] {
        let mut tests = Command::new(std::env::current_exe().unwrap());
        let output = tests.arg("split_loops_give_the_pinned_bits").env("STOA_SIMD", level).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(output.status.success() && report.contains("1 passed"), "under {level}: {report}");
    }
}
