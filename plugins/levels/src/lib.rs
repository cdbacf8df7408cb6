//! Tiled maps and Aseprite files for Stoa.

#![forbid(unsafe_code)]
