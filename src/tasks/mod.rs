//! The thread pool, and the decision of when work is large enough to share among its threads.
//!
//! [`Workers`] is a world's pool, and [`Forks`] gives each task a buffer of its own. A [`CostModel`] chooses between
//! the pool and the calling thread, for parallel loops and for the scheduler alike. No result may depend on its choice.

#![forbid(unsafe_code)]

mod cost;
mod forks;
mod loops;
mod workers;

pub(crate) use cost::{Cost, CostModel, PartCost, RunMode};
pub(crate) use forks::{ForkMut, Forks};
pub(crate) use loops::{CallSite, LoopCosts};
pub use workers::LoopOrder;
pub(crate) use workers::Workers;
