//! Gathers the collision shapes of a level.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use stoa::glam::{Affine2, IVec2, Vec2};
use stoa::{Checksum, Digest, Rect};

use super::Level;
use crate::tiled::{Cell, Content, Layer};
use crate::{Collider, ColliderError, Colliders, MapObject, TiledMap};

/// Where in its map a collision shape comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShapeSource {
    /// A tile of a tile layer.
    #[non_exhaustive]
    Tile {
        /// The layer's place among [`TiledMap::layers`].
        layer: u16,
        /// The cell's column and row.
        cell: IVec2,
    },
    /// An object, or its tile.
    #[non_exhaustive]
    Object {
        /// The layer's place among [`TiledMap::layers`].
        layer: u16,
        /// The object's [id](MapObject::id).
        id: u32,
    },
}

/// The shapes, and the version of the map that they were made for.
type Cached = (u64, Arc<Colliders<ShapeSource>>);

/// Follows from the rest of its level, so it is no part of the state, and snapshots share it.
#[derive(Clone, Default)]
pub struct ColliderCache(Arc<Mutex<Cached>>);

impl ColliderCache {
    /// Fails once for each version of the map that is past a limit.
    pub fn get(&self, level: &Level) -> Result<Arc<Colliders<ShapeSource>>, ColliderError> {
        _ = level.map.wait();
        let (mut cached, version) = (self.lock(), level.map.version());
        if cached.0 != version
            && let Some(map) = level.map.get()
        {
            cached.0 = version;
            let layers = map.layers.iter().zip(0..);
            cached.1 =
                Arc::new(Colliders::new(layers.flat_map(|(layer, index)| shapes_of(level, &map, layer, index)))?);
        }
        Ok(cached.1.clone())
    }

    pub fn last(&self) -> Arc<Colliders<ShapeSource>> {
        self.lock().1.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Cached> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl PartialEq for ColliderCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Checksum for ColliderCache {
    fn feed(&self, _: &mut Digest) {}
}

impl fmt::Debug for ColliderCache {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("..")
    }
}

type Shapes<'a> = Box<dyn Iterator<Item = (Collider, ShapeSource)> + 'a>;

fn shapes_of<'a>(level: &Level, map: &'a TiledMap, layer: &'a Layer, index: u16) -> Shapes<'a> {
    // A layer with parallax is not where it is seen, so it collides only if it is asked to.
    let is_solid = layer.is_among(&level.solid).then_some(true).or(layer.is_solid);
    let is_solid = is_solid.or(layer.look.has_parallax().then_some(false));
    match &layer.content {
        Content::Tiles(chunks) if is_solid != Some(false) => {
            Box::new(chunks.all_cells().flat_map(move |(at, cell)| {
                let source = ShapeSource::Tile { layer: index, cell: at };
                let shapes = cell_shapes(map, layer.look.origin(), at.as_vec2(), cell, is_solid);
                shapes.into_iter().map(move |shape| (shape, source))
            }))
        }
        Content::Objects { objects, .. } => Box::new(map.objects()[objects.clone()].iter().flat_map(move |object| {
            let source = ShapeSource::Object { layer: index, id: object.id };
            object_shapes(map, object, is_solid).into_iter().map(move |shape| (shape, source))
        })),
        _ => Box::new(std::iter::empty()),
    }
}

fn cell_shapes(map: &TiledMap, origin: Vec2, at: Vec2, cell: Cell, by_layer: Option<bool>) -> Vec<Collider> {
    let tile = &map.tiles[cell.tile()];
    match tile.properties().flag("solid").or(by_layer) {
        Some(false) => Vec::new(),
        _ if !tile.colliders().is_empty() => {
            map.place_cell(cell).colliders(Affine2::from_translation(origin + map.grid.foot(at)))
        }
        Some(true) => {
            let to_world = Affine2::from_translation(origin) * map.grid.projection;
            vec![Collider::rectangle(Rect::from_min_size(at, Vec2::ONE)).transformed(to_world)]
        }
        None => Vec::new(),
    }
}

fn object_shapes(map: &TiledMap, object: &MapObject, by_layer: Option<bool>) -> Vec<Collider> {
    match (object.properties.flag("solid").or(by_layer), map.place_object(object)) {
        (Some(false), _) => Vec::new(),
        (_, Some(placed)) if !placed.tile.colliders().is_empty() => placed.colliders(object.affine()),
        (Some(true), Some(placed)) => vec![Collider::rectangle(placed.area()).transformed(object.affine())],
        (Some(true), None) => object.collider().into_iter().collect(),
        (None, _) => Vec::new(),
    }
}
