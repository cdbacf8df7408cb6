use crate::world::Pace;

/// Gathers what happens between passes, so that exactly one tick and one frame see each thing.
#[derive(Clone, Debug, Default)]
pub struct Latch<T> {
    /// For the next pass of each pace.
    pending: [T; 2],
    pub current: T,
}

impl<T: Default> Latch<T> {
    pub fn record(&mut self, change: impl FnMut(&mut T)) {
        self.pending.iter_mut().for_each(change);
    }

    pub fn latch(&mut self, pace: Pace) {
        self.current = std::mem::take(&mut self.pending[pace as usize]);
    }
}
