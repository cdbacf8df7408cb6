use super::Latch;
use crate::world::Pace;

/// Up to 128 numbered buttons, with a bit for each.
#[derive(Clone, Debug, Default)]
pub struct Buttons {
    down: u128,
    presses: Latch<u128>,
    releases: Latch<u128>,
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

    pub fn press(&mut self, button: u8) {
        self.set(self.down | 1 << button);
    }

    pub fn release(&mut self, button: u8) {
        self.set(self.down & !(1 << button));
    }

    pub fn release_all(&mut self) {
        self.set(0);
    }

    pub fn latch(&mut self, pace: Pace) {
        self.presses.latch(pace);
        self.releases.latch(pace);
    }

    fn set(&mut self, down: u128) {
        let before = std::mem::replace(&mut self.down, down);
        self.presses.record(|presses| *presses |= down & !before);
        self.releases.record(|releases| *releases |= before & !down);
    }
}
