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

    /// An image of these pixels, row by row from the top left. [`Assets::add`](crate::Assets::add) gives it a handle.
    ///
    /// # Panics
    /// If a side is 0 or over [`MAX_SIDE`](Self::MAX_SIDE), or if there are not as many pixels as `size` has.
    #[track_caller]
    pub fn new(size: [u32; 2], pixels: impl Into<Vec<Color>>) -> Self {
        Self::from_rgba(size, bytemuck::cast_slice(&pixels.into()))
    }

    /// As [`new`](Self::new), from four bytes for each pixel.
    #[track_caller]
    pub fn from_rgba(size @ [width, height]: [u32; 2], bytes: impl Into<Vec<u8>>) -> Self {
        if let Err(fault) = Self::check_size(size) {
            panic!("cannot make the image: {fault}");
        }
        let (bytes, wanted) = (bytes.into(), 4 * (width * height) as usize);
        assert!(bytes.len() == wanted, "an image of {width}x{height} pixels has {wanted} bytes, not {}", bytes.len());
        Self { size, rgba: bytes.into() }
    }

    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel, row by row from the top left.
    pub fn pixels(&self) -> &[Color] {
        bytemuck::cast_slice(&self.rgba)
    }

    /// The same, to write to. To change an image that has a handle, [`replace`](crate::Assets::replace) it with a copy.
    pub fn pixels_mut(&mut self) -> &mut [Color] {
        bytemuck::cast_slice_mut(self.rgba.to_mut())
    }

    /// To be called before the pixels are allocated.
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
