use bytemuck::{Pod, Zeroable};
use stoa_derive::Field;

/// An sRGB colour with straight alpha, as CSS and paint programs give it.
///
/// ```
/// # use stoa::prelude::*;
/// let orange = Color::rgb(255, 165, 0);
/// let faded = Color { alpha: 128, ..orange };
/// assert_eq!(faded, Color::rgba(255, 165, 0, 128));
/// ```
#[derive(Field, stoa_derive::Reflect, Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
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
    /// Opaque white. This is the default, since it tints nothing.
    pub const WHITE: Self = Self::rgb(255, 255, 255);

    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);

    /// Black that cannot be seen.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// An opaque colour.
    pub const fn rgb(red: u8, green: u8, blue: u8) -> Self {
        Self::rgba(red, green, blue, 255)
    }

    /// A colour that is transparent at alpha 0 and opaque at 255.
    pub const fn rgba(red: u8, green: u8, blue: u8, alpha: u8) -> Self {
        Self { red, green, blue, alpha }
    }
}

impl Default for Color {
    fn default() -> Self {
        Self::WHITE
    }
}
