//! The graphics device: opening it, making buffers and textures on it, and uploading to them.
//!
//! Nothing here knows of layers or of the world, so work other than drawing can use it too.

#![forbid(unsafe_code)]

mod device;
mod error;
mod memory;
mod upload;

pub use device::Gpu;
pub use error::GpuError;
pub use memory::{Counted, GpuMemory};
pub use upload::{Uploader, pieces, staging_bytes};
