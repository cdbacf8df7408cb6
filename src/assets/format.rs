//! Picks the decoder for an image by its content, from those that are compiled in.

use std::borrow::Cow;

use super::{Asset, Fault, Image};

impl Asset for Image {
    fn decode(bytes: Cow<'static, [u8]>, size: Option<[u32; 2]>) -> Result<Self, Fault> {
        if !cfg!(feature = "png") && bytes.starts_with(b"\x89PNG") {
            return Err(Fault::invalid("it is PNG, which needs Stoa's `png` feature"));
        }
        if !cfg!(feature = "jpeg") && bytes.starts_with(b"\xFF\xD8\xFF") {
            return Err(Fault::invalid("it is JPEG, which needs Stoa's `jpeg` feature"));
        }
        #[cfg(any(feature = "jpeg", feature = "png"))]
        if let Ok(format) = image::guess_format(&bytes) {
            return match size {
                None => super::raster::decode(&bytes, format),
                Some(_) => Err(Fault::invalid("it is not SVG, so its size cannot be chosen: use `load`")),
            };
        }
        decode_svg(&bytes, size)
    }
}

#[cfg(all(feature = "svg", not(target_family = "wasm")))]
use super::svg::decode as decode_svg;

#[cfg(not(all(feature = "svg", not(target_family = "wasm"))))]
fn decode_svg(_: &[u8], _: Option<[u32; 2]>) -> Result<Image, Fault> {
    let obstacle =
        if cfg!(target_family = "wasm") { "cannot be drawn on the web" } else { "needs Stoa's `svg` feature" };
    Err(Fault::invalid(format!("it is not PNG or JPEG, and SVG {obstacle}")))
}
