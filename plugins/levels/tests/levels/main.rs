//! Levels, sprite files and collisions.

mod aseprite;
mod collisions;
mod tiled;
