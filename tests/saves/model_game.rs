//! The part of the catalogue that needs no renderer: spaces, timers, edges and defined components. It is fuzzed too.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::glam::DVec3;
use stoa::prelude::*;
use stoa::{Cells, ComponentDescriptor, Edge, Follow, NeighborGrid, Rng, Value};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(sparse)]
pub struct Stunned(pub u8);

#[derive(Edge, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Owes(pub Entity);

#[derive(Edge, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[edge(symmetric)]
pub struct Knows;

#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Values {
    pub timers: [Timer; 2],
    pub tweens: [Tween<f32>; 6],
    pub follow: Follow,
    pub random: (Random, Rng),
    pub rect: Rect,
    pub transforms: (Transform, GlobalTransform),
    pub reflected: Vec<Value>,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
pub struct Spaces<K: Clone> {
    pub tiles: TileMap,
    pub hashed: SpatialGrid<u8>,
    pub flat: NeighborGrid<Vec2, u8>,
    pub deep: NeighborGrid<DVec3, u8>,
    pub cells: [Cells<u8>; 2],
    /// The fuzzer has no kernels.
    pub for_kernels: K,
}

/// Names all but the [`Spaces`] for saving.
pub fn plugin(app: &mut App) {
    let types = app.saved_types().component::<Stunned>("Stunned").resource::<Values>("Values");
    types.edge::<Owes>("Owes").edge::<Knows>("Knows");

    let pet = ComponentDescriptor::new("Pet").field("tame", false).field("age", 0_i64).field("weight", 0.0);
    let pet = pet.field("call", String::new()).field("owner", None::<Entity>).field("path", Vec::<Vec2>::new());
    let pet = pet.field("gait", Ease::Linear).field("fur", Color::WHITE).field("pen", Rect::default());
    let pet = pet.field("nap", Duration::ZERO).track();
    for descriptor in [pet, ComponentDescriptor::new("Wet").field("drops", 0_u8).sparse()] {
        app.world_mut().define_component(descriptor).unwrap();
    }
}
