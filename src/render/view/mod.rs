//! The ways of looking at the world: cameras, the screen and the minimap, and culling by the cameras.
//!
//! Every render pipeline is built here, because each takes its view's camera as bind group 0.

mod anchor;
mod blit;
mod camera;
mod cameras;
mod culling;
mod minimap;
mod overlay;
mod pipeline;
mod screen;
mod shake;
mod uniform;
mod views;

pub use anchor::Anchor;
pub use blit::Blit;
pub use camera::Camera;
pub use cameras::{cameras, fit_cameras, settle_cameras};
pub use culling::{CameIntoView, Culling};
pub use minimap::{GpuMinimap, Minimap};
pub use overlay::Overlay;
pub use pipeline::{FULL_SCREEN, PRELUDE, PipelineDescriptor, PipelineOptions, Pipelines};
pub use screen::{Screen, VirtualResolution};
pub use uniform::{CameraBinding, Projection};
pub use views::{View, Views};
