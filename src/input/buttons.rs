use std::ops::{BitAnd, BitOr, Not};

use super::latch::{InputLatch, InputPass};
use crate::world::Pace;

/// Buttons and their edges, with a bit for each: 128 numbered ones, or with `bool` a single one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Buttons<B = u128> {
    pub down: B,
    /// What was down at the last pass of each pace.
    seen_down: [B; 2],
    pub presses: InputLatch<B>,
    pub releases: InputLatch<B>,
}

impl<B: Copy + Default + BitAnd<Output = B> + BitOr<Output = B> + Not<Output = B>> Buttons<B> {
    pub fn set(&mut self, down: B) {
        let before = std::mem::replace(&mut self.down, down);
        self.presses.record(|presses| *presses = *presses | (down & !before));
        self.releases.record(|releases| *releases = *releases | (before & !down));
    }

    /// Drops the edges that the next pass of a pace would see, except the release of a button that it last saw held.
    pub fn forget(&mut self, pace: Pace) {
        *self.presses.pending(pace) = B::default();
        *self.releases.pending(pace) = self.seen_down[pace as usize] & !self.down;
    }

    pub fn latch(&mut self, pass: InputPass) {
        self.presses.latch(pass);
        self.releases.latch(pass);
        self.seen_down[pass.pace() as usize] = self.down;
        if pass == InputPass::PausedFrame {
            self.forget(Pace::Fixed);
        }
    }
}

impl Buttons {
    pub fn pressed(&self, button: u8) -> bool {
        self.down >> button & 1 != 0
    }

    pub fn just_pressed(&self, button: u8) -> bool {
        self.presses.current >> button & 1 != 0
    }

    pub fn just_released(&self, button: u8) -> bool {
        self.releases.current >> button & 1 != 0
    }

    pub fn set_one(&mut self, button: u8, down: bool) {
        self.set(self.down & !(1 << button) | u128::from(down) << button);
    }
}
