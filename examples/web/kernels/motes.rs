//! Kernels in the shapes that tempt a GPU to fuse, reorder, approximate or flush, fed with awkward numbers.
//!
//! Each adds its results to a hash, and the motes then draw new numbers, so that NaNs do not take over.

use stoa::glam::Vec3;
use stoa::math::simd;
use stoa::prelude::*;
use stoa::{Fold, Reduce, Reduction, Rng};

/// The kind of floats that a mote draws.
#[derive(Component, Clone, Copy, Debug)]
pub enum Numbers {
    Ordinary,
    /// Subnormal, or so small that products and differences are.
    Subnormal,
    /// Infinite, or so great that sums and products are, among ordinary ones and zeros.
    Infinite,
    AnyBits,
}

#[kernel]
impl Numbers {
    pub const ALL: [Self; 4] = [Self::Ordinary, Self::Subnormal, Self::Infinite, Self::AnyBits];

    fn float(self, rng: &mut Rng) -> f32 {
        let bits = rng.bits() as u32;
        let (sign, fraction) = (bits & 1 << 31, bits & 0x7F_FFFF);
        let size = match (self, rng.range(0..8)) {
            (Self::AnyBits, _) => bits,
            (Self::Subnormal, 0..4) => fraction >> rng.range(0..23),
            (Self::Subnormal, 4 | 5) => rng.range(1..4) << 23 | fraction,
            (Self::Subnormal, _) => rng.range(52..66) << 23 | fraction,
            (Self::Infinite, 0) => f32::INFINITY.to_bits(),
            (Self::Infinite, 1) => rng.range(250..255) << 23 | fraction,
            (Self::Infinite, 2) => 0,
            _ => rng.range(120..134) << 23 | fraction,
        };
        f32::from_bits(sign | size)
    }

    fn mote(self, rng: &mut Rng) -> Mote {
        let mut floats = [0.0; 7];
        for float in &mut floats {
            *float = self.float(rng);
        }
        let [x, y, z, vx, vy, vz, charge] = floats;
        Mote { at: Vec3::new(x, y, z), velocity: Vec3::new(vx, vy, vz), charge }
    }
}

#[derive(Component, Clone, Copy, Debug)]
#[component(soa)]
pub struct Mote {
    at: Vec3,
    velocity: Vec3,
    charge: f32,
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(soa)]
pub struct Digest {
    pub hash: u32,
    pub results: u32,
    pub nans: u32,
}

#[kernel]
impl Digest {
    /// Rust leaves the bits of a NaN open, so all count as one.
    fn note(&mut self, result: f32) {
        self.hash =
            self.hash.wrapping_mul(0x9E37_79B1).rotate_left(5) ^ if result.is_nan() { 1 } else { result.to_bits() };
        self.results += 1;
        self.nans += u32::from(result.is_nan());
    }

    fn note_lanes(&mut self, vector: Vec3) {
        for lane in vector.to_array() {
            self.note(lane);
        }
    }
}

/// It ends in a product and the next begins with a sum, and the two share a shader.
#[kernel]
fn drag(mote: &mut Mote) {
    mote.velocity *= 0.97;
}

#[kernel]
fn drift(mote: &mut Mote, digest: &mut Digest, time: Res<Time>) {
    mote.at += mote.velocity;
    mote.at.y -= 0.5 * mote.charge * time.delta_secs() * time.delta_secs();
    if mote.at.y < mote.charge {
        mote.velocity.y = mote.velocity.y.abs() / 1.3;
    }
    digest.note_lanes(mote.at);
    digest.note_lanes(mote.velocity);
}

#[kernel]
fn deflect(mote: &Mote, digest: &mut Digest) {
    let normal = mote.at.normalize_or(Vec3::Y);
    let force = mote.velocity.cross(mote.at) * mote.charge / mote.at.length_squared();
    digest.note_lanes(mote.velocity.reflect(normal).lerp(force, 0.25).clamp_length_max(3.0));
}

/// Kahan's sum, whose correction is zero to a compiler that reorders.
#[kernel]
fn add_up(mote: &Mote, digest: &mut Digest) {
    let (mut sum, mut lost) = (mote.charge, 0.0);
    for term in [mote.at.x, mote.at.y, mote.velocity.z, mote.velocity.x] {
        let corrected = term - lost;
        let next = sum + corrected;
        (sum, lost) = (next, (next - sum) - corrected);
    }
    digest.note(sum);
    digest.note(lost);
}

/// Heron's root, whose number of steps turns on the last bit.
#[kernel]
fn find_root(mote: &Mote, digest: &mut Digest) {
    let (square, mut root) = (mote.charge.abs(), mote.at.x.abs());
    for _ in 0..12 {
        let next = (root + square / root) / 2.0;
        if next == root {
            break;
        }
        root = next;
        digest.note(root - square.sqrt());
    }
}

#[kernel]
fn glow(&Mote { at, charge, .. }: &Mote, digest: &mut Digest) {
    let angle = simd::atan2(at.y, at.x);
    digest.note(simd::sin(angle + charge) * simd::exp(-at.z.abs()) + simd::cos(at.z) * simd::ln(charge.abs()));
    digest.note(((0.3 * charge + 1.0) * charge - at.x) * charge + at.y);
}

#[kernel]
fn find_cell(mote: &Mote, digest: &mut Digest) {
    let cell = (mote.at / 0.1).floor().as_ivec3();
    digest.note(match cell.x.rem_euclid(3) {
        0 => mote.charge % mote.at.z,
        1 => cell.y as f32 * mote.charge,
        _ => mote.charge.mul_add(mote.at.z, mote.at.y).fract(),
    });
}

#[kernel]
fn redraw(me: Entity, mote: &mut Mote, numbers: &Numbers, random: Res<Random>) {
    *mote = numbers.mote(&mut random.stream("motes").of(me));
}

/// The sum of the motes' charges.
#[derive(Resource, Clone, Default)]
pub struct Charge(pub f32);

impl Reduction for Charge {
    type Value = f32;
    const FOLD: Fold = Fold::Sum;

    fn set(&mut self, sum: f32) {
        self.0 = sum;
    }
}

#[kernel]
pub fn total_charge(mote: &Mote, mut charge: Reduce<Charge>) {
    charge.include(mote.charge * 0.3);
}

pub fn spawn(world: &mut World, numbers: Numbers, count: usize) {
    let mut rng = Random::new(numbers as u64).rng();
    world.spawn_batch((0..count).map(|_| (numbers.mote(&mut rng), numbers, Digest::default())));
}

pub fn rules() -> stoa::Systems {
    (drag, drift, deflect, add_up, find_root, glow, find_cell, redraw).chain()
}
