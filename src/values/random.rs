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
/// let heading_with = |seed| {
///     let mut app = App::new();
///     let walker = app.world_mut().spawn(Heading(0.0));
///     app.insert_resource(Random::new(seed)).add_systems(FixedUpdate, wander).tick();
///     app.world().get::<Heading>(walker).unwrap().0
/// };
/// assert_eq!(heading_with(42), heading_with(42));
/// assert_ne!(heading_with(42), heading_with(43));
/// ```
#[derive(stoa_derive::Field, Resource, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "kernels", derive(stoa_derive::Plain))]
#[reflect(read_only)]
pub struct Random {
    pub(crate) key: u64,
    #[cfg_attr(feature = "serde", serde(default))]
    pub(crate) tick: u64,
}

impl Random {
    /// A source with this seed.
    pub fn new(seed: u64) -> Self {
        Self { key: splitmix64(seed), tick: 0 }
    }

    pub(crate) fn rewound(self) -> Self {
        Self { tick: 0, ..self }
    }

    /// An unrelated source. Without one, two systems would draw the same numbers for one entity.
    pub fn stream(&self, name: &str) -> Self {
        // No text holds this byte, so it marks where one name ends and the next begins.
        let bytes = name.bytes().chain([0xFF]);
        Self { key: bytes.fold(self.key, |key, byte| splitmix64(key ^ u64::from(byte))), tick: self.tick }
    }

    /// One generator for this tick, which is that of [key](Self::keyed) 0. Each call starts it afresh.
    #[inline]
    pub fn rng(&self) -> Rng {
        self.keyed(0)
    }

    /// The entity's generator for this tick.
    #[inline]
    pub fn of(&self, entity: Entity) -> Rng {
        self.keyed(entity.to_bits())
    }

    /// This tick's generator for a key of the caller's own, for what is not an entity.
    #[inline]
    pub fn keyed(&self, key: u64) -> Rng {
        Rng(splitmix64(splitmix64(self.key ^ self.tick) ^ key))
    }
}

/// A generator of random numbers from [`Random`]. It is SplitMix64, and no good for secrets.
///
/// What it draws is the same on every platform and in every release.
///
/// ```
/// # use stoa::prelude::*;
/// let mut rng = Random::new(7).rng();
/// let (roll, heading) = (rng.range(1..7), rng.direction());
/// assert!((1..=6).contains(&roll) && heading.is_normalized());
/// assert_eq!(Random::new(7).rng().range(1..7), roll);
/// ```
#[derive(stoa_derive::Checksum, stoa_derive::Reflect, Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
#[cfg_attr(feature = "kernels", derive(stoa_derive::Plain))]
#[reflect(read_only)]
pub struct Rng(pub(crate) u64);

impl Rng {
    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        let bits = splitmix64(self.0);
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        bits
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }

    /// A number from the start of the range up to, but not including, its end. An empty range gives its start.
    ///
    /// It takes `f32` and the integers of up to 64 bits. Which of those an integer is makes no difference to the draw.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let (mut rng, prizes) = (Random::new(7).rng(), ["gold", "gem", "boot"]);
    /// let prize = prizes[rng.range(0..prizes.len())];
    /// let weight = rng.range(1.0..4.0).sqrt();
    /// assert!((1.0..2.0).contains(&weight) && (-3..3).contains(&rng.range(-3..3)));
    /// ```
    #[inline]
    pub fn range<T: SampleUniform>(&mut self, range: Range<T>) -> T {
        T::sample(range, self)
    }

    /// True with this probability, to the nearest multiple of 2^-48 above. It takes one draw.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        const STEPS: f32 = (1 << 24) as f32;
        // An `f32` holds 24 of the bits. Only if those tie with the probability do the next 24 decide.
        let bits = self.bits();
        let [coarse, fine] = [bits >> 40, bits >> 16].map(|bits| (bits as u32 & 0xFF_FFFF) as f32);
        fine < (probability * STEPS - coarse) * STEPS
    }

    /// A vector of length 1.
    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.fraction() * TAU)
    }
}

/// A type that [`Rng::range`] can give.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be drawn from a range",
    note = "use `f32` or an integer, or `range_f64`"
)]
pub trait SampleUniform: Sized {
    fn sample(range: Range<Self>, rng: &mut Rng) -> Self;
}

impl SampleUniform for f32 {
    #[inline]
    fn sample(range: Range<Self>, rng: &mut Rng) -> Self {
        let value = range.start + (range.end - range.start) * rng.fraction();
        // Rounding can reach the end.
        if range.contains(&value) { value } else { range.start }
    }
}

macro_rules! sample_integers {
    ($($integer:ty)*) => {$(
        impl SampleUniform for $integer {
            #[inline]
            fn sample(Range { start, end }: Range<Self>, rng: &mut Rng) -> Self {
                let count = start.abs_diff(end.max(start)) as u128;
                start.wrapping_add(((u128::from(rng.bits()) * count) >> 64) as Self)
            }
        }
    )*};
}
sample_integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

const GOLDEN_GAMMA: u64 = 0x9E37_79B9_7F4A_7C15;

/// One step of SplitMix64 from the state `value`.
#[inline]
fn splitmix64(value: u64) -> u64 {
    finalize_hash(value.wrapping_add(GOLDEN_GAMMA))
}

/// SplitMix64's finaliser, which makes each bit of the result depend on every bit of `value`. It leaves 0 as it is.
#[inline]
pub(crate) fn finalize_hash(value: u64) -> u64 {
    let value = (value ^ value >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let value = (value ^ value >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    value ^ value >> 31
}

#[cfg(test)]
mod tests {
    use super::{GOLDEN_GAMMA, Rng};

    /// A generator whose next draw is `bits`.
    fn about_to_draw(bits: u64) -> Rng {
        let unshift = |value: u64, by: u32| value ^ value >> by ^ value >> (2 * by);
        let value = unshift(bits, 31).wrapping_mul(0x3196_42B2_D24D_8EC3);
        let value = unshift(value, 27).wrapping_mul(0x96DE_1B17_3F11_9089);
        let rng = Rng(unshift(value, 30).wrapping_sub(GOLDEN_GAMMA));
        assert_eq!(rng.clone().bits(), bits);
        rng
    }

    #[test]
    fn a_chance_is_met_by_its_share_of_the_draws() {
        for probability in [1e-12, 1e-9, 3e-8, 1e-7, 0.001, 0.3, 0.5, 0.999_999_9] {
            let first_miss = ((f64::from(probability) * 2_f64.powi(48)).ceil() as u64) << 16;
            assert!(about_to_draw(first_miss - 1).chance(probability), "{probability}");
            assert!(!about_to_draw(first_miss).chance(probability), "{probability}");
        }
        assert!(!about_to_draw(1 << 16).chance(1e-30));
        for draw in [0, u64::MAX] {
            let outcomes = [-1.0, 0.0, f32::NAN, 1.0, f32::INFINITY].map(|sure| about_to_draw(draw).chance(sure));
            assert_eq!(outcomes, [false, false, false, true, true]);
        }
    }

    #[test]
    fn a_chance_takes_one_draw_and_agrees_with_its_fraction() {
        let (mut rng, mut twin) = (Rng(7), Rng(7));
        assert!((0..10_000).all(|_| rng.chance(0.3) == (twin.fraction() < 0.3)) && rng == twin);
    }

    #[test]
    fn the_generator_gives_the_published_splitmix64_sequence() {
        let mut rng = Rng(0);
        assert_eq!([rng.bits(), rng.bits()], [0xE220_A839_7B1D_CDAF, 0x6E78_9E6A_A1B9_65F4]);
    }
}
