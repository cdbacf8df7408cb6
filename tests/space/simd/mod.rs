//! The mathematics that stays on SIMD.

mod bits;
mod errors;

use stoa::Rng;
use stoa::glam::Vec3;
use stoa::prelude::*;

/// Zeros, subnormals, the ends of each range, infinities and NaN, with both signs.
fn special_values() -> impl Iterator<Item = f32> + Clone {
    let tiny = [0.0, 1e-45, 1e-40, f32::MIN_POSITIVE, 1e-23];
    let ordinary = [0.5, 1.0, 3.0, 88.72, 88.73, 103.97, 103.98, 1e5];
    let huge = [4_194_304.0, 4_194_304.5, 2e19, 1e38, f32::MAX, f32::INFINITY, f32::NAN];
    tiny.into_iter().chain(ordinary).chain(huge).flat_map(|x| [x, -x])
}

/// Every combination of special values, then so many each of random bits, of like magnitudes and of everyday numbers.
fn triples(count: usize) -> impl Iterator<Item = Vec3> {
    let pairs = special_values().flat_map(|x| special_values().map(move |y| Vec2::new(x, y)));
    let special = pairs.flat_map(|pair| special_values().map(move |z| pair.extend(z)));

    let any = |rng: &mut Rng| f32::from_bits(rng.range(0..u32::MAX));
    let everyday = |rng: &mut Rng| Vec3::from([(); 3].map(|()| rng.range(-20.0..20.0)));
    let mut rng = Random::new(1).rng();
    special.chain((0..count).flat_map(move |_| {
        let stretch = Vec3::new((1 << rng.range(0..24)) as f32, 1.0, 1.0);
        let bits = Vec3::from([(); 3].map(|()| any(&mut rng)));
        [bits, everyday(&mut rng) * any(&mut rng), everyday(&mut rng) * stretch * any(&mut rng), everyday(&mut rng)]
    }))
}

/// The bits of a number, unless it is a NaN, whose bits are not promised.
fn bits_of(x: f32) -> Option<u32> {
    (!x.is_nan()).then_some(x.to_bits())
}
