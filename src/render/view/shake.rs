use glam::Vec2;

use crate::app::Clock;

/// A camera's trembling, which dies away.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Shake {
    distance: f32,
    seconds: f32,
    seconds_left: f32,
}

impl Shake {
    pub fn start(&mut self, distance: f32, seconds: f32) {
        if distance.is_finite() && distance >= self.reach() && seconds.is_finite() && seconds > 0.0 {
            *self = Self { distance, seconds, seconds_left: seconds };
        }
    }

    pub fn is_over(&self) -> bool {
        self.seconds_left <= 0.0
    }

    /// The furthest that it can move the picture now, in logical pixels.
    pub fn reach(&self) -> f32 {
        if self.is_over() { 0.0 } else { self.distance * (self.seconds_left / self.seconds).powi(2) }
    }

    /// It follows the clock rather than its own age, so it still moves if it is started again in every frame.
    pub fn offset(&self, clock: &Clock) -> Vec2 {
        let wave = |hertz: f64| (clock.elapsed().as_secs_f64() * hertz * std::f64::consts::TAU + hertz).sin() as f32;
        // No two share a beat, so it traces no pattern.
        Vec2::new(wave(13.1) + wave(7.3) / 2.0, wave(11.3) + wave(17.9) / 2.0).clamp_length_max(1.0) * self.reach()
    }

    pub fn fade(&mut self, clock: &Clock) {
        self.seconds_left = (self.seconds_left - clock.delta_secs()).max(0.0);
    }
}
