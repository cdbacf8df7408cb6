use std::borrow::Cow;
use std::fmt;

use super::{AssetErrorKind, Fault};
use crate::values::Color;

/// Pixels in memory: sRGB with straight alpha, 8 bits to a channel.
///
/// ```
/// # use stoa::prelude::*;
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let svg = br#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 1"><rect width="2" height="1"/></svg>"#;
/// let bar = assets.load_svg_bytes("bar.svg", svg, [4, 2]);
/// assets.wait();
/// assert_eq!(assets.get(&bar).pixels(), [Color::BLACK; 8]);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(super) size: [u32; 2],
    pub(super) rgba: Cow<'static, [u8]>,
}

impl Image {
    /// The most pixels that an image can have on a side.
    pub const MAX_SIDE: u32 = 8192;

    pub(crate) const STAND_IN: Self = Self { size: [1, 1], rgba: Cow::Borrowed(&[255; 4]) };

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel, row by row from the top left.
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.rgba)
    }

    /// To be called before the pixels are allocated.
    #[allow(dead_code, reason = "a build may have no decoder")]
    pub(super) fn check_size([width, height]: [u32; 2]) -> Result<(), Fault> {
        let kind = match (width.min(height), width.max(height)) {
            (0, _) => AssetErrorKind::Invalid,
            (_, ..=Self::MAX_SIDE) => return Ok(()),
            _ => AssetErrorKind::TooLarge,
        };
        Err(Fault::new(
            kind,
            format!("it is {width}x{height} pixels, and each side must be from 1 to {}", Self::MAX_SIDE),
        ))
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Image").field("size", &self.size).finish_non_exhaustive()
    }
}
