//! Picks the decoder for an image by its content, from those that are compiled in.

use std::borrow::Cow;

#[cfg(all(feature = "svg", not(target_family = "wasm")))]
use super::svg::decode as decode_svg;
use super::{Asset, Fault, Image};

impl Asset for Image {
    fn decode(bytes: Cow<'static, [u8]>, size: Option<[u32; 2]>) -> Result<Self, Fault> {
        #[cfg(not(feature = "raster"))]
        if bytes.starts_with(b"\x89PNG") || bytes.starts_with(b"\xFF\xD8\xFF") {
            return Err(Fault::invalid("it is PNG or JPEG, which needs Stoa's `raster` feature"));
        }
        #[cfg(feature = "raster")]
        if let Ok(format) = image::guess_format(&bytes) {
            return match size {
                None => super::raster::decode(&bytes, format),
                Some(_) => Err(Fault::invalid("it is not SVG, so its size cannot be chosen: use `load`")),
            };
        }
        decode_svg(&bytes, size)
    }
}

#[cfg(not(all(feature = "svg", not(target_family = "wasm"))))]
fn decode_svg(_: &[u8], _: Option<[u32; 2]>) -> Result<Image, Fault> {
    let obstacle =
        if cfg!(target_family = "wasm") { "cannot be drawn on the web" } else { "needs Stoa's `svg` feature" };
    Err(Fault::invalid(format!("it is not PNG or JPEG, and SVG {obstacle}")))
}
