//! Runs kernels on the GPU.
//!
//! The [`runtime`] takes over each row system that is a [`kernel`], and opens and closes the [`engine`]. A run of a kernel
//! uploads what it needs and joins a [`queue`] for each of its tables. When something needs the results, or the schedule
//! ends, each queue becomes one dispatch for each chunk, whose [`shader`] calls all those kernels on a row. So kernels
//! are fused by what they have in common, table by table. The CPU waits for what it reads, or on the web must
//! [`fetch`] it. A kernel with a [`search`] for neighbours is dispatched at once and alone, after its grids are built.
//! One that reduces is waited for, until the [`totals`] of its blocks are back.

mod engine;
mod fetch;
mod handle;
mod kernel;
mod opening;
mod queue;
mod runtime;
mod search;
mod shader;
mod totals;

pub use engine::Engine;
pub use handle::{KernelStats, KernelTarget, Kernels};
pub use opening::RendererGpu;
