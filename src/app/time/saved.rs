//! The clocks in a checkpoint.

use std::time::Duration;

use super::{Clock, Time};
use crate::app::Settings;
use crate::world::Pace;

/// What a checkpoint holds of [`Time`]: all but the real clock, which belongs to the process.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedTime {
    ticks: u64,
    tick_rate: u32,
    frames: u64,
    frame_delta: Duration,
    frame_elapsed: Duration,
    unspent: Duration,
    in_fixed_stage: bool,
    scale: f32,
    paused: bool,
    loads: (u32, Duration),
}

impl SavedTime {
    pub fn new(time: &Time) -> Self {
        let &Time { fixed, scaled, pace, accumulator: unspent, tick_rate, scale, paused, loads, .. } = time;
        let Clock { delta: frame_delta, elapsed: frame_elapsed, steps: frames } = scaled;
        let (ticks, in_fixed_stage) = (fixed.steps, pace == Pace::Fixed);
        Self { ticks, tick_rate, frames, frame_delta, frame_elapsed, unspent, in_fixed_stage, scale, paused, loads }
    }

    pub fn into_time(self) -> Result<Time, String> {
        let Self { ticks, tick_rate, frames, frame_delta, frame_elapsed, unspent, scale, paused, loads, .. } = self;
        let is_possible = (1..=Settings::MAX_TICK_RATE).contains(&tick_rate)
            && ticks.max(frames) < 1 << 62
            && frame_delta <= frame_elapsed
            && (0.0..=Time::MAX_SCALE).contains(&scale);
        if !is_possible {
            return Err("a clock is out of range".into());
        }
        let scaled = Clock { delta: frame_delta, elapsed: frame_elapsed, steps: frames };
        let pace = if self.in_fixed_stage { Pace::Fixed } else { Pace::Frame };
        let mut time = Time { scaled, pace, accumulator: unspent, scale, paused, loads, ..Time::new() };
        time.set_tick_rate(tick_rate);
        time.set_ticks(ticks);
        Ok(time)
    }
}
