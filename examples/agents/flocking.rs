//! Flocking: birds that keep near their neighbours, apart from them and in line with them. The hue is the heading.

#[path = "../common/mod.rs"]
mod common;
#[path = "../flocking/model.rs"]
mod model;
mod panel;

use std::process::ExitCode;

use clap::Parser;
use model::{Bird, Flocking};
use panel::Panel;
use stoa::glam::DVec2;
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
    if options.common.renders() {
        panel(model).add_to(&mut app);
    }
    options.common.run(&mut app, "Flocking", &common::Checkpoints::default())
}

fn add_dots(birds: Query<Entity, With<Bird>>, mut commands: Commands) {
    for bird in &birds {
        commands.insert(bird, Dot::default());
    }
}

fn panel(model: Flocking) -> Panel {
    fn each(world: &mut World, change: impl Fn(&mut Bird)) {
        world.query::<&mut Bird>().for_each(|mut bird| change(&mut bird));
    }
    Panel::default()
        .slider("Vision", model.vision, 1.0..=20.0, 1.0, |world, to| each(world, |bird| bird.vision = to))
        .slider("Cohere", 0.03, 0.0..=0.3, 0.005, |world, to| each(world, |bird| bird.cohere = to))
        .slider("Separate", 0.015, 0.0..=0.3, 0.005, |world, to| each(world, |bird| bird.separate = to))
        .slider("Align", 0.05, 0.0..=0.3, 0.005, |world, to| each(world, |bird| bird.align = to))
        .curve("In line, %", Color::rgb(77, 171, 247), |world| {
            let headings: DVec2 = world.query::<&Bird>().iter().map(|bird| bird.heading).sum();
            100.0 * headings.length() / world.resource::<Flocking>().birds as f64
        })
}
