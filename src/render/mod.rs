//! Draws components as they are stored.
//!
//! A [`Layer`] binds fields to the attributes of a shader. Each field has a GPU buffer, into which
//! the blocks of its lane are copied when they have changed. A layer is then one instanced draw.

#![forbid(unsafe_code)]

// Each of these imports only from those before it. The blank lines keep rustfmt from sorting them.
mod error;

mod fields;

mod target;

mod view;

mod layers;

mod post;

mod renderer;

mod effects;

mod widgets;

pub use effects::{Bloom, Vignette};
pub use error::RenderError;
pub use fields::Attribute;
pub use layers::{Animation, AnimationFinished, Clip, Flash};
pub use layers::{Atlas, Blend, Circles, IntoLayer, Layer, Rectangles, Sprites, Tiles};
pub use layers::{Emitter, GizmoLayer, Gizmos, Mesh, MeshError, Meshes, ParticleLayer, Particles, Vertex};
#[cfg(feature = "text")]
pub use layers::{Font, Text, Texts};
pub use layers::{Shader, Texture, TextureError, Uniform, Wrap};
pub use layers::{Sprite, SpriteBatch, SpriteFrame, SpriteLayer, SpritePlugin, SpriteSheet, SpriteSource};
pub use post::{PostEffect, PostEffects, PostPass};
#[cfg(feature = "window-core")]
pub(crate) use renderer::fit_camera;
pub use renderer::{RenderPlugin, RenderStats, Renderer, Screenshot, render};
pub use view::{Anchor, CameIntoView, Camera, Culling, Minimap, Views, VirtualResolution};
pub use widgets::JoystickPlugin;
#[cfg(feature = "text")]
pub use widgets::{StatsOverlay, StatsOverlayPlugin};

pub use crate::gpu::GpuMemory;
