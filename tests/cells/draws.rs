//! The bits of each draw, its distribution, and its bad arguments.

use stoa::Rng;

use crate::{assert_fits, assert_uniform, panic_of, rng};

#[test]
fn every_draw_keeps_its_bits() {
    let hash = |draw: fn(&mut Rng) -> u64| {
        let mut rng = rng(1);
        (0..2000).fold(0_u64, |hash, _| (hash.rotate_left(5) ^ draw(&mut rng)).wrapping_mul(0x0100_0000_01B3))
    };
    let hashes = [
        hash(|rng| rng.fraction_f64().to_bits()),
        hash(|rng| rng.range_f64(-3.0..1e6).to_bits()),
        hash(|rng| {
            let mut bytes = *b"shuffled";
            rng.shuffle(&mut bytes);
            u64::from_le_bytes(bytes)
        }),
        hash(|rng| rng.choose(5..90).unwrap()),
        hash(|rng| rng.choose_weighted(0..9, |&item| item as f64 / 7.0).unwrap()),
        hash(|rng| rng.normal(3.0, 0.7).to_bits()),
        hash(|rng| rng.exponential(0.3).to_bits()),
        hash(|rng| rng.poisson(4.2)),
        hash(|rng| rng.poisson(10.0)),
        hash(|rng| rng.poisson(1e9)),
    ];
    let pinned = [
        0x63E9_81A6_91D7_217D,
        0xB453_AD40_F311_B862,
        0xF50E_5E82_6D59_ACF0,
        0x6A64_C942_A445_86F1,
        0xD99C_8C2C_1C55_824A,
        0xA7DE_03BB_8DF4_6D46,
        0x3906_233B_ADB9_1462,
        0x7DFF_1326_0FDD_079E,
        0xFD3B_7D2F_0709_51D9,
        0x5B43_BCCE_CCB5_0631,
    ];
    assert_eq!(hashes, pinned);
}

#[test]
fn fractions_and_ranges_are_uniform_down_to_their_last_bits() {
    let mut rng = rng(2);
    assert_uniform(50, || (rng.fraction_f64() * 50.0) as usize);
    assert_uniform(16, || ((rng.fraction_f64() * 2_f64.powi(53)) as u64 % 16) as usize);
    assert_uniform(30, || (rng.range_f64(-10.0..20.0) + 10.0) as usize);
    assert!((0..100).all(|_| rng.range_f64(1.0..1.0_f64.next_up()) == 1.0 && rng.range_f64(5.0..2.0) == 5.0));
}

#[test]
fn every_order_of_a_shuffle_is_as_likely() {
    let (mut rng, mut seen) = (rng(3), Vec::new());
    assert_uniform(24, || {
        let mut order = [0, 1, 2, 3];
        rng.shuffle(&mut order);
        seen.iter().position(|&known| known == order).unwrap_or_else(|| {
            seen.push(order);
            seen.len() - 1
        })
    });
}

#[test]
fn choices_follow_their_weights() {
    let mut rng = rng(4);
    assert_uniform(7, || rng.choose((0..21).filter(|item| item % 3 == 0)).unwrap() / 3);

    let (weights, mut counts) = ([0.0, 5.0, 0.5, 2.0, 2.5, 0.0], [0; 6]);
    (0..50_000).for_each(|_| counts[rng.choose_weighted(0..6, |&item| weights[item]).unwrap()] += 1);
    assert_fits(&counts[1..5], &[0.5, 0.05, 0.2, 0.25]);
    assert_eq!([counts[0], counts[5]], [0, 0]);
    assert!((0..100).all(|_| rng.choose_weighted([0.0, 5e-324], |&weight| weight) == Some(5e-324)));
}

#[test]
fn a_choice_of_nothing_is_none_and_takes_its_draw() {
    let (mut rng, mut twin) = (rng(5), rng(5));
    assert_eq!([rng.choose(0..0), rng.choose_weighted(0..0, |_| 1.0), rng.choose_weighted(0..3, |_| 0.0)], [None; 3]);
    (0..3).for_each(|_| _ = twin.bits());
    assert_eq!(rng, twin);
}

/// Bins the draws at `edges`, and tests them against the distribution function `below`.
#[track_caller]
fn assert_follows(edges: &[f64], below: impl Fn(f64) -> f64, mut draw: impl FnMut() -> f64) {
    let mut counts = vec![0; edges.len() + 1];
    for value in (0..200_000).map(|_| draw()) {
        counts[edges.partition_point(|&edge| edge <= value)] += 1;
    }
    let sums = Vec::from_iter([0.0].into_iter().chain(edges.iter().map(|&edge| below(edge))).chain([1.0]));
    assert_fits(&counts, &Vec::from_iter(sums.windows(2).map(|pair| pair[1] - pair[0])));
}

fn normal_below(deviations: f64) -> f64 {
    libm::erfc(-deviations / 2_f64.sqrt()) / 2.0
}

#[test]
fn normal_and_exponential_draws_fit_their_distributions() {
    let mut rng = rng(6);
    let edges = Vec::from_iter((-14..=14).map(|step| 10.0 + f64::from(step) / 2.0));
    assert_follows(&edges, |x| normal_below((x - 10.0) / 2.0), || rng.normal(10.0, 2.0));
    assert_eq!(rng.normal(4.0, 0.0), 4.0);
    let edges = Vec::from_iter((1..32).map(f64::from));
    assert_follows(&edges, |x| 1.0 - (-x / 4.0).exp(), || rng.exponential(0.25));
}

#[test]
fn poisson_draws_fit_on_both_sides_of_the_change_of_method() {
    let mut rng = rng(7);
    for mean in [0.01_f64, 1.0, 9.99, 10.0, 37.5, 400.0] {
        let chance = |count: f64| (count * mean.ln() - mean - libm::lgamma(count + 1.0)).exp();
        let edges = Vec::from_iter((1..600).map(f64::from).filter(|&count| chance(count) > 2e-4));
        assert_follows(&edges, |x| (0..x as u32).map(f64::from).map(chance).sum(), || rng.poisson(mean) as f64);
    }
    let edges = Vec::from_iter((-12..=12).map(|step| 1e9 + f64::from(step) * 8000.0));
    assert_follows(&edges, |x| normal_below((x - 1e9) / 1e9_f64.sqrt()), || rng.poisson(1e9) as f64);
    assert_eq!(rng.poisson(0.0), 0);
}

#[test]
fn bad_arguments_are_named() {
    for bad in [-1.0, f64::NAN, f64::INFINITY] {
        let ending = format!("{bad:?}");
        assert!(panic_of(|| rng(0).normal(0.0, bad)).ends_with(&ending));
        assert!(panic_of(|| rng(0).exponential(bad)).ends_with(&ending));
        assert!(panic_of(|| rng(0).poisson(bad)).ends_with(&ending));
    }
    assert!(panic_of(|| rng(0).normal(f64::NAN, 1.0)).contains("finite mean"));
    assert!(panic_of(|| rng(0).exponential(0.0)).contains("rate above 0"));
    assert!(panic_of(|| rng(0).poisson(2e9)).contains("from 0 to 1e9"));
    assert!(panic_of(|| rng(0).range_f64(f64::MIN..f64::MAX)).contains("not finite"));
    assert!(panic_of(|| rng(0).choose_weighted([1.0, -2.0], |&weight| weight)).ends_with("item 1 is -2.0"));
    assert!(panic_of(|| rng(0).choose_weighted([f64::NAN], |&weight| weight)).ends_with("item 0 is NaN"));
    assert!(panic_of(|| rng(0).choose_weighted([f64::MAX; 2], |&weight| weight)).contains("sum is infinite"));
}
