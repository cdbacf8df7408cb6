//! Flocking: birds that keep near their neighbours, apart from them and in line with them. The hue is the heading.

#[path = "../common/mod.rs"]
mod common;
mod model;

use std::process::ExitCode;

use clap::Parser;
use model::{Bird, Flocking};
use stoa::prelude::*;

/// The flocking model, on a torus.
#[derive(Parser)]
#[command(name = "flocking")]
struct Options {
    /// 400 birds that see 15 in a space of 150x150, instead of 200 that see 5 in 100x100
    #[arg(long)]
    large: bool,

    #[command(flatten)]
    common: common::Options,
}

/// The model is in `f64` and its own units, and a layer reads `f32` pixels.
#[derive(Component, Clone, Copy, Default)]
#[component(soa)]
struct Dot {
    at: Vec2,
    hue: f32,
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let model = if options.large { Flocking::LARGE } else { Flocking::SMALL };
    let picture = Vec2::from_array(options.common.size.map(|side| side as f32));
    let (corner, scale) = ((picture - picture.min_element()) / 2.0, picture.min_element() / model.side as f32);
    let place_dots = move |mut birds: Query<(&Bird, &mut Dot)>| {
        birds.for_each(|(bird, mut dot)| {
            let hue = bird.heading.as_vec2().to_angle().to_degrees();
            *dot = Dot { at: corner + bird.at.as_vec2() * scale, hue };
        });
    };

    let mut app = App::new();
    app.configure(|settings| settings.tick_rate = 30)
        .add_plugin(model)
        .add_systems(Startup, (add_dots, place_dots).chain().after(model::hatch))
        .add_systems(FixedUpdate, place_dots)
        .add_layer(Circles::at(field!(Dot, at)).hue(field!(Dot, hue)).fixed_radius(scale / 2.0));
    options.common.run(&mut app, "Flocking", &common::Checkpoints::default())
}

fn add_dots(birds: Query<Entity, With<Bird>>, mut commands: Commands) {
    for bird in &birds {
        commands.insert(bird, Dot::default());
    }
}
