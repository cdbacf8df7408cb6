//! The check of determinism, and the window worked by injected events. None of it needs a GPU.

mod determinism;
#[cfg(feature = "ui")]
mod looking;
#[cfg(feature = "ui")]
mod rig;
#[cfg(feature = "ui")]
mod travelling;
#[cfg(feature = "ui")]
mod why;
