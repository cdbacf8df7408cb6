//! The [`Layer`]: a quad for each entity, drawn by a shader whose attributes are fields of components.
//!
//! Its instances reach the GPU in one of two ways. `mirrored` copies each field's changed blocks as they are in the
//! tables. `packed` gathers a record for each entity, which sorting and per-row filters need.

mod layer;
mod mirrored;
mod packed;
mod painter;
mod placement;
mod staging;

pub use layer::{Blend, Layer};
