//! Runs the examples as a user would.

#![cfg(feature = "window")]

mod arena;
mod balls;
mod checkpoints;
mod example;
#[cfg(feature = "kernels")]
mod flocks;
#[cfg(target_os = "linux")]
mod lifecycle;
#[cfg(target_os = "linux")]
mod short;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod xvfb;
