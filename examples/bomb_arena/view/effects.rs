//! Particles for blasts, knockouts and respawns. Those that nobody would see are never made.

use std::f32::consts::TAU;

use stoa::Rng;
use stoa::prelude::*;

use super::art::Mark;
use crate::rules::arena::CELL;
use crate::rules::bombs::{self, Exploded, KnockedOut};
use crate::rules::players::{Body, Respawned, You};

const CREAM: Color = Color::rgb(255, 246, 214);
/// How far that is above the feet.
const CHEST: Vec2 = Vec2::new(0.0, 0.4 * CELL);

/// This is what is drawn.
#[derive(Component, Clone, Copy)]
#[component(soa)]
pub struct Particle {
    pub at: Vec2,
    pub size: f32,
    pub rotation: f32,
    pub color: Color,
    pub frame: u32,
    pub depth: f32,
}

/// A particle that lies under the players.
#[derive(Component, Clone, Copy)]
pub struct OnFloor;

/// How a particle changes: quickly at first, and fading at the end.
#[derive(Component, Clone, Copy)]
pub struct Flight {
    path: [Vec2; 2],
    sizes: [f32; 2],
    seconds: f32,
    age: f32,
}

pub fn emit(
    (mut blasts, mut knockouts, mut respawns): (EventReader<Exploded>, EventReader<KnockedOut>, EventReader<Respawned>),
    camera: Res<Camera>,
    random: Res<Random>,
    commands: Commands,
) {
    let near = camera.view().grown(bombs::RADIUS.end);
    let mut emitter = Emitter::new(commands, &random);
    for &Exploded { at, radius, team } in blasts.read().filter(|blast| near.contains(blast.at)) {
        emitter.swell(Mark::Splat, team.color(), at, [radius, 2.7 * radius], 0.7);
        emitter.swell(Mark::Ring, CREAM, at, [0.5 * radius, 2.5 * radius], 0.45);
        emitter.scatter(Mark::Drop, team.color(), at, 1.6 * radius, 18);
        emitter.swell(Mark::Glow, CREAM, at, [2.2 * radius, radius], 0.4);
        emitter.swell(Mark::Burst, CREAM, at, [0.8 * radius, 1.5 * radius], 0.3);
    }
    for &KnockedOut { at } in knockouts.read().filter(|knockout| near.contains(knockout.at)) {
        emitter.scatter(Mark::Star, Color::rgb(255, 232, 110), at, 1.5 * CELL, 6);
    }
    for &Respawned { at, team } in respawns.read().filter(|respawn| near.contains(respawn.at)) {
        let chest = at - CHEST;
        emitter.swell(Mark::Glow, CREAM, chest, [3.0 * CELL, CELL], 0.5);
        emitter.swell(Mark::Ring, team.color(), chest, [4.0 * CELL, 1.5 * CELL], 0.6);
        emitter.scatter(Mark::Star, Color::WHITE, chest, 1.6 * CELL, 9);
    }
}

pub fn age(mut particles: Query<(Entity, &mut Particle, &mut Flight)>, time: Res<Time>, mut commands: Commands) {
    particles.for_each(|(entity, mut particle, mut flight)| {
        flight.age += time.delta_secs();
        let Flight { path: [from, to], sizes: [first, last], seconds, age } = *flight;
        let eased = Ease::Out.at(age / seconds);
        (particle.at, particle.size) = (from.lerp(to, eased), first + (last - first) * eased);
        particle.color.alpha = (255.0 * (1.0 - Ease::In.at(age / seconds))) as u8;
        if age >= seconds {
            commands.despawn(entity);
        }
    });
}

/// Closes in on you, who are suddenly elsewhere.
pub fn mark_rewind(you: Single<&Body, With<You>>, random: Res<Random>, commands: Commands) {
    let mut emitter = Emitter::new(commands, &random);
    for cells in [10.0, 20.0, 34.0] {
        emitter.swell(Mark::Ring, CREAM, you.at - CHEST, [cells * CELL, 2.0 * CELL], 0.4 + cells / 100.0);
    }
}

struct Emitter<'w> {
    commands: Commands<'w>,
    rng: Rng,
}

impl<'w> Emitter<'w> {
    fn new(commands: Commands<'w>, random: &Random) -> Self {
        Self { commands, rng: random.stream("effects").rng() }
    }

    /// One mark that stays put, and goes from one size to another.
    fn swell(&mut self, mark: Mark, color: Color, at: Vec2, sizes: [f32; 2], seconds: f32) {
        let rotation = self.rng.range(0.0..TAU);
        self.spawn(mark, color, rotation, Flight { path: [at; 2], sizes, seconds, age: 0.0 });
    }

    /// Small marks that fly out all around.
    fn scatter(&mut self, mark: Mark, color: Color, at: Vec2, reach: f32, count: u8) {
        for index in 0..count {
            let angle = (f32::from(index) + self.rng.fraction()) / f32::from(count) * TAU;
            let path = [at, at + Vec2::from_angle(angle) * reach * self.rng.range(0.6..1.0)];
            let (size, seconds) = (self.rng.range(0.5..1.0) * CELL, self.rng.range(0.5..0.8));
            self.spawn(mark, color, angle, Flight { path, sizes: [size, 0.6 * size], seconds, age: 0.0 });
        }
    }

    fn spawn(&mut self, mark: Mark, color: Color, rotation: f32, flight: Flight) {
        let (at, size, frame) = (flight.path[0], flight.sizes[0], mark as u32);
        let particle = Particle { at, size, rotation, color, frame, depth: frame as f32 };
        match mark {
            Mark::Splat => self.commands.spawn((Cosmetic, particle, flight, OnFloor)),
            _ => self.commands.spawn((Cosmetic, particle, flight)),
        };
    }
}
