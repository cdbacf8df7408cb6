//! Draws offscreen and checks the pixels. These tests fail if there is no graphics adapter.

#![cfg(feature = "render")]

mod circles;
mod layers;
mod scene;
mod scene_changes;
mod uploads;
