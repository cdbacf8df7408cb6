//! Flocking on a torus, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! The birds take turns in a random order, and each sees where the earlier ones have flown.

use stoa::NeighborGrid;
use stoa::glam::DVec2;
use stoa::prelude::*;

const SPEED: f64 = 1.0;

#[derive(Resource, Clone, Copy)]
pub struct Flocking {
    pub side: f64,
    pub birds: usize,
    pub vision: f64,
}

impl Flocking {
    pub const SMALL: Self = Self { side: 100.0, birds: 200, vision: 5.0 };
    pub const LARGE: Self = Self { side: 150.0, birds: 400, vision: 15.0 };
}

#[derive(Component, Clone, Copy)]
pub struct Position(pub DVec2);

#[derive(Component, Clone, Copy)]
pub struct Bird {
    pub heading: DVec2,
    pub speed: f64,
    pub vision: f64,
    pub separation: f64,
    pub cohere: f64,
    pub separate: f64,
    pub align: f64,
}

pub type Sky = NeighborGrid<DVec2, Bird>;

impl Plugin for Flocking {
    fn build(&self, app: &mut App) {
        app.insert_resource(*self).insert_resource(Sky::periodic(DVec2::splat(self.side), self.vision + SPEED));
        app.add_systems(Startup, hatch).add_systems(FixedUpdate, fly);
    }
}

pub fn hatch(model: Res<Flocking>, random: Res<Random>, mut commands: Commands) {
    let (mut rng, Flocking { side, birds, vision }) = (random.stream("hatch").rng(), *model);
    for _ in 0..birds {
        let at = DVec2::new(rng.fraction_f64(), rng.fraction_f64()) * side;
        let heading = rng.direction().as_dvec2().normalize();
        let bird = Bird { heading, speed: SPEED, vision, separation: 1.0, cohere: 0.03, separate: 0.015, align: 0.05 };
        commands.spawn((Position(at), bird));
    }
}

fn fly(
    mut birds: Query<(&mut Position, &mut Bird)>,
    mut sky: ResMut<Sky>,
    random: Res<Random>,
    mut turns: Scratch<Vec<usize>>,
) {
    sky.rebuild(&mut birds, |(position, bird)| (position.0, *bird));
    turns.splice(.., 0..sky.len());
    random.rng().shuffle(&mut turns);
    for &me in turns.iter() {
        let (at, mut bird) = sky.get(me);
        // A bird finds itself too, at no offset. To start the sums short by that is faster than to skip it.
        let (mut seen, mut cohere, mut separate, mut align) = (-1, DVec2::ZERO, DVec2::ZERO, -bird.heading);
        sky.within_radius(at, bird.vision).for_each(|other| {
            seen += 1;
            cohere += other.offset;
            align += other.payload.heading;
            if other.offset.length_squared() < bird.separation * bird.separation {
                separate -= other.offset;
            }
        });
        let steering = (cohere * bird.cohere + separate * bird.separate + align * bird.align) / f64::from(seen.max(1));
        bird.heading = (bird.heading + steering).normalize();
        sky.set(me, at + bird.heading * bird.speed, bird);
    }
    sky.write_back(&mut birds, |(mut position, mut bird), at, flown| (position.0, *bird) = (at, flown));
}
