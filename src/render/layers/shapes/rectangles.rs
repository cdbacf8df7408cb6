use glam::Vec2;

use super::{Property, Shapes};
use crate::query::QueryFilter;
use crate::render::layers::blend::Blend;
use crate::render::layers::quads::Layer;
use crate::render::view::Views;
use crate::space::GlobalTransform;
use crate::values::Color;
use crate::world::{Component, FieldRef};

/// A [`Layer`] of anti-aliased rectangles. They are white and 1 by 1 unless told otherwise.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component)]
/// struct HealthBar { corner: Vec2, size: Vec2 }
///
/// let bars = Rectangles::at(field!(HealthBar, corner)).size(field!(HealthBar, size)).pivot(Anchor::TOP_LEFT);
/// App::new().add_layer(bars.views(Views::Screen));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
pub struct Rectangles(Shapes);

opaque_debug!(Rectangles);

impl Rectangles {
    /// Rounds the corners by a field, which scales as the size does. It counts as at most half the shorter side.
    pub fn corner_radius<T: Component>(self, radius: FieldRef<T, f32>) -> Self {
        Self(self.0.bind("corner_radius", radius).set(Property::CornerRadius, "instance.corner_radius"))
    }

    /// With `false`, a pixel is covered either wholly or not at all, except at a rounded corner.
    ///
    /// Use that for rectangles that touch, such as a floor: where two soft edges share a pixel, the background shows
    /// through. The price is that edges move in whole pixels, and are jagged when they are turned.
    pub fn anti_alias(self, anti_alias: bool) -> Self {
        Self(self.0.set(Property::Softness, if anti_alias { "1.0" } else { "0.0" }))
    }

    fn shapes() -> Shapes {
        Shapes::new("rectangles", include_str!("rectangles.wgsl"), "vec2f(1.0)")
    }
}

shape_methods!(Rectangles);
box_methods!(Rectangles);
