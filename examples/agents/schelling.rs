//! Schelling's model: two groups that ask little of their neighbours still sort themselves. The unhappy are dim.

#[path = "../common/mod.rs"]
mod common;
#[path = "../schelling/model.rs"]
mod model;
mod panel;

use std::process::ExitCode;

use clap::Parser;
use model::{Happy, Schelling, Town, Unhappy};
use panel::Panel;
use stoa::prelude::*;

/// For each group, unhappy and happy.
const COLORS: [Color; 4] =
    [Color::rgb(120, 60, 64), Color::rgb(255, 107, 107), Color::rgb(48, 84, 120), Color::rgb(77, 171, 247)];

/// Schelling's model of segregation.
#[derive(Parser)]
#[command(name = "schelling")]
struct Options {
    /// 8,000 agents on 100x100 cells, instead of 1,000 on 40x40
    #[arg(long)]
    large: bool,

    /// How many neighbours must be of an agent's group [default: 3, or 8 if large]
    #[arg(long, value_name = "N")]
    minimum_to_be_happy: Option<usize>,

    #[command(flatten)]
    common: common::Options,
}

fn main() -> ExitCode {
    common::main(run)
}

fn run(options: Options) -> common::Outcome {
    let mut model = if options.large { Schelling::LARGE } else { Schelling::SMALL };
    model.minimum_to_be_happy = options.minimum_to_be_happy.unwrap_or(model.minimum_to_be_happy);
    let picture = Vec2::from_array(options.common.size.map(|side| side as f32));
    let map = TileMap::new([model.side; 2], picture.min_element() / model.side as f32);

    let mut app = App::new();
    app.configure(|settings| settings.tick_rate = 4)
        .add_plugin(model)
        .insert_resource(map.with_origin((picture - picture.min_element()) / 2.0))
        .add_systems(Startup, paint.after(model::settle))
        .add_systems(FixedUpdate, paint)
        .add_layer(Tiles::new().background(Color::rgb(32, 35, 46)).colors(COLORS));
    if options.common.renders() {
        panel(model).add_to(&mut app);
    }
    options.common.run(&mut app, "Schelling", &common::Checkpoints::default())
}

fn paint(moods: Query<&Happy>, town: Res<Town>, mut map: ResMut<TileMap>) {
    map.batch(|map| {
        map.fill([0, 0], town.size(), TileMap::UNPAINTED);
        for (entity, cell, group) in town.iter() {
            let is_happy = moods.get(entity).is_ok_and(|happy| happy.0);
            map.set(cell, 1 + 2 * u16::from(group) + u16::from(is_happy));
        }
    });
}

fn panel(model: Schelling) -> Panel {
    let (minimum, radius) = (model.minimum_to_be_happy as f64, model.radius.into());
    Panel::default()
        .slider("Alike to be happy", minimum, 0.0..=24.0, 1.0, |world, to| {
            unsettle(world).minimum_to_be_happy = to as _
        })
        .slider("Radius", radius, 1.0..=3.0, 1.0, |world, to| unsettle(world).radius = to as _)
        .curve("Happy, %", COLORS[3], |world| {
            let unhappy = world.resource::<Unhappy>().0.len() as f64;
            100.0 - 100.0 * unhappy / world.resource::<Schelling>().agents as f64
        })
}

/// Makes everyone think again, since the rules are about to change.
fn unsettle(world: &mut World) -> &mut Schelling {
    let mut agents = Vec::new();
    world.query::<(Entity, &mut Happy)>().for_each(|(agent, mut happy)| {
        happy.0 = false;
        agents.push(agent);
    });
    world.insert_resource(Unhappy(agents));
    world.resource_mut()
}
