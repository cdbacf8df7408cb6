//! Circles, the benchmark of FLAME GPU 2: agents in a cube push their near neighbours away and pull the farther ones,
//! until they have settled into hollow spheres. It draws nothing.

use std::time::{Duration, Instant};

use clap::Parser;
use stoa::glam::Vec3;
use stoa::math::simd;
use stoa::prelude::*;
use stoa::{FieldRef, KernelTarget, Kernels, Located, NeighborSpace, Neighbors};

const RADIUS: f32 = 2.0;
const STRENGTH: f32 = 0.05;
/// The force goes through one wave within the radius.
#[expect(clippy::approx_constant, reason = "the model's own value")]
const FREQUENCY: f32 = -2.0 * 3.141 / RADIUS;

/// FLAME GPU 2's Circles model. It prints the time of a step, and the checksum.
#[derive(Parser)]
#[command(name = "circles")]
struct Options {
    /// How many agents. There is one for each unit of volume
    #[arg(long, value_name = "N", default_value_t = 100_000, value_parser = clap::value_parser!(u32).range(1..=100_000_000))]
    agents: u32,

    /// How many steps to take
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u32).range(1..))]
    steps: u32,

    /// Run on the GPU, with the CPU's result
    #[arg(long)]
    gpu: bool,

    /// Let the GPU round as it likes
    #[arg(long, requires = "gpu")]
    fast: bool,

    /// Seed the random numbers
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Agent {
    at: Vec3,
    /// How far it moved in the last step.
    drift: f32,
}

impl Located for Agent {
    type Position = Vec3;
    const POSITION: FieldRef<Self, Vec3> = field!(Agent, at);
}

#[kernel]
fn jostle(agent: &mut Agent, agents: Neighbors<Agent>) {
    let (mut force, mut count) = (Vec3::ZERO, 0);
    for other in agents.within_radius(agent.at, RADIUS) {
        let distance = other.offset.length();
        if distance > 0.0 && distance < RADIUS {
            force += other.offset * (STRENGTH * simd::sin(FREQUENCY * distance) / distance);
            count += 1;
        }
    }
    let step = force / i32::max(count, 1) as f32;
    *agent = Agent { at: agent.at + step, drift: step.length() };
}

fn main() {
    let options = Options::parse();
    let side = stoa::math::cbrt(options.agents as f32);
    let target = match (options.gpu, options.fast) {
        (false, _) => KernelTarget::Cpu,
        (true, false) => KernelTarget::Gpu,
        (true, true) => KernelTarget::GpuFast,
    };

    let mut app = App::new();
    app.insert_resource(NeighborSpace::<Agent>::bounded(Vec3::ZERO, Vec3::splat(side), RADIUS))
        .run_kernels_on(target)
        .add_systems(FixedUpdate, jostle);
    let random = Random::new(options.seed);
    app.world_mut().spawn_batch((0..options.agents).map(|index| {
        let mut rng = random.keyed(index.into());
        Agent { at: Vec3::new(rng.fraction(), rng.fraction(), rng.fraction()) * side, drift: 0.0 }
    }));
    // Compiles and uploads, since no time passes.
    app.step(Duration::ZERO);

    let mut times = Vec::from_iter((0..options.steps).map(|_| {
        let start = Instant::now();
        app.tick();
        app.world().resource::<Kernels>().wait();
        start.elapsed()
    }));
    times.sort_unstable();

    let drift: f64 = app.world_mut().query::<&Agent>().iter().map(|agent| f64::from(agent.drift)).sum();
    println!("ran on: {:?}", app.world().resource::<Kernels>().target());
    println!("median step: {:.3?}", times[times.len() / 2]);
    println!("mean step: {:.3?}", times.iter().sum::<Duration>() / options.steps);
    println!("mean drift: {:.6}", drift / f64::from(options.agents));
    println!("checksum: {:016x}", app.world().checksum());
}
