//! Flocking on a torus, to the rules of JuliaDynamics' ABMFrameworksComparison.
//!
//! The birds take turns in a random order, and each sees where the earlier ones have flown.

use stoa::NeighborGrid;
use stoa::glam::DVec2;
use stoa::prelude::*;

#[derive(Resource, Clone, Copy)]
pub struct Flocking {
    pub side: f64,
    pub birds: usize,
    pub vision: f64,
}

#[derive(Component, Clone, Copy)]
pub struct Bird {
    pub at: DVec2,
    pub heading: DVec2,
    pub speed: f64,
    pub vision: f64,
    pub separation: f64,
    pub cohere: f64,
    pub separate: f64,
    pub align: f64,
}

impl Flocking {
    pub const SMALL: Self = Self { side: 100.0, birds: 200, vision: 5.0 };
    pub const LARGE: Self = Self { side: 150.0, birds: 400, vision: 15.0 };
}

impl Plugin for Flocking {
    fn build(&self, app: &mut App) {
        let sky = NeighborGrid::<DVec2, DVec2>::periodic(DVec2::splat(self.side), self.vision + 1.0);
        app.insert_resource(*self).insert_resource(sky).add_systems(Startup, hatch).add_systems(FixedUpdate, fly);
    }
}

pub fn hatch(model: Res<Flocking>, random: Res<Random>, mut commands: Commands) {
    let (mut rng, Flocking { side, birds, vision }) = (random.stream("hatch").rng(), *model);
    for _ in 0..birds {
        let at = DVec2::new(rng.fraction_f64(), rng.fraction_f64()) * side;
        let (heading, cohere, separate, align) = (rng.direction().as_dvec2().normalize(), 0.03, 0.015, 0.05);
        commands.spawn(Bird { at, heading, speed: 1.0, vision, separation: 1.0, cohere, separate, align });
    }
}

fn fly(mut birds: Query<&mut Bird>, mut sky: ResMut<NeighborGrid<DVec2, DVec2>>, random: Res<Random>) {
    sky.rebuild(&mut birds, |bird| (bird.at, bird.heading));
    sky.take_turns(&mut birds, &mut random.rng(), |mut bird, sky| {
        // A bird finds itself too, at no offset. To start the sums short by that is faster than to skip it.
        let (mut seen, mut cohere, mut separate, mut align) = (-1, DVec2::ZERO, DVec2::ZERO, -bird.heading);
        sky.within_radius(bird.at, bird.vision).for_each(|other| {
            (seen, cohere, align) = (seen + 1, cohere + other.offset, align + other.payload);
            if other.offset.length_squared() < bird.separation * bird.separation {
                separate -= other.offset;
            }
        });
        let steering = (cohere * bird.cohere + separate * bird.separate + align * bird.align) / f64::from(seen.max(1));
        bird.heading = (bird.heading + steering).normalize();
        bird.at = sky.wrap(bird.at + bird.heading * bird.speed);
        (bird.at, bird.heading)
    });
}
