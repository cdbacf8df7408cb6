//! Bouncing balls, from ten to millions.
//!
//! Click to drop a bomb. WASD or the arrows pan, the wheel zooms, Space pauses, + and - double and
//! halve the balls, and Esc quits.

mod balls;
mod bombs;
mod collide;
#[path = "../common/mod.rs"]
mod common;
mod controls;
mod output;
mod population;

use std::path::PathBuf;
use std::process::ExitCode;

use balls::{Body, Field, Render};
use bombs::Bomb;
use clap::Parser;
use population::{MAX_BALLS, Radius};
use stoa::KernelTarget;
use stoa::prelude::*;

/// Bouncing balls, from ten to millions.
#[derive(Parser)]
#[command(name = "bouncing_balls", allow_negative_numbers = true)]
struct Options {
    /// How many balls to start with
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(..=MAX_BALLS as i64))]
    balls: u32,

    /// Give every ball this radius [default: 10 to 59, and less as the balls grow in number]
    #[arg(long, value_name = "R", value_parser = population::parse_radius)]
    radius: Option<f32>,

    /// Make the balls collide, and all of them fall
    #[arg(long)]
    collide: bool,

    /// Run the rules on the GPU and keep the balls there, with the same result
    #[arg(long, conflicts_with = "collide")]
    gpu: bool,

    /// Draw with compute shaders, which is faster for millions of small balls
    #[arg(long)]
    splat: bool,

    /// Save every ball's state at exit
    #[arg(long, value_name = "FILE.csv", value_parser = common::parse_output)]
    dump: Option<PathBuf>,

    #[command(flatten)]
    checkpoints: common::Checkpoints,

    #[command(flatten)]
    common: common::Options,
}

#[derive(Stage)]
enum Stages {
    Input,
    Simulation,
    Bomb,
    Camera,
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let mut app = App::new();
    if options.gpu {
        app.run_kernels_on(KernelTarget::Gpu);
    }
    let [width, height] = options.common.size.map(|side| side as f32);
    app.world_mut().spawn(Field { width, height });
    app.insert_resource(options.radius.map_or(Radius::Shrinking, Radius::Fixed));

    let count = options.balls as usize;
    app.add_systems(Startup, move |world: &mut World| population::resize(world, count));

    app.add_fixed_stage(Stages::Input)
        .add_fixed_stage(Stages::Simulation)
        .add_fixed_stage(Stages::Bomb)
        .add_frame_stage(Stages::Camera)
        .add_systems(Stages::Input, (controls::drop_bomb, controls::change_population));
    if options.collide {
        app.add_systems(Stages::Simulation, (collide::collide, balls::change_color));
    } else {
        let fly = (balls::fall, balls::advance, balls::bounce).chain();
        app.add_systems(Stages::Simulation, (fly, balls::change_color));
    }
    bombs::add_bombs(&mut app, Stages::Bomb);
    app.add_systems(Update, (controls::pause_or_quit, controls::show_status.run_if(resource_exists::<Window>)))
        .add_systems(Stages::Camera, controls::move_camera);

    let balls = Circles::at_xy(field!(Body, x), field!(Body, y)).radius(field!(Body, size)).hue(field!(Render, hue));
    app.add_layer(balls.splat(options.splat));
    app.add_layer(Circles::at(field!(Bomb, at)).radius(field!(Bomb, radius)));

    #[cfg(feature = "serde")]
    name_types(app.saved_types());

    options.common.run(&mut app, controls::TITLE, &options.checkpoints)?;
    options.dump.iter().try_for_each(|path| common::save(path, output::csv(app.world_mut())))
}

#[cfg(feature = "serde")]
fn name_types(types: &mut stoa::SavedTypes) {
    types.component::<Body>("Body").component::<balls::Move>("Move").component::<Render>("Render");
    types.component::<balls::Gravity>("Gravity").component::<balls::ColorChange>("ColorChange");
    types.component::<Field>("Field").component::<Bomb>("Bomb").resource::<Radius>("Radius");
}
