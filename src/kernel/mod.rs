//! Kernels: row systems that also run on the GPU, with the bits that they give on the CPU.

#![forbid(unsafe_code)]

// Public only for the tests of each operation.
mod neighbors;
#[doc(hidden)]
pub mod ops;

pub use neighbors::{Located, NeighborData, NeighborSpace, Neighbors};
