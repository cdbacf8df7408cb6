//! The part of the world that a map's layers make up.

use stoa::Rect;
use stoa::glam::{IVec2, UVec2, Vec2};

use super::{Chunks, Content, Grid, Layer, Orientation};
use crate::rects::enclosing;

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
