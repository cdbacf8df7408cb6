//! What a game hands to a shader: textures, uniforms, and the WGSL itself.
//!
//! `texture`, `pixels`, `uniform`, `sources` and `shader` hold nothing of a GPU. `sampled` keeps a texture's copy there up
//! to date, `binding` makes one bind group of all that a user's shader takes, and `groups` makes one for each texture of
//! a built-in layer.

mod binding;
mod groups;
mod pixels;
mod sampled;
mod shader;
mod sources;
mod texture;
mod uniform;

pub use binding::InputBinding;
pub use groups::TextureGroups;
pub use sampled::PixelEncoding;
pub use shader::{Shader, ShaderSource, ShaderWatch};
pub use sources::ShaderInputs;
pub use texture::{Texture, TextureError, Wrap};
pub use uniform::Uniform;
