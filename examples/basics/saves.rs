//! A saved game holds the entities, and the resources that have been given a name. It needs the `serde` feature.

use std::error::Error;

use serde::{Deserialize, Serialize};
use stoa::prelude::*;

/// An `Entity` in a field still points at the same thing after a load.
#[derive(Component, Serialize, Deserialize)]
struct Wields(Entity);

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Gold(u32);

fn game() -> App {
    let mut app = App::new();
    // The file holds these names, so the types can be renamed later.
    app.saved_types().component::<Wields>("Wields").resource::<Gold>("Gold");
    app
}

pub fn main() -> Result<(), Box<dyn Error>> {
    let mut today = game();
    let world = today.insert_resource(Gold(250)).world_mut();
    let axe = world.spawn(Name::new("axe"));
    world.spawn((Name::new("dwarf"), Wields(axe)));

    // `SavedGame::binary` is smaller. Either goes to a file with `write`, and comes back with `read`.
    let saved = SavedGame::text(world)?;
    println!("{}", str::from_utf8(saved.as_bytes())?);

    let mut tomorrow = game();
    tomorrow.load(&saved)?;
    let world = tomorrow.world_mut();
    let weapon = world.query::<&Wields>().single()?.0;
    assert_eq!(world.get::<Name>(weapon), Some(&Name::new("axe")));
    assert_eq!(world.resource::<Gold>().0, 250);
    Ok(())
}
