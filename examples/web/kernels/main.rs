//! Kernels in a web page, which must fetch what it reads. `scripts/web --test` holds its checksum to a native run's.

#[path = "../../common/mod.rs"]
mod common;
mod motes;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use motes::{Charge, Numbers};
use stoa::prelude::*;
use stoa::{FieldRef, KernelTarget, Kernels, Located, NeighborSpace, Neighbors};

const TICKS: u64 = 24;

/// Runs kernels for 24 ticks, and gives the world's checksum.
#[derive(Parser)]
#[command(name = "web_kernels")]
struct Options {
    /// Run the kernels on the GPU
    #[arg(long)]
    gpu: bool,

    /// Take the checksum without fetching first, which panics in a page
    #[arg(long)]
    no_fetch: bool,

    /// Add a reduction, which a page cannot wait for
    #[arg(long)]
    reduce: bool,

    /// Where to save the checksum. A page prints it
    #[arg(long, value_name = "FILE.json", default_value = "checksum.json", value_parser = common::parse_output)]
    output: PathBuf,

    #[command(flatten)]
    common: common::Options,
}

#[derive(Component, Clone, Copy)]
#[component(soa)]
struct Grain {
    at: Vec2,
    radius: f32,
    hue: f32,
}

impl Located for Grain {
    type Position = Vec2;
    const POSITION: FieldRef<Self, Vec2> = field!(Grain, at);
}

#[kernel]
fn spread(grain: &mut Grain, grains: Neighbors<Grain>) {
    for other in grains.within_radius(grain.at, 12.0) {
        grain.at -= other.offset.normalize_or_zero() * 0.3;
        grain.hue += (other.payload.hue - grain.hue) * 0.01;
    }
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(Options { gpu, no_fetch, reduce, output, common }: Options) -> common::Outcome {
    let mut app = App::new();
    app.run_kernels_on(if gpu { KernelTarget::Gpu } else { KernelTarget::Cpu });
    Numbers::ALL.into_iter().for_each(|numbers| motes::spawn(app.world_mut(), numbers, 500));

    let (mut rng, field) = (Random::new(1).rng(), Vec2::from(common.size.map(|side| side as f32)));
    let grain =
        |_| Grain { at: field * Vec2::new(rng.fraction(), rng.fraction()), radius: 3.0, hue: rng.range(0.0..360.0) };
    app.world_mut().spawn_batch((0..2000).map(grain));
    app.insert_resource(NeighborSpace::<Grain>::bounded(Vec2::ZERO, field, 12.0)).init_resource::<Charge>();
    app.add_layer(Circles::at(field!(Grain, at)).radius(field!(Grain, radius)).hue(field!(Grain, hue)));

    // The app stops at the end of this tick until the values are back, and the next begins by reading them.
    let fetch = move |time: Res<Time>, kernels: Res<Kernels>| {
        if time.fixed().steps() == TICKS && !no_fetch {
            kernels.fetch_all();
        }
    };
    let read = move |world: &mut World| match world.resource::<Time>().fixed().steps() {
        tick if tick == TICKS + 1 => common::save(&output, outcome(world)).map_err(|error| error.to_string()),
        _ => Ok(()),
    };
    app.add_systems(FixedUpdate, (read, motes::rules(), spread, fetch).chain());
    if reduce {
        app.add_systems(FixedUpdate, motes::total_charge.after(spread));
    }
    common.run(&mut app, "Kernels", &common::Checkpoints::default())
}

fn outcome(world: &World) -> String {
    let (checksum, stats) = (format!("{:016x}", world.checksum()), world.resource::<Kernels>().stats());
    serde_json::json!({ "checksum": checksum, "gpu_systems": stats.gpu_systems, "dispatches": stats.dispatches })
        .to_string()
}
