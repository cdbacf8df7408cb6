//! The shapes that move.

use stoa::glam::Vec2;

/// The shape of something that moves, about its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Body {
    /// A circle, which slips round corners.
    Circle {
        /// In pixels.
        radius: f32,
    },
    /// An upright rectangle, which can stand on the very end of a ledge.
    Rectangle {
        /// Half of the width and the height.
        half_size: Vec2,
    },
}

impl Body {
    /// A circle.
    pub const fn circle(radius: f32) -> Self {
        Self::Circle { radius }
    }

    /// An upright rectangle of this width and height.
    pub fn rectangle(size: impl Into<Vec2>) -> Self {
        Self::Rectangle { half_size: size.into() / 2.0 }
    }

    #[inline]
    pub(super) fn is_finite(self) -> bool {
        match self {
            Self::Circle { radius } => radius.is_finite(),
            Self::Rectangle { half_size } => half_size.is_finite(),
        }
    }
}
