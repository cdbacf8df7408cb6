//! Counts the runs that panic.

use super::grid::Point;
use crate::error::{ExperimentError, Result};

/// The runs that panicked. Only the first is kept, since every one might.
#[derive(Default)]
pub struct Failures {
    pub count: u64,
    first: Option<(u64, String)>,
}

impl Failures {
    /// Returns the words for this one.
    pub fn add(&mut self, point: &Point<'_>, message: &str) -> String {
        let text = format!("{}: {message}", point.label());
        self.count += 1;
        if self.first.as_ref().is_none_or(|(first, _)| point.run < *first) {
            self.first = Some((point.run, text.clone()));
        }
        text
    }

    pub fn into_result(self, runs: u64) -> Result<()> {
        self.first.map_or(Ok(()), |(_, first)| Err(ExperimentError::RunsFailed { failed: self.count, runs, first }))
    }
}
