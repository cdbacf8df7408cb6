use std::borrow::Cow;

use crate::assets::Handle;
use crate::render::layers::{Shader, ShaderInputs, ShaderSource, Texture, Uniform};
use crate::world::Resource;

/// A shader that runs for each pixel of the screen, over what the cameras drew and below the HUD.
///
/// Its WGSL defines `fn fragment(uv: vec2f) -> vec4f`. `uv` runs from (0, 0) at the top left to (1, 1), and colours are in
/// linear light. It can use these:
///
/// | Item | Meaning |
/// |---|---|
/// | `input` | The picture that the effect before it left |
/// | `scene` | The picture that the cameras drew, before any effect |
/// | `sample(picture, uv: vec2f) -> vec4f` | A colour from a picture, filtered smoothly |
/// | `texel_size(picture) -> vec2f` | The step in `uv` from one of its pixels to the next |
/// | `camera.size`, `camera.pixels_per_unit`, `camera.seconds` | The screen in logical pixels, and game time |
/// | `to_linear`, `from_hue`, `uniforms.NAME`, `sample_NAME` | As for a [`Layer`](crate::Layer) |
///
/// A picture is a `texture_2d<f32>`. Names that begin with `stoa_` are reserved.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::PostEffect;
/// #[derive(Resource)]
/// struct Dying { amount: f32 }
///
/// const GREY: &str = "
///     fn fragment(uv: vec2f) -> vec4f {
///         let color = sample(input, uv);
///         let grey = vec3f(dot(color.rgb, vec3f(0.2126, 0.7152, 0.0722)));
///         return vec4f(mix(color.rgb, grey, uniforms.amount), color.a);
///     }
/// ";
///
/// App::new().add_post_effect(PostEffect::new("grey", GREY).uniform("amount", |dying: &Dying| dying.amount));
/// ```
#[must_use = "an effect does nothing until it is given to `App::add_post_effect` or `PostEffects`"]
#[derive(Clone)]
pub struct PostEffect {
    pub(super) name: String,
    pub(super) source: ShaderSource,
    pub(super) inputs: ShaderInputs,
    pub(super) earlier: Vec<PostPass>,
    /// That of `fragment`.
    pub(super) last: PostPass,
}

opaque_debug!(PostEffect);

impl PostEffect {
    /// The name is for error messages, and for finding it among the [`PostEffects`](crate::PostEffects).
    pub fn new(name: impl Into<String>, wgsl: impl Into<Cow<'static, str>>) -> Self {
        Self::with_source(name.into(), ShaderSource::Text(wgsl.into()))
    }

    /// As [`new`](Self::new), with the WGSL of a file, whose path is the name. It is skipped until that has loaded.
    ///
    /// It follows the file as that is reloaded. A later text with a mistake is logged, and the one before it stays in use.
    pub fn from_shader(shader: Handle<Shader>) -> Self {
        Self::with_source(shader.path().display().to_string(), ShaderSource::File(shader))
    }

    /// As [`Layer::uniform`](crate::Layer::uniform). Without that resource the effect is skipped.
    pub fn uniform<R: Resource, V: Uniform>(
        mut self,
        name: &str,
        read: impl Fn(&R) -> V + Send + Sync + 'static,
    ) -> Self {
        self.inputs.uniform(name, read);
        self
    }

    /// As [`Layer::texture`](crate::Layer::texture). The effect is skipped until it has loaded.
    pub fn texture(mut self, name: &str, texture: impl Into<Texture>) -> Self {
        self.inputs.texture(name, texture.into());
        self
    }

    /// As [`Layer::texture_in`](crate::Layer::texture_in). Without that resource the effect is skipped.
    pub fn texture_in<R: Resource>(mut self, name: &str, find: fn(&R) -> &Texture) -> Self {
        self.inputs.texture_in(name, find);
        self
    }

    /// Adds a pass, which is drawn after those so far and before `fragment`.
    pub fn pass(mut self, pass: PostPass) -> Self {
        self.earlier.push(pass);
        self
    }

    /// Hands `fragment` the picture of the pass of this name, as its next parameter.
    pub fn reads(self, pass: impl Into<String>) -> Self {
        Self { last: self.last.reads(pass), ..self }
    }

    pub(super) fn passes(&self) -> impl Iterator<Item = &PostPass> {
        self.earlier.iter().chain([&self.last])
    }

    fn with_source(name: String, source: ShaderSource) -> Self {
        Self { name, source, inputs: ShaderInputs::default(), earlier: Vec::new(), last: PostPass::new("fragment") }
    }
}

/// A step of a [`PostEffect`]: a function of its WGSL draws a picture that later steps can read.
///
/// The picture holds 16-bit floats. On a device that cannot draw those, it holds 8-bit sRGB, from 0 to 1.
///
/// ```
/// # use stoa::{PostEffect, PostPass};
/// const FROST: &str = "
///     fn shrink(uv: vec2f) -> vec4f {
///         return sample(input, uv);
///     }
///
///     fn fragment(uv: vec2f, small: texture_2d<f32>) -> vec4f {
///         return mix(sample(input, uv), sample(small, uv), uv.y);
///     }
/// ";
///
/// let frost = PostEffect::new("frost", FROST).pass(PostPass::new("shrink").scale(0.125)).reads("shrink");
/// ```
#[must_use = "a pass does nothing until it is given to `PostEffect::pass`"]
#[derive(Clone, Debug)]
pub struct PostPass {
    pub(super) function: String,
    pub(super) name: String,
    pub(super) scale: f32,
    pub(super) reads: Vec<String>,
}

impl PostPass {
    /// Draws with the function of this name, which is written as `fragment` is. The pass has the same name.
    pub fn new(function: impl Into<String>) -> Self {
        let function = function.into();
        Self { name: function.clone(), function, scale: 1.0, reads: Vec::new() }
    }

    /// Gives it another name, to tell apart passes that share a function.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Makes each side of its picture this fraction of the screen's, rounded up.
    ///
    /// # Panics
    /// Unless it is above 0 and at most 1.
    #[track_caller]
    pub fn scale(self, scale: f32) -> Self {
        assert!(scale > 0.0 && scale <= 1.0, "the scale of a pass must be above 0 and at most 1, not {scale}");
        Self { scale, ..self }
    }

    /// Hands its function the picture of the latest earlier pass of this name, as its next parameter.
    pub fn reads(mut self, pass: impl Into<String>) -> Self {
        self.reads.push(pass.into());
        self
    }
}
