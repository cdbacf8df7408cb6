//! Layers, and the part of the world that they make up.

use std::ops::Range;
use std::sync::Arc;

use stoa::glam::{IVec2, UVec2, Vec2, Vec4};
use stoa::{Color, Handle, Image, Rect};

use super::{Chunks, Grid, Orientation, Properties, enclosing};

pub struct Layer {
    pub name: Arc<str>,
    /// Those of its groups, and its own.
    pub names: Vec<Arc<str>>,
    pub look: Look,
    /// The property `sorted`, of the layer or else of its nearest group that has it.
    pub is_sorted: Option<bool>,
    /// The property `solid`, likewise.
    pub is_solid: Option<bool>,
    pub properties: Properties,
    pub content: Content,
}

pub enum Content {
    Tiles(Chunks),
    /// A range of the map's objects.
    Objects {
        objects: Range<usize>,
        is_top_down: bool,
    },
    /// With its size.
    Image {
        image: Option<(Handle<Image>, Vec2)>,
        repeat: [bool; 2],
    },
    /// Its layers come before it.
    Group,
}

/// How a layer is drawn, with all that its groups add.
#[derive(Clone, Copy)]
pub struct Look {
    pub offset: Vec2,
    /// How far an old file moves the cells. Unlike the offset, it makes the map no larger.
    pub shift: Vec2,
    pub parallax: Vec2,
    /// In sRGB, with the opacity in its alpha.
    pub tint: Vec4,
    pub is_hidden: bool,
}

impl Default for Look {
    fn default() -> Self {
        Self { offset: Vec2::ZERO, shift: Vec2::ZERO, parallax: Vec2::ONE, tint: Vec4::ONE, is_hidden: false }
    }
}

impl Look {
    /// Where the layer's own origin is, parallax apart.
    pub fn origin(&self) -> Vec2 {
        self.offset + self.shift
    }

    pub fn has_parallax(&self) -> bool {
        self.parallax != Vec2::ONE
    }

    pub fn color(&self, opacity: f32) -> Color {
        let channels = (self.tint * Vec4::ONE.with_w(opacity) * 255.0).round();
        Color::rgba(channels.x as u8, channels.y as u8, channels.z as u8, channels.w as u8)
    }
}

impl Layer {
    /// Whether it, or a group that it is in, has one of these names.
    pub fn is_among(&self, names: &[String]) -> bool {
        self.names.iter().any(|own| names.iter().any(|name| **name == **own))
    }
}

/// What Tiled exports as an image: the cells, or for an infinite map its chunks, and room for the offsets of layers.
pub fn bounds(grid: Grid, size: Option<UVec2>, layers: &[Layer]) -> Rect {
    let cells = size.map_or_else(|| chunk_bounds(layers), |size| Rect::from_min_size(Vec2::ZERO, size.as_vec2()));
    let mut area = grid.area_of(cells.min, cells.size());
    if grid.orientation == Orientation::Isometric {
        area = Rect::from_min_size(area.min.ceil(), area.size().floor());
        // Tiled 1.8 starts an infinite map at this x, wherever its cells are. That is followed only if it cuts none off.
        let left = (cells.min.element_sum() * grid.cell_size.x / 2.0).trunc();
        let exported = Rect::from_min_size([left, area.min.y], area.size());
        let is_inside = |at: IVec2| {
            [0.0, grid.cell_size.x].iter().all(|x| (left..=exported.max.x).contains(&(grid.foot(at.as_vec2()).x + x)))
        };
        if size.is_none() && tile_layers(layers).flat_map(Chunks::all_cells).all(|(at, _)| is_inside(at)) {
            area = exported;
        }
    }
    let offsets = layers.iter().filter(|layer| !matches!(layer.content, Content::Group)).map(|layer| layer.look.offset);
    let margins = enclosing(offsets.chain([Vec2::ZERO]));
    Rect { min: area.min + margins.min.floor(), max: area.max + margins.max.ceil() }
}

fn tile_layers(layers: &[Layer]) -> impl Iterator<Item = &Chunks> {
    layers.iter().filter_map(|layer| if let Content::Tiles(chunks) = &layer.content { Some(chunks) } else { None })
}

fn chunk_bounds(layers: &[Layer]) -> Rect {
    let places = tile_layers(layers).flat_map(Chunks::places);
    let cells = enclosing(places.flat_map(|place| [place, place + 1]).map(|place| (place * Chunks::SIDE).as_vec2()));
    Rect::from_min_size(cells.min, cells.size().max(Vec2::ONE))
}
