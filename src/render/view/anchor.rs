use glam::Vec2;

/// A point of a box, from (0, 0) at its top left to (1, 1) at its bottom right.
///
/// ```
/// # use stoa::prelude::*;
/// assert_eq!(Anchor::BOTTOM.of([800.0, 600.0]), Vec2::new(400.0, 600.0));
/// ```
#[derive(stoa_derive::Checksum, stoa_derive::Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Anchor(pub Vec2);

#[expect(missing_docs, reason = "the names say it all")]
impl Anchor {
    pub const TOP_LEFT: Self = Self(Vec2::new(0.0, 0.0));
    pub const TOP: Self = Self(Vec2::new(0.5, 0.0));
    pub const TOP_RIGHT: Self = Self(Vec2::new(1.0, 0.0));
    pub const LEFT: Self = Self(Vec2::new(0.0, 0.5));
    pub const CENTER: Self = Self(Vec2::new(0.5, 0.5));
    pub const RIGHT: Self = Self(Vec2::new(1.0, 0.5));
    pub const BOTTOM_LEFT: Self = Self(Vec2::new(0.0, 1.0));
    pub const BOTTOM: Self = Self(Vec2::new(0.5, 1.0));
    pub const BOTTOM_RIGHT: Self = Self(Vec2::new(1.0, 1.0));
}

impl From<Anchor> for Vec2 {
    fn from(anchor: Anchor) -> Self {
        anchor.0
    }
}

impl Anchor {
    /// This point of a box of `size`. With the camera's viewport, it pins a text to an edge of the screen.
    pub fn of(self, size: impl Into<Vec2>) -> Vec2 {
        self.0 * size.into()
    }
}
