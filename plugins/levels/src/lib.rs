//! Tiled maps and Aseprite files for Stoa.

#![forbid(unsafe_code)]

mod collision;

pub use collision::{Body, Collider, ColliderError, Colliders, Hit, Slide};
