//! The mip levels of an image, which are made on the CPU.

use std::sync::LazyLock;

use crate::render::target::{linear_to_srgb, srgb_to_linear};
use crate::values::Color;

pub struct MipLevel {
    pub size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl MipLevel {
    pub fn premultiplied(size: [u32; 2], pixels: impl Iterator<Item = Color>) -> Self {
        let light = &*SRGB_TABLES;
        let premultiply = |Color { red, green, blue, alpha }| match alpha {
            0 => [0; 4],
            255 => [red, green, blue, alpha],
            _ => {
                let dim = |channel| light.encode(light.decode(channel) * u32::from(alpha) / 255);
                [dim(red), dim(green), dim(blue), alpha]
            }
        };
        Self { size, pixels: pixels.map(premultiply).collect() }
    }

    pub fn bytes(&self) -> &[u8] {
        self.pixels.as_flattened()
    }

    /// This level, and without end those after it.
    pub fn and_smaller(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |level| Some(level.halved()))
    }

    pub fn longest_side(&self) -> u32 {
        self.size[0].max(self.size[1])
    }

    /// Averages in linear light. Along a side of odd length, one pixel of the result covers three.
    pub fn halved(&self) -> Self {
        let (light, size) = (&*SRGB_TABLES, self.size.map(|side| (side / 2).max(1)));
        let covered = |axis: usize, at| at * self.size[axis] / size[axis]..(at + 1) * self.size[axis] / size[axis];
        let average = |x, y| {
            let (mut sum, mut count) = ([0; 4], 0);
            for y in covered(1, y) {
                for x in covered(0, x) {
                    let [red, green, blue, alpha] = self.pixels[(y * self.size[0] + x) as usize];
                    let [r, g, b, a] = sum;
                    sum =
                        [r + light.decode(red), g + light.decode(green), b + light.decode(blue), a + u32::from(alpha)];
                    count += 1;
                }
            }
            let [red, green, blue, alpha] = sum.map(|sum| (sum + count / 2) / count);
            [light.encode(red), light.encode(green), light.encode(blue), alpha as u8]
        };
        Self { size, pixels: (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| average(x, y))).collect() }
    }
}

/// Tables between sRGB and linear light, which is counted finely enough to tell the darkest shades apart.
struct SrgbTables {
    decoded: [u16; 256],
    encoded: Vec<u8>,
}

static SRGB_TABLES: LazyLock<SrgbTables> = LazyLock::new(|| {
    const FULL: u16 = 8191;
    SrgbTables {
        decoded: std::array::from_fn(|srgb| (srgb_to_linear(srgb as u8) * f64::from(FULL)).round() as u16),
        encoded: (0..=FULL).map(|light| linear_to_srgb(f64::from(light) / f64::from(FULL))).collect(),
    }
});

impl SrgbTables {
    fn decode(&self, srgb: u8) -> u32 {
        self.decoded[usize::from(srgb)].into()
    }

    fn encode(&self, light: u32) -> u8 {
        self.encoded[light as usize]
    }
}
