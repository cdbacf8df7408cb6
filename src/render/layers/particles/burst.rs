//! Particles that were emitted together. Where each is follows from its age, so it takes one path at any frame rate.

use std::ops::{Add, Mul, Range};

use glam::{Vec2, Vec4};

use super::emitter::{Emitter, Stops};
use crate::render::layers::blend::Blend;
use crate::values::{Color, Rng};

/// What a system has asked for.
pub struct Request {
    pub emitter: Emitter,
    /// The emitter's.
    pub look: u64,
    pub at: Vec2,
    pub count: u32,
    /// The seconds, up to now, over which they were born.
    pub period: f32,
}

pub struct Burst {
    /// The tick that emitted it, until a frame has worked out its age from that.
    pub tick: Option<u64>,
    pub age: f32,
    gravity: Vec2,
    drag: f32,
    sizes: Stops<f32>,
    /// Premultiplied, in linear light.
    colors: Stops<Vec4>,
    particles: Vec<Particle>,
}

struct Particle {
    origin: Vec2,
    velocity: Vec2,
    /// How much older it is than its burst.
    head_start: f32,
    lifetime: f32,
}

/// A particle as it is now.
pub struct Appearance {
    pub position: Vec2,
    pub size: f32,
    pub color: Vec4,
}

impl Burst {
    pub fn new(&Request { ref emitter, at, count, period, .. }: &Request, tick: Option<u64>, rng: &mut Rng) -> Self {
        let particle = |index| {
            let heading = emitter.direction + emitter.spread * (rng.fraction() - 0.5);
            Particle {
                origin: at + rng.direction() * emitter.radius * rng.fraction().sqrt(),
                velocity: Vec2::from_angle(heading) * within(&emitter.speed, rng),
                head_start: period * (count - 1 - index) as f32 / count as f32,
                lifetime: within(&emitter.lifetime, rng),
            }
        };
        Self {
            tick,
            age: 0.0,
            gravity: emitter.gravity,
            drag: emitter.drag,
            sizes: emitter.sizes.clone(),
            colors: emitter.colors.iter().map(|&color| premultiplied(color, emitter.blend)).collect(),
            particles: (0..count).map(particle).collect(),
        }
    }

    /// Returns how many are left.
    pub fn remove_dead(&mut self) -> usize {
        self.particles.retain(|particle| self.age + particle.head_start < particle.lifetime);
        self.particles.len()
    }

    pub fn appearances(&self) -> impl Iterator<Item = Appearance> {
        let shared_travel = self.travel(self.age);
        self.particles.iter().map(move |&Particle { origin, velocity, head_start, lifetime }| {
            let age = self.age + head_start;
            let (coasted, fallen) = if head_start == 0.0 { shared_travel } else { self.travel(age) };
            Appearance {
                position: origin + velocity * coasted + fallen,
                size: sample(&self.sizes, age / lifetime),
                color: sample(&self.colors, age / lifetime),
            }
        })
    }

    /// How far a unit of starting speed has carried a particle of this age, and how far gravity has.
    fn travel(&self, age: f32) -> (f32, Vec2) {
        let decay = self.drag * age;
        // With little drag the exact form would divide 0 by 0, so its series is used.
        let fall = if decay < 0.01 {
            age * age * (0.5 - decay / 6.0)
        } else {
            (age + (-decay).exp_m1() / self.drag) / self.drag
        };
        (age - self.drag * fall, self.gravity * fall)
    }
}

/// Unlike `Rng::range`, it takes a range of one value.
fn within(range: &Range<f32>, rng: &mut Rng) -> f32 {
    range.start + (range.end - range.start) * rng.fraction()
}

/// With an alpha of 0, a premultiplied colour is added to what is under it.
fn premultiplied(color: Color, blend: Blend) -> Vec4 {
    let wgpu::Color { r, g, b, a } = color.to_premultiplied();
    let covered = if blend == Blend::Additive { 0.0 } else { a };
    Vec4::from([r, g, b, covered].map(|channel| channel as f32))
}

fn sample<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(stops: &[T], fraction: f32) -> T {
    let last = stops.len() - 1;
    let place = fraction.min(1.0) * last as f32;
    let before = place as usize;
    let past = place - before as f32;
    stops[before] * (1.0 - past) + stops[last.min(before + 1)] * past
}
