//! The built-in post effects. They use nothing but the public API, so each can be copied and changed.

mod bloom;
mod vignette;

pub use bloom::Bloom;
pub use vignette::Vignette;
