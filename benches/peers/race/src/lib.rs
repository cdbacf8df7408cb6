//! The workloads and the clock. Nothing here knows an ECS.
//!
//! A [`Library`] enters [`Contender`]s for each [`Task`], one for each API that may be its fastest. They take turns,
//! must end in the same state, and the best of each library is reported.

mod components;
mod contender;
mod format;
mod library;
mod workloads;

pub use components::{Ball, FIELD, balls, bounce_axis, checksum};
pub use contender::{Contender, Phases, race};
pub use format::{duration, verdict};
pub use glam;
pub use library::*;
pub use workloads::{Aim, COUNTERS, Pace, SYSTEMS_PER_COUNTER, THREADS, Task, WORKLOADS, Workload};
