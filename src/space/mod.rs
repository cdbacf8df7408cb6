//! Where things are: transforms, the grid that finds neighbours, cells with occupants, and tile maps.
//!
//! They are independent of each other, and an app has none of them until a game adds it. All are simulation
//! data, which snapshots and the checksum cover. Nothing here draws.

#![forbid(unsafe_code)]

mod cell;
mod cells;
mod grid;
mod neighbors;
mod propagate;
pub(crate) mod tile_map;
mod transform;

pub use cells::{Cells, Neighborhood, Occupant};
pub use grid::SpatialGrid;
pub use neighbors::{Coordinates, Neighbor, NeighborGrid};
#[cfg(feature = "kernels")]
pub(crate) use neighbors::{Layout as GridLayout, Real};
pub use propagate::propagate_transforms;
pub use tile_map::TileMap;
pub use transform::{GlobalTransform, Transform};
