//! The objects of a map.

use std::sync::Arc;

use stoa::glam::{Affine2, Mat2, Vec2};
use stoa::{Anchor, Color, Rect, Transform};

use super::{Cell, Properties};
use crate::Collider;
use crate::rects::{corners, enclosing};

/// An object of a [`TiledMap`](super::TiledMap), with all that it inherits from its template and its tile.
#[derive(Clone, Debug)]
pub struct MapObject {
    pub(crate) id: u32,
    pub(crate) name: Arc<str>,
    pub(crate) class: Arc<str>,
    pub(crate) layer_name: Arc<str>,
    pub(crate) transform: Transform,
    pub(crate) size: Vec2,
    pub(crate) shape: ObjectShape,
    pub(crate) properties: Properties,
    /// From the units of its shape to those of the world.
    pub(crate) projection: Mat2,
    /// The y in the file, by which Tiled orders objects in an exported image.
    pub(crate) stored_y: f32,
    pub(crate) cell: Option<Cell>,
    pub(crate) opacity: f32,
    pub(crate) is_hidden: bool,
    /// The box of its tile, before it is turned.
    pub(crate) tile_area: Option<Rect>,
}

/// What a [`MapObject`] is. Points are relative to the object: see [`MapObject::to_world`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ObjectShape {
    /// A position alone.
    Point,
    /// A rectangle of the object's size.
    Rectangle,
    /// The ellipse that fills that rectangle.
    Ellipse,
    /// That rectangle, with round ends.
    Capsule,
    /// The corners of a closed shape.
    Polygon(Arc<[Vec2]>),
    /// The points of an open line.
    Polyline(Arc<[Vec2]>),
    /// Words, in a box of the object's size.
    #[non_exhaustive]
    Text {
        /// What it says.
        text: Arc<str>,
        /// Black unless the map says otherwise.
        color: Color,
        /// In pixels.
        font_size: f32,
        /// The point of the box that the words are aligned to.
        anchor: Anchor,
    },
    /// A tile, stretched to the object's size. It is the only shape that is drawn.
    Tile,
}

impl MapObject {
    /// The number that Tiled shows, which no other object of the map has.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Empty if it has none.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its class, which older versions of Tiled call its type. Empty if it has none.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The name of its layer.
    pub fn layer(&self) -> &str {
        &self.layer_name
    }

    /// Its position in the world, with its layer's offset, and its rotation.
    pub fn transform(&self) -> Transform {
        self.transform
    }

    /// Its width and height, as Tiled shows them.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// What it is.
    pub fn shape(&self) -> &ObjectShape {
        &self.shape
    }

    /// Its own properties, over those of its template, over those of its tile.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }

    /// Where a point of its shape is in the world, with its rotation and an isometric map's projection.
    pub fn to_world(&self, point: impl Into<Vec2>) -> Vec2 {
        self.affine().transform_point2(point.into())
    }

    /// An upright box round it, in the world.
    pub fn bounds(&self) -> Rect {
        let area = self.tile_area.unwrap_or(self.area());
        match &self.shape {
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) => {
                enclosing(points.iter().map(|&point| self.to_world(point)))
            }
            _ => enclosing(corners(area).map(|corner| self.to_world(corner))),
        }
    }

    /// Its shape in the world, as for a trigger. A point, a text, a tile and a shape with no extent have none.
    pub fn collider(&self) -> Option<Collider> {
        let collider = match &self.shape {
            ObjectShape::Polygon(points) if points.len() > 2 => Collider::polygon(points.iter().copied()),
            ObjectShape::Polygon(points) | ObjectShape::Polyline(points) if points.len() > 1 => {
                Collider::polyline(points.iter().copied())
            }
            _ if self.size == Vec2::ZERO => return None,
            ObjectShape::Rectangle => Collider::rectangle(self.area()),
            ObjectShape::Ellipse => Collider::ellipse(self.area()),
            ObjectShape::Capsule => Collider::capsule(self.area()),
            _ => return None,
        };
        Some(collider.transformed(self.affine()))
    }

    fn area(&self) -> Rect {
        Rect::from_corners(Vec2::ZERO, self.size)
    }

    /// Tiles and texts stand upright in an isometric map.
    pub(crate) fn affine(&self) -> Affine2 {
        let placed = Affine2::from_angle_translation(self.transform.rotation, self.transform.translation);
        match self.shape {
            ObjectShape::Tile | ObjectShape::Text { .. } => placed,
            _ => placed * Affine2::from_mat2(self.projection),
        }
    }
}
