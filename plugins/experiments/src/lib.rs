//! Experiments on [Stoa](stoa) models: recording to CSV, and sweeps of parameters and seeds.
//!
//! A [`Dataset`] says what to record. A [`Recorder`] streams one to a file, from an app that you run yourself. A
//! [`Sweep`] runs a model once for each combination of parameters and seed, and writes a file for each dataset.
//!
//! `docs/experiments.md` goes from an empty folder to a plot.

#![forbid(unsafe_code)]

mod dataset;
mod error;
mod recorder;
mod row;
mod sweep;

pub use dataset::Dataset;
pub use error::ExperimentError;
pub use recorder::Recorder;
pub use sweep::{Sweep, SweepReport};

/// That of a sweep's folder: its plan and its journals.
const FORMAT_VERSION: u32 = 1;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/experiments.md")]
mod manual {}
