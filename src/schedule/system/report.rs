//! What the app is told about a system's run.

use std::error::Error;
use std::fmt;
use std::time::Duration;

use crate::world::short_name;

/// An error that a system returned.
#[derive(Debug, thiserror::Error)]
#[error("system `{system}` failed: {error}")]
#[non_exhaustive]
pub struct SystemError {
    /// The system's name.
    pub system: &'static str,
    /// What it returned.
    pub error: Box<dyn Error + Send + Sync>,
}

/// What one system did in its last run while [profiling](crate::App::set_profiling) was on.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SystemStats {
    /// The system's name.
    pub name: &'static str,
    /// The name of its stage.
    pub stage: &'static str,
    /// How long it took. This is zero if a run condition skipped it.
    pub duration: Duration,
    /// The number, from 0, of the pool's thread that ran it, or `None` for the app's own.
    /// Its parallel loops may use them all.
    pub thread: Option<usize>,
    /// The rows that its queries iterated over.
    pub rows: u64,
    /// What it had to fetch from the GPU, where a kernel had left newer values. That includes all that the flush of its
    /// commands fetched, if it queued any.
    pub download_bytes: u64,
}

impl SystemStats {
    /// Its throughput, or 0 if it took no time.
    pub fn rows_per_ms(&self) -> f64 {
        if self.duration.is_zero() { 0.0 } else { self.rows as f64 / (self.duration.as_secs_f64() * 1e3) }
    }
}

impl fmt::Display for SystemStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, Self { stage, duration, rows, .. }) = (short_name(self.name), self);
        write!(f, "{stage}/{name}: {duration:.1?}, {rows} rows, {:.0} rows/ms", self.rows_per_ms())?;
        match self.download_bytes {
            0 => Ok(()),
            bytes => write!(f, ", fetched {bytes} bytes from the GPU"),
        }
    }
}
