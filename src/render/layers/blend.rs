/// How a layer's colours meet what is under them. Both are done in linear light.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::Blend;
/// #[derive(Component)]
/// struct Spark { at: Vec2 }
///
/// App::new().add_layer(Circles::at(field!(Spark, at)).fixed_color(Color::rgb(255, 120, 0)).blend(Blend::Additive));
/// ```
#[derive(stoa_derive::Checksum, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Blend {
    /// They cover it, as far as their alpha goes.
    #[default]
    Alpha,
    /// They are added to it, as fire and glows are.
    Additive,
}

impl Blend {
    pub(super) fn state(self) -> wgpu::BlendState {
        use wgpu::BlendFactor::{One, SrcAlpha, Zero};
        let sum =
            |src_factor| wgpu::BlendComponent { src_factor, dst_factor: One, operation: wgpu::BlendOperation::Add };
        match self {
            Self::Alpha => wgpu::BlendState::ALPHA_BLENDING,
            Self::Additive => wgpu::BlendState { color: sum(SrcAlpha), alpha: sum(Zero) },
        }
    }
}
