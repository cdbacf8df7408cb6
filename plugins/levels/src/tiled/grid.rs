//! Where cells and objects lie in the world.

use stoa::Rect;
use stoa::glam::{Affine2, Mat2, UVec2, Vec2};

use crate::rects::{corners, enclosing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Orientation {
    Orthogonal,
    Isometric,
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub orientation: Orientation,
    pub cell_size: Vec2,
    /// From cells to the world.
    pub projection: Affine2,
}

impl Grid {
    /// An isometric map of so many rows has its left corner at x = 0.
    pub fn new(orientation: Orientation, cell_size: UVec2, rows: u32) -> Self {
        let (cell_size, half) = (cell_size.as_vec2(), cell_size.as_vec2() / 2.0);
        let projection = match orientation {
            Orientation::Orthogonal => Affine2::from_scale(cell_size),
            Orientation::Isometric => {
                Affine2::from_cols(half, Vec2::new(-half.x, half.y), Vec2::new((rows as f32 * half.x).floor(), 0.0))
            }
        };
        Self { orientation, cell_size, projection }
    }

    pub fn cell_to_world(self, cell: Vec2) -> Vec2 {
        self.projection.transform_point2(cell)
    }

    /// By division, which unlike an inverse matrix is exact on the edges of cells.
    pub fn world_to_cell(self, point: Vec2) -> Vec2 {
        let scaled = (point - self.projection.translation) / self.cell_size;
        match self.orientation {
            Orientation::Orthogonal => scaled,
            Orientation::Isometric => Vec2::new(scaled.y + scaled.x, scaled.y - scaled.x),
        }
    }

    /// Isometric objects are measured along the grid, with a cell's height as the length of both its sides.
    pub fn object_projection(self) -> Mat2 {
        match self.orientation {
            Orientation::Orthogonal => Mat2::IDENTITY,
            Orientation::Isometric => self.projection.matrix2 / self.cell_size.y,
        }
    }

    pub fn object_to_world(self, point: Vec2) -> Vec2 {
        self.object_projection() * point + self.projection.translation
    }

    /// The bottom left of the box round a cell, on which its tile stands.
    pub fn foot(self, cell: Vec2) -> Vec2 {
        let left = if self.orientation == Orientation::Isometric { -self.cell_size.x / 2.0 } else { 0.0 };
        self.cell_to_world(cell) + Vec2::new(left, self.cell_size.y)
    }

    /// The box round a block of cells.
    pub fn area_of(self, min: Vec2, size: Vec2) -> Rect {
        enclosing(corners(Rect::from_min_size(min, size)).map(|corner| self.cell_to_world(corner)))
    }

    /// The block of cells round a part of the world.
    pub fn cells_of(self, area: Rect) -> Rect {
        enclosing(corners(area).map(|corner| self.world_to_cell(corner)))
    }
}
