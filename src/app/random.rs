use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec2;
use stoa_derive::Resource;

use crate::storage::Entity;

/// Random numbers that follow from the seed, the tick and an entity, and from nothing else.
///
/// Drawing changes nothing, so systems that use it run together, in parallel loops too, and the order
/// of their draws does not matter. Every app has one with seed 0; insert another to change that.
///
/// ```
/// # use stoa::prelude::*;
/// # #[derive(Component)] struct Heading(f32);
/// fn wander(mut walkers: Query<(Entity, &mut Heading)>, random: Res<Random>) {
///     let random = random.stream("wander");
///     walkers.par_for_each(|(walker, mut heading)| heading.0 += random.of(walker).range(-0.1..0.1));
/// }
///
/// App::new().insert_resource(Random::new(42)).add_systems(FixedUpdate, wander).tick();
/// ```
#[derive(stoa_derive::Checksum, Resource, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Random {
    key: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(super) tick: u64,
}

impl Random {
    /// A source with this seed.
    pub fn new(seed: u64) -> Self {
        Self { key: mix(seed), tick: 0 }
    }

    /// An unrelated source. Without one, two systems would draw the same numbers for one entity.
    pub fn stream(&self, name: &str) -> Self {
        // No text holds this byte, so it marks where one name ends and the next begins.
        let bytes = name.bytes().chain([0xFF]);
        Self { key: bytes.fold(self.key, |key, byte| mix(key ^ u64::from(byte))), tick: self.tick }
    }

    /// The entity's generator for this tick.
    #[inline]
    pub fn of(&self, entity: Entity) -> Rng {
        self.keyed(entity.to_bits())
    }

    /// This tick's generator for a key of the caller's own, for what is not an entity.
    #[inline]
    pub fn keyed(&self, key: u64) -> Rng {
        Rng(mix(mix(self.key ^ self.tick) ^ key))
    }
}

/// A generator of random numbers from [`Random`]. It is SplitMix64, and no good for secrets.
///
/// What it draws is the same on every platform and in every release.
#[derive(stoa_derive::Checksum, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Rng(u64);

impl Rng {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let bits = mix(self.0);
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        bits
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from the start of the range up to, but not including, its end. An empty range gives its start.
    #[inline]
    pub fn range(&mut self, range: Range<f32>) -> f32 {
        let value = range.start + (range.end - range.start) * self.fraction();
        // Rounding can reach the end.
        if range.contains(&value) { value } else { range.start }
    }

    /// A whole number below `bound`, or 0 if that is 0.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u32
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.fraction() * TAU)
    }
}

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// One step of SplitMix64 from the state `value`.
#[inline]
fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(GOLDEN_GAMMA);
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_generator_gives_the_published_splitmix64_sequence() {
        let mut rng = super::Rng(0);
        assert_eq!([rng.bits(), rng.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
    }
}
