use glam::Vec2;

/// An upright rectangle.
///
/// ```
/// # use stoa::prelude::*;
/// let pitch = Rect::from_min_size([0.0, 0.0], [100.0, 60.0]);
/// assert!(pitch.contains([100.0, 30.0]) && !pitch.grown(-5.0).contains([100.0, 30.0]));
/// assert_eq!(pitch.clamp([120.0, 30.0]), Vec2::new(100.0, 30.0));
/// ```
#[derive(stoa_derive::Field, stoa_derive::Reflect, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub fn from_min_size(min: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let min = min.into();
        Self { min, max: min + size.into() }
    }

    /// From two opposite corners, in any order.
    pub fn from_corners(a: impl Into<Vec2>, b: impl Into<Vec2>) -> Self {
        let (a, b) = (a.into(), b.into());
        Self { min: a.min(b), max: a.max(b) }
    }

    /// The width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// The middle.
    pub fn center(self) -> Vec2 {
        self.min.midpoint(self.max)
    }

    /// With each side moved outwards by `margin`, or inwards if that is negative.
    #[must_use]
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The point of it that is nearest to `point`.
    pub fn clamp(self, point: impl Into<Vec2>) -> Vec2 {
        point.into().max(self.min).min(self.max)
    }

    /// Whether the point is inside it or on its edge.
    #[inline]
    pub fn contains(self, point: impl Into<Vec2>) -> bool {
        let point = point.into();
        (self.min.cmple(point) & point.cmple(self.max)).all()
    }
}
