//! A game of the library's own types whose saved forms must be checked: spaces, timers, edges and defined components.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use stoa::glam::DVec3;
use stoa::prelude::*;
use stoa::{Cells, ComponentDescriptor, Coordinates, Edge, Follow, NeighborGrid};

#[derive(Component, Clone, Serialize, Deserialize)]
#[component(sparse)]
struct Stunned(u8);

#[derive(Edge, Clone, Serialize, Deserialize)]
struct Owes(Entity);

#[derive(Edge, Clone, Serialize, Deserialize)]
#[edge(symmetric)]
struct Knows;

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Values {
    timers: [Timer; 2],
    tweens: [Tween<f32>; 6],
    follow: Follow,
}

#[derive(Resource, Clone, Serialize, Deserialize)]
struct Spaces {
    tiles: TileMap,
    hashed: SpatialGrid<u8>,
    flat: NeighborGrid<Vec2, u8>,
    deep: NeighborGrid<DVec3, u8>,
    cells: [Cells<u8>; 2],
}

fn advance(mut values: ResMut<Values>, time: Res<Time>) {
    values.timers.iter_mut().for_each(|timer| _ = timer.tick(time.delta()));
    values.tweens.iter_mut().for_each(|tween| _ = tween.tick(time.delta()));
}

fn search_and_move(mut spaces: ResMut<Spaces>, random: Res<Random>) {
    fn stir<V: Coordinates>(grid: &mut NeighborGrid<V, u8>, center: V, radius: V::Scalar) {
        let nearest = grid.nearest(center, 2, radius, |_| true).count();
        let found = Vec::from_iter(grid.within_radius(center, radius));
        assert_eq!(nearest, found.len().min(2));
        found.iter().for_each(|found| grid.set(found.index, center, found.payload));
    }
    let Spaces { tiles, hashed, flat, deep, cells } = &mut *spaces;
    tiles.fill([0, 0], [2, 2], 1);
    hashed.within_radius(Vec2::ZERO, 9.0).for_each(drop);
    stir(flat, Vec2::ONE, 1.7);
    stir(deep, DVec3::ONE, 9.0);
    for cells in cells {
        for (entity, cell, _) in Vec::from_iter(cells.iter()) {
            assert!(cells.moore(cell, 1).with_center().occupants().any(|(other, _)| other == entity));
            cells.move_to_empty(entity, &mut random.rng());
        }
    }
}

pub fn new() -> App {
    let mut app = App::new();
    app.threads(1).add_systems(FixedUpdate, advance.run_if(resource_exists::<Values>));
    app.add_systems(FixedUpdate, search_and_move.run_if(resource_exists::<Spaces>));
    let types = app.saved_types().component::<Stunned>("Stunned").edge::<Owes>("Owes").edge::<Knows>("Knows");
    types.resource::<Values>("Values").resource::<Spaces>("Spaces");

    let pet = ComponentDescriptor::new("Pet").field("tame", false).field("age", 0_i64).field("weight", 0.0);
    let pet = pet.field("call", String::new()).field("owner", None::<Entity>).field("path", Vec::<Vec2>::new());
    let pet = pet.field("gait", Ease::Linear).field("fur", Color::WHITE).field("pen", Rect::default());
    for descriptor in [pet.field("nap", Duration::ZERO), ComponentDescriptor::new("Wet").field("drops", 0_u8).sparse()]
    {
        app.world_mut().define_component(descriptor).unwrap();
    }
    app
}
