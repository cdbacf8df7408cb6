//! Systems that use whatever was loaded into the model game.

use stoa::glam::DVec3;
use stoa::prelude::*;
use stoa::{Coordinates, NeighborGrid};

use crate::model_game::{self, Values};

type Spaces = model_game::Spaces<()>;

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
    let Spaces { tiles, hashed, flat, deep, cells, .. } = &mut *spaces;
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
    app.add_plugin(model_game::plugin).saved_types().resource::<Spaces>("Spaces");
    app
}
