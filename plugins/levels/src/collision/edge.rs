//! One straight piece of an outline, and how points and rays meet it.

use stoa::glam::{DVec2, Vec2};

/// A line segment of some length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub start: Vec2,
    pub end: Vec2,
    pub collider: u32,
    /// Whether it bounds an inside, as the edges of a polyline do not.
    pub is_solid: bool,
}

impl Edge {
    pub fn ends(&self) -> (DVec2, DVec2) {
        (self.start.as_dvec2(), self.end.as_dvec2())
    }

    /// The unit normal that points out of a solid.
    pub fn normal(&self) -> DVec2 {
        let (start, end) = self.ends();
        let along = end - start;
        DVec2::new(along.y, -along.x) / along.length()
    }

    pub fn closest_point(&self, point: DVec2) -> DVec2 {
        let (start, end) = self.ends();
        let along = end - start;
        start + along * ((point - start).dot(along) / along.length_squared()).clamp(0.0, 1.0)
    }

    /// Whether `other` is the same segment, as the edge of a solid on the other side.
    pub fn is_backed_by(&self, other: &Self) -> bool {
        (self.start, self.end) == (other.end, other.start)
            && self.is_solid
            && other.is_solid
            && self.collider != other.collider
    }

    /// Where it crosses a horizontal line, and what that adds to the winding number of the points to the right.
    pub fn crossing_of_row(&self, y: f64) -> Option<(f64, i32)> {
        let (start, end) = self.ends();
        ((start.y <= y) != (end.y <= y)).then(|| {
            let x = start.x + (end.x - start.x) * (y - start.y) / (end.y - start.y);
            (x, if end.y < start.y { 1 } else { -1 })
        })
    }

    /// Where it crosses a line, in multiples of `direction` from `origin`, and what that adds to the winding number.
    ///
    /// Each end is judged by itself, so no line slips between two edges that share one.
    pub fn crossing(&self, origin: DVec2, direction: DVec2) -> Option<(f64, i32)> {
        let (start, end) = self.ends();
        let (start_side, end_side) = (direction.perp_dot(start - origin), direction.perp_dot(end - origin));
        ((start_side > 0.0) != (end_side > 0.0)).then(|| {
            ((start - origin).perp_dot(end - start) / (end_side - start_side), if start_side > 0.0 { 1 } else { -1 })
        })
    }
}
