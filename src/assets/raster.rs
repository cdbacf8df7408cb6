//! Decodes PNG and JPEG.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use super::{Fault, Image};

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<Image, Fault> {
    if !matches!(format, ImageFormat::Png | ImageFormat::Jpeg) {
        return Err(Fault::invalid(format!("it looks like {}: save it as PNG, JPEG or SVG", format.to_mime_type())));
    }
    let corrupt = |error: ImageError| Fault::invalid(format!("it is corrupt: {error}"));
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(corrupt)?;
    Image::check_size(decoder.dimensions().into())?;
    // The decoder would fill in what is missing with grey.
    if format == ImageFormat::Jpeg && !reaches_end_of_image(bytes) {
        return Err(Fault::invalid("it is corrupt: the JPEG data ends early"));
    }
    let orientation = decoder.orientation().map_err(corrupt)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(corrupt)?;
    image.apply_orientation(orientation);
    let image = image.into_rgba8();
    Ok(Image { size: image.dimensions().into(), rgba: image.into_raw().into() })
}

fn reaches_end_of_image(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    // The segments before the scan are skipped, since one may hold a thumbnail with an end of its own.
    let mut rest = &jpeg[2..];
    while let &[0xFF, marker, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xFF { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == END_OF_IMAGE)
}
