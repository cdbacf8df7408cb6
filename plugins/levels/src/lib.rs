//! Tiled maps and Aseprite files for [Stoa](stoa).
//!
//! A [`TiledMap`] is an asset. A [`Level`] shows one and spawns its objects, with the components that the
//! [`LevelPlugin`] has been told of. A [`Body`] moves and slides along the level's [`Colliders`].
//!
//! `docs/levels.md` is the manual.

#![forbid(unsafe_code)]

mod aseprite;
mod collision;
mod level;
mod rects;
mod tiled;

pub use self::tiled::{MapObject, MapTile, ObjectShape, Properties, Property, TiledMap};
pub use aseprite::{AsepritePlugin, Slice, SliceKey, Slices};
pub use collision::{Body, Collider, ColliderError, Colliders, Hit, Slide};
pub use level::{InLevel, Level, LevelError, LevelObject, LevelPlugin, ShapeSource};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/levels.md")]
mod manual {}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/aseprite.md")]
mod aseprite_manual {}
