//! The shapes that block, and their outlines.

use std::f32::consts::FRAC_PI_2;

use stoa::glam::{Affine2, Vec2};
use stoa::{Rect, math};

use crate::rects::corners;

/// How far inside a curve its outline may lie, in pixels.
const FLATNESS: f32 = 1.0 / 16.0;
/// The most edges that stand for a quarter of an ellipse.
const MAX_QUARTER_EDGES: u32 = 256;

/// A shape that blocks bodies and rays. Many of them make [`Colliders`](crate::Colliders).
///
/// ```
/// use stoa::glam::Affine2;
/// use stoa::prelude::*;
/// use stoa_levels::Collider;
///
/// let plank = Collider::rectangle(Rect::from_min_size([0.0, 0.0], [64.0, 4.0]));
/// let ramp = plank.transformed(Affine2::from_angle_translation(-0.3, Vec2::new(100.0, 80.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    figure: Figure,
    transform: Affine2,
}

#[derive(Clone, Debug, PartialEq)]
enum Figure {
    Rectangle(Rect),
    /// A rectangle whose corners are quarters of an ellipse with these radii.
    Rounded(Rect, Vec2),
    Polygon(Vec<Vec2>),
    Polyline(Vec<Vec2>),
}

impl Collider {
    /// A solid rectangle.
    pub fn rectangle(bounds: Rect) -> Self {
        Self::new(Figure::Rectangle(bounds))
    }

    /// The solid ellipse that fills `bounds`.
    pub fn ellipse(bounds: Rect) -> Self {
        Self::new(Figure::Rounded(bounds, bounds.size().abs() / 2.0))
    }

    /// The solid capsule that fills `bounds`: its shorter sides are half circles.
    pub fn capsule(bounds: Rect) -> Self {
        Self::new(Figure::Rounded(bounds, Vec2::splat(bounds.size().abs().min_element() / 2.0)))
    }

    /// A solid polygon. It may be concave, and wind either way.
    pub fn polygon(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Figure::Polygon(points.into_iter().map(Into::into).collect()))
    }

    /// A wall of no thickness, which blocks from both sides. It has no inside, even if it ends where it began.
    pub fn polyline(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self::new(Figure::Polyline(points.into_iter().map(Into::into).collect()))
    }

    /// The shape moved, rotated, scaled, mirrored or sheared, after any earlier transform.
    #[must_use]
    pub fn transformed(mut self, transform: Affine2) -> Self {
        self.transform = transform * self.transform;
        self
    }

    fn new(figure: Figure) -> Self {
        Self { figure, transform: Affine2::IDENTITY }
    }

    pub(super) fn is_closed(&self) -> bool {
        !matches!(self.figure, Figure::Polyline(_))
    }

    /// Replaces `outline` with the shape's corners, in the world.
    pub(super) fn trace(&self, outline: &mut Vec<Vec2>) {
        outline.clear();
        let axes = self.transform.matrix2;
        let place = |point: Vec2| self.transform.transform_point2(point);
        match self.figure {
            Figure::Rectangle(bounds) => outline.extend(corners(bounds).map(place)),
            Figure::Polygon(ref points) | Figure::Polyline(ref points) => {
                outline.extend(points.iter().copied().map(place));
            }
            Figure::Rounded(bounds, radii) => {
                let centers = Rect { min: bounds.min.min(bounds.max) + radii, max: bounds.min.max(bounds.max) - radii };
                let longest = (axes.x_axis * radii.x).length_squared() + (axes.y_axis * radii.y).length_squared();
                let edges = quarter_edges(longest.sqrt());
                for (center, start) in corners(centers).into_iter().zip([-Vec2::X, -Vec2::Y, Vec2::X, Vec2::Y]) {
                    for step in 0..edges {
                        let (sin, cos) = math::sin_cos(FRAC_PI_2 * step as f32 / edges as f32);
                        outline.push(place(center + (start * cos + start.perp() * sin) * radii));
                    }
                    outline.push(place(center + start.perp() * radii));
                }
            }
        }
        outline.dedup();
    }
}

/// A chord over an angle `a` of a circle lies at most `radius * a² / 8` inside it.
fn quarter_edges(radius: f32) -> u32 {
    let angle = (8.0 * FLATNESS / radius).sqrt();
    ((FRAC_PI_2 / angle).ceil() as u32).clamp(2, MAX_QUARTER_EDGES)
}
