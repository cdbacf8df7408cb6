//! Loads the images of tilesets and image layers.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::{ImageFormat, ImageReader};
use stoa::glam::UVec2;
use stoa::{Color, Handle, Image};

use super::Pass;
use super::cells::base64;
use super::element::Element;
use crate::tiled::read::convert::color;
use crate::tiled::read::fault::{Fault, Result};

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

impl Pass<'_, '_> {
    /// Loads it, and gives the element its label and its true size.
    pub fn mend_image(&mut self, element: &mut Element, repeat: [bool; 2]) -> Result<()> {
        let transparent = element.parse("trans", "a colour", |text| text.parse().ok())?;
        let transparent = transparent.map(|key| Color { alpha: 255, ..color(key) });
        let label = match (element.get("source"), element.child("data")) {
            (Some(source), _) => self.add_image_file(ImageKey { path: self.resolve(source), transparent, repeat })?,
            (None, data) => {
                let bytes = data.map(base64).transpose()?.unwrap_or_default();
                self.add_image(&ImageKey { path: "an embedded image".into(), transparent, repeat }, bytes)?
            }
        };
        let size = self.prepared.images[Path::new(&label)].size;
        *element = Element::new("image");
        element.set("source", label);
        element.set("width", size.x);
        element.set("height", size.y);
        Ok(())
    }

    fn add_image_file(&mut self, key: ImageKey) -> Result<String> {
        if let Some(label) = self.image_labels.get(&key) {
            return Ok(label.clone());
        }
        let bytes = self.loading.context.related_file(&key.path).bytes()?;
        let label = self.add_image(&key, bytes.into_owned())?;
        self.image_labels.insert(key, label.clone());
        Ok(label)
    }

    fn add_image(&mut self, key: &ImageKey, bytes: Vec<u8>) -> Result<String> {
        let mut image = self.decode_image(&key.path, bytes)?;
        if let Some(transparent) = key.transparent {
            image
                .pixels_mut()
                .iter_mut()
                .filter(|pixel| **pixel == transparent)
                .for_each(|pixel| *pixel = Color::TRANSPARENT);
        }
        if key.repeat != [false; 2] {
            image = repeated(&image, key.repeat);
        }
        let (size, label) = (image.size().into(), self.loading.label("image"));
        let handle = self.loading.context.add(&label, image);
        self.prepared.images.insert(label.as_str().into(), LoadedImage { handle, size });
        Ok(label)
    }

    fn decode_image(&mut self, path: &Path, bytes: Vec<u8>) -> Result<Image> {
        let area = |width: u32, height: u32| u64::from(width) * u64::from(height);
        let format = match image::guess_format(&bytes) {
            Ok(format @ (ImageFormat::Bmp | ImageFormat::Gif | ImageFormat::Jpeg | ImageFormat::Png)) => format,
            // An SVG, or something that the core refuses by name.
            _ => {
                let image: Image = self.loading.context.decode(path, bytes)?;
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
            return Ok(self.loading.context.decode(path, bytes)?);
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
