use super::pixels::{PixelRect, SharedPixels};
use crate::assets::{Handle, Image};
use crate::values::Color;

/// An image and the way that it is sampled, for a [`Mesh`](crate::Mesh), a shader or particles. It is cheap to clone.
///
/// What uses it is not drawn until the image has loaded.
///
/// ```
/// # use stoa::prelude::*;
/// # use stoa::{Texture, Wrap};
/// # let mut app = App::new();
/// # let assets = app.add_plugin(AssetPlugin).world().resource::<Assets>();
/// let bricks = Texture::new(assets.load("bricks.png")).nearest().wrap(Wrap::Repeat);
///
/// let fog = Texture::from_pixels([64, 64], vec![Color::BLACK; 64 * 64])?;
/// fog.patch([10, 20], [2, 1], &[Color::TRANSPARENT; 2])?;
/// # Ok::<(), stoa::TextureError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    pub(super) source: TextureSource,
    pub(super) smooth: bool,
    /// Along x and along y.
    pub(super) wrap: [Wrap; 2],
}

/// What a [`Texture`] shows where a texture coordinate is below 0 or above 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrap {
    /// The pixels of its edge.
    #[default]
    Clamp,
    /// The image again.
    Repeat,
    /// The image again, with every second copy flipped.
    Mirror,
}

/// Why pixels could not make or patch a [`Texture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what the fields are")]
pub enum TextureError {
    /// A side is 0 or above [`Image::MAX_SIDE`].
    #[error("a texture cannot be {}x{} pixels: each side must be from 1 to {}", size[0], size[1], Image::MAX_SIDE)]
    #[non_exhaustive]
    Size { size: [u32; 2] },

    /// There are more or fewer pixels than the size calls for.
    #[error("{count} pixels were given for an area of {}x{}", size[0], size[1])]
    #[non_exhaustive]
    PixelCount { size: [u32; 2], count: usize },

    /// The patch reaches past the edge.
    #[error("a patch of {size:?} pixels at {at:?} does not fit in a texture of {texture_size:?}")]
    #[non_exhaustive]
    OutOfBounds { at: [u32; 2], size: [u32; 2], texture_size: [u32; 2] },

    /// The texture shows an asset.
    #[error("only a texture from `Texture::from_pixels` can be patched: change an image with `Assets::replace`")]
    NotPatchable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TextureSource {
    Image(Handle<Image>),
    Pixels(SharedPixels),
}

/// The same for equal textures, and different for others, for as long as they live.
pub type TextureKey = (usize, bool, [Wrap; 2]);

impl Texture {
    /// Filtered smoothly, with mipmaps, and clamped at its edges.
    pub fn new(image: Handle<Image>) -> Self {
        Self::of(TextureSource::Image(image))
    }

    /// One that can be [patched](Self::patch), from pixels that go row by row. It has no mipmaps.
    ///
    /// # Errors
    /// If a side is not from 1 to [`Image::MAX_SIDE`], or the number of pixels does not suit the size.
    pub fn from_pixels(size: [u32; 2], pixels: impl Into<Vec<Color>>) -> Result<Self, TextureError> {
        if !size.iter().all(|side| (1..=Image::MAX_SIDE).contains(side)) {
            return Err(TextureError::Size { size });
        }
        let colors = pixels.into();
        check_count(size, &colors)?;
        Ok(Self::of(TextureSource::Pixels(SharedPixels::new(size, colors))))
    }

    /// Overwrites `size` pixels from the top left corner `at`, for its clones too. Only those are uploaded.
    ///
    /// # Errors
    /// If it was not made [from pixels](Self::from_pixels), the patch does not fit, or the number of pixels does not suit
    /// the size. Nothing has changed then.
    pub fn patch(&self, at: [u32; 2], size: [u32; 2], pixels: &[Color]) -> Result<(), TextureError> {
        let TextureSource::Pixels(shared) = &self.source else { return Err(TextureError::NotPatchable) };
        check_count(size, pixels)?;
        shared.lock().patch(PixelRect { at, size }, pixels)
    }

    /// Shows the nearest pixel rather than a blend, which keeps pixel art sharp.
    #[must_use]
    pub fn nearest(self) -> Self {
        Self { smooth: false, ..self }
    }

    /// Sets what lies past its edges.
    #[must_use]
    pub fn wrap(self, wrap: Wrap) -> Self {
        Self { wrap: [wrap; 2], ..self }
    }

    /// The width and height in pixels, once the image has loaded.
    pub fn size(&self) -> Option<[u32; 2]> {
        match &self.source {
            TextureSource::Image(image) => image.get().map(|image| image.size()),
            TextureSource::Pixels(shared) => Some(shared.lock().size),
        }
    }

    pub(crate) fn repeated_along(mut self, axes: [bool; 2]) -> Self {
        for (wrap, repeats) in self.wrap.iter_mut().zip(axes) {
            if repeats {
                *wrap = Wrap::Repeat;
            }
        }
        self
    }

    pub(crate) fn is_image(&self) -> bool {
        matches!(self.source, TextureSource::Image(_))
    }

    pub(super) fn key(&self) -> TextureKey {
        let address = match &self.source {
            TextureSource::Image(image) => image.id(),
            TextureSource::Pixels(shared) => shared.address(),
        };
        (address, self.smooth, self.wrap)
    }

    fn of(source: TextureSource) -> Self {
        Self { source, smooth: true, wrap: [Wrap::Clamp; 2] }
    }
}

impl From<Handle<Image>> for Texture {
    fn from(image: Handle<Image>) -> Self {
        Self::new(image)
    }
}

fn check_count(size: [u32; 2], pixels: &[Color]) -> Result<(), TextureError> {
    let suits = u64::from(size[0]) * u64::from(size[1]) == pixels.len() as u64;
    if suits { Ok(()) } else { Err(TextureError::PixelCount { size, count: pixels.len() }) }
}
