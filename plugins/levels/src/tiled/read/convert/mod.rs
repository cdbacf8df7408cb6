//! Turns the types of the `tiled` crate into a [`TiledMap`].

mod layers;
mod objects;
mod properties;
mod tilesets;

use std::collections::HashMap;
use std::path::PathBuf;

use ::tiled::RenderOrder;
use stoa::Color;
use stoa::glam::{IVec2, UVec2, Vec2};

use super::Loading;
use super::fault::{Budget, Result};
use super::prepare::Prepared;
use crate::tiled::{Layer, MapObject, Orientation, Tile, TiledMap, Tileset, bounds};
use layers::Group;

struct Converter<'a, 'c> {
    loading: Loading<'c>,
    prepared: &'a Prepared,
    layer_positions: std::slice::Iter<'a, Vec2>,

    tilesets: Vec<Tileset>,
    tiles: Vec<Tile>,
    layers: Vec<Layer>,
    objects: Vec<MapObject>,
    /// The index of each tileset, by its label.
    tileset_indices: HashMap<PathBuf, usize>,
    /// The same, by the crate's index among the map's tilesets.
    map_tilesets: Vec<usize>,
    /// The tileset and the id of the first tile that the present layer uses and that does not exist.
    unknown_tile: Option<(usize, u32)>,

    inherited: Budget,
    tile_count: Budget,
}

pub fn convert(loading: Loading<'_>, source: &::tiled::Map, prepared: &Prepared) -> Result<TiledMap> {
    let mut converter = Converter {
        loading,
        prepared,
        layer_positions: prepared.layer_positions.iter(),
        tilesets: Vec::new(),
        tiles: Vec::new(),
        layers: Vec::new(),
        objects: Vec::new(),
        tileset_indices: HashMap::new(),
        map_tilesets: Vec::new(),
        unknown_tile: None,
        inherited: Budget::INHERITED,
        tile_count: Budget::TILES,
    };
    converter.map_tilesets =
        source.tilesets().iter().map(|tileset| converter.tileset(tileset)).collect::<Result<_>>()?;
    source.layers().try_for_each(|layer| converter.layer(layer, &Group::default()))?;

    let (Converter { loading, tilesets, tiles, layers, mut objects, .. }, grid) = (converter, prepared.grid);
    let mut map = TiledMap {
        grid,
        bounds: bounds(grid, (!source.infinite()).then(|| UVec2::new(source.width, source.height)), &layers),
        render_order: match (grid.orientation, source.render_order) {
            (Orientation::Isometric, _) | (_, RenderOrder::RightDown) => IVec2::new(1, 1),
            (_, RenderOrder::RightUp) => IVec2::new(1, -1),
            (_, RenderOrder::LeftDown) => IVec2::new(-1, 1),
            (_, RenderOrder::LeftUp) => IVec2::new(-1, -1),
        },
        parallax_origin: Vec2::new(source.parallax_origin_x, source.parallax_origin_y),
        background: source.background_color.map(color),
        class: source.user_type.clone(),
        properties: properties::convert(&source.properties),
        object_indices: number(&mut objects),
        tilesets,
        tiles,
        layers,
        objects,
        warnings: loading.warnings,
    };
    for index in 0..map.objects.len() {
        map.objects[index].tile_area = map.place_object(&map.objects[index]).map(|placement| placement.area());
    }
    Ok(map)
}

/// Gives an id to each object that has none of its own, as in old files. Returns the index of each id.
fn number(objects: &mut [MapObject]) -> HashMap<u32, usize> {
    let mut indices = HashMap::new();
    for (index, object) in objects.iter().enumerate().filter(|(_, object)| object.id != 0) {
        indices.entry(object.id).or_insert(index);
    }
    let mut free = 1;
    for (index, object) in objects.iter_mut().enumerate() {
        if indices.get(&object.id) != Some(&index) {
            while indices.contains_key(&free) {
                free += 1;
            }
            object.id = free;
            indices.insert(free, index);
        }
    }
    indices
}

pub fn color(::tiled::Color { red, green, blue, alpha }: ::tiled::Color) -> Color {
    Color { red, green, blue, alpha }
}
