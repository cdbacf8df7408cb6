//! The graphics device: opening it, making buffers, textures and pipelines on it, and uploading to them.
//!
//! Nothing here knows of layers or of the world, so work other than drawing can use it too.

#![forbid(unsafe_code)]

mod bindings;
mod device;
mod error;
mod memory;
mod pipelines;
mod upload;

pub use device::Gpu;
pub use error::GpuError;
pub use memory::{Counted, GpuMemory};
pub use pipelines::{per_instance, per_vertex};
pub use upload::{Uploader, pieces, staging_bytes};
