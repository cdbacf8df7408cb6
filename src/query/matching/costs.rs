use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

pub type CallSite = &'static Location<'static>;

/// What a query's parallel loops took when they were last timed.
#[derive(Default)]
pub struct LoopCosts(Mutex<SmallVec<[(CallSite, Cost); 2]>>);

#[derive(Clone, Copy)]
pub struct Cost {
    pub nanos_a_row: f32,
    pub untimed_runs: u8,
}

impl LoopCosts {
    pub fn with<R>(&self, site: CallSite, access: impl FnOnce(&mut Cost) -> R) -> R {
        let mut costs = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let position = costs.iter().position(|(known, _)| std::ptr::eq(*known, site)).unwrap_or_else(|| {
            costs.push((site, Cost { nanos_a_row: f32::INFINITY, untimed_runs: 0 }));
            costs.len() - 1
        });
        access(&mut costs[position].1)
    }
}
