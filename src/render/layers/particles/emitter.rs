use std::f32::consts::TAU;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use glam::Vec2;
use smallvec::{SmallVec, smallvec};

use crate::render::layers::blend::Blend;
use crate::render::layers::inputs::Texture;
use crate::values::Color;

/// Values that are spread evenly over a particle's life. There is at least one.
pub type Stops<T> = SmallVec<[T; 4]>;

/// How [`Particles`](crate::Particles) look and move. It holds no state, and is cheap to make where it is used.
///
/// Each particle draws its own value from each range. Lengths are in world units and times in seconds.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Blend, Emitter};
/// let sparks = Emitter::new()
///     .speed(80.0..240.0)
///     .gravity([0.0, 400.0])
///     .lifetime(0.3..0.7)
///     .sizes([5.0, 1.0])
///     .colors([Color::WHITE, Color::rgb(255, 160, 0), Color::TRANSPARENT])
///     .blend(Blend::Additive);
/// ```
#[must_use = "an emitter does nothing until it is given to `Particles`"]
#[derive(Clone, Debug, PartialEq)]
pub struct Emitter {
    pub(super) speed: Range<f32>,
    pub(super) direction: f32,
    pub(super) spread: f32,
    pub(super) radius: f32,
    pub(super) gravity: Vec2,
    pub(super) drag: f32,
    pub(super) lifetime: Range<f32>,
    pub(super) sizes: Stops<f32>,
    pub(super) colors: Stops<Color>,
    pub(super) blend: Blend,
    pub(super) texture: Option<Texture>,
}

impl Emitter {
    /// White dots, 4 wide, that fly every way at 50 to 100, and fade out in half a second to a second.
    pub fn new() -> Self {
        Self {
            speed: 50.0..100.0,
            direction: 0.0,
            spread: TAU,
            radius: 0.0,
            gravity: Vec2::ZERO,
            drag: 0.0,
            lifetime: 0.5..1.0,
            sizes: smallvec![4.0],
            colors: smallvec![Color::WHITE, Color::TRANSPARENT],
            blend: Blend::default(),
            texture: None,
        }
    }

    /// Sets the speed at which they start.
    pub fn speed(self, speed: Range<f32>) -> Self {
        Self { speed, ..self }
    }

    /// Aims the middle of the [spread](Self::spread), in radians clockwise from the x axis.
    pub fn direction(self, direction: f32) -> Self {
        Self { direction, ..self }
    }

    /// Sets the whole angle of the cone that they fly in, in radians. At first it is a full turn.
    pub fn spread(self, spread: f32) -> Self {
        Self { spread, ..self }
    }

    /// Starts them anywhere in a circle, rather than at its centre.
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets their acceleration.
    pub fn gravity(self, gravity: impl Into<Vec2>) -> Self {
        Self { gravity: gravity.into(), ..self }
    }

    /// Slows them, to `exp(-drag)` of their speed in each second. Negative or NaN counts as 0.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag: drag.max(0.0), ..self }
    }

    /// Sets how long they last.
    ///
    /// # Panics
    /// If either end is negative or not finite.
    #[track_caller]
    pub fn lifetime(self, lifetime: Range<f32>) -> Self {
        let is_valid = [lifetime.start, lifetime.end].iter().all(|seconds| (0.0..f32::INFINITY).contains(seconds));
        assert!(is_valid, "a particle's lifetime must be finite and not negative, unlike {lifetime:?}");
        Self { lifetime, ..self }
    }

    /// Sets the widths that they pass through from birth to death, at even steps.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn sizes(self, sizes: impl IntoIterator<Item = f32>) -> Self {
        Self { sizes: stops("size", sizes), ..self }
    }

    /// Sets the colours that they pass through from birth to death, at even steps. They tint a texture.
    ///
    /// # Panics
    /// If there is none.
    #[track_caller]
    pub fn colors(self, colors: impl IntoIterator<Item = Color>) -> Self {
        Self { colors: stops("colour", colors), ..self }
    }

    /// Sets how their colours meet what is under them.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Shows each as an image, in its own proportions, rather than as a dot.
    pub fn texture(self, texture: impl Into<Texture>) -> Self {
        Self { texture: Some(texture.into()), ..self }
    }

    /// Tells one effect from another. It leaves out the motion, which a game may aim anew when a tick is corrected.
    pub(super) fn look(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.colors.hash(&mut hasher);
        for number in self.sizes.iter().chain([&self.lifetime.start, &self.lifetime.end]) {
            number.to_bits().hash(&mut hasher);
        }
        hasher.finish()
    }
}

impl Default for Emitter {
    fn default() -> Self {
        Self::new()
    }
}

#[track_caller]
fn stops<T>(what: &str, values: impl IntoIterator<Item = T>) -> Stops<T> {
    let stops = Stops::from_iter(values);
    assert!(!stops.is_empty(), "an emitter needs at least one {what}");
    stops
}
