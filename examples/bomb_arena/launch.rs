//! What a game starts from, whether that comes from the command line or from a replay.

use std::str::FromStr;

use stoa::{FileError, Replay};

use crate::rules::Rules;
use crate::rules::scene::Scene;

pub type Bots = Within<0, 1_000_000>;
pub type Seconds = Within<1, 3600>;

#[derive(Clone, Copy)]
pub struct Launch {
    pub seed: u64,
    pub bots: Bots,
    pub seconds: Seconds,
    pub autopilot: bool,
}

impl Launch {
    pub fn noted_in(replay: &Replay) -> Result<Self, FileError> {
        Ok(Self {
            seed: replay.get("seed")?,
            bots: replay.get("bots")?,
            seconds: replay.get("seconds")?,
            autopilot: replay.get("autopilot")?,
        })
    }

    pub fn note_in(self, replay: Replay) -> Replay {
        let Self { seed, bots, seconds, autopilot } = self;
        replay.with("seed", seed).with("bots", bots.0).with("seconds", seconds.0).with("autopilot", autopilot)
    }

    pub fn rules(self) -> Rules {
        let first_scene = if self.autopilot { Scene::Match } else { Scene::Title };
        Rules { bots: self.bots.0, match_seconds: self.seconds.0, autopilot: self.autopilot, first_scene }
    }
}

/// A number whose parsing checks its limits.
#[derive(Clone, Copy)]
pub struct Within<const MIN: u32, const MAX: u32>(u32);

impl<const MIN: u32, const MAX: u32> FromStr for Within<MIN, MAX> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = text.parse().ok().filter(|number| (MIN..=MAX).contains(number));
        number.map(Self).ok_or_else(|| format!("expected a whole number from {MIN} to {MAX}"))
    }
}
