//! A flock. Each bird steers by its neighbours, whom it finds in a spatial grid.
//!
//! The grid holds copies of their positions and velocities, so one system can write every bird, in
//! parallel, while it reads the others.

mod common;

use std::process::ExitCode;

use clap::Parser;
use stoa::prelude::*;

/// How far a bird sees, and how near is too near.
const SIGHT: f32 = 28.0;
const ELBOW_ROOM: f32 = 9.0;
/// In pixels a tick.
const MIN_SPEED: f32 = 1.5;
const MAX_SPEED: f32 = 3.0;

/// A flock of birds.
#[derive(Parser)]
#[command(name = "boids")]
struct Options {
    /// How many birds
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(..=5_000_000))]
    boids: u32,

    #[command(flatten)]
    common: common::Options,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Boid {
    at: Vec2,
    velocity: Vec2,
    hue: f32,
}

#[derive(Resource)]
struct Sky(Vec2);

/// Each bird and its velocity, by position.
type Flock = SpatialGrid<(Entity, Vec2)>;

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let sky = Vec2::from_array(options.common.size.map(|side| side as f32));
    let count = options.boids;
    let hatch = move |mut commands: Commands, random: Res<Random>| {
        let random = *random;
        commands.spawn_batch((0..count).map(move |index| {
            let mut rng = random.keyed(index.into());
            Boid {
                at: Vec2::new(rng.fraction(), rng.fraction()) * sky,
                velocity: rng.direction() * MIN_SPEED,
                hue: 0.0,
            }
        }));
    };

    let mut app = App::new();
    app.insert_resource(Sky(sky))
        .insert_resource(Flock::new(SIGHT))
        .add_systems(Startup, hatch)
        .add_systems(FixedUpdate, (find_neighbours, fly).chain())
        .add_layer(Circles::at(field!(Boid, at)).hue(field!(Boid, hue)).fixed_radius(2.0));
    options.common.run(&mut app, "Boids", &common::Checkpoints::default())
}

fn find_neighbours(mut boids: Query<(Entity, &Boid)>, mut flock: ResMut<Flock>) {
    flock.rebuild(&mut boids, |(entity, boid)| (boid.at, (entity, boid.velocity)));
}

fn fly(mut boids: Query<(Entity, &mut Boid)>, flock: Res<Flock>, sky: Res<Sky>) {
    boids.par_for_each(|(me, mut boid)| {
        let (mut seen, mut cohesion, mut alignment, mut separation) = (0, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
        for (at, (_, velocity)) in flock.within_radius(boid.at, SIGHT).filter(|(_, (other, _))| *other != me) {
            let offset = at - boid.at;
            seen += 1;
            cohesion += offset;
            alignment += velocity - boid.velocity;
            separation -= offset.normalize_or_zero() * (ELBOW_ROOM - offset.length()).max(0.0);
        }
        let steering = (cohesion * 0.003 + alignment * 0.08) / seen.max(1) as f32 + separation * 0.04;

        let velocity = (boid.velocity + steering).clamp_length(MIN_SPEED, MAX_SPEED);
        *boid = Boid { at: (boid.at + velocity).rem_euclid(sky.0), velocity, hue: velocity.to_angle().to_degrees() };
    });
}
