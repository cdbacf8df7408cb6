//! From a rectangle to points, and back.

use stoa::Rect;
use stoa::glam::Vec2;

pub fn corners(Rect { min, max }: Rect) -> [Vec2; 4] {
    [min, Vec2::new(max.x, min.y), max, Vec2::new(min.x, max.y)]
}

/// Empty and at the origin if there are no points.
pub fn enclosing(points: impl IntoIterator<Item = Vec2>) -> Rect {
    let boxes = points.into_iter().map(|point| Rect { min: point, max: point });
    boxes.reduce(|all, next| Rect { min: all.min.min(next.min), max: all.max.max(next.max) }).unwrap_or_default()
}
