//! Loads the images of tilesets and image layers.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageFormat, ImageReader};
use stoa::glam::UVec2;
use stoa::{Color, Handle, Image};

use super::element::Element;
use super::fault::{Fault, Result};
use super::{Reader, data, resolve};

#[derive(Clone)]
pub struct LoadedImage {
    pub handle: Handle<Image>,
    pub size: UVec2,
}

/// The same file makes another image with another transparent colour, or when it is repeated.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ImageKey {
    path: PathBuf,
    transparent: Option<Color>,
    repeat: [bool; 2],
}

/// A smaller image that repeats is copied side by side up to this size, so that few sprites fill a view.
const REPEATED_SIDE: u32 = 256;

impl Reader<'_> {
    /// The image of the `<image>` in `parent`, which is in `file`.
    pub fn image(&mut self, parent: &Element, file: &Path, repeat: [bool; 2]) -> Result<Option<LoadedImage>> {
        let Some(element) = parent.child("image") else { return Ok(None) };
        let transparent = element.color("trans")?.map(|color| Color { alpha: 255, ..color });
        let Some(source) = element.get("source") else {
            let Some(data) = element.child("data") else { return Ok(None) };
            let key = ImageKey { path: "an embedded image".into(), transparent, repeat };
            return self.add_image(&key, data::base64(data)?).map(Some);
        };
        let key = ImageKey { path: resolve(file, source), transparent, repeat };
        if !self.images.contains_key(&key) {
            let bytes = self.context.related_file(&key.path).bytes()?;
            let image = self.add_image(&key, bytes.into_owned())?;
            self.images.insert(key.clone(), image);
        }
        Ok(self.images.get(&key).cloned())
    }

    fn add_image(&mut self, key: &ImageKey, bytes: Vec<u8>) -> Result<LoadedImage> {
        let mut image = self.decode_image(&key.path, bytes)?;
        for pixel in image.pixels_mut().iter_mut().filter(|pixel| Some(**pixel) == key.transparent) {
            *pixel = Color::TRANSPARENT;
        }
        if key.repeat != [false; 2] {
            image = repeated(&image, key.repeat);
        }
        let (size, label) = (image.size().into(), self.label("image"));
        Ok(LoadedImage { handle: self.context.add(&label, image), size })
    }

    fn decode_image(&mut self, path: &Path, bytes: Vec<u8>) -> Result<Image> {
        let area = |width: u32, height: u32| u64::from(width) * u64::from(height);
        let format = match image::guess_format(&bytes) {
            Ok(format @ (ImageFormat::Bmp | ImageFormat::Gif | ImageFormat::Jpeg | ImageFormat::Png)) => format,
            // An SVG, or something that the core refuses by name.
            _ => {
                let image: Image = self.context.decode(path, bytes)?;
                return self.pixels.spend(area(image.size()[0], image.size()[1])).map(|()| image);
            }
        };
        let reader = || ImageReader::with_format(Cursor::new(&bytes), format);
        let corrupt = |error| Fault::invalid(format!("the image {} is corrupt: {error}", path.display()));
        let (width, height) = reader().into_dimensions().map_err(corrupt)?;
        if width.min(height) == 0 || width.max(height) > Image::MAX_SIDE {
            let (path, limit) = (path.display(), Image::MAX_SIDE);
            let reason = format!("{path} is {width}x{height} pixels, and each side must be from 1 to {limit}");
            return Err(Fault::too_large(reason));
        }
        self.pixels.spend(area(width, height))?;
        if matches!(format, ImageFormat::Jpeg | ImageFormat::Png) {
            return Ok(self.context.decode(path, bytes)?);
        }
        Ok(Image::from_rgba([width, height], reader().decode().map_err(corrupt)?.into_rgba8().into_raw()))
    }
}

fn repeated(image: &Image, repeat: [bool; 2]) -> Image {
    let (old, pixels) = (image.size(), image.pixels());
    let [width, height] =
        [0, 1].map(|axis| if repeat[axis] { REPEATED_SIDE.next_multiple_of(old[axis]) } else { old[axis] });
    let rows = pixels.chunks(old[0] as usize).cycle().take(height as usize);
    Image::new(
        [width, height],
        rows.flat_map(|row| row.iter().cycle().take(width as usize)).copied().collect::<Vec<_>>(),
    )
}
