//! Objects. The crate has given them what they inherit from templates, and here they get that of their tiles.

use std::sync::Arc;

use ::tiled::{HorizontalAlignment, ObjectData, ObjectShape as Shape, TilesetLocation, VerticalAlignment};
use stoa::glam::Vec2;
use stoa::{Anchor, Transform};

use super::{Converter, color};
use crate::tiled::read::fault::Result;
use crate::tiled::{Flips, Grid, MapObject, ObjectShape};

impl Converter<'_, '_> {
    /// An object of a layer, which may be a tile.
    pub fn layer_object(&mut self, source: &ObjectData, layer: &Arc<str>, offset: Vec2) -> Result<MapObject> {
        let mut object = MapObject { layer_name: layer.clone(), ..self.object(source, self.prepared.grid, offset) };
        let Some(placed) = source.tile_data() else { return Ok(object) };
        let tileset = match placed.tileset_location() {
            TilesetLocation::Map(index) => self.map_tilesets[*index],
            TilesetLocation::Template(tileset) => self.tileset(tileset)?,
        };
        object.shape = ObjectShape::Tile;
        object.cell = self.cell(tileset, placed.id(), Flips::new(placed.flip_h, placed.flip_v, placed.flip_d));
        let Some(tile) = object.cell.map(|cell| &self.tiles[cell.tile()]) else { return Ok(object) };
        object.size = Vec2::select(object.size.cmpeq(Vec2::ZERO), tile.size, object.size);
        if let Some(details) = &tile.details {
            self.inherited.spend(details.properties.weight())?;
            object.properties = object.properties.over(&details.properties);
            if object.class.is_empty() {
                object.class = details.class.clone();
            }
        }
        Ok(object)
    }

    pub fn object(&mut self, source: &ObjectData, grid: Grid, offset: Vec2) -> MapObject {
        let (shape, size) = shape_of(&source.shape);
        let translation = grid.object_to_world(Vec2::new(source.x, source.y)) + offset;
        MapObject {
            id: source.id(),
            name: source.name.as_str().into(),
            class: source.user_type.as_str().into(),
            layer_name: Arc::default(),
            transform: Transform { translation, rotation: source.rotation.to_radians(), scale: Vec2::ONE },
            size: size.into(),
            shape,
            properties: self.properties(&source.properties, "an object"),
            projection: grid.object_projection(),
            stored_y: source.y,
            cell: None,
            opacity: source.opacity,
            is_hidden: !source.visible,
            tile_area: None,
        }
    }
}

fn shape_of(shape: &Shape) -> (ObjectShape, [f32; 2]) {
    let vectors = |points: &[(f32, f32)]| points.iter().copied().map(Vec2::from).collect();
    match *shape {
        Shape::Rect { width, height } => (ObjectShape::Rectangle, [width, height]),
        Shape::Ellipse { width, height } => (ObjectShape::Ellipse, [width, height]),
        Shape::Capsule { width, height } => (ObjectShape::Capsule, [width, height]),
        Shape::Polygon { ref points } => (ObjectShape::Polygon(vectors(points)), [0.0; 2]),
        Shape::Polyline { ref points } => (ObjectShape::Polyline(vectors(points)), [0.0; 2]),
        Shape::Point(..) => (ObjectShape::Point, [0.0; 2]),
        Shape::Text { ref text, color: ink, pixel_size, halign, valign, width, height, .. } => {
            let x = match halign {
                HorizontalAlignment::Left | HorizontalAlignment::Justify => 0.0,
                HorizontalAlignment::Center => 0.5,
                HorizontalAlignment::Right => 1.0,
            };
            let y = match valign {
                VerticalAlignment::Top => 0.0,
                VerticalAlignment::Center => 0.5,
                VerticalAlignment::Bottom => 1.0,
            };
            let (text, anchor) = (text.as_str().into(), Anchor(Vec2::new(x, y)));
            (ObjectShape::Text { text, color: color(ink), font_size: pixel_size as f32, anchor }, [width, height])
        }
    }
}
