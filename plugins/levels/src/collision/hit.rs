//! What a move or a ray has met.

use stoa::glam::Vec2;

const MAX_HITS: usize = 4;

/// Where a body or a ray met a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<S = ()> {
    /// The source that the shape was given.
    pub source: S,
    /// The point of contact, on the shape.
    pub point: Vec2,
    /// The unit vector away from the shape. On a floor its `y` is negative.
    pub normal: Vec2,
    /// How far the body or the ray had gone.
    pub distance: f32,
}

/// The result of [`Colliders::move_and_slide`](super::Colliders::move_and_slide).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use = "the body's new position is in the result"]
pub struct Slide<S = ()> {
    /// Where the body's centre ends up.
    pub position: Vec2,
    hits: [Option<Hit<S>>; MAX_HITS],
}

impl<S: Copy> Slide<S> {
    /// The surfaces that the body met, in order, each direction once. Of more than four, these are the first three and the last.
    pub fn hits(&self) -> impl Iterator<Item = Hit<S>> + use<S> {
        self.hits.into_iter().flatten()
    }

    /// `velocity`, less what goes into the surfaces that were met. This is what stops a fall on landing.
    pub fn clip(&self, velocity: Vec2) -> Vec2 {
        let tolerance = velocity.abs().max_element() * 1e-5;
        let is_free = |velocity: &Vec2| self.hits().all(|hit| velocity.dot(hit.normal) >= -tolerance);
        let along = |hit: Hit<S>| velocity - hit.normal * velocity.dot(hit.normal).min(0.0);
        // If it can follow no surface without going into another, it is in a corner.
        std::iter::once(velocity).chain(self.hits().map(along)).find(is_free).unwrap_or(Vec2::ZERO)
    }

    #[inline]
    pub(super) fn starting_at(position: Vec2) -> Self {
        Self { position, hits: [None; MAX_HITS] }
    }

    pub(super) fn record(&mut self, hit: Hit<S>) {
        if self.hits().all(|earlier| earlier.normal != hit.normal) {
            self.hits[self.hits().count().min(MAX_HITS - 1)] = Some(hit);
        }
    }
}
