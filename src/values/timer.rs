use std::time::Duration;

/// Counts down from a duration, once or over and over. It is plain data, for a component or a resource.
///
/// ```
/// # use stoa::prelude::*;
/// # use std::time::Duration;
/// #[derive(Component)]
/// struct Fuse(Timer);
///
/// fn burn(mut fuses: Query<(Entity, &mut Fuse)>, time: Res<Time>, mut commands: Commands) {
///     fuses.for_each(|(bomb, mut fuse)| {
///         if fuse.0.tick(time.delta()) {
///             commands.despawn(bomb);
///         }
///     });
/// }
///
/// let mut app = App::new();
/// app.world_mut().spawn(Fuse(Timer::once(Duration::from_secs(1))));
/// app.add_systems(FixedUpdate, burn).add_plugin(HeadlessPlugin::frames(60)).run()?;
/// assert!(app.world().is_empty());
/// # Ok::<(), RunError>(())
/// ```
#[derive(stoa_derive::Field, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[reflect(read_only)]
pub struct Timer {
    duration: Duration,
    repeats: bool,
    /// The sum of all the deltas.
    total: Duration,
    /// A tick's length is rounded down, so that 60 of them fall just short of a second. To finish on
    /// time all the same, each delta may be a nanosecond longer than it says. This counts them.
    slack: u64,
    times_finished: u64,
}

impl Timer {
    /// A timer that finishes once and then stays finished.
    pub const fn once(duration: Duration) -> Self {
        Self { duration, repeats: false, total: Duration::ZERO, slack: 0, times_finished: 0 }
    }

    /// A timer that starts again each time it finishes, without drift. With no duration, it finishes in every tick.
    pub const fn repeating(duration: Duration) -> Self {
        Self { repeats: true, ..Self::once(duration) }
    }

    /// Lets `delta` pass, and returns whether the timer finished in it.
    #[inline]
    pub fn tick(&mut self, delta: Duration) -> bool {
        if self.is_finished() {
            return false;
        }
        self.total = self.total.saturating_add(delta);
        self.slack = self.slack.saturating_add(u64::from(!delta.is_zero()));

        let before = self.times_finished;
        let (nanos, period) = (self.total.as_nanos() + u128::from(self.slack), self.duration.as_nanos());
        // Dividing 128 bits is a slow call.
        let periods = if nanos < period { Some(0) } else { nanos.checked_div(period) };
        let limit = if self.repeats { u64::MAX } else { 1 };
        self.times_finished = periods.unwrap_or(u128::from(before) + 1).min(limit.into()) as u64;
        self.times_finished > before
    }

    /// Whether it has run out for good, which a repeating timer never does.
    #[inline]
    pub fn is_finished(&self) -> bool {
        !self.repeats && self.times_finished > 0
    }

    /// How often it has finished in all. One long delta can add several.
    pub fn times_finished(&self) -> u64 {
        self.times_finished
    }

    /// The time that it counts down from.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// The time since it last started, up to its duration.
    #[inline]
    pub fn elapsed(&self) -> Duration {
        if self.is_finished() {
            return self.duration;
        } else if self.times_finished == 0 {
            return self.total.min(self.duration);
        }
        let periods = self.duration.as_nanos().saturating_mul(self.times_finished.into());
        Duration::from_nanos_u128(self.total.as_nanos().saturating_sub(periods)).min(self.duration)
    }

    /// The time until it next finishes.
    #[inline]
    pub fn remaining(&self) -> Duration {
        self.duration - self.elapsed()
    }

    /// How much of its duration has passed, from 0 to 1. With no duration, that is 1.
    pub fn fraction(&self) -> f32 {
        if self.duration.is_zero() { 1.0 } else { self.elapsed().div_duration_f32(self.duration) }
    }

    /// Makes it as it was when new.
    pub fn reset(&mut self) {
        *self = Self { repeats: self.repeats, ..Self::once(self.duration) };
    }
}
