use std::sync::Arc;

use glam::Vec2;
use stoa_derive::{Checksum, Component};

use super::Sprite;
use crate::space::Transform;

/// Many sprites on one entity, each at an offset from it: a chunk of a tile layer, or a wood.
///
/// Each takes its own place in the depth order, and of equals the later is on top. The batch is culled as a whole, so
/// one that is out of view costs the same whatever its size. It is never interpolated. Clones share the sprites.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Sprite, SpriteBatch, SpritePlugin};
/// let post = Sprite::rectangle([4.0, 24.0]).pivot(Anchor::BOTTOM);
/// let fence: SpriteBatch = (0..50).map(|index| (Vec2::new(index as f32 * 16.0, 0.0), post.clone())).collect();
/// App::new().add_plugin(SpritePlugin).world_mut().spawn((fence, Transform::from_xy(0.0, 300.0)));
/// ```
#[derive(Checksum, Component, Clone, Debug, Default, PartialEq)]
#[require(Transform)]
pub struct SpriteBatch(Arc<[(Vec2, Sprite)]>);

impl SpriteBatch {
    /// The sprites, each with its offset.
    pub fn sprites(&self) -> &[(Vec2, Sprite)] {
        &self.0
    }

    /// The same, to change. It copies them all if the batch has been cloned or drawn since the last call.
    pub fn sprites_mut(&mut self) -> &mut [(Vec2, Sprite)] {
        Arc::make_mut(&mut self.0)
    }

    /// Whether one is an unchanged clone of the other.
    pub(super) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl FromIterator<(Vec2, Sprite)> for SpriteBatch {
    fn from_iter<I: IntoIterator<Item = (Vec2, Sprite)>>(sprites: I) -> Self {
        Self(sprites.into_iter().collect())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for SpriteBatch {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.sprites().serialize(serializer)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for SpriteBatch {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|sprites| Self(sprites.into()))
    }
}
