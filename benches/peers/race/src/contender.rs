//! Times contenders in turns, so that a noisy moment hits them all alike.

use std::time::{Duration, Instant};

use crate::workloads::Pace;

/// One library's way of doing a workload.
pub struct Contender {
    pub library: &'static str,
    pub api: &'static str,
    pub sparse: bool,
    runner: Box<dyn Runner>,
}

impl Contender {
    /// Names its library, which is otherwise Stoa.
    pub fn of(self, library: &'static str) -> Self {
        Self { library, ..self }
    }

    /// Says that what it adds and removes is kept in a sparse set.
    pub fn sparse(self) -> Self {
        Self { sparse: true, ..self }
    }
}

type Work<S, R = ()> = Box<dyn FnMut(&mut S) -> R>;

/// What one step does to a state `S`: an untimed phase if it needs one, and then the timed ones.
pub struct Phases<S> {
    checksum: Work<S, u64>,
    untimed: Option<Work<S>>,
    timed: Vec<Work<S>>,
    /// Dropped last, since flecs's queries must not outlive their world.
    state: S,
}

impl<S: 'static> Phases<S> {
    pub fn new(state: S, checksum: impl FnMut(&mut S) -> u64 + 'static) -> Self {
        Self { state, checksum: Box::new(checksum), untimed: None, timed: Vec::new() }
    }

    pub fn untimed(self, phase: impl FnMut(&mut S) + 'static) -> Self {
        Self { untimed: Some(Box::new(phase)), ..self }
    }

    pub fn timed(mut self, phase: impl FnMut(&mut S) + 'static) -> Self {
        self.timed.push(Box::new(phase));
        self
    }

    /// Names the API that the phases use.
    pub fn by(self, api: &'static str) -> Contender {
        Contender { library: "stoa", api, sparse: false, runner: Box::new(self) }
    }

    fn time(&mut self, steps: usize) -> Duration {
        let start = Instant::now();
        (0..steps).for_each(|_| self.timed.iter_mut().for_each(|phase| phase(&mut self.state)));
        start.elapsed()
    }
}

trait Runner {
    fn run(&mut self, steps: usize) -> Duration;

    /// Takes a step, with a checksum after each phase, since one phase may undo another.
    fn checksums(&mut self) -> Vec<u64>;
}

impl<S: 'static> Runner for Phases<S> {
    fn run(&mut self, steps: usize) -> Duration {
        if self.untimed.is_none() {
            return self.time(steps);
        }
        let step = |_| {
            self.untimed.iter_mut().for_each(|phase| phase(&mut self.state));
            self.time(1)
        };
        (0..steps).map(step).sum()
    }

    fn checksums(&mut self) -> Vec<u64> {
        let check = |phase: &mut Work<S>| {
            phase(&mut self.state);
            (self.checksum)(&mut self.state)
        };
        self.untimed.iter_mut().chain(&mut self.timed).map(check).collect()
    }
}

/// Returns each contender's median nanoseconds a step, unless they end in different states.
pub fn race(contenders: &mut [Contender], Pace { rounds, steps }: Pace) -> Result<Vec<f64>, String> {
    let mut samples = vec![Vec::new(); contenders.len()];
    for _ in 0..rounds {
        for (contender, samples) in contenders.iter_mut().zip(&mut samples) {
            // The others have pushed its data out of the caches.
            contender.runner.run(1);
            samples.push(contender.runner.run(steps));
        }
    }

    let (first, rest) = contenders.split_first_mut().expect("Stoa enters every race");
    let expected = first.runner.checksums();
    for Contender { library, api, runner, .. } in rest {
        if runner.checksums() != expected {
            return Err(format!("{library} ({api}) and {} ({}) ended in different states", first.library, first.api));
        }
    }
    samples.iter_mut().for_each(|samples| samples.sort());
    Ok(samples.iter().map(|samples| samples[rounds / 2].as_secs_f64() * 1e9 / steps as f64).collect())
}
