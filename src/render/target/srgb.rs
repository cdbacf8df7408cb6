//! Between sRGB and linear light.

use crate::values::Color;

impl Color {
    pub(crate) fn to_linear(self) -> wgpu::Color {
        let [r, g, b] = [self.red, self.green, self.blue].map(srgb_to_linear);
        wgpu::Color { r, g, b, a: f64::from(self.alpha) / 255.0 }
    }

    pub(crate) fn to_premultiplied(self) -> wgpu::Color {
        let wgpu::Color { r, g, b, a } = self.to_linear();
        wgpu::Color { r: r * a, g: g * a, b: b * a, a }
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
