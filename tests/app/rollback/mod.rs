//! Snapshots, restores and the checksum.

mod checksum;
mod cosmetic;
mod failures;
mod game;
mod histories;
mod membership;
mod sparse;
mod state;

use stoa::prelude::*;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(track)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Health(u32);

#[derive(Component, Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Tag<const N: u8>;

#[derive(Resource, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Score(u32);

fn new_app() -> App {
    let mut app = App::new();
    app.threads(1);
    app
}

/// Restores, and checks that the world is sound and has the snapshot's checksum.
#[track_caller]
fn go_back(app: &mut App, snapshot: &Snapshot) {
    app.restore(snapshot).unwrap();
    app.world_mut().check_invariants();
    assert_eq!(app.world().checksum(), snapshot.checksum());
}

/// Every entity, in the order that queries visit them.
fn rows(app: &mut App) -> Vec<Entity> {
    app.world_mut().query::<Entity>().iter().collect()
}
