//! The app's clocks, and how frames make ticks due.

mod every;
#[cfg(feature = "serde")]
mod saved;

use std::time::Duration;

pub use every::every;
#[cfg(feature = "serde")]
pub(crate) use saved::SavedTime;
use stoa_derive::Resource;

use super::Settings;
use crate::query::Stagger;
use crate::world::{Checksum, Digest, Pace, World};

/// One of the three clocks of [`Time`].
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// let mut app = App::new();
/// app.world_mut().resource_mut::<Time>().set_scale(0.5);
/// app.step(Duration::from_millis(100));
///
/// let time = app.world().resource::<Time>();
/// assert_eq!((time.real().delta().as_millis(), time.scaled().delta().as_millis()), (100, 50));
/// assert_eq!(time.fixed().steps(), 3);
/// ```
#[derive(stoa_derive::Checksum, stoa_derive::Reflect, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[reflect(read_only)]
pub struct Clock {
    delta: Duration,
    elapsed: Duration,
    steps: u64,
}

impl Clock {
    /// The length of the current step.
    pub fn delta(&self) -> Duration {
        self.delta
    }

    /// [`delta`](Self::delta) in seconds.
    pub fn delta_secs(&self) -> f32 {
        self.delta.as_secs_f32()
    }

    /// The sum of the steps so far, the current one included.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// The number of ticks or frames so far, the current one included.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    fn advance(&mut self, delta: Duration) {
        *self = Self { delta, elapsed: self.elapsed.saturating_add(delta), steps: self.steps + 1 };
    }
}

/// The app's clocks.
///
/// | Clock | Steps | By |
/// |---|---|---|
/// | [`fixed`](Self::fixed) | each tick | one over the [tick rate](Settings::tick_rate) |
/// | [`scaled`](Self::scaled) | each frame | the frame's delta, clamped and scaled; 0 while paused |
/// | [`real`](Self::real) | each frame | the frame's delta |
///
/// [`delta`](Self::delta) and [`elapsed`](Self::elapsed) read the fixed clock in a fixed stage and the
/// scaled one elsewhere, so a system works in either.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// # #[derive(Resource)] struct Distance(f32);
/// fn drive(mut distance: ResMut<Distance>, time: Res<Time>) {
///     distance.0 += 120.0 * time.delta_secs();
/// }
///
/// let mut app = App::new();
/// app.insert_resource(Distance(0.0)).add_systems(FixedUpdate, drive).step(Duration::from_millis(100));
/// assert_eq!(app.world().resource::<Distance>().0.round(), 12.0);
/// ```
#[derive(Resource, Clone, Copy, Debug)]
pub struct Time {
    fixed: Clock,
    scaled: Clock,
    real: Clock,
    pace: Pace,
    /// Scaled time that no tick has used yet.
    accumulator: Duration,
    dropped: Duration,
    tick_rate: u32,
    scale: f32,
    paused: bool,
    /// The setting, as the latest frame found it.
    manual_ticks: bool,
    /// How many times a load has set the fixed clock, and the elapsed time that it was last set to.
    loads: (u32, Duration),
}

impl Time {
    /// The fastest that time can be made to run.
    pub const MAX_SCALE: f32 = 1000.0;

    pub(super) fn new() -> Self {
        let tick_rate = Settings::default().tick_rate;
        Self {
            fixed: Clock { delta: tick_length(tick_rate), ..Clock::default() },
            scaled: Clock::default(),
            real: Clock::default(),
            pace: Pace::Frame,
            accumulator: Duration::ZERO,
            dropped: Duration::ZERO,
            tick_rate,
            scale: 1.0,
            paused: false,
            manual_ticks: false,
            loads: (0, Duration::ZERO),
        }
    }

    /// The length of the current tick or frame.
    pub fn delta(&self) -> Duration {
        self.current().delta
    }

    /// [`delta`](Self::delta) in seconds.
    pub fn delta_secs(&self) -> f32 {
        match self.pace {
            Pace::Fixed => 1.0 / self.tick_rate as f32,
            Pace::Frame => self.scaled.delta_secs(),
        }
    }

    /// Game time up to the end of the current tick or frame.
    pub fn elapsed(&self) -> Duration {
        self.current().elapsed
    }

    /// The clock of the simulation. It is the only one that a deterministic system may read.
    pub fn fixed(&self) -> &Clock {
        &self.fixed
    }

    /// Game time, frame by frame.
    pub fn scaled(&self) -> &Clock {
        &self.scaled
    }

    /// Wall-clock time, frame by frame.
    pub fn real(&self) -> &Clock {
        &self.real
    }

    /// How far game time is into the next tick, from 0 to 1. With [manual ticks](Settings::manual_ticks) it is 1.
    pub fn overstep(&self) -> f32 {
        self.accumulator.div_duration_f32(self.fixed.delta).min(1.0)
    }

    /// The real time that has been lost to the [maximum delta](Settings::max_delta).
    pub fn dropped(&self) -> Duration {
        self.dropped
    }

    /// How fast game time runs.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Sets how fast game time runs, up to [`MAX_SCALE`](Self::MAX_SCALE). Negative or NaN counts as 0.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = if scale > 0.0 { scale.min(Self::MAX_SCALE) } else { 0.0 };
    }

    /// Whether game time is stopped.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Stops or resumes game time, and with it the ticks. Per-frame stages go on.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// The current turn in a round of `period` ticks, or frames in a per-frame stage.
    ///
    /// # Panics
    /// If `period` is 0.
    #[track_caller]
    pub fn stagger(&self, period: u32) -> Stagger {
        Stagger::new(period, self.current().steps, self.delta_secs())
    }

    /// After a restore, copies from `present` the clocks that a restore must not turn back.
    pub(super) fn keep_real_time(&mut self, present: &Self) {
        (self.real, self.dropped, self.manual_ticks) = (present.real, present.dropped, present.manual_ticks);
        // Manual ticks do not advance the scaled clock, so playing them again would not bring it back to the present.
        if self.manual_ticks {
            self.scaled = present.scaled;
        }
    }

    pub(crate) fn tick_rate(&self) -> u32 {
        self.tick_rate
    }

    pub(crate) fn set_tick_rate(&mut self, tick_rate: u32) {
        self.tick_rate = tick_rate;
        self.fixed.delta = tick_length(tick_rate);
    }

    pub(super) fn begin_frame(
        &mut self,
        delta: Duration,
        max_delta: Duration,
        unfocused_pause: bool,
        manual_ticks: bool,
    ) {
        self.manual_ticks = manual_ticks;
        let clamped = delta.min(max_delta.max(self.fixed.delta));
        let scale = if self.paused || unfocused_pause { 0.0 } else { f64::from(self.scale) };
        let scaled = Duration::from_nanos((clamped.as_nanos() as f64 * scale) as u64);
        self.real.advance(delta);
        self.scaled.advance(scaled);
        self.dropped = self.dropped.saturating_add(delta - clamped);
        // Ticks that a pause or a failure cut short are dropped, or one frame could run more than `max_delta` allows.
        self.accumulator = self.accumulator.min(self.fixed.delta - Duration::from_nanos(1)).saturating_add(scaled);
        if manual_ticks {
            // When the next tick will come is unknown, so frames show the latest tick with no interpolation.
            self.accumulator = self.fixed.delta;
        }
    }

    pub(super) fn take_due_tick(&mut self) -> bool {
        let left = self.accumulator.checked_sub(self.fixed.delta).filter(|_| !self.paused && !self.manual_ticks);
        self.accumulator = left.unwrap_or(self.accumulator);
        left.is_some()
    }

    /// Sets which clock and which events systems see, without starting a tick or a frame.
    pub(super) fn set_pace(world: &mut World, pace: Pace) {
        world.set_pace(pace);
        world.resource_mut::<Self>().pace = pace;
    }

    /// Returns the number of ticks so far.
    pub(super) fn begin_pass(&mut self, pace: Pace) -> u64 {
        self.pace = pace;
        if pace == Pace::Fixed {
            self.set_ticks(self.fixed.steps + 1);
        }
        self.fixed.steps
    }

    /// Sets the fixed clock to a saved game's, with no time yet spent on the next tick.
    #[cfg(feature = "serde")]
    pub(super) fn load_ticks(&mut self, ticks: u64) {
        self.set_ticks(ticks);
        self.loads = (self.loads.0.wrapping_add(1), self.fixed.elapsed);
        if !self.manual_ticks {
            self.accumulator = Duration::ZERO;
        }
    }

    pub(super) fn set_ticks(&mut self, ticks: u64) {
        (self.fixed.steps, self.fixed.elapsed) = (ticks, Duration::from_secs(ticks) / self.tick_rate);
    }

    fn current(&self) -> &Clock {
        match self.pace {
            Pace::Fixed => &self.fixed,
            Pace::Frame => &self.scaled,
        }
    }
}

/// Only the fixed clock, since the others depend on the frame rate.
impl Checksum for Time {
    fn feed(&self, digest: &mut Digest) {
        (self.fixed.steps, self.tick_rate).feed(digest);
    }
}

/// Rounded down, so that a frame of a sixtieth of a second holds a tick however it was rounded.
fn tick_length(tick_rate: u32) -> Duration {
    Duration::from_secs(1) / tick_rate
}
