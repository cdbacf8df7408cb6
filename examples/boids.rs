//! A flock. Each bird steers by its neighbours, in one function that runs on the CPU or the GPU.
//!
//! [`Neighbors`] gives the others as they were before the system began, so it can write every bird in parallel.

mod common;

use std::process::ExitCode;

use clap::Parser;
use stoa::math::simd;
use stoa::prelude::*;
use stoa::{FieldRef, KernelTarget, Located, NeighborSpace, Neighbors};

/// How far a bird sees, and how near is too near.
const SIGHT: f32 = 28.0;
const ELBOW_ROOM: f32 = 9.0;
/// In a tick.
const MIN_SPEED: f32 = 1.5;
const MAX_SPEED: f32 = 3.0;

const RADIUS: f32 = 2.0;
/// In a sky so wide that the birds would be too faint to see, they are drawn with this radius in pixels.
const LEAST_RADIUS: f32 = 0.25;

/// A flock of birds.
#[derive(Parser)]
#[command(name = "boids")]
struct Options {
    /// How many birds
    #[arg(long, value_name = "N", default_value_t = 3000, value_parser = clap::value_parser!(u32).range(..=60_000_000))]
    boids: u32,

    /// The size of the sky, all of which is shown [default: that of the picture]
    #[arg(long, value_name = "WxH", value_parser = common::parse_size::<1_000_000>)]
    sky: Option<[u32; 2]>,

    /// Fly on the GPU, with the same result
    #[arg(long)]
    gpu: bool,

    /// Draw with compute shaders, which is faster for millions of birds
    #[arg(long)]
    splat: bool,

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

impl Located for Boid {
    type Position = Vec2;
    const POSITION: FieldRef<Self, Vec2> = field!(Boid, at);
}

/// Its size. Each edge is joined to the opposite one.
#[derive(Resource)]
struct Sky(Vec2);

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let sizes = [options.common.size, options.sky.unwrap_or(options.common.size)];
    let [picture, sky] = sizes.map(|size| Vec2::from_array(size.map(|side| side as f32)));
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
    let radius = RADIUS.max(LEAST_RADIUS * (sky / picture).max_element());

    let mut app = App::new();
    app.insert_resource(Sky(sky))
        .insert_resource(NeighborSpace::<Boid>::periodic(sky, SIGHT))
        .add_systems(Startup, hatch)
        .add_systems(FixedUpdate, fly)
        .add_systems(Update, show_whole_sky.run_if(resource_exists::<Renderer>))
        .add_layer(Circles::at(field!(Boid, at)).hue(field!(Boid, hue)).fixed_radius(radius).splat(options.splat));
    if options.gpu {
        app.run_kernels_on(KernelTarget::Gpu);
    }
    options.common.run(&mut app, "Boids", &common::Checkpoints::default())
}

#[kernel]
fn fly(boid: &mut Boid, flock: Neighbors<Boid>, sky: Res<Sky>) {
    let (mut seen, mut cohesion, mut alignment, mut separation) = (0, Vec2::ZERO, Vec2::ZERO, Vec2::ZERO);
    for other in flock.within_radius(boid.at, SIGHT) {
        seen += 1;
        cohesion += other.offset;
        alignment += other.payload.velocity - boid.velocity;
        separation -= other.offset.normalize_or_zero() * (ELBOW_ROOM - other.offset.length()).max(0.0);
    }
    let steering = (cohesion * 0.003 + alignment * 0.08) / i32::max(seen, 1) as f32 + separation * 0.04;

    let velocity = (boid.velocity + steering).clamp_length(MIN_SPEED, MAX_SPEED);
    let hue = simd::atan2(velocity.y, velocity.x).to_degrees();
    *boid = Boid { at: (boid.at + velocity).rem_euclid(sky.0), velocity, hue };
}

fn show_whole_sky(mut camera: ResMut<Camera>, sky: Res<Sky>) {
    camera.zoom = (camera.viewport() / sky.0).min_element();
    camera.center_on(sky.0 / 2.0);
}
