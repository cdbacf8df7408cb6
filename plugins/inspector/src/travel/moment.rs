//! A place on the timeline.

use stoa::TickStep;

/// A state of the simulation: after so many ticks, and so many steps of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    pub steps: usize,
}

impl Moment {
    pub fn after(tick: u64) -> Self {
        Self { tick, steps: 0 }
    }

    /// The last that is inside a tick, however many steps that has.
    pub fn last_in(tick: u64) -> Self {
        Self { tick: tick.saturating_sub(1), steps: usize::MAX }
    }

    /// The tick that it is in, or else at the end of.
    pub fn ticks_begun(self) -> u64 {
        self.tick + u64::from(self.steps > 0)
    }

    /// The first moment that shows the next step of a tick. Its beginning is none, and from a transition on it cannot
    /// be stopped.
    pub fn past(self, step: TickStep<'_>, tick: u64) -> Self {
        match step {
            TickStep::Begin => self,
            _ if self.tick == tick => self,
            TickStep::Transition { .. } | TickStep::End => Self::after(tick),
            _ => Self { steps: self.steps + 1, ..self },
        }
    }
}
