//! The draws that models need, beyond uniform `f32`s and integers. Their bits are promised, so none may be rearranged.

use std::f64::consts::TAU;
use std::ops::Range;

use super::Rng;
use crate::query::{QueryData, QueryFilter, QueryIter};

/// Beyond this, rounding in the logarithm of a factorial would bend the distribution.
const MAX_POISSON_MEAN: f64 = 1e9;

impl Rng {
    /// A number from 0 up to, but not including, 1, with 53 random bits. It takes one draw.
    #[inline]
    pub fn fraction_f64(&mut self) -> f64 {
        (self.bits() >> 11) as i64 as f64 / (1_u64 << 53) as f64
    }

    /// [`range`](Self::range), for `f64`. An empty range gives its start.
    ///
    /// # Panics
    /// If the length of the range is not finite.
    #[inline]
    #[track_caller]
    pub fn range_f64(&mut self, range: Range<f64>) -> f64 {
        let Range { start, end } = range;
        assert!((end - start).is_finite(), "cannot draw from {start:?}..{end:?}: its length is not finite");
        let value = start + (end - start) * self.fraction_f64();
        // Rounding can reach the end.
        if range.contains(&value) { value } else { start }
    }

    /// Puts `items` in a random order. It takes one draw for each item but the first.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut deck = [1, 2, 3, 4, 5];
    /// Random::new(7).rng().shuffle(&mut deck);
    /// assert!(!deck.is_sorted() && deck.contains(&3));
    /// ```
    #[inline]
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..last + 1));
        }
    }

    /// One of `items`, or `None` if there are none. It takes one draw either way.
    ///
    /// It counts a clone of the iterator first, which for a slice or a range takes no time.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let (mut rng, prizes) = (Random::new(7).rng(), ["gold", "gem", "boot"]);
    /// assert!(rng.choose(&prizes).is_some());
    /// assert_eq!(rng.choose(prizes.iter().filter(|prize| prize.starts_with('b'))), Some(&"boot"));
    /// ```
    #[inline]
    pub fn choose<I: IntoIterator<IntoIter: Clone>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        let count = items.clone().count();
        items.nth(self.range(0..count))
    }

    /// One of `items`, with a chance in proportion to its weight, or `None` if none weighs anything.
    ///
    /// It takes one draw either way, and goes over the items twice.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let loot = [("boot", 9.0), ("gem", 1.0), ("grail", 0.0)];
    /// let (found, _) = Random::new(7).rng().choose_weighted(loot, |&(_, weight)| weight).unwrap();
    /// assert_ne!(found, "grail");
    /// ```
    ///
    /// # Panics
    /// If a weight is negative or NaN, or their sum is infinite.
    #[track_caller]
    pub fn choose_weighted<I: IntoIterator<IntoIter: Clone>>(
        &mut self,
        items: I,
        weight: impl Fn(&I::Item) -> f64,
    ) -> Option<I::Item> {
        let (mut items, mut total) = (items.into_iter(), 0.0);
        for (position, item) in items.clone().enumerate() {
            let weight = weight(&item);
            assert!(weight >= 0.0, "a weight must be 0 or more, but that of item {position} is {weight:?}");
            total += weight;
        }
        assert!(total.is_finite(), "cannot choose by weights whose sum is infinite");
        // The second pass makes the same sums, so it ends at `total`, which is above the target.
        let (target, mut sum) = (self.range_f64(0.0..total), 0.0);
        items.find(|item| {
            sum += weight(item);
            sum > target
        })
    }

    /// A number from the normal distribution. It takes two draws.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let height = Random::new(7).rng().normal(170.0, 8.0);
    /// assert!((130.0..210.0).contains(&height));
    /// ```
    ///
    /// # Panics
    /// Unless both arguments are finite, and the deviation is 0 or more.
    #[track_caller]
    pub fn normal(&mut self, mean: f64, standard_deviation: f64) -> f64 {
        assert!(
            mean.is_finite() && (0.0..f64::INFINITY).contains(&standard_deviation),
            "a normal distribution needs a finite mean and a finite deviation of 0 or more, not {mean:?} and \
             {standard_deviation:?}"
        );
        // The method of Box and Muller.
        let radius = (2.0 * self.exponential(1.0)).sqrt();
        mean + standard_deviation * (radius * libm::cos(TAU * self.fraction_f64()))
    }

    /// The wait for an event that happens `rate` times in a unit of time, so with a mean of `1 / rate`. It takes one draw.
    ///
    /// # Panics
    /// Unless `rate` is finite and above 0.
    #[track_caller]
    pub fn exponential(&mut self, rate: f64) -> f64 {
        assert!(
            rate.is_finite() && rate > 0.0,
            "an exponential distribution needs a finite rate above 0, not {rate:?}"
        );
        libm::log(1.0 - self.fraction_f64()).abs() / rate
    }

    /// How many independent events happen in a time in which `mean` are expected. Its cost does not grow with the mean.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// let mut rng = Random::new(7).rng();
    /// let arrivals: u64 = (0..1000).map(|_| rng.poisson(2.5)).sum();
    /// assert!((2300..2700).contains(&arrivals));
    /// ```
    ///
    /// # Panics
    /// Unless `mean` is from 0 to 10⁹.
    #[track_caller]
    pub fn poisson(&mut self, mean: f64) -> u64 {
        assert!(
            (0.0..=MAX_POISSON_MEAN).contains(&mean),
            "a Poisson distribution needs a mean from 0 to {MAX_POISSON_MEAN:e}, not {mean:?}"
        );
        if mean < 10.0 { self.poisson_by_inversion(mean) } else { self.poisson_by_rejection(mean) }
    }

    fn poisson_by_inversion(&mut self, mean: f64) -> u64 {
        let target = self.fraction_f64();
        let (mut count, mut chance) = (0, libm::exp(-mean));
        let mut sum = chance;
        // Rounding may leave the sum short of the target for good.
        while sum <= target && chance > f64::EPSILON / 4.0 {
            count += 1;
            chance *= mean / count as f64;
            sum += chance;
        }
        count
    }

    /// Hörmann's transformed rejection with squeeze (PTRS), which holds for a mean of 10 or more.
    fn poisson_by_rejection(&mut self, mean: f64) -> u64 {
        let b = 0.931 + 2.53 * mean.sqrt();
        let a = -0.059 + 0.02483 * b;
        loop {
            let (u, v) = (self.fraction_f64() - 0.5, self.fraction_f64());
            let margin = 0.5 - u.abs();
            let count = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            if margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2.0) {
                return count as u64;
            }
            if count < 0.0 || margin < 0.013 && v > margin {
                continue;
            }
            let height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (margin * margin) + b);
            if libm::log(height) <= count * libm::log(mean) - mean - libm::lgamma(count + 1.0) {
                return count as u64;
            }
        }
    }
}

impl<'w, D: QueryData, F: QueryFilter> QueryIter<'w, D, F> {
    /// The same items in a random order. It takes one draw fewer than there are items.
    ///
    /// No row moves. The query keeps the memory that this needs, so it allocates nothing once warm.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # #[derive(Component)] struct Guest { slices: u32 }
    /// fn share_cake(mut guests: Query<&mut Guest>, random: Res<Random>) {
    ///     let mut rng = random.stream("cake").rng();
    ///     for mut guest in guests.iter_mut().shuffled(&mut rng).take(3) {
    ///         guest.slices += 1;
    ///     }
    /// }
    ///
    /// let mut app = App::new();
    /// app.world_mut().spawn_batch((0..10).map(|_| Guest { slices: 0 }));
    /// app.add_systems(FixedUpdate, share_cake).tick();
    /// assert_eq!(app.world_mut().query::<&Guest>().iter().filter(|guest| guest.slices == 1).count(), 3);
    /// ```
    #[inline]
    pub fn shuffled(self, rng: &mut Rng) -> impl ExactSizeIterator<Item = D::Item<'w>> + use<'w, D, F> {
        self.into_stack(|listed| rng.range(0..listed + 1))
    }
}
