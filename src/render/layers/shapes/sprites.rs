use glam::Vec2;

use super::{Property, Shapes};
use crate::query::QueryFilter;
use crate::render::fields::Attribute;
use crate::render::layers::atlas::Atlas;
use crate::render::layers::blend::Blend;
use crate::render::layers::quads::Layer;
use crate::render::view::Views;
use crate::space::GlobalTransform;
use crate::values::Color;
use crate::world::{Component, FieldRef, Resource};

/// A [`Layer`] of frames from one [`Atlas`]. Without one, it is reported as an error.
///
/// Unless told otherwise, each shows frame 0, with a world unit to a pixel of the image. Its colour
/// is a tint, by which the image is multiplied.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Walker { feet: Vec2, step: u32, westward: bool }
///
/// let mut app = App::new();
/// let image = app.add_plugin(AssetPlugin).world().resource::<Assets>().load("walker.png");
/// app.add_layer(
///     Sprites::at(field!(Walker, feet))
///         .atlas(Atlas::new(image).grid([4, 1]))
///         .frame(field!(Walker, step))
///         .facing_left(field!(Walker, westward))
///         .pivot(Anchor::BOTTOM)
///         .sort_by(field!(Walker, feet.y)),
/// );
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
pub struct Sprites(Shapes);

opaque_debug!(Sprites);

impl Sprites {
    /// See [`Layer::atlas`].
    pub fn atlas(self, atlas: impl Into<Atlas>) -> Self {
        Self(self.0.map_layer(|layer| layer.atlas(atlas)))
    }

    /// See [`Layer::atlas_in`].
    pub fn atlas_in<R: Resource>(self, find: fn(&R) -> &Atlas) -> Self {
        Self(self.0.map_layer(|layer| layer.atlas_in(find)))
    }

    /// Takes the frame from a field. Past the last frame, the count starts again.
    pub fn frame<T: Component, V: Attribute + Into<u32>>(self, frame: FieldRef<T, V>) -> Self {
        Self(self.0.bind("frame", frame).set(Property::Frame, "instance.frame"))
    }

    /// Gives all of them one frame.
    pub fn fixed_frame(self, frame: u32) -> Self {
        Self(self.0.set(Property::Frame, format!("{frame}u")))
    }

    /// Mirrors each about its pivot, left to right, while a field is true.
    #[doc(alias = "flip")]
    pub fn facing_left<T: Component>(self, facing_left: FieldRef<T, bool>) -> Self {
        Self(self.0.bind("left", facing_left).set(Property::Facing, "1.0 - 2.0 * f32(instance.left)"))
    }

    fn shapes() -> Shapes {
        Shapes::new("sprites", include_str!("sprites.wgsl"), "atlas.frame_size")
    }
}

shape_methods!(Sprites);
box_methods!(Sprites);
