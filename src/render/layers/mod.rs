//! The kinds of layer, a folder for each, and what they share: vertex buffers, textures and atlases.
//!
//! To add a kind, give it a folder here, as `tiles` has:
//!
//! 1. Write the public type that says what to draw. It holds nothing of a GPU. Implement [`LayerKind`](kind::LayerKind)
//!    for it, and [`IntoLayer`] so that `App::add_layer` takes it.
//! 2. Write its [`Painter`], which owns the pipeline and the buffers, uploads what has changed, and draws.
//! 3. Export the type from here, from `render` and from the `render` topic in `topics.rs`. The renderer needs no change.
//!
//! A kind that is only another shader over a quad for each entity needs no painter: it wraps a [`Layer`], as those in
//! `shapes` do.

mod atlas;
mod blend;
mod kind;
mod mipmaps;
mod propagation;
mod streams;
mod texture;

// Each of these imports only from those before it. The blank lines keep rustfmt from sorting them.
mod inputs;

mod splat;

mod quads;

mod shapes;

mod meshes;

mod gizmos;

mod particles;

mod sprite;

#[cfg(feature = "text")]
mod text;

mod tiles;

pub use atlas::Atlas;
pub use blend::Blend;
pub use gizmos::{GizmoLayer, GizmoQueue, Gizmos};
pub(crate) use inputs::{InputBinding, ShaderInputs, ShaderSource, ShaderWatch};
pub use inputs::{Shader, Texture, TextureError, Uniform, Wrap};
pub use kind::{AnyLayer, IntoLayer};
pub(crate) use kind::{Painter, PrepareContext};
pub use meshes::{Mesh, MeshError, Meshes, Vertex};
pub use particles::{Emitter, ParticleLayer, ParticlePool, Particles};
pub use propagation::PropagationCheck;
pub use quads::Layer;
pub use shapes::{Circles, Rectangles, Sprites};
pub use sprite::{Animation, AnimationFinished, Clip, Flash};
pub use sprite::{Sprite, SpriteBatch, SpriteFrame, SpriteLayer, SpritePlugin, SpriteSheet, SpriteSource};
#[cfg(feature = "text")]
pub use text::{Font, Text, Texts};
pub use texture::Textures;
pub use tiles::Tiles;
