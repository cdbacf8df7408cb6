use std::fmt;
use std::path::Path;

use crate::file::{self, FileError};
use crate::values::Color;

/// A frame's pixels.
///
/// ```
/// # use stoa::prelude::*;
/// let mut app = App::new();
/// app.add_plugin(RenderPlugin::offscreen([4, 2])?).world_mut().resource_mut::<Camera>().background = Color::WHITE;
/// app.step(std::time::Duration::ZERO);
/// let screenshot = app.world().resource::<Renderer>().capture()?;
/// assert_eq!(screenshot.pixels(), [Color::WHITE; 8]);
/// # Ok::<(), stoa::RenderError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Screenshot {
    pub(super) size: [u32; 2],
    pub(super) pixels: Vec<Color>,
}

impl fmt::Debug for Screenshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Screenshot").field("size", &self.size).finish_non_exhaustive()
    }
}

impl Screenshot {
    /// The width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Every pixel, row by row from the top left.
    pub fn pixels(&self) -> &[Color] {
        &self.pixels
    }

    /// Writes a PNG file, whatever the path's extension, and makes its folder if need be.
    ///
    /// # Errors
    /// If the file cannot be written. An old file is then unchanged.
    pub fn save_png(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        file::save("screenshot", path.as_ref(), &self.to_png().expect("a frame has pixels"))
    }

    fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (mut bytes, [width, height]) = (Vec::new(), self.size);
        let mut encoder = png::Encoder::new(&mut bytes, width, height);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        encoder.set_filter(png::Filter::Adaptive);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(bytemuck::cast_slice(&self.pixels))?;
        writer.finish()?;
        Ok(bytes)
    }
}
