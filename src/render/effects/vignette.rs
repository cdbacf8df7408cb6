use stoa_derive::Resource;

use crate::app::{App, Plugin};
use crate::render::post::PostEffect;
use crate::values::Color;

/// Fades the screen's edges to a colour.
///
/// As a plugin, it adds its [effect](Self::effect) and itself as a resource, which can be changed at any time.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Vignette;
/// fn show_pain(mut vignette: ResMut<Vignette>) {
///     vignette.color = Color::rgb(160, 0, 0);
/// }
///
/// App::new().add_plugin(Vignette::default().intensity(0.6)).add_systems(Update, show_pain);
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct Vignette {
    /// How much of the colour the corners take, from 0 to 1. It starts at 0.8.
    pub intensity: f32,
    /// Where the fade begins, from 0 at the middle to 1 at the corners. It starts at 0.4.
    pub radius: f32,
    /// Black at first. Its alpha multiplies the intensity.
    pub color: Color,
}

impl Default for Vignette {
    fn default() -> Self {
        Self { intensity: 0.8, radius: 0.4, color: Color::BLACK }
    }
}

impl Vignette {
    /// Sets the [`intensity`](field@Self::intensity).
    #[must_use]
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the [`radius`](field@Self::radius).
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets the [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// The effect, named `vignette`. It is drawn while there is this resource.
    pub fn effect() -> PostEffect {
        PostEffect::new("vignette", include_str!("vignette.wgsl"))
            .uniform("intensity", |vignette: &Self| vignette.intensity)
            .uniform("radius", |vignette: &Self| vignette.radius)
            .uniform("color", |vignette: &Self| vignette.color)
    }
}

impl Plugin for Vignette {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone()).add_post_effect(Self::effect());
    }
}
