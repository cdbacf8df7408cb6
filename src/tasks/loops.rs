//! A cost model for each place in the source where a query runs a parallel loop.

use std::panic::Location;
use std::sync::{Mutex, PoisonError};

use smallvec::SmallVec;

use super::CostModel;

pub type CallSite = &'static Location<'static>;

/// One query may run a cheap loop and a heavy one, so each is known by where it is called.
#[derive(Default)]
pub struct LoopCosts(Mutex<SmallVec<[(CallSite, CostModel); 2]>>);

impl LoopCosts {
    /// Lends the model of the loop at `site`, which is made on first use.
    #[inline]
    pub fn with<R>(&self, site: CallSite, access: impl FnOnce(&mut CostModel) -> R) -> R {
        let mut models = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let position = models.iter().position(|(known, _)| std::ptr::eq(*known, site)).unwrap_or_else(|| {
            models.push((site, CostModel::default()));
            models.len() - 1
        });
        access(&mut models[position].1)
    }
}
