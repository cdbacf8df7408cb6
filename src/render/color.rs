use bytemuck::{Pod, Zeroable};
use stoa_derive::Field;

/// An sRGB colour with straight alpha, as CSS and paint programs give it.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
#[expect(missing_docs, reason = "the names say it all")]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Color {
    pub red: u8,
    pub green: u8,
    pub blue: u8,
    pub alpha: u8,
}

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, 255)
    }

    /// A colour that is transparent at alpha 0 and opaque at 255.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self { red, green, blue, alpha }
    }

    pub(super) fn to_linear(self) -> wgpu::Color {
        let [r, g, b] = [self.red, self.green, self.blue].map(srgb_to_linear);
        wgpu::Color { r, g, b, a: f64::from(self.alpha) / 255.0 }
    }
}

pub fn srgb_to_linear(channel: u8) -> f64 {
    match f64::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => ((light + 0.055) / 1.055).powf(2.4),
    }
}

pub fn linear_to_srgb(light: f64) -> u8 {
    let srgb = if light <= 0.0031308 { light * 12.92 } else { 1.055 * light.powf(1.0 / 2.4) - 0.055 };
    (srgb * 255.0).round() as u8
}
