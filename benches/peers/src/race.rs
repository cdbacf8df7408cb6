//! Times contenders in turns, so that a noisy moment hits them all alike.

use std::time::Instant;

const ROUNDS: usize = 31;

/// Each turn covers about this many entities, so that it is long against the clock's grain.
const ENTITIES_PER_TURN: usize = 2_000_000;

/// One library's way of doing a workload. The first of a race is the one that the rest are divided by.
pub struct Contender {
    pub library: &'static str,
    pub api: &'static str,
    runner: Box<dyn Runner>,
}

trait Runner {
    fn step(&mut self);
    fn checksum(&mut self) -> u64;
}

impl<S, Step: FnMut(&mut S), Checksum: FnMut(&mut S) -> u64> Runner for (S, Step, Checksum) {
    fn step(&mut self) {
        self.1(&mut self.0);
    }

    fn checksum(&mut self) -> u64 {
        self.2(&mut self.0)
    }
}

impl Contender {
    pub fn new<S: 'static>(
        [library, api]: [&'static str; 2],
        state: S,
        step: impl FnMut(&mut S) + 'static,
        checksum: impl FnMut(&mut S) -> u64 + 'static,
    ) -> Self {
        Self { library, api, runner: Box::new((state, step, checksum)) }
    }
}

/// Sums a hash of each entity's values, so that the order of the entities does not matter.
pub fn checksum<const N: usize>(entities: impl IntoIterator<Item = [f32; N]>) -> u64 {
    let mix = |hash: u64, value: &f32| {
        (hash.rotate_left(29) ^ u64::from(value.to_bits())).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    entities.into_iter().map(|values| values.iter().fold(1, mix)).fold(0, u64::wrapping_add)
}

/// Returns each contender's median nanoseconds a step, unless they end in different states.
pub fn run(contenders: &mut [Contender], entities: usize) -> Result<Vec<f64>, String> {
    let steps = ENTITIES_PER_TURN.div_ceil(entities);
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..ROUNDS {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            // The others have pushed its data out of the caches.
            contender.runner.step();
            let start = Instant::now();
            (0..steps).for_each(|_| contender.runner.step());
            samples.push(start.elapsed().as_secs_f64() * 1e9 / steps as f64);
        }
    }

    let expected = contenders[0].runner.checksum();
    for Contender { library, api, runner } in contenders {
        if runner.checksum() != expected {
            return Err(format!("{library} ({api}) ended in a different state from the first contender"));
        }
    }
    samples.iter_mut().for_each(|samples| samples.sort_by(f64::total_cmp));
    Ok(samples.iter().map(|samples| samples[ROUNDS / 2]).collect())
}
