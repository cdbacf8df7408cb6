//! The two kinds of asset: a `sound` is decoded when it loads, and `music` while it plays. Both use the `reader`.

mod music;
mod reader;
mod sound;

pub use music::Music;
pub use sound::Sound;
