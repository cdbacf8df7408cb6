//! Bodies and rays against fixed shapes.
//!
//! Every shape becomes straight edges in a grid. The work is done in `f64`, with arithmetic and square roots alone, so
//! the results are the same on every platform.

mod body;
mod collider;
mod edge;
mod grid;
mod hit;
mod hull;
mod mover;
mod outlines;

use std::fmt;

pub use body::Body;
pub use collider::Collider;
use grid::Grid;
pub use hit::{Hit, Slide};
use mover::{Mover, Touch};
use outlines::Outlines;
use stoa::glam::Vec2;

/// Beyond this, an `f32` cannot tell one pixel from the next.
const MAX_COORDINATE: f32 = 16_777_216.0;
const MAX_CORNERS: usize = 1 << 23;

/// Fixed shapes that bodies slide along and rays are cast at. Each has a *source*, which a [`Hit`] gives back.
///
/// Queries take `&self` and allocate nothing, so they suit a parallel loop.
///
/// ```
/// use stoa::prelude::*;
/// use stoa_levels::{Body, Collider, Colliders};
///
/// let floor = Collider::rectangle(Rect::from_min_size([0.0, 100.0], [400.0, 16.0]));
/// let colliders = Colliders::new([(floor, "floor")])?;
///
/// let slide = colliders.move_and_slide(Body::circle(8.0), [50.0, 50.0], [30.0, 500.0]);
/// assert_eq!(slide.position, Vec2::new(80.0, 92.0));
/// assert!(slide.hits().any(|hit| hit.source == "floor" && hit.normal == Vec2::NEG_Y));
/// # Ok::<(), stoa_levels::ColliderError>(())
/// ```
#[derive(Clone)]
pub struct Colliders<S = ()> {
    sources: Vec<S>,
    outlines: Outlines,
    grid: Grid,
}

impl<S: Copy> Colliders<S> {
    /// Gathers shapes, each with its source. They may touch and overlap.
    ///
    /// # Errors
    ///
    /// If a coordinate is not within ±16,777,216, or if the outlines have more than 8,388,608 corners in all.
    pub fn new(colliders: impl IntoIterator<Item = (Collider, S)>) -> Result<Self, ColliderError> {
        let (mut sources, mut outlines, mut points) = (Vec::new(), Outlines::default(), Vec::new());
        for (collider, source) in colliders {
            collider.trace(&mut points);
            let is_in_range = |point: &Vec2| point.abs().cmple(Vec2::splat(MAX_COORDINATE)).all();
            if let Some(&point) = points.iter().find(|point| !is_in_range(point)) {
                return Err(ColliderError::OutOfRange(point));
            }
            if outlines.point_count() + points.len() > MAX_CORNERS {
                return Err(ColliderError::TooManyCorners);
            }
            outlines.push(&points, collider.is_closed());
            sources.push(source);
        }
        Ok(Self { sources, grid: Grid::new(&outlines.exposed_edges()), outlines })
    }

    /// A copy with only the shapes whose source passes, such as those that stop bullets. Make it once and keep it.
    #[must_use]
    pub fn filtered(&self, mut keep: impl FnMut(S) -> bool) -> Self {
        let (mut sources, mut outlines) = (Vec::new(), Outlines::default());
        for (index, &source) in self.sources.iter().enumerate().filter(|&(_, &source)| keep(source)) {
            outlines.push_copy(&self.outlines, index);
            sources.push(source);
        }
        Self { sources, grid: Grid::new(&outlines.exposed_edges()), outlines }
    }

    /// Moves a body whose centre is at `position` by `motion`, sliding along whatever it meets, at any speed.
    ///
    /// A body that starts in a shape is first moved out of it, by about the shortest way. One that is squeezed with no
    /// room nearby stays, and can move only where it goes no deeper. If an argument is not finite, nothing moves.
    pub fn move_and_slide(&self, body: Body, position: impl Into<Vec2>, motion: impl Into<Vec2>) -> Slide<S> {
        let (position, motion) = (position.into(), motion.into());
        let mut slide = Slide::starting_at(position);
        if !(body.is_finite() && position.is_finite() && motion.is_finite()) {
            return slide;
        }
        let mut mover = Mover::new(&self.grid, body, position.as_dvec2(), motion.as_dvec2());
        if mover.is_in_the_open(motion.as_dvec2()) {
            slide.position += motion;
            return slide;
        }
        let mut report = |touch| slide.record(self.hit(touch));
        mover.separate(&mut report);
        mover.slide(motion.as_dvec2(), &mut report);
        slide.position = mover.center.as_vec2();
        slide
    }

    /// Whether a body at `position` would overlap a shape. One that rests against it does not.
    pub fn overlaps(&self, body: Body, position: impl Into<Vec2>) -> bool {
        let position = position.into();
        body.is_finite()
            && position.is_finite()
            && Mover::new(&self.grid, body, position.as_dvec2(), Default::default()).overlaps()
    }

    /// The first shape within `max_distance` along a ray, which may be infinite. `direction` can have any length but zero.
    ///
    /// A ray that starts inside a shape hits it at once, with a normal that faces the ray. One that leaves the
    /// surface of a solid does not.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa_levels::{Collider, Colliders};
    /// let colliders = Colliders::new([(Collider::polyline([[40.0, -50.0], [40.0, 50.0]]), ())])?;
    /// let (guard, hero) = (Vec2::ZERO, Vec2::new(80.0, 20.0));
    /// let is_hidden = colliders.cast_ray(guard, hero - guard, guard.distance(hero)).is_some();
    /// assert!(is_hidden);
    /// # Ok::<(), stoa_levels::ColliderError>(())
    /// ```
    pub fn cast_ray(&self, origin: impl Into<Vec2>, direction: impl Into<Vec2>, max_distance: f32) -> Option<Hit<S>> {
        let (origin, direction) = (origin.into().as_dvec2(), direction.into().as_dvec2().try_normalize()?);
        if !(origin.is_finite() && max_distance >= 0.0) {
            return None;
        }
        let leeway = mover::slop(origin.abs().max_element().min(self.grid.magnitude()));
        if self.grid.inside(origin + direction * leeway).is_some()
            && let Some(point) = self.grid.inside(origin)
            && self.grid.inside(origin - direction * leeway).is_some()
            && let Some(collider) = self.outlines.containing(point)
        {
            return Some(self.hit(Touch { collider, point: origin, normal: -direction, distance: 0.0 }));
        }
        let impact = self.grid.cast(origin, direction, f64::from(max_distance), leeway)?;
        let (normal, distance) = (impact.normal, impact.distance.min(f64::from(max_distance)));
        let point = impact.edge.closest_point(origin + direction * distance);
        Some(self.hit(Touch { collider: impact.edge.collider, point, normal, distance }))
    }

    fn hit(&self, Touch { collider, point, normal, distance }: Touch) -> Hit<S> {
        let source = self.sources[collider as usize];
        Hit { source, point: point.as_vec2(), normal: normal.as_vec2(), distance: distance as f32 }
    }
}

impl<S> Default for Colliders<S> {
    fn default() -> Self {
        Self { sources: Vec::new(), outlines: Outlines::default(), grid: Grid::default() }
    }
}

impl<S> fmt::Debug for Colliders<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Colliders").field("shapes", &self.sources.len()).finish_non_exhaustive()
    }
}

/// Why [`Colliders`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ColliderError {
    /// A shape has this corner, which is too far out or not a number.
    #[error("a collision shape has a corner at {0}, and coordinates must be within ±{MAX_COORDINATE}")]
    OutOfRange(Vec2),
    /// The outlines have too many corners in all.
    #[error("the collision shapes have more than {MAX_CORNERS} corners")]
    TooManyCorners,
}
