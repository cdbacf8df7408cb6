//! Levels, sprite files and collisions.

mod collisions;
mod tiled;
