use crate::world::Pace;

/// What is about to read the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputPass {
    Tick,
    Frame,
    /// A frame while ticks are stopped. What it sees is not kept for the tick that follows the pause.
    PausedFrame,
}

impl InputPass {
    pub fn pace(self) -> Pace {
        if self == Self::Tick { Pace::Fixed } else { Pace::Frame }
    }
}

/// Gathers what happens between passes, so that exactly one tick and one frame see each thing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputLatch<T> {
    /// For the next pass of each pace.
    pending: [T; 2],
    pub current: T,
}

impl<T: Default> InputLatch<T> {
    pub fn record(&mut self, change: impl FnMut(&mut T)) {
        self.pending.iter_mut().for_each(change);
    }

    pub fn pending(&mut self, pace: Pace) -> &mut T {
        &mut self.pending[pace as usize]
    }

    pub fn latch(&mut self, pass: InputPass) {
        self.current = std::mem::take(self.pending(pass.pace()));
        if pass == InputPass::PausedFrame {
            *self.pending(Pace::Fixed) = T::default();
        }
    }
}
