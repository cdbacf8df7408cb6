//! Where things are: transforms, the grid that finds neighbours, and tile maps.

#![forbid(unsafe_code)]

mod grid;
mod propagate;
pub(crate) mod tile_map;
mod transform;

pub use grid::SpatialGrid;
pub use propagate::propagate_transforms;
pub use tile_map::TileMap;
pub use transform::{GlobalTransform, Transform};
