//! A `Field2D` has `f32` positions as of the last tick, and the rules ask for `f64` ones as they are now. So the field
//! gives the candidates, from the nine bins round a bird, and a list has the birds.

use std::fmt;

use krabmaga::engine::agent::Agent;
use krabmaga::engine::fields::field::Field;
use krabmaga::engine::fields::field_2d::{Field2D, Location2D};
use krabmaga::engine::location::Real2D;
use krabmaga::engine::schedule::Schedule;
use krabmaga::engine::state::State;
use krabmaga::rand::{Rng, SeedableRng};
use krabmaga::rand_pcg::Pcg64Mcg;

const SPEED: f64 = 1.0;

pub fn run() {
    for (size, side, birds, vision) in [("small", 100.0, 200, 5.0), ("large", 150.0, 400, 15.0)] {
        let new = |seed| Sky::new(side, birds, vision, Pcg64Mcg::seed_from_u64(seed));
        let (time, [seen, _]) = crate::play(100, new, |sky| [f64::from(sky.seen) / sky.birds.len() as f64, 0.0]);
        println!("flocking, {size}: {time:.3?} a run; mean neighbours {seen:.2}");
    }
}

#[derive(Clone, Copy)]
struct Bird {
    at: [f64; 2],
    heading: [f64; 2],
    speed: f64,
    vision: f64,
    separation: f64,
    cohere: f64,
    separate: f64,
    align: f64,
}

struct Sky {
    side: f64,
    birds: Vec<Bird>,
    /// In units of one bin.
    field: Field2D<Id>,
    /// How many neighbours all birds have seen in this tick.
    seen: u32,
    rng: Pcg64Mcg,
}

impl Sky {
    fn new(side: f64, birds: usize, vision: f64, mut rng: Pcg64Mcg) -> Self {
        let birds = Vec::from_iter((0..birds).map(|_| Bird {
            at: [(); 2].map(|()| rng.random_range(0.0..side)),
            heading: rng.random_range(0.0..std::f64::consts::TAU).sin_cos().into(),
            speed: SPEED,
            vision,
            separation: 1.0,
            cohere: 0.03,
            separate: 0.015,
            align: 0.05,
        }));
        // In krABMaga 0.6.2 a search wraps round the edges only if the field is *not* toroidal.
        let bins = (side / (vision + SPEED)).floor() as f32;
        Self { side, birds, field: Field2D::new(bins, bins, 1.0, false), seen: 0, rng }
    }

    fn in_bins(&self, id: Id) -> Real2D {
        let bins = self.field.width;
        let [x, y] = self.birds[id.0].at.map(|at| ((at / self.side) as f32 * bins).min(bins.next_down()));
        Real2D { x, y }
    }
}

impl State for Sky {
    crate::state_methods!();

    fn init(&mut self, schedule: &mut Schedule) {
        for id in (0..self.birds.len()).map(Id) {
            self.field.set_object_location(id, self.in_bins(id));
            schedule.schedule_repeating(Box::new(id), 0.0, 0);
        }
    }

    fn before_step(&mut self, schedule: &mut Schedule) {
        self.seen = 0;
        crate::shuffle(schedule, &mut self.rng);
    }

    fn update(&mut self, _: u64) {
        self.field.lazy_update();
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Id(usize);

impl Agent for Id {
    fn step(&mut self, state: &mut dyn State) {
        let sky: &mut Sky = crate::model(state);
        let (bird, side, mut seen, mut steering) = (sky.birds[self.0], sky.side, 0, [0.0; 2]);
        let shortest = |by: f64| if by.abs() > side / 2.0 { by - side.copysign(by) } else { by };
        for id in sky.field.get_neighbors_within_relax_distance(sky.in_bins(*self), 1.0) {
            let other = &sky.birds[id.0];
            let offset = [0, 1].map(|axis| shortest(other.at[axis] - bird.at[axis]));
            let squared = offset[0] * offset[0] + offset[1] * offset[1];
            if squared <= bird.vision * bird.vision && id != *self {
                let pull = bird.cohere - if squared < bird.separation * bird.separation { bird.separate } else { 0.0 };
                steering = [0, 1].map(|axis| steering[axis] + offset[axis] * pull + other.heading[axis] * bird.align);
                seen += 1;
            }
        }
        let [x, y] = [0, 1].map(|axis| bird.heading[axis] + steering[axis] / f64::from(seen.max(1)));
        let heading = [x, y].map(|part| part / (x * x + y * y).sqrt());
        let wrap = |at: f64| if (0.0..side).contains(&at) { at } else { at.rem_euclid(side) };
        let at = [0, 1].map(|axis| wrap(bird.at[axis] + heading[axis] * bird.speed));
        sky.birds[self.0] = Bird { at, heading, ..bird };
        sky.seen += seen;
        sky.field.set_object_location(*self, sky.in_bins(*self));
    }
}

/// The field asks for this, but a search by bins does not call it.
impl Location2D<Real2D> for Id {
    fn get_location(self) -> Real2D {
        unreachable!("the sky has the positions")
    }

    fn set_location(&mut self, _: Real2D) {
        unreachable!("the sky has the positions")
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
