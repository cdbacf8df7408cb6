//! What is being viewed.

use std::path::Path;

use stoa::prelude::*;
use stoa::{Asset, LoadContext, LoadError, Sprite, SpriteSheet};
use stoa_levels::{AsepritePlugin, Level, LevelPlugin, TiledMap};

use super::Outcome;

#[derive(Resource, Clone)]
#[resource(transient)]
pub enum Subject {
    Map(Handle<TiledMap>),
    Sheet(Handle<SpriteSheet>),
}

impl Subject {
    /// Loads the file and spawns it. If `is_still`, a map has no parallax and no animation, as when Tiled exports it.
    pub fn spawn(app: &mut App, path: &Path, is_still: bool) -> Outcome<(Self, Entity)> {
        let world = app.add_plugin(LevelPlugin::new()).add_plugin(AsepritePlugin).world_mut();
        let assets = world.resource::<Assets>();
        match *assets.load_as::<Kind>(path).wait()? {
            Kind::Map => {
                let map = assets.load_as::<TiledMap>(path);
                map.wait()?;
                let level = Level::new(map.clone());
                Ok((Self::Map(map), if is_still { level.as_exported() } else { level }.spawn(world)?))
            }
            Kind::Sheet => {
                let sheet = assets.load_as::<SpriteSheet>(path);
                sheet.wait()?;
                Ok((Self::Sheet(sheet.clone()), world.spawn(Sprite::new(sheet).pivot(Anchor::TOP_LEFT))))
            }
        }
    }

    /// The whole map, or the first frame.
    pub fn bounds(&self) -> Rect {
        let bounds = match self {
            Self::Map(map) => map.get().map(|map| map.bounds()),
            Self::Sheet(sheet) => (sheet.get().and_then(|sheet| sheet.frames()[0].size()))
                .map(|size| Rect::from_min_size(Vec2::ZERO, size.map(|side| side as f32))),
        };
        bounds.expect("it has loaded")
    }
}

enum Kind {
    Map,
    Sheet,
}

impl Asset for Kind {
    fn load(context: &mut LoadContext) -> Result<Self, LoadError> {
        let extension = context.file().path().extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("tmx" | "tmj") => Ok(Self::Map),
            // Both programs write files with this extension.
            Some("json") if context.file().text()?.contains("\"tilewidth\"") => Ok(Self::Map),
            Some("ase" | "aseprite" | "json") => Ok(Self::Sheet),
            _ => Err("it is not a .tmx, .aseprite, .ase or .json file".into()),
        }
    }
}
