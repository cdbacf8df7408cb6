//! Post effects: full-screen passes between the cameras and the HUD.
//!
//! `effect` and `chain` say what is to be drawn, and hold nothing of a GPU. `shaders` builds an effect's pipelines, and
//! `painter` keeps the pictures and draws the passes.

mod chain;
mod effect;
mod painter;
mod shaders;

pub use chain::PostEffects;
pub use effect::{PostEffect, PostPass};
pub use painter::ChainPainter;
