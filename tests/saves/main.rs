//! Saved games, in both formats.

#[cfg(feature = "assets")]
mod assets;
mod bad_files;
#[cfg(all(feature = "kernels", feature = "render"))]
mod catalogue;
mod checkpoint_game;
mod checkpoints;
mod drafts;
mod edges;
mod editing;
mod evolution;
mod game;
mod hooks;
#[cfg(all(feature = "kernels", feature = "render"))]
mod model_game;
mod random_games;
#[cfg(feature = "render")]
mod render;
mod round_trips;
mod sparse;
mod states;
mod swapping;
mod used_apps;
mod values;

use stoa::prelude::*;

fn both_formats(world: &World) -> [SavedGame; 2] {
    [SavedGame::binary(world).unwrap(), SavedGame::text(world).unwrap()]
}

/// All that is saved of a world, with entities by their numbers.
fn text_of(world: &World) -> String {
    String::from_utf8(SavedGame::text(world).unwrap().as_bytes().to_vec()).unwrap()
}

fn named(world: &World, name: &'static str) -> Entity {
    world.find(&Name::new(name)).unwrap()
}

const BINARY_FIXTURE: &[u8] = include_bytes!("fixtures/version_1.save");
const TEXT_FIXTURE: &str = include_str!("fixtures/version_1.ron");
