//! Which runs a process takes.

use std::fmt;
use std::str::FromStr;

/// One of `count` parts of a sweep. Runs are dealt out in turn, so that each part gets cheap and costly ones alike.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    /// From 1.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Self = Self { number: 1, count: 1 };
    const MAX_COUNT: u32 = 100_000;

    pub fn check(self) -> Result<Self, String> {
        if self.count > Self::MAX_COUNT {
            Err(format!("a sweep can have at most {} shards", Self::MAX_COUNT))
        } else if (1..=self.count).contains(&self.number) {
            Ok(self)
        } else {
            Err(format!("there is no shard {self}: shards are numbered from 1 to their count"))
        }
    }

    /// How many of a sweep's runs are its own.
    pub fn share_of(self, runs: u64) -> usize {
        runs.saturating_sub(self.run(0)).div_ceil(self.count.into()) as usize
    }

    /// The number of its first run, its second, and so on.
    pub fn run(self, slot: usize) -> u64 {
        slot as u64 * u64::from(self.count) + u64::from(self.number - 1)
    }

    /// The inverse of `run`.
    pub fn slot(self, run: u64) -> usize {
        (run / u64::from(self.count)) as usize
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let (number, count) = numbers.ok_or("write the shard's number and the count of shards, as in 3/8")?;
        Self { number, count }.check()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
