//! Tiles and tilesets.

use std::ops::Range;
use std::sync::Arc;

use stoa::glam::Vec2;
use stoa::{Anchor, Clip, Handle, SpriteSheet};

use super::Properties;
use crate::Collider;

pub struct Tileset {
    pub name: String,
    /// Has a frame for each id, and a clip for each animated tile.
    pub sheet: Handle<SpriteSheet>,
    /// Its part of the map's tiles.
    pub tiles: Range<u32>,
    pub offset: Vec2,
    pub alignment: Option<Anchor>,
    pub fills_cell: bool,
    pub keeps_aspect: bool,
}

pub struct Tile {
    pub tileset: usize,
    pub id: u32,
    /// Zero for an id that a collection skips.
    pub size: Vec2,
    pub details: Option<Box<TileDetails>>,
}

/// What few tiles have.
pub struct TileDetails {
    pub class: Arc<str>,
    pub properties: Properties,
    pub animation: Option<Clip>,
    /// In the pixels of its picture.
    pub colliders: Vec<Collider>,
}

impl Tile {
    pub fn animation(&self) -> Option<&Clip> {
        self.details.as_ref()?.animation.as_ref()
    }

    /// The name of its animation in its tileset's sheet.
    pub fn clip_name(&self) -> String {
        self.id.to_string()
    }

    pub fn colliders(&self) -> &[Collider] {
        self.details.as_ref().map_or(&[], |details| &details.colliders)
    }

    pub fn properties(&self) -> &Properties {
        self.details.as_ref().map_or(Properties::empty(), |details| &details.properties)
    }
}

/// A tile of a layer, as [`TiledMap::tile_at`](super::TiledMap::tile_at) finds it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapTile<'a> {
    /// The name of its tileset.
    pub tileset: &'a str,
    /// Its number in that tileset, from 0.
    pub id: u32,
    /// Empty if it has none.
    pub class: &'a str,
    /// Those that the tileset gives it.
    pub properties: &'a Properties,
}
