//! Where things are: transforms, neighbour searches, tile maps, and the plain values that those are made of.

#![forbid(unsafe_code)]

mod color;
mod grid;
pub mod math;
mod propagate;
mod rect;
pub(crate) mod tile_map;
mod transform;

pub use color::Color;
pub use grid::SpatialGrid;
pub use propagate::propagate_transforms;
pub use rect::Rect;
pub use tile_map::TileMap;
pub use transform::{GlobalTransform, Transform};
