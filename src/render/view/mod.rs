//! The ways of looking at the world: the camera, the screen and the minimap, and culling by the camera.
//!
//! Every render pipeline is built here, because each takes its view's camera as bind group 0.

mod anchor;
mod camera;
mod culling;
mod minimap;
mod pipeline;
mod uniform;
mod views;

pub use anchor::Anchor;
pub use camera::Camera;
pub use culling::{CameIntoView, Culling};
pub use minimap::{GpuMinimap, Minimap};
pub use pipeline::{PRELUDE, PipelineDescriptor, Pipelines};
pub use uniform::{CameraBinding, CameraUniform};
pub use views::{View, Views};
