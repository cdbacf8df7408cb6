use glam::{Vec2, Vec3, Vec4};

use crate::values::Color;

/// A type of value that a shader can take as a [uniform](crate::Layer::uniform).
///
/// | Rust | WGSL |
/// |---|---|
/// | `f32`, `u32`, `i32` | the same |
/// | `bool` | `u32` |
/// | [`Vec2`], [`Vec3`], [`Vec4`] | `vec2f`, `vec3f`, `vec4f` |
/// | [`Color`] | `vec4f`, still in sRGB: pass it to `to_linear` |
/// | `[Vec4; N]` | `array<vec4f, N>` |
///
/// This trait cannot be implemented outside of Stoa.
#[diagnostic::on_unimplemented(
    message = "a uniform cannot be of type `{Self}`",
    note = "give each field of a struct as a uniform of its own, and a list as `[Vec4; N]`"
)]
pub trait Uniform: Copy + Send + Sync + 'static {
    #[doc(hidden)]
    const FORMAT: UniformFormat;

    /// Fills `bytes`, which has the size of the format.
    #[doc(hidden)]
    fn write(self, bytes: &mut [u8]);
}

#[derive(Clone, Copy)]
pub struct UniformFormat {
    element: &'static str,
    array_len: Option<usize>,
    pub(super) size: usize,
}

impl UniformFormat {
    pub(super) fn wgsl(self) -> String {
        self.array_len.map_or_else(|| self.element.to_owned(), |len| format!("array<{}, {len}>", self.element))
    }

    /// By WGSL's rules, with which those of WebGL2 agree for these types.
    pub(super) fn alignment(self) -> usize {
        self.size.next_power_of_two().min(16)
    }
}

macro_rules! uniforms {
    ($($ty:ty => $wgsl:literal as $on_gpu:ty $(, by $convert:expr)?;)*) => {$(
        impl Uniform for $ty {
            const FORMAT: UniformFormat = UniformFormat { element: $wgsl, array_len: None, size: size_of::<$on_gpu>() };

            fn write(self, bytes: &mut [u8]) {
                let value = self;
                $(let value = $convert(value);)?
                bytes.copy_from_slice(bytemuck::bytes_of::<$on_gpu>(&value));
            }
        }
    )*};
}
uniforms! {
    f32 => "f32" as f32;
    u32 => "u32" as u32;
    i32 => "i32" as i32;
    bool => "u32" as u32, by u32::from;
    Vec2 => "vec2f" as Vec2;
    Vec3 => "vec3f" as Vec3;
    Vec4 => "vec4f" as Vec4;
    Color => "vec4f" as [f32; 4], by fractions;
}

fn fractions(Color { red, green, blue, alpha }: Color) -> [f32; 4] {
    [red, green, blue, alpha].map(|channel| f32::from(channel) / 255.0)
}

impl<const N: usize> Uniform for [Vec4; N] {
    const FORMAT: UniformFormat = {
        assert!(N > 0, "WGSL has no empty arrays");
        UniformFormat { element: "vec4f", array_len: Some(N), size: size_of::<Self>() }
    };

    fn write(self, bytes: &mut [u8]) {
        bytes.copy_from_slice(bytemuck::cast_slice(&self));
    }
}
