use bytemuck::Pod;
use glam::{Vec2, Vec3, Vec4};
use wgpu::VertexFormat;

use crate::values::Color;

/// A type of field that a shader can read.
///
/// | Rust | WGSL |
/// |---|---|
/// | `f32`, `u32`, `i32` | the same |
/// | [`Vec2`], [`Vec3`], [`Vec4`], `[f32; 2..=4]` | `vec2f`, `vec3f`, `vec4f` |
/// | [`Color`] | `vec4f`, still in sRGB: pass it to `to_linear` |
/// | `bool`, `u8`, `u16` | `u32`; these are widened row by row, where the rest are copied |
///
/// This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(message = "a shader cannot read a field of type `{Self}`")]
pub trait Attribute: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const FORMAT: AttributeFormat;

    #[doc(hidden)]
    type OnGpu: Pod + Send + Sync + From<Self>;

    /// The same values, if they need no conversion.
    #[doc(hidden)]
    fn unconverted(values: &[Self]) -> Option<&[Self::OnGpu]>;
}

#[derive(Clone, Copy)]
pub struct AttributeFormat {
    pub(crate) vertex: VertexFormat,
    pub(crate) wgsl: &'static str,
}

macro_rules! attributes {
    ($format:ident, $wgsl:literal: $($ty:ty),* $(; widened $($narrow:ty),*)?) => {
        $(attributes!(@one $format, $wgsl, $ty, $ty, Some);)*
        $($(attributes!(@one $format, $wgsl, $narrow, u32, |_| None);)*)?
    };
    (@one $format:ident, $wgsl:literal, $ty:ty, $on_gpu:ty, $unconverted:expr) => {
        impl Attribute for $ty {
            const FORMAT: AttributeFormat = AttributeFormat { vertex: VertexFormat::$format, wgsl: $wgsl };

            type OnGpu = $on_gpu;

            fn unconverted(values: &[Self]) -> Option<&[$on_gpu]> {
                Some(values).and_then($unconverted)
            }
        }
    };
}
attributes!(Float32, "f32": f32);
attributes!(Float32x2, "vec2f": Vec2, [f32; 2]);
attributes!(Float32x3, "vec3f": Vec3, [f32; 3]);
attributes!(Float32x4, "vec4f": Vec4, [f32; 4]);
attributes!(Unorm8x4, "vec4f": Color);
attributes!(Sint32, "i32": i32);
attributes!(Uint32, "u32": u32; widened bool, u8, u16);
