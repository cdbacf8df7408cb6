//! All the particles that are alive.

use std::mem::{replace, take};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use stoa_derive::Resource;

use super::burst::{Burst, Request};
use super::history::History;
use super::param::Particles;
use crate::app::{App, Time};
use crate::render::layers::blend::Blend;
use crate::render::layers::inputs::Texture;
use crate::values::Random;
use crate::warning::report;
use crate::world::{Pace, World};

/// Systems only read this resource, so that they can run together.
#[derive(Resource, Default)]
#[resource(transient)]
pub struct ParticlePool {
    pub has_renderer: bool,
    /// Whether there is a layer, or the user has been told that there is none.
    pub(super) is_accounted_for: bool,
    pub(super) pass: Pass,
    /// Those of this pass.
    requests: Mutex<Vec<Request>>,
    history: History,
    batches: Vec<ParticleBatch>,
    alive: usize,
    has_overflowed: bool,
    /// The bursts so far, which seed the next.
    emitted: u64,
}

/// The tick or frame that is running.
#[derive(Default)]
pub struct Pass {
    tick: Option<u64>,
    start: Duration,
    end: Duration,
}

/// Bursts that one call draws, the oldest first.
pub struct ParticleBatch {
    pub texture: Option<Texture>,
    blend: Blend,
    pub bursts: Vec<Burst>,
}

impl Pass {
    /// How many of a stream are born in it, and its length in seconds.
    pub fn share_of(&self, per_second: f32) -> (u32, f32) {
        let born_by = |time: Duration| (time.as_secs_f64() * f64::from(per_second)).floor();
        ((born_by(self.end) - born_by(self.start)) as u32, (self.end - self.start).as_secs_f32())
    }
}

impl ParticlePool {
    /// Adds it to the app, unless it is there.
    pub fn of(app: &mut App) -> &mut Self {
        if app.world().get_resource::<Self>().is_none() {
            app.insert_resource(Self::default()).on_pass(Self::before_pass);
        }
        app.world_mut().resource_mut()
    }

    pub(super) fn request(&self, request: Request) {
        let mut requests = self.requests.lock().unwrap_or_else(PoisonError::into_inner);
        // One more than can be met, so that the overflow is seen.
        if requests.len() <= Particles::MAX {
            requests.push(request);
        }
    }

    /// All that there is to draw, from the bottom up.
    pub(super) fn show(&mut self) -> &[ParticleBatch] {
        self.meet_requests();
        &self.batches
    }

    fn before_pass(world: &mut World, pace: Pace) {
        let time = *world.resource::<Time>();
        let Some(pool) = world.get_resource_mut::<Self>() else { return };
        pool.meet_requests();
        if pace == Pace::Frame {
            pool.grow_older(&time);
        }
        // A tick's `delta` is rounded down, and a stream would lose a particle in each gap that this leaves.
        let ticks = time.fixed().steps();
        let (tick, start) = match pace {
            Pace::Fixed => (Some(ticks), Duration::from_secs(ticks.saturating_sub(1)) / time.tick_rate()),
            Pace::Frame => (None, time.elapsed().saturating_sub(time.delta())),
        };
        pool.pass = Pass { tick, start, end: time.elapsed() };
    }

    fn meet_requests(&mut self) {
        let mut requests = take(self.requests.get_mut().unwrap_or_else(PoisonError::into_inner));
        if requests.is_empty() {
            return;
        }
        if !replace(&mut self.is_accounted_for, true) {
            report!(Warn, "a system emits particles that no layer shows: call `add_layer(ParticleLayer::new())`");
        }
        // Threads make them in any order, and the picture should not depend on that.
        requests.sort_by_key(|request| (request.look, request.place(), request.count));
        if let Some(tick) = self.pass.tick {
            self.history.keep_new(tick, &mut requests);
        }
        requests.into_iter().for_each(|request| self.emit(request));
    }

    fn emit(&mut self, mut request: Request) {
        let room = (Particles::MAX - self.alive) as u32;
        if request.count > room && !replace(&mut self.has_overflowed, true) {
            report!(Warn, "at most {} particles can be alive at once, so some are not emitted", Particles::MAX);
        }
        request.count = request.count.min(room);
        if request.count == 0 {
            return;
        }
        self.alive += request.count as usize;
        self.emitted += 1;
        let burst = Burst::new(&request, self.pass.tick, &mut Random::new(self.emitted).rng());

        let (texture, blend) = (request.emitter.texture, request.emitter.blend);
        match self.batches.iter_mut().find(|batch| batch.texture == texture && batch.blend == blend) {
            Some(batch) => batch.bursts.push(burst),
            None => {
                // Light goes over smoke.
                let below = self.batches.partition_point(|batch| blend == Blend::Additive || batch.blend == blend);
                self.batches.insert(below, ParticleBatch { texture, blend, bursts: vec![burst] });
            }
        }
    }

    fn grow_older(&mut self, time: &Time) {
        let (ticks, frame) = (time.fixed(), time.scaled());
        self.history.advance(frame.delta());
        self.alive = 0;
        for batch in &mut self.batches {
            batch.bursts.retain_mut(|burst| {
                burst.age = match burst.tick.take() {
                    Some(tick) => (ticks.steps().saturating_sub(tick) as f32 + time.overstep()) * ticks.delta_secs(),
                    None => burst.age + frame.delta_secs(),
                };
                let left = burst.remove_dead();
                self.alive += left;
                left > 0
            });
        }
        self.batches.retain(|batch| !batch.bursts.is_empty());
    }
}
