//! Remembers what the latest ticks have emitted, so that one that is run again does not emit it twice.
//!
//! Muting such ticks would be simpler. But a corrected tick may have a new burst, and a game that has gone back to an
//! old snapshot would have none until it had caught up.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use super::burst::Request;
use super::param::Particles;

/// In game time as it is shown, which no restore turns back.
const MEMORY: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct History {
    /// The oldest first.
    emissions: VecDeque<Emission>,
    highest_tick: u64,
    now: Duration,
}

struct Emission {
    tick: u64,
    look: u64,
    place: [u32; 2],
    time: Duration,
}

impl History {
    pub fn advance(&mut self, delta: Duration) {
        self.now += delta;
        while self.emissions.pop_front_if(|emission| self.now - emission.time > MEMORY).is_some() {}
    }

    /// Removes the requests that this tick has made before, and remembers the others.
    pub fn keep_new(&mut self, tick: u64, requests: &mut Vec<Request>) {
        if tick <= self.highest_tick {
            self.remove_repeats(tick, requests);
        }
        self.highest_tick = self.highest_tick.max(tick);
        let emission =
            |request: &Request| Emission { tick, look: request.look, place: request.place(), time: self.now };
        self.emissions.extend(requests.iter().map(emission));
        self.emissions.drain(..self.emissions.len().saturating_sub(Particles::MAX));
    }

    /// Each earlier emission cancels one request of its look: at its own place if there is one, and else anywhere.
    fn remove_repeats(&self, tick: u64, requests: &mut Vec<Request>) {
        let (mut by_place, mut by_look) = (HashMap::new(), HashMap::new());
        for emission in self.emissions.iter().filter(|emission| emission.tick == tick) {
            *by_place.entry((emission.look, emission.place)).or_default() += 1;
            *by_look.entry(emission.look).or_default() += 1;
        }
        let take_one = |count: Option<&mut u32>| count.filter(|count| **count > 0).map(|count| *count -= 1).is_some();
        requests.retain(|request| {
            !(take_one(by_place.get_mut(&(request.look, request.place()))) && take_one(by_look.get_mut(&request.look)))
        });
        requests.retain(|request| !take_one(by_look.get_mut(&request.look)));
    }
}

impl Request {
    pub fn place(&self) -> [u32; 2] {
        self.at.to_array().map(f32::to_bits)
    }
}
