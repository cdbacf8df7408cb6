//! The [`Layer`]: a quad for each entity, drawn by a shader whose attributes are fields of components.
//!
//! Its instances reach the GPU in one of three ways. `mirrored` copies each field's changed blocks as they are in the
//! tables. `packed` gathers a record for each entity, which sorting and per-row filters need. `resident` finds
//! them there already, in the columns that kernels keep.

mod atlas;
mod layer;
mod mirrored;
mod packed;
mod painter;
mod placement;
mod reloading;
#[cfg(feature = "kernels")]
mod resident;
mod shaders;
mod staging;

pub use layer::Layer;
