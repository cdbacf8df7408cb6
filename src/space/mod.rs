//! Where things are: transforms, neighbour searches, and the mathematics that they need.

#![forbid(unsafe_code)]

mod grid;
pub mod math;
mod propagate;
mod transform;

pub use grid::SpatialGrid;
pub use propagate::propagate_transforms;
pub use transform::{GlobalTransform, Transform};
