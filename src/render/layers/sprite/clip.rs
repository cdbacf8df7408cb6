use std::num::NonZero;
use std::time::Duration;

/// A sequence of a [`SpriteSheet`](crate::SpriteSheet)'s frames, with a time for each. It loops unless told otherwise.
///
/// ```
/// # use stoa::Clip;
/// # use std::time::Duration;
/// let wave = Clip::new(0..3, Duration::from_secs(1)).ping_pong().times(2);
/// assert_eq!([0, 1, 2, 3, 4, 99].map(|seconds| wave.frame_at(Duration::from_secs(seconds))), [0, 1, 2, 1, 0, 0]);
/// assert_eq!(wave.duration(), Some(Duration::from_secs(5)));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    /// There is at least one.
    steps: Vec<Step>,
    is_ping_pong: bool,
    times: Option<NonZero<u32>>,
}

/// A frame, and the nanoseconds of the first pass in which it is shown. There is at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Step {
    frame: u32,
    start: u64,
    end: u64,
}

/// A pass ends within a century, so that two can be added.
const LONGEST_PASS: u64 = 1 << 62;

impl Clip {
    /// These frames, each for the same time.
    ///
    /// # Panics
    /// If there are none.
    #[track_caller]
    pub fn new(frames: impl IntoIterator<Item = u32>, each: Duration) -> Self {
        Self::timed(frames.into_iter().map(|frame| (frame, each)))
    }

    /// These frames, each for its own time.
    ///
    /// # Panics
    /// If there are none.
    #[track_caller]
    pub fn timed(frames: impl IntoIterator<Item = (u32, Duration)>) -> Self {
        let mut end = 0_u64;
        let step = |(frame, time)| {
            let start = end;
            end = start.saturating_add(nanos(time)).min(LONGEST_PASS).max(start + 1);
            Step { frame, start, end }
        };
        let steps: Vec<_> = frames.into_iter().map(step).collect();
        assert!(!steps.is_empty(), "a clip needs at least one frame");
        Self { steps, is_ping_pong: false, times: None }
    }

    /// Starts from the last frame, and goes to the first.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        let pass = self.pass();
        self.steps.reverse();
        self.steps.iter_mut().for_each(|step| (step.start, step.end) = (pass - step.end, pass - step.start));
        self
    }

    /// Goes back and forth. The frames at which it turns are shown once.
    #[must_use]
    pub fn ping_pong(self) -> Self {
        Self { is_ping_pong: self.steps.len() > 1, ..self }
    }

    /// Ends after so many passes, and stays on the frame that it has come to. Each way of a ping-pong is a pass.
    ///
    /// With 0 it never ends, as in Aseprite.
    #[must_use]
    pub fn times(self, times: u32) -> Self {
        Self { times: NonZero::new(times), ..self }
    }

    /// Ends on its last frame.
    #[must_use]
    pub fn once(self) -> Self {
        self.times(1)
    }

    /// How long it lasts, or `None` if it never ends.
    #[inline]
    pub fn duration(&self) -> Option<Duration> {
        self.end().map(Duration::from_nanos)
    }

    /// The frame that it shows so long after its start.
    #[inline]
    pub fn frame_at(&self, elapsed: Duration) -> u32 {
        let in_cycle = nanos(elapsed).min(self.end().map_or(u64::MAX, |end| end - 1)) % self.cycle();
        let in_pass = in_cycle.checked_sub(self.pass()).map_or(in_cycle, |back| self.last().start - 1 - back);
        self.steps[self.steps.partition_point(|step| step.end <= in_pass)].frame
    }

    fn last(&self) -> Step {
        self.steps[self.steps.len() - 1]
    }

    fn pass(&self) -> u64 {
        self.last().end
    }

    /// The time after which it starts again.
    fn cycle(&self) -> u64 {
        self.pass() + if self.is_ping_pong { self.last().start - self.steps[0].end } else { 0 }
    }

    #[inline]
    fn end(&self) -> Option<u64> {
        let times = u64::from(self.times?.get());
        let (cycles, rest) = match (self.is_ping_pong, times % 2) {
            (false, _) => (times, 0),
            (true, 0) => (times / 2, self.steps[0].end),
            (true, _) => (times / 2, self.pass()),
        };
        Some(cycles.saturating_mul(self.cycle()).saturating_add(rest))
    }
}

fn nanos(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
