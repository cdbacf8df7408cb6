//! Bouncing balls whose rules run on the GPU, with the inspector, which F2 opens. The argument is their number.

#[path = "../bouncing_balls/balls.rs"]
mod balls;
#[path = "../bouncing_balls/population.rs"]
#[expect(dead_code, reason = "the rest is for the command line")]
mod population;

use std::error::Error;

use balls::{Body, Field, Render};
use stoa::KernelTarget;
use stoa::prelude::*;
use stoa_inspector::InspectorPlugin;

fn game(count: usize) -> App {
    let mut app = App::new();
    app.run_kernels_on(KernelTarget::Gpu).insert_resource(population::Radius::Shrinking);
    app.world_mut().spawn(Field { width: 1280.0, height: 720.0 });
    app.add_systems(Startup, move |world: &mut World| population::resize(world, count));
    app.add_systems(FixedUpdate, ((balls::fall, balls::advance, balls::bounce).chain(), balls::change_color));
    app
}

fn main() -> Result<AppExit, Box<dyn Error>> {
    let count = std::env::args().nth(1).map_or(Ok(2000), |count| count.parse())?;
    let circles = Circles::at_xy(field!(Body, x), field!(Body, y)).radius(field!(Body, size)).hue(field!(Render, hue));
    let mut app = game(count);
    app.add_plugin(WindowPlugin::new("Inspected balls")).add_layer(circles);
    Ok(app.add_plugin(InspectorPlugin::default().constructor(move || game(count))).run()?)
}
