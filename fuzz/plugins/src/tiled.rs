use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use stoa::prelude::*;
use stoa_levels::{Body, Level, LevelPlugin, TiledMap};

use crate::{app_with, load};

const FILES: [(&str, &[u8]); 3] = [
    ("map.tmx", include_bytes!("../seeds/tiled/finite.tmx")),
    ("tileset.tsx", include_bytes!("../seeds/tiled/tileset.tsx")),
    ("template.tx", include_bytes!("../seeds/tiled/template.tx")),
];

/// It has a field for each type of property.
#[derive(Component, Default, Deserialize)]
#[serde(default)]
struct Door {
    leads_to: Option<Entity>,
    locked: bool,
    keys: u8,
    speed: f32,
    sign: String,
    glow: Option<Color>,
    creak: PathBuf,
    hinge: Vec2,
}

/// Tries the bytes as a map, as its tileset and as its template.
pub fn tiled(data: &[u8]) -> bool {
    let accepted = [0, 1, 2].map(|replaced| {
        let mut files = FILES;
        files[replaced].1 = data;
        enter(app_with(LevelPlugin::new().class::<Door>("Door"), &files))
    });
    accepted.contains(&true)
}

fn enter(mut app: App) -> bool {
    let Some((handle, map)) = load::<TiledMap>(&app, "map.tmx") else { return false };
    let level = map.layers().fold(Level::new(handle), |level, (name, _)| level.solid(name));
    let before = app.world().len();
    let Ok(entity) = level.spawn(app.world_mut()) else {
        assert_eq!(app.world().len(), before);
        return false;
    };
    let walls = app.world().get::<Level>(entity).unwrap().colliders();
    for start in [Vec2::splat(-8.0), Vec2::splat(6.0)] {
        assert!(walls.move_and_slide(Body::circle(1.0), start, Vec2::new(30.0, 20.0)).position.is_finite());
    }
    app.step(Duration::from_millis(20));
    true
}
