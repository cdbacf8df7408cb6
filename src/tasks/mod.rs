//! The thread pool, and the decision of when work is large enough to share among its threads.

#![forbid(unsafe_code)]

mod forks;
mod workers;

pub(crate) use forks::Forks;
pub(crate) use workers::{WORTH_SHARING, Workers, untimed_runs};
