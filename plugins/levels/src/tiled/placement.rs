//! Where a tile's picture and its collision shapes go.

use stoa::glam::{Affine2, Mat2, Vec2, Vec2Swizzles};
use stoa::{Anchor, Rect, Sprite};

use super::{Cell, Flips, MapObject, Orientation, Tile, TiledMap, Tileset};
use crate::Collider;

/// A tile as it is drawn, relative to the foot of its cell or to the position of its object.
pub struct Placement<'a> {
    pub tile: &'a Tile,
    tileset: &'a Tileset,
    flips: Flips,
    center: Vec2,
    /// Before any flip.
    scale: Vec2,
}

impl TiledMap {
    pub(crate) fn place_cell(&self, cell: Cell) -> Placement<'_> {
        let tile = &self.tiles[cell.tile()];
        let size = if self.tilesets[tile.tileset].fills_cell { self.grid.cell_size } else { tile.size };
        self.place(cell, size, Anchor::BOTTOM_LEFT)
    }

    pub(crate) fn place_object(&self, object: &MapObject) -> Option<Placement<'_>> {
        let cell = object.cell?;
        let alignment =
            self.tilesets[self.tiles[cell.tile()].tileset].alignment.unwrap_or(match self.grid.orientation {
                Orientation::Orthogonal => Anchor::BOTTOM_LEFT,
                Orientation::Isometric => Anchor::BOTTOM,
            });
        Some(self.place(cell, object.size, alignment))
    }

    /// How far from the foot of its cell any tile may reach.
    pub(crate) fn overhang(&self) -> f32 {
        let reach = |tile: &Tile| {
            let tileset = &self.tilesets[tile.tileset];
            let size = if tileset.fills_cell { self.grid.cell_size } else { tile.size };
            size.max_element() + (tileset.offset.abs() * size / tile.size).max_element()
        };
        self.tiles.iter().filter(|tile| tile.size != Vec2::ZERO).map(reach).fold(0.0, f32::max)
    }

    fn place(&self, cell: Cell, size: Vec2, alignment: Anchor) -> Placement<'_> {
        let (tile, flips) = (&self.tiles[cell.tile()], cell.flips());
        let tileset = &self.tilesets[tile.tileset];
        let stretch = size / tile.size;
        let scale = if tileset.keeps_aspect { Vec2::splat(stretch.min_element()) } else { stretch };
        // A box that is turned on its side keeps its bottom left corner.
        let turn = if flips.diagonal() { (size.y - size.x) / 2.0 } else { 0.0 };
        let center = size / 2.0 - alignment.of(size) + tileset.offset * scale + turn;
        Placement { tile, tileset, flips, center, scale }
    }
}

impl Placement<'_> {
    pub fn area(&self) -> Rect {
        let size = self.tile.size * self.scale;
        let size = if self.flips.diagonal() { size.yx() } else { size };
        Rect::from_min_size(self.center - size / 2.0, size)
    }

    /// Shows the first frame of an animated tile.
    pub fn sprite(&self, nudge: f32) -> Sprite {
        let area = self.area();
        let frame = self.tile.animation().map_or(self.tile.id, |clip| clip.frame_at(Default::default()));
        let mut sprite = Sprite::new(self.tileset.sheet.clone()).frame(frame);
        sprite.custom_size = Some(area.size());
        sprite.pivot = Some(Anchor(-(area.min + nudge) / area.size()));
        (sprite.flip_x, sprite.flip_y, sprite.flip_diagonal) = (self.flips.x(), self.flips.y(), self.flips.diagonal());
        sprite
    }

    /// The tile's collision shapes, when `to_world` puts its foot or its object in the world.
    pub fn colliders(&self, to_world: Affine2) -> Vec<Collider> {
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        let turn = if self.flips.diagonal() { Mat2::from_cols(Vec2::Y, Vec2::X) } else { Mat2::IDENTITY };
        let mirror = Mat2::from_diagonal(Vec2::new(sign(self.flips.x()), sign(self.flips.y())));
        let matrix = mirror * turn * Mat2::from_diagonal(self.scale);
        let affine = to_world * Affine2::from_mat2_translation(matrix, self.center - matrix * self.tile.size / 2.0);
        self.tile.colliders().iter().map(|collider| collider.clone().transformed(affine)).collect()
    }
}
