//! The ways to visit a query's rows: by id, by iterator, in a SIMD loop, on several threads, or fused with
//! the loops of other queries.

mod combinations;
mod fused;
mod iter;
mod kernel;
mod lookahead;
mod lookup;
mod loop_tables;
mod many;
mod parallel;
mod parents_first;
mod simd;
mod sink;
mod sorted;
mod stagger;

pub(crate) use fused::{Fuse, FusedLoop, RowLoop};
pub use iter::QueryIter;
pub(super) use kernel::EachRun;
pub use lookup::QueryError;
#[cfg(feature = "kernels")]
pub(crate) use parallel::Grain;
pub use simd::SimdLevel;
pub(crate) use simd::{after_inlining, with_simd};
pub use sink::{PerBlock, Sink};
pub(crate) use sink::{Sealed as SealedSink, SinkParts};
pub use stagger::Stagger;
