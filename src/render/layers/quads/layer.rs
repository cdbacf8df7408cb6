use std::borrow::Cow;
use std::sync::Arc;

use super::atlas::AtlasSource;
use crate::assets::Handle;
use crate::query::{QueryFilter, Selection};
use crate::render::fields::{Attribute, FieldBinding, FieldSource, Previous};
use crate::render::layers::atlas::Atlas;
use crate::render::layers::blend::Blend;
use crate::render::layers::inputs::{Shader, ShaderInputs, Texture, Uniform};
use crate::render::view::Views;
use crate::world::{Component, FieldRef, Resource, World};

/// Draws a quad for each entity that has the bound fields, with a shader of your own, in one call.
///
/// Unless it is sorted, later tables and later rows are drawn on top. The WGSL defines three things:
///
/// | Item | Meaning |
/// |---|---|
/// | `struct Varyings` | What a corner passes on. It has `@builtin(position) position: vec4f` |
/// | `fn vertex(instance: Instance, corner: vec2f) -> Varyings` | Places a corner, from (-1, -1) to (1, 1). `Instance` has a member for each binding |
/// | `fn fragment(in: Varyings) -> vec4f` | A linear colour with straight alpha |
///
/// It can use these:
///
/// | Item | Meaning |
/// |---|---|
/// | `world_to_clip(vec2f) -> vec4f` | The `position` of a point of the world, or of the screen in [`Views::Screen`] |
/// | `to_linear(srgb: vec4f) -> vec4f`, `from_hue(degrees: f32) -> vec4f` | Colours. The second is in sRGB |
/// | `camera.origin`, `camera.size`, `camera.pixels_per_unit` | The view that is being drawn, or if it is rotated, the upright box round it |
/// | `camera.center`, `camera.rotation` | The point in its middle, as parallax needs, and its angle |
/// | `camera.overstep` | How far to blend from a [previous](Self::bind_previous) value to the present one |
/// | `camera.seconds` | Game time, to animate by without uploads. It wraps to 0 each hour, and stays 0 in the minimap |
/// | `sample_atlas(frame: u32, uv: vec2f) -> vec4f`, `atlas.frame_size` | The layer's [atlas](Self::atlas), if it has one |
/// | `uniforms.NAME` | Each of its [uniforms](Self::uniform) |
/// | `sample_NAME(uv: vec2f) -> vec4f` and others | Each of its [textures](Self::texture) |
///
/// Names that begin with `stoa_` are reserved, for bindings too.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Layer;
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
#[derive(Clone)]
pub struct Layer {
    pub(super) name: String,
    pub(super) wgsl: Cow<'static, str>,
    /// Where the WGSL is to come from instead.
    pub(super) file: Option<Handle<Shader>>,
    pub(super) inputs: ShaderInputs,
    pub(super) bindings: Vec<FieldBinding>,
    pub(super) select: fn(&mut World) -> Selection,
    pub(super) sort_key: Option<Box<dyn FieldSource>>,
    pub(super) atlas: Option<AtlasSource>,
    pub(super) blend: Blend,
    pub(super) views: Views,
    /// Whether to draw by compute shaders where that can be done. Only circles can be.
    pub(super) splat: bool,
}

opaque_debug!(Layer);

impl Layer {
    /// A layer with no bindings yet. The name is for error messages.
    pub fn new(name: impl Into<String>, wgsl: impl Into<Cow<'static, str>>) -> Self {
        Self {
            name: name.into(),
            wgsl: wgsl.into(),
            file: None,
            inputs: ShaderInputs::default(),
            bindings: Vec::new(),
            select: Selection::new::<()>,
            sort_key: None,
            atlas: None,
            blend: Blend::default(),
            views: Views::default(),
            splat: false,
        }
    }

    /// As [`new`](Self::new), with the WGSL of a file, whose path is the name. It draws nothing until that has loaded.
    ///
    /// It follows the file as that is reloaded. A later text with a mistake is logged, and the one before it stays in use.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::Layer;
    /// # #[derive(Component)] struct Pool { at: Vec2 }
    /// # let mut app = App::new();
    /// let shader = app.add_plugin(AssetPlugin).world().resource::<Assets>().load_as("water.wgsl");
    /// app.add_layer(Layer::from_shader(shader).bind("at", field!(Pool, at)));
    /// ```
    pub fn from_shader(shader: Handle<Shader>) -> Self {
        let unwritten = Self::new(shader.path().display().to_string(), "");
        Self { file: Some(shader), ..unwritten }
    }

    /// Makes a field a member of the shader's `Instance`, in place of any of that name.
    ///
    /// A field of a split component is copied to the GPU as it lies, and only where it has changed.
    /// Any other is picked out row by row, wherever its component has been lent mutably.
    /// A layer can have as many bindings as the device has vertex attributes, so at least 16.
    pub fn bind<T: Component, V: Attribute>(self, name: &str, field: FieldRef<T, V>) -> Self {
        self.with_binding(FieldBinding { name: name.to_owned(), format: V::FORMAT, source: Box::new(field) })
    }

    /// As [`bind`](Self::bind), for the value that the field had when the latest tick began.
    ///
    /// An entity that was not in the layer then has its present value. The shader moves things
    /// smoothly with `mix(instance.before, instance.now, camera.overstep)`.
    pub fn bind_previous<T: Component, V: Attribute>(self, name: &str, field: FieldRef<T, V>) -> Self {
        self.with_binding(FieldBinding {
            name: name.to_owned(),
            format: V::FORMAT,
            source: Box::new(Previous::new(field)),
        })
    }

    /// Draws only the entities that pass `F`, which cannot have `Added` or `Changed` in it.
    ///
    /// With [`InView`](crate::InView), the others are not even sent to the GPU.
    pub fn filter<F: QueryFilter + 'static>(self) -> Self {
        const { assert!(!F::WATCHES, "a layer cannot filter on `Added` or `Changed`") };
        Self { select: Selection::new::<F>, ..self }
    }

    /// Draws in the order of a field, such as a z or a y, with the greatest on top.
    ///
    /// Of two that are equal, the greater [`Entity`](crate::Entity) is on top, however rows move.
    pub fn sort_by<T: Component>(self, key: FieldRef<T, f32>) -> Self {
        Self { sort_key: Some(Box::new(key)), ..self }
    }

    /// Gives it an image to sample, which stays loaded for as long as the app lives.
    pub fn atlas(self, atlas: impl Into<Atlas>) -> Self {
        let atlas = atlas.into();
        Self { atlas: Some(Arc::new(move |_| Some(atlas.clone()))), ..self }
    }

    /// Takes the image from a resource, each frame. Without that resource it draws nothing and holds no
    /// texture, so a scene can bring its own art.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// #[derive(Resource)]
    /// struct CaveArt { bats: Atlas }
    ///
    /// App::new().add_layer(Sprites::at_transform().atlas_in(|art: &CaveArt| &art.bats));
    /// ```
    pub fn atlas_in<R: Resource>(self, find: fn(&R) -> &Atlas) -> Self {
        Self { atlas: Some(Arc::new(move |world| world.get_resource().map(find).cloned())), ..self }
    }

    /// Gives the shader `uniforms.NAME`, which is read from a resource each frame, in place of any of that name.
    ///
    /// The struct is declared for you, so there is no layout to get wrong. It is uploaded only when a value has changed.
    /// Without that resource the layer draws nothing.
    ///
    /// ```
    /// # use stoa::prelude::*;
    /// # use stoa::Layer;
    /// #[derive(Resource)]
    /// struct Weather { wind: Vec2, haze: Color }
    ///
    /// # let wgsl = "";
    /// let grass = Layer::new("grass", wgsl)
    ///     .uniform("wind", |weather: &Weather| weather.wind)
    ///     .uniform("haze", |weather: &Weather| weather.haze);
    /// ```
    pub fn uniform<R: Resource, V: Uniform>(
        mut self,
        name: &str,
        read: impl Fn(&R) -> V + Send + Sync + 'static,
    ) -> Self {
        self.inputs.uniform(name, read);
        self
    }

    /// Gives the shader a texture, in place of any of that name. The layer draws nothing until it has loaded.
    ///
    /// | Function | Gives |
    /// |---|---|
    /// | `sample_NAME(uv: vec2f) -> vec4f` | A linear colour with straight alpha. Only for `fragment`, outside branches that differ between pixels |
    /// | `sample_NAME_level(uv: vec2f, level: f32) -> vec4f` | The same from one mip level, anywhere |
    /// | `NAME_size() -> vec2f` | Its size in pixels |
    pub fn texture(mut self, name: &str, texture: impl Into<Texture>) -> Self {
        self.inputs.texture(name, texture.into());
        self
    }

    /// As [`texture`](Self::texture), taken from a resource each frame. Without that resource it draws nothing.
    pub fn texture_in<R: Resource>(mut self, name: &str, find: fn(&R) -> &Texture) -> Self {
        self.inputs.texture_in(name, find);
        self
    }

    /// Sets how its colours meet what is under them.
    pub fn blend(self, blend: Blend) -> Self {
        Self { blend, ..self }
    }

    /// Sets where it is drawn: in the world, on the screen, or in the minimap.
    pub fn views(self, views: Views) -> Self {
        Self { views, ..self }
    }

    pub(crate) fn with_wgsl(self, wgsl: String) -> Self {
        Self { wgsl: wgsl.into(), file: None, ..self }
    }

    pub(crate) fn with_splat(self, splat: bool) -> Self {
        Self { splat, ..self }
    }

    /// Every field that an entity must have.
    pub(super) fn sources(&self) -> impl Iterator<Item = &dyn FieldSource> {
        self.bindings.iter().map(|binding| &binding.source).chain(&self.sort_key).map(|source| &**source)
    }

    fn with_binding(mut self, new: FieldBinding) -> Self {
        self.bindings.retain(|binding| binding.name != new.name);
        self.bindings.push(new);
        self
    }
}
