use stoa_derive::Resource;

use crate::app::{App, Plugin};
use crate::render::post::{PostEffect, PostPass};

/// How often the picture is halved.
const LEVELS: i32 = 7;

/// Makes what is bright glow.
///
/// As a plugin, it adds its [effect](Self::effect) and itself as a resource, which can be changed at any time.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Bloom;
/// App::new().add_plugin(Bloom::default().intensity(1.5));
/// ```
#[derive(Resource, Clone, Debug, PartialEq)]
#[resource(transient)]
#[non_exhaustive]
pub struct Bloom {
    /// The light that is added, for each unit that glows: 1 at first.
    pub intensity: f32,
    /// A colour glows if its brightest channel is above this in linear light, and fully at 1. It starts at 0.5.
    pub threshold: f32,
    /// Roughly how far the glow reaches, in logical pixels: 32 at first. It grows no further past 128 pixels.
    pub radius: f32,
}

impl Default for Bloom {
    fn default() -> Self {
        Self { intensity: 1.0, threshold: 0.5, radius: 32.0 }
    }
}

impl Bloom {
    /// Sets the [`intensity`](field@Self::intensity).
    #[must_use]
    pub fn intensity(self, intensity: f32) -> Self {
        Self { intensity, ..self }
    }

    /// Sets the [`threshold`](field@Self::threshold).
    #[must_use]
    pub fn threshold(self, threshold: f32) -> Self {
        Self { threshold, ..self }
    }

    /// Sets the [`radius`](field@Self::radius).
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// The effect, named `bloom`. It is drawn while there is this resource.
    pub fn effect() -> PostEffect {
        let level = |function: &str, level: i32| PostPass::new(function).scale(0.5_f32.powi(level));
        let mut effect = PostEffect::new("bloom", include_str!("bloom.wgsl"))
            .uniform("intensity", |bloom: &Self| bloom.intensity)
            .uniform("threshold", |bloom: &Self| bloom.threshold)
            .uniform("radius", |bloom: &Self| bloom.radius)
            .pass(level("brights", 1).named("1"));
        for at in 2..=LEVELS {
            effect = effect.pass(level("shrink", at).reads((at - 1).to_string()).named(at.to_string()));
        }
        // On the way back up, each level takes over the name of the one that it blends the wider glow into.
        for at in (1..LEVELS).rev() {
            effect =
                effect.pass(level("widen", at).reads(at.to_string()).reads((at + 1).to_string()).named(at.to_string()));
        }
        effect.reads("1")
    }
}

impl Plugin for Bloom {
    fn build(&self, app: &mut App) {
        app.insert_resource(self.clone()).add_post_effect(Self::effect());
    }
}
