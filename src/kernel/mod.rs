//! Kernels: row systems that also run on the GPU, with the bits that they give on the CPU.

#![forbid(unsafe_code)]

// Each of these imports only from those before it. The blank lines keep rustfmt from sorting them.
// Public only for the tests of each operation.
#[doc(hidden)]
pub mod ops;

mod fold;

pub mod language;

mod device;

mod grid;

mod neighbors;

mod reduce;

mod dispatch;

pub(crate) use device::{Chunk, GROUP_ROWS, LaneKey, Recorder, Unavailable};
pub(crate) use dispatch::{Engine, RendererGpu};
pub use dispatch::{KernelStats, KernelTarget, Kernels};
pub use fold::Fold;
pub use neighbors::{Located, NeighborData, NeighborSpace, Neighbors};
pub use reduce::{Reduce, Reducible, Reduction};
