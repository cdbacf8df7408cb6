//! Draws offscreen and checks the pixels. These tests fail if there is no graphics adapter.

#![cfg(feature = "render")]

mod camera;
mod cameras;
mod circles;
mod culling;
mod emoji;
mod far;
mod gizmos;
mod interpolation;
mod joystick;
mod layers;
mod limits;
mod meshes;
mod overlay;
mod particles;
mod post_effects;
mod propagation;
mod rectangles;
mod resolution;
mod rollback;
mod scene;
mod scene_changes;
mod shader_inputs;
mod sheets;
mod sorting;
mod sparse;
mod splat;
mod sprites;
#[path = "../assets/stderr.rs"]
mod stderr;
mod strings;
mod text;
mod tile_map;
mod uploads;
