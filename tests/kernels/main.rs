//! Kernels on a graphics adapter, which may be software, against the same functions on the CPU.

mod bouncing_balls;
mod dispatch;
mod drawing;
mod failures;
mod language;
mod neighbors;
mod ops;
mod reductions;
mod residency;
mod rig;
#[cfg(feature = "serde")]
mod saves;
mod shaders;
mod whole;
