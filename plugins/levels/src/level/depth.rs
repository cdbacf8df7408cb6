//! Gives each layer, and each of its sprites, a place in the depth order.

use stoa::Sprite;
use stoa::glam::IVec2;

use super::Level;
use crate::tiled::{Cell, Content, Layer, Orientation};
use crate::{MapObject, TiledMap};

/// So large that no `y` shows in the sum, which leaves it to `order`.
const IGNORE_Y: f32 = 1e30;

#[derive(Clone, Copy)]
pub struct Depth {
    z: f32,
    /// Whether it shares `z` = 0 with the game's sprites.
    is_sorted: bool,
    /// Of two sorted layers, the upper wins a tie.
    first_order: i32,
    y_offset: f32,
    is_as_exported: bool,
}

/// One for each layer. The others count up and down from the lowest that is chosen, or else from the default.
pub fn depths(level: &Level, map: &TiledMap) -> Vec<Depth> {
    let is_chosen =
        |layer: &Layer| !level.is_as_exported && (layer.is_among(&level.sorted) || layer.is_sorted == Some(true));
    let default = map.layers.iter().rposition(|layer| is_sorted_by_default(map, layer));
    let zero = map.layers.iter().position(is_chosen).or(default).unwrap_or(map.layers.len());
    let depth = |(index, layer): (usize, &Layer)| {
        let is_sorted = is_chosen(layer) || Some(index) == default;
        Depth {
            z: if is_sorted { 0.0 } else { index as f32 - zero as f32 },
            is_sorted,
            first_order: (index as i32) << 18,
            y_offset: layer.properties.number("y_offset").filter(|_| is_sorted).unwrap_or(0.0),
            is_as_exported: level.is_as_exported,
        }
    };
    map.layers.iter().enumerate().map(depth).collect()
}

/// Whether it shows tile objects that Tiled, too, sorts by `y`.
fn is_sorted_by_default(map: &TiledMap, layer: &Layer) -> bool {
    let Content::Objects { objects, is_top_down: true } = &layer.content else { return false };
    let is_plain = layer.is_sorted.is_none() && !layer.look.is_hidden && !layer.look.has_parallax();
    is_plain && map.objects()[objects.clone()].iter().any(|object| object.cell.is_some())
}

impl Depth {
    /// An export moves a picture that lies exactly between two pixels to the later one, and the renderer to the earlier.
    pub fn nudge(self) -> f32 {
        if self.is_as_exported { 1.0 / 32.0 } else { 0.0 }
    }

    /// The sprite of a cell, to be drawn at the cell's foot.
    pub fn cell_sprite(self, map: &TiledMap, at: IVec2, cell: Cell) -> Sprite {
        let placed = map.place_cell(cell);
        let y_offset = if self.is_sorted {
            // What stands on an isometric cell stands on its middle.
            let raised = if map.grid.orientation == Orientation::Isometric { map.grid.cell_size.y / 2.0 } else { 0.0 };
            self.y_offset + placed.tile.properties().number("y_offset").unwrap_or(0.0) - raised
        } else if map.render_order.y < 0 {
            -2.0 * map.grid.foot(at.as_vec2()).y
        } else {
            0.0
        };
        placed.sprite(self.nudge()).z(self.z).y_offset(y_offset).order(self.first_order + at.x * map.render_order.x)
    }

    pub fn image_sprite(self, sprite: Sprite) -> Sprite {
        sprite.z(self.z).y_offset(self.y_offset).order(self.first_order)
    }

    /// The visible tile objects of a layer, each with the sprite to draw at its transform.
    pub fn object_sprites<'a>(self, map: &'a TiledMap, layer: &Layer) -> Vec<(&'a MapObject, Sprite)> {
        let Content::Objects { objects, is_top_down } = &layer.content else { return Vec::new() };
        let mut shown: Vec<_> = map.objects()[objects.clone()].iter().filter(|object| !object.is_hidden).collect();
        // Unlike the editor, an export takes no account of the isometric projection.
        if self.is_as_exported && *is_top_down {
            shown.sort_by(|a, b| a.stored_y.total_cmp(&b.stored_y));
        }
        let is_by_y = !self.is_as_exported && (self.is_sorted || *is_top_down);
        let sprite = |(object, order): (&'a MapObject, i32)| {
            let own = object.properties.number("y_offset").unwrap_or(0.0);
            let y_offset = if is_by_y { self.y_offset + own } else { IGNORE_Y };
            let sprite = map.place_object(object)?.sprite(self.nudge()).color(layer.look.color(object.opacity));
            Some((object, sprite.z(self.z).y_offset(y_offset).order(order)))
        };
        shown.into_iter().zip(self.first_order..).filter_map(sprite).collect()
    }
}
