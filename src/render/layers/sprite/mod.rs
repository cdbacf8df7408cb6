//! The [`Sprite`] component: any image, frame of a sheet or shape for each entity, all in one depth order.
//!
//! Everything here but `painter` is plain data and systems, which work without a GPU.

mod animation;
mod batch;
mod clip;
mod component;
mod flash;
mod frame;
mod layer;
mod painter;
mod plugin;
mod sheet;

pub use animation::{Animation, AnimationFinished};
pub use batch::SpriteBatch;
pub use clip::Clip;
pub use component::{Sprite, SpriteSource};
pub use flash::Flash;
pub use frame::SpriteFrame;
pub use layer::SpriteLayer;
pub use plugin::SpritePlugin;
pub use sheet::SpriteSheet;
