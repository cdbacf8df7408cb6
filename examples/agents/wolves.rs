//! Wolves, in red, eat sheep, in white, that eat grass.

#[path = "../common/mod.rs"]
mod common;
#[path = "../wolves/model.rs"]
mod model;
mod panel;

use std::process::ExitCode;

use clap::Parser;
use model::{Animal, Grass, Pasture, Sheep, Wolf, Wolves};
use panel::Panel;
use stoa::prelude::*;

/// Of the tiles from 1: grass, a sheep and a wolf.
const COLORS: [Color; 3] = [Color::rgb(64, 140, 80), Color::rgb(240, 240, 232), Color::rgb(224, 64, 56)];

/// Wolves, sheep and grass.
#[derive(Parser)]
#[command(name = "wolves")]
struct Options {
    /// 100 animals on 25x25 cells, instead of 1,500 on 100x100
    #[arg(long)]
    small: bool,

    /// How far from its own cell a wolf can catch a sheep. At 1, as the benchmark's rules have it, all may soon die out
    #[arg(long, value_name = "CELLS", default_value_t = 0)]
    reach: u32,

    #[command(flatten)]
    common: common::Options,
}

/// It comes after the births and deaths of each tick.
#[derive(Stage)]
struct Paint;

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let model = Wolves { reach: options.reach, ..if options.small { Wolves::SMALL } else { Wolves::LARGE } };
    let picture = Vec2::from_array(options.common.size.map(|side| side as f32));
    let map = TileMap::new([model.side; 2], picture.min_element() / model.side as f32);

    let mut app = App::new();
    app.configure(|settings| settings.tick_rate = 10)
        .add_plugin(model)
        .insert_resource(map.with_origin((picture - picture.min_element()) / 2.0))
        .add_fixed_stage(Paint)
        .add_systems(Paint, paint)
        .add_layer(Tiles::new().background(Color::rgb(72, 56, 40)).colors(COLORS));
    if options.common.renders() {
        panel(model).add_to(&mut app);
    }
    options.common.run(&mut app, "Wolves", &common::Checkpoints::default())
}

fn paint(flock: Query<&Sheep>, pack: Query<&Wolf>, pasture: Res<Pasture>, grass: Res<Grass>, mut map: ResMut<TileMap>) {
    let size = pasture.size().as_ivec2();
    map.batch(|map| {
        for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| [x, y])) {
            map.set(cell, u16::from(grass.0[pasture.index(cell)] == 0));
        }
        flock.iter().for_each(|sheep| _ = map.set(sheep.at, 2));
        pack.iter().for_each(|wolf| _ = map.set(wolf.at, 3));
    });
}

fn panel(model: Wolves) -> Panel {
    fn set_fertility<const IS_SHEEP: bool>(world: &mut World, to: f64) {
        world.query::<&mut Animal<IS_SHEEP>>().for_each(|mut animal| animal.fertility = to);
    }
    let (regrowth, reach) = (model.regrowth.into(), model.reach.into());
    Panel::default()
        .slider("Sheep's fertility", model.sheep_fertility, 0.0..=0.6, 0.01, set_fertility::<true>)
        .slider("Wolves' fertility", model.wolf_fertility, 0.0..=0.6, 0.01, set_fertility::<false>)
        .slider("Regrowth", regrowth, 1.0..=60.0, 1.0, |world, to| world.resource_mut::<Wolves>().regrowth = to as _)
        .slider("Reach", reach, 0.0..=3.0, 1.0, |world, to| world.resource_mut::<Wolves>().reach = to as _)
        .curve("Grass", COLORS[0], |world| world.resource::<Grass>().0.iter().filter(|&&wait| wait == 0).count() as f64)
        .curve("Sheep", COLORS[1], |world| world.query::<&Sheep>().count() as f64)
        .curve("Wolves", COLORS[2], |world| world.query::<&Wolf>().count() as f64)
}
