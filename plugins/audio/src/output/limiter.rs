//! Turns the mix down just before it would clip.

use kira::Frame;
use kira::effect::Effect;
use kira::info::Info;

/// A little under 1, which leaves room for what the gain recovers while a peak is delayed.
const CEILING: f32 = 0.98;

/// The delay in frames, over which the gain comes down to meet a peak.
const LOOKAHEAD: usize = 64;

/// The gain recovers by a factor of e in a quarter of a second.
const RECOVERY_PER_SECOND: f32 = 4.0;

pub struct Limiter {
    delayed: [Frame; LOOKAHEAD],
    cursor: usize,
    gain: f32,
    /// The gain that the delayed frames need.
    target: f32,
    /// How far the gain falls in each frame until it is there.
    descent: f32,
}

impl Limiter {
    pub fn new() -> Self {
        Self { delayed: [Frame::ZERO; LOOKAHEAD], cursor: 0, gain: 1.0, target: 1.0, descent: 0.0 }
    }
}

impl Effect for Limiter {
    fn process(&mut self, frames: &mut [Frame], seconds_per_frame: f64, _: &Info) {
        let recovery = 1.0 + (RECOVERY_PER_SECOND * seconds_per_frame as f32).min(0.015 / LOOKAHEAD as f32);
        for frame in frames {
            let needed = CEILING / frame.left.abs().max(frame.right.abs()).max(CEILING);
            self.target = (self.target * recovery).min(needed);
            if self.gain > self.target {
                self.descent = self.descent.max((self.gain - self.target) / LOOKAHEAD as f32);
            } else {
                self.descent = 0.0;
            }
            self.gain = (self.gain - self.descent).max(self.target);

            *frame = std::mem::replace(&mut self.delayed[self.cursor], *frame) * self.gain;
            self.cursor = (self.cursor + 1) % LOOKAHEAD;
        }
    }
}
