use glam::Vec2;

use super::{Property, Shapes};
use crate::query::QueryFilter;
use crate::render::layers::blend::Blend;
use crate::render::layers::quads::Layer;
use crate::render::view::Views;
use crate::values::Color;
use crate::world::{Component, FieldRef};

/// A [`Layer`] of anti-aliased circles. They are white and of radius 1 unless told otherwise.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Ball { x: f32, y: f32, size: f32 }
///
/// let balls = Circles::at_xy(field!(Ball, x), field!(Ball, y)).radius(field!(Ball, size));
/// App::new().add_layer(balls.fixed_color(Color::rgb(255, 160, 0)));
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
pub struct Circles(Shapes);

opaque_debug!(Circles);

impl Circles {
    /// One for each [`GlobalTransform`](crate::GlobalTransform), whose larger scale multiplies the radius.
    pub fn at_transform() -> Self {
        Self(Self::shapes().placed_and_scaled_by_transform())
    }

    /// Takes the radius from a field. One that is not above 0 is not drawn.
    pub fn radius<T: Component>(self, radius: FieldRef<T, f32>) -> Self {
        Self(self.0.bind_moving("radius", radius).set(Property::Size, "vec2f(AT_radius)"))
    }

    /// Gives all of them one radius.
    pub fn fixed_radius(self, radius: f32) -> Self {
        Self(self.0.set_vector(Property::Size, Vec2::splat(radius)))
    }

    /// Draws by compute shaders rather than as quads, which is much faster for millions of small circles.
    ///
    /// The picture is that of the quads, except where eight or more edges or translucent circles
    /// show in one pixel. Those below the top eight still hide what is under the layer, but their
    /// colour is taken to be that of the eight. It takes 48 bytes of GPU memory for each pixel.
    ///
    /// Quads are still used in the minimap, with [`Blend::Additive`], on a device without compute
    /// shaders such as WebGL2, and if the picture or a field is larger than a storage buffer can be.
    /// [`RenderStats::splatted_layers`](crate::RenderStats::splatted_layers) tells which way a frame went.
    pub fn splat(self, splat: bool) -> Self {
        Self(self.0.map_layer(|layer| layer.with_splat(splat)))
    }

    fn shapes() -> Shapes {
        Shapes::new("circles", include_str!("circles.wgsl"), "vec2f(1.0)")
    }
}

shape_methods!(Circles);
