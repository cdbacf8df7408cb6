use std::borrow::Cow;

use super::Attribute;
use super::binding::Binding;
use crate::query::{Matches, QueryFilter, new_state};
use crate::world::{Component, FieldRef, World};

/// Draws a quad for each entity that has the bound fields, with a shader of your own, in one call.
///
/// Later tables and later rows are drawn on top. The WGSL defines three things:
///
/// | Item | Meaning |
/// |---|---|
/// | `struct Varyings` | What a corner passes on. It has `@builtin(position) position: vec4f` |
/// | `fn vertex(instance: Instance, corner: vec2f) -> Varyings` | Places a corner, from (-1, -1) to (1, 1). `Instance` has a member for each binding |
/// | `fn fragment(in: Varyings) -> vec4f` | A linear colour with straight alpha |
///
/// It can use `world_to_clip(vec2f) -> vec4f`, `to_linear(srgb: vec4f) -> vec4f`,
/// `from_hue(degrees: f32) -> vec4f` (sRGB) and `camera.pixels_per_unit`.
///
/// ```
/// # use stoa::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// #[component(soa)]
/// struct Crate { at: Vec2, size: f32 }
///
/// const SQUARES: &str = "
///     struct Varyings { @builtin(position) position: vec4f }
///
///     fn vertex(instance: Instance, corner: vec2f) -> Varyings {
///         return Varyings(world_to_clip(instance.at + corner * instance.size / 2.0));
///     }
///
///     fn fragment(in: Varyings) -> vec4f {
///         return vec4f(0.4, 0.2, 0.1, 1.0);
///     }
/// ";
///
/// let crates = Layer::new("crates", SQUARES).bind("at", field!(Crate, at)).bind("size", field!(Crate, size));
/// App::new().add_layer(crates);
/// ```
#[must_use = "a layer does nothing until it is given to `App::add_layer`"]
pub struct Layer {
    pub(super) name: String,
    pub(super) wgsl: Cow<'static, str>,
    pub(super) bindings: Vec<Binding>,
    pub(super) filter: fn(&mut World) -> Matches,
}

impl Layer {
    /// A layer with no bindings yet. The name is for error messages.
    pub fn new(name: impl Into<String>, wgsl: impl Into<Cow<'static, str>>) -> Self {
        Self { name: name.into(), wgsl: wgsl.into(), bindings: Vec::new(), filter: matches::<()> }
    }

    /// Makes a field a member of the shader's `Instance`, in place of any of that name.
    ///
    /// A field of a split component is copied to the GPU as it lies, and only where it has changed.
    /// Any other is picked out row by row, wherever its component has been lent mutably.
    /// A layer can have one binding fewer than the device has vertex buffers, so at least 7.
    pub fn bind<T: Component, V: Attribute>(mut self, name: &str, field: FieldRef<T, V>) -> Self {
        self.bindings.retain(|binding| binding.name != name);
        self.bindings.push(Binding::new(name, field));
        self
    }

    /// Draws only the entities that pass `F`, which is made of `With`, `Without` and `Or`.
    pub fn filter<F: QueryFilter>(self) -> Self {
        const { assert!(!F::PER_ROW, "a layer cannot filter on `Added` or `Changed`") };
        Self { filter: matches::<F>, ..self }
    }
}

fn matches<F: QueryFilter>(world: &mut World) -> Matches {
    new_state::<(), F>(world).matches
}
