//! Draws offscreen and checks the pixels. These tests fail if there is no graphics adapter.

#![cfg(feature = "render")]

mod camera;
mod circles;
mod culling;
mod interpolation;
mod joystick;
mod layers;
mod limits;
mod overlay;
mod rectangles;
mod rollback;
mod scene;
mod scene_changes;
mod sorting;
mod splat;
mod sprites;
mod text;
mod tile_map;
mod uploads;
